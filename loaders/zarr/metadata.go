package zarr

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/float16"

	"vitrine/engine/data"
	"vitrine/loaders/internal/grid"
)

// metadata describes an array. Zarr 2's is brought into the terms of Zarr 3.
type metadata struct {
	NodeType     string `json:"node_type"`
	Shape        []int
	DataType     any             `json:"data_type"`
	FillValue    json.RawMessage `json:"fill_value"`
	Grid         codec           `json:"chunk_grid"`
	Keys         codec           `json:"chunk_key_encoding"`
	Codecs       []codec         `json:"codecs"`
	Transformers []codec         `json:"storage_transformers"`
	Names        []string        `json:"dimension_names"`
}

// codec is any named and configured part of the metadata.
type codec struct {
	Name          string
	Configuration configuration
}

// UnmarshalJSON also takes a bare name.
func (c *codec) UnmarshalJSON(text []byte) error {
	type fields codec
	return nameOr((*fields)(c), &c.Name, text)
}

type configuration struct {
	ChunkShape    []int `json:"chunk_shape"`
	Separator     string
	Endian        string
	Order         []int
	Codecs        []codec
	IndexCodecs   []codec `json:"index_codecs"`
	IndexLocation string  `json:"index_location"`
	ElementSize   int
	Dtype, Astype string
}

var errNoArray = errors.New("it holds no Zarr array")

func readMetadata(folder string) (m metadata, err error) {
	if err = readJSON(&m, folder, "zarr.json"); errors.Is(err, fs.ErrNotExist) {
		m, err = readVersion2(folder)
	}
	switch chunk := m.Grid.Configuration.ChunkShape; {
	case errors.Is(err, fs.ErrNotExist) || err == nil && m.NodeType != "array":
		return m, errNoArray
	case err != nil:
		return m, fmt.Errorf("its metadata is damaged: %w", err)
	case len(m.Transformers) > 0:
		return m, fmt.Errorf("its storage transformer %q is not supported; save it without", m.Transformers[0].Name)
	case !slices.Contains([]string{"", "default", "v2"}, m.Keys.Name) || cmp.Or(m.Grid.Name, "regular") != "regular":
		return m, fmt.Errorf("its chunks, in a %q grid with %q keys, are not supported; save it with the default ones", m.Grid.Name, m.Keys.Name)
	case !suits(chunk, m.Shape):
		return m, errors.New("its metadata is damaged: the chunks do not suit the shape")
	}
	return m, nil
}

func suits(chunk, shape []int) bool {
	return len(shape) > 0 && len(chunk) == len(shape) && slices.Min(chunk) > 0 && slices.Max(chunk) <= math.MaxInt32
}

func readVersion2(folder string) (m metadata, err error) {
	var old struct {
		Shape, Chunks []int
		Dtype, Order  string
		FillValue     json.RawMessage `json:"fill_value"`
		Separator     string          `json:"dimension_separator"`
		Compressor    *struct{ ID string }
		Filters       []struct {
			ID            string
			ElementSize   int
			Dtype, Astype string
		}
	}
	if err := readJSON(&old, folder, ".zarray"); err != nil {
		return m, err
	}
	// OME-Zarr 0.2 nested its chunks in folders before there was a field to say so.
	if first, err := os.Stat(filepath.Join(folder, "0")); err == nil && first.IsDir() {
		old.Separator = cmp.Or(old.Separator, "/")
	}
	m = metadata{NodeType: "array", Shape: old.Shape, DataType: typeName(old.Dtype), FillValue: old.FillValue}
	m.Grid.Configuration.ChunkShape, m.Keys = old.Chunks, codec{"v2", configuration{Separator: old.Separator}}
	if old.Order == "F" {
		order := make([]int, len(old.Shape))
		for i := range order {
			order[i] = len(order) - 1 - i
		}
		m.Codecs = append(m.Codecs, codec{"transpose", configuration{Order: order}})
	}
	if strings.HasPrefix(old.Dtype, ">") {
		m.Codecs = append(m.Codecs, codec{"bytes", configuration{Endian: "big"}})
	}
	for _, filter := range old.Filters {
		m.Codecs = append(m.Codecs, codec{filter.ID, configuration{ElementSize: filter.ElementSize, Dtype: filter.Dtype, Astype: filter.Astype}})
	}
	if old.Compressor != nil {
		m.Codecs = append(m.Codecs, codec{Name: old.Compressor.ID})
	}
	return m, nil
}

// typeName spells out NumPy's short name of a type, such as "<i2".
func typeName(dtype string) string {
	if short := strings.TrimLeft(dtype, "<>|="); len(short) == 2 {
		if kind, known := map[byte]string{'u': "uint", 'i': "int", 'f': "float", 'b': "uint"}[short[0]]; known {
			return fmt.Sprint(kind, 8*int(short[1]-'0'))
		}
	}
	return dtype
}

// axes names those of a plain array if it says that one counts channels.
func (m metadata) axes() (axes []axis) {
	at := slices.IndexFunc(m.Names, func(name string) bool { return slices.Contains([]string{"c", "channel"}, strings.ToLower(name)) })
	if at < 0 || len(m.Names) != len(m.Shape) {
		return nil
	}
	axes = slices.Repeat([]axis{{Type: "space"}}, len(m.Names))
	if at < len(axes)-1 {
		clear(axes[:at])
	}
	axes[at].Type = "channel"
	return axes
}

// key returns the name of a chunk's file.
func (m metadata) key(chunk []int) string {
	parts, separator := []string{"c"}, cmp.Or(m.Keys.Configuration.Separator, "/")
	if m.Keys.Name == "v2" {
		parts, separator = nil, cmp.Or(m.Keys.Configuration.Separator, ".")
	}
	for _, index := range chunk {
		parts = append(parts, strconv.Itoa(index))
	}
	return strings.Join(parts, separator)
}

func (m metadata) layout(axes []axis) (layout grid.Layout, err error) {
	name := strings.Replace(fmt.Sprint(m.DataType), "bool", "uint8", 1)
	if name == "float16" {
		name, layout.Packing = "float32", grid.Half
	}
	if layout.Type, err = grid.TypeNamed(name); err != nil {
		return layout, err
	}
	lengths := slices.Clone(m.Shape)
	slices.Reverse(lengths)
	if own := m.axes(); len(own) > 1 && own[len(own)-1].Type == "channel" && slices.Equal(axes, own) {
		layout.Channels, lengths = lengths[0], lengths[1:]
	} else if first := slices.IndexFunc(axes, axis.inSpace); first >= 0 && first+spatialAxes(axes) != len(axes) {
		return layout, errors.New("its axes in space are not its last ones, as OME-Zarr demands; transpose it")
	}
	spatial := min(spatialAxes(axes), len(lengths))
	layout.Shape(slices.Concat(lengths[:spatial], []int{1, 1}[:3-spatial], lengths[spatial:]))
	layout.BigEndian = isBigEndian(m.Codecs)
	return layout, nil
}

func isBigEndian(chain []codec) bool {
	return slices.ContainsFunc(chain, func(step codec) bool {
		return step.Configuration.Endian == "big" || isBigEndian(step.Configuration.Codecs)
	})
}

// fill returns the stored sample that stands for a chunk that was never written.
func (m metadata) fill(layout grid.Layout) ([]byte, error) {
	text := strings.Trim(string(m.FillValue), `"`)
	text = cmp.Or(map[string]string{"": "0", "null": "0", "false": "0", "true": "1"}[text], strings.TrimSuffix(text, ".0"))
	sample, err := grid.ParseSample(layout.Type, text)
	if layout.Packing != nil && err == nil {
		sample = float16.New(data.View[float32](sample)[0]).ToLEBytes()
	}
	// Zarr 3 spells a particular NaN by its bits.
	if bits, notHex := hex.DecodeString(strings.TrimPrefix(text, "0x")); err != nil && notHex == nil && len(bits) == layout.StoredSize() {
		slices.Reverse(bits)
		sample, err = bits, nil
	}
	if layout.BigEndian {
		slices.Reverse(sample)
	}
	return sample, err
}

// channels returns the length of the axis just before those in space, if it counts channels.
func (m metadata) channels(axes []axis, v *data.Volume) int {
	at := len(m.Shape) - spatialAxes(axes) - 1
	if len(axes) == 0 && len(m.Shape) == 5 || at >= 0 && at < len(axes) && (axes[at].Type == "channel" || axes[at].Name == "c") {
		return m.Shape[at]
	}
	return v.Channels
}
