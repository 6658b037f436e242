package events

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/parquet"
)

const (
	packedFormat  = "packed log"
	packedKey     = "vitrine.events"
	packedVersion = 1
)

var packedColumns = []string{"ms", "x", "y", "color"}

// packedHeader is the JSON in a packed log's metadata. The columns count from StartMillis and Origin, and index Palette.
type packedHeader struct {
	Version     int      `json:"version"`
	StartMillis int64    `json:"start_ms"`
	Origin      [2]int   `json:"origin"`
	Size        [2]int   `json:"size"`
	Palette     []string `json:"palette"`
	data.EventSource
}

func matchPacked(src *loaders.Source) loaders.Match {
	if parquet.Match(src) == loaders.No {
		return loaders.No
	}
	file, err := parquet.Open(context.Background(), src)
	if err != nil {
		return loaders.No
	}
	defer file.Close()
	if file.MetaData().KeyValueMetadata().FindValue(packedKey) == nil {
		return loaders.No
	}
	return loaders.Refined
}

var errAltered = errors.New("this packed log is damaged or was edited; pack its source again")

func loadPacked(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	file, err := parquet.Open(ctx, sources[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	events, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	starts := file.Starts(0, file.NumRowGroups())
	total := starts[len(starts)-1]
	if total <= 0 || total > data.MostStrokes || !slices.Equal(file.Names(), packedColumns) {
		return nil, errAltered
	}
	if err := columns.CheckFits(int64(total), 10); err != nil {
		return nil, err
	}
	const collectEvery = 32
	store, spans := newStore(events, total), make([][]int64, file.NumRowGroups())
	err = parallel.Steps(ctx, len(spans), func(group int) error {
		table, err := file.ReadGroups(progress.Quiet(ctx), group, 1)
		if err == nil && table.Rows > 0 {
			spans[group], err = unpack(table, store.part(starts[group]))
		}
		if group%collectEvery == collectEvery-1 {
			runtime.GC() // left alone, decoded groups pile up to the size of the log
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if !slices.IsSorted(slices.Concat(spans...)) {
		return nil, errAltered
	}
	return store.finish(), nil
}

func readHeader(file *parquet.File) (*data.Events, error) {
	text := file.MetaData().KeyValueMetadata().FindValue(packedKey)
	if text == nil {
		return nil, errAltered
	}
	var header packedHeader
	err := json.Unmarshal([]byte(*text), &header)
	if header.Version > packedVersion {
		return nil, fmt.Errorf("it is a packed log of version %d, and this Vitrine reads up to %d; upgrade Vitrine", header.Version, packedVersion)
	}
	origin, size := image.Pt(header.Origin[0], header.Origin[1]), image.Pt(header.Size[0], header.Size[1])
	events := &data.Events{Format: packedFormat, Start: header.StartMillis, Bounds: image.Rectangle{Min: origin, Max: origin.Add(size)}, Source: header.EventSource}
	if err != nil || events.Bounds.Empty() || max(size.X, size.Y) > data.MostCanvasPixels || len(header.Palette) > data.MostColors {
		return nil, errAltered
	}
	for _, text := range header.Palette {
		key, ok := parseColor(text, true)
		if !ok {
			return nil, errAltered
		}
		events.Palette = append(events.Palette, data.RGB(uint32(key)))
	}
	return events, checkCanvas(events.Bounds)
}

// unpack stores the rows of one group, and returns their first and last time.
func unpack(table *data.Table, part storePart) ([]int64, error) {
	for i, column := range table.Columns {
		if want := []data.ColumnBase{data.ColInt64, data.ColInt32, data.ColInt32, data.ColInt32}[i]; column.Type.Base != want || column.Null != nil {
			return nil, errAltered
		}
	}
	times, xs := data.View[int64](table.Columns[0].Data), data.View[uint32](table.Columns[1].Data)
	ys, colors := data.View[uint32](table.Columns[2].Data), data.View[uint32](table.Columns[3].Data)
	width, height, palette := uint32(part.events.Bounds.Dx()), uint32(part.events.Bounds.Dy()), uint32(len(part.events.Palette))
	last := int64(0)
	for row, ms := range times {
		if ms < last || ms > 2*farthestMicros/1000 || xs[row] >= width || ys[row] >= height || colors[row] >= palette {
			return nil, errAltered
		}
		part.put(ms, ys[row]*width+xs[row], uint16(colors[row]))
		last = ms
	}
	return []int64{times[0], last}, nil
}
