package numpy

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vitrine/engine/data"
	"vitrine/loaders/internal/grid"
)

const magic = "\x93NUMPY"

// header describes one array.
type header struct {
	descr   string // "" for a structured type
	fortran bool
	shape   []int
	size    int64 // of the header, in bytes
}

var (
	descrField   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]+)['"]|\[)`)
	fortranField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
	digits       = regexp.MustCompile(`\d+`)

	errHeader = errors.New("its NumPy header is damaged or cut short; save it again")
)

// readHeader reads up to the first sample.
func readHeader(r io.Reader) (*header, error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil || string(start[:len(magic)]) != magic {
		return nil, errHeader
	}
	prefix := 10
	if start[6] > 1 { // later versions have a four-byte length
		prefix = 12
	}
	_, err := io.ReadFull(r, start[10:prefix])
	length := binary.LittleEndian.Uint32(start[8:])
	if err != nil || length > 1<<20 {
		return nil, errHeader
	}
	text := make([]byte, length)
	_, err = io.ReadFull(r, text)
	descr, fortran, shape := descrField.FindSubmatch(text), fortranField.FindSubmatch(text), shapeField.FindSubmatch(text)
	if err != nil || descr == nil || fortran == nil || shape == nil {
		return nil, errHeader
	}
	h := &header{descr: string(descr[1]), fortran: string(fortran[1]) == "True", size: int64(prefix + len(text))}
	for _, number := range digits.FindAllString(string(shape[1]), -1) {
		n, err := strconv.Atoi(number)
		if err != nil {
			return nil, errHeader
		}
		h.shape = append(h.shape, n)
	}
	return h, nil
}

var dtypes = map[string]grid.Layout{
	"b1": {Type: data.SampleUint8},
	"u1": {Type: data.SampleUint8}, "i1": {Type: data.SampleInt8},
	"u2": {Type: data.SampleUint16}, "i2": {Type: data.SampleInt16},
	"u4": {Type: data.SampleUint32}, "i4": {Type: data.SampleInt32},
	"u8": {Type: data.SampleUint64}, "i8": {Type: data.SampleInt64},
	"f4": {Type: data.SampleFloat32}, "f8": {Type: data.SampleFloat64},
	"f2":  {Type: data.SampleFloat32, Packing: grid.Half},
	"f16": {Type: data.SampleFloat64, Packing: grid.LongDouble},
}

// maxChannels is the longest axis that is taken for channels, as in RGBA.
const maxChannels = 4

func (h *header) layout() (grid.Layout, error) {
	code := strings.TrimLeft(h.descr, "<>|=")
	layout, known := dtypes[code]
	switch {
	case strings.HasPrefix(code, "c"):
		return layout, errors.New("it holds complex numbers; save their magnitude or their real part")
	case !known:
		return layout, fmt.Errorf("it holds no plain numbers (%s); save an array of integers, floats or bools", h)
	case len(h.shape) < 2:
		return layout, fmt.Errorf("its array (%s) is no volume; reshape it to two or more dimensions", h)
	}
	axes := slices.Clone(h.shape) // fastest first
	if !h.fortran {
		slices.Reverse(axes)
	}
	for len(axes) > 3 && slices.Contains(axes, 1) {
		at := slices.Index(axes, 1)
		axes = slices.Delete(axes, at, at+1)
	}
	if len(axes) > 3 && axes[0] > 1 && axes[0] <= maxChannels && axes[3] > maxChannels {
		layout.Channels, axes = axes[0], axes[1:]
	}
	layout.Dims, layout.Frames, layout.BigEndian = [3]int{1, 1, 1}, 1, h.descr[0] == '>'
	for _, length := range axes[copy(layout.Dims[:], axes):] {
		if length > math.MaxInt32 || layout.Frames > math.MaxInt32 {
			return layout, errHeader
		}
		layout.Frames *= length
	}
	return layout, nil
}

func (h *header) String() string {
	lengths := make([]string, len(h.shape))
	for i, length := range h.shape {
		lengths[i] = strconv.Itoa(length)
	}
	return fmt.Sprintf("%s, dtype %s", cmp.Or(strings.Join(lengths, " × "), "one value"), cmp.Or(h.descr, "structured"))
}
