package nifti

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"vitrine/engine/data"
	"vitrine/loaders/internal/grid"
)

// header is the fields that Vitrine uses, from either version.
type header struct {
	format           string
	bigEndian        bool
	paired           bool // the samples are in a file of their own
	dim              [8]int64
	datatype         int16
	pixdim           [8]float64
	offset           int64
	slope, intercept float64
	units            int
	qform, sform     bool
	quaternion       [6]float64 // b, c, d, then the offsets
	rows             [12]float64
}

type header1 struct {
	_                        [40]byte
	Dim                      [8]int16
	_                        [14]byte
	Datatype                 int16
	_                        [4]byte
	Pixdim                   [8]float32
	Offset, Slope, Intercept float32
	_                        [3]byte
	Units                    uint8
	_                        [128]byte
	Qform, Sform             int16
	Quaternion               [6]float32
	Rows                     [12]float32
}

type header2 struct {
	_                [12]byte
	Datatype         int16
	_                [2]byte
	Dim              [8]int64
	_                [24]byte
	Pixdim           [8]float64
	Offset           int64
	Slope, Intercept float64
	_                [152]byte
	Qform, Sform     int32
	Quaternion       [6]float64
	Rows             [12]float64
	_                [4]byte
	Units            int32
}

// The sizes of the headers, which are also their first four bytes.
const (
	size1 = 348
	size2 = 540
)

// sniff returns the size and byte order of the header that head starts with, or 0.
func sniff(head []byte) (int, binary.ByteOrder) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(head) >= 4 && (order.Uint32(head) == size1 || order.Uint32(head) == size2) {
			return int(order.Uint32(head)), order
		}
	}
	return 0, nil
}

func parseHeader(head []byte) (*header, error) {
	size, order := sniff(head)
	if size == 0 {
		return nil, errors.New("its header is not that of NIfTI")
	}
	if len(head) < size {
		return nil, fmt.Errorf("it is cut short: it ends after %d bytes of a NIfTI header; copy or export it again", len(head))
	}
	parse := parse1
	if size == size2 {
		parse = parse2
	}
	h, err := parse(head, order)
	if err != nil {
		return nil, err
	}
	h.bigEndian = order == binary.BigEndian
	if h.offset < 0 || h.offset > 1<<40 {
		return nil, errors.New("its header is damaged: the offset of the samples is impossible")
	}
	if !h.paired {
		// Some writers leave the offset 0; the samples then follow the extension flag.
		h.offset = max(h.offset, int64(size)+4)
	}
	return h, nil
}

func parse1(head []byte, order binary.ByteOrder) (*header, error) {
	var raw header1
	if _, err := binary.Decode(head, order, &raw); err != nil {
		return nil, err
	}
	h := &header{
		format: "nifti1", datatype: raw.Datatype, offset: int64(raw.Offset), units: int(raw.Units),
		slope: float64(raw.Slope), intercept: float64(raw.Intercept), qform: raw.Qform > 0, sform: raw.Sform > 0,
	}
	convert(h.dim[:], raw.Dim[:])
	convert(h.pixdim[:], raw.Pixdim[:])
	convert(h.quaternion[:], raw.Quaternion[:])
	convert(h.rows[:], raw.Rows[:])
	magic := string(head[344:347])
	if h.paired = magic != "n+1"; h.paired && magic != "ni1" {
		// Analyze 7.5 shares the layout, but keeps other things where NIfTI has its geometry.
		h.format, h.qform, h.sform, h.units = "analyze", false, false, 0
	}
	return h, nil
}

func parse2(head []byte, order binary.ByteOrder) (*header, error) {
	var raw header2
	if _, err := binary.Decode(head, order, &raw); err != nil {
		return nil, err
	}
	return &header{
		format: "nifti2", paired: string(head[4:7]) == "ni2", dim: raw.Dim, datatype: raw.Datatype, pixdim: raw.Pixdim,
		offset: raw.Offset, slope: raw.Slope, intercept: raw.Intercept, units: int(raw.Units),
		qform: raw.Qform > 0, sform: raw.Sform > 0, quaternion: raw.Quaternion, rows: raw.Rows,
	}, nil
}

func convert[To, From int16 | int64 | float32 | float64](dst []To, src []From) {
	for i, value := range src {
		dst[i] = To(value)
	}
}

var datatypes = map[int16]grid.Layout{
	2: {Type: data.SampleUint8}, 256: {Type: data.SampleInt8},
	512: {Type: data.SampleUint16}, 4: {Type: data.SampleInt16},
	768: {Type: data.SampleUint32}, 8: {Type: data.SampleInt32},
	1280: {Type: data.SampleUint64}, 1024: {Type: data.SampleInt64},
	16: {Type: data.SampleFloat32}, 64: {Type: data.SampleFloat64},
	1536: {Type: data.SampleFloat64, Packing: grid.LongDouble},
	128:  {Type: data.SampleUint8, Channels: 3}, 2304: {Type: data.SampleUint8, Channels: 4},
}

func (h *header) layout() (grid.Layout, error) {
	layout, known := datatypes[h.datatype]
	rank := h.dim[0]
	switch {
	case rank < 1 || rank > 7:
		return layout, fmt.Errorf("its header is damaged: it claims %d dimensions", rank)
	case h.datatype == 32 || h.datatype == 1792 || h.datatype == 2048:
		return layout, errors.New("it holds complex numbers; save their magnitude or their real part")
	case !known:
		return layout, fmt.Errorf("its datatype, %d, is no number type of NIfTI; export it again", h.datatype)
	}
	layout.Dims, layout.Frames, layout.BigEndian = [3]int{1, 1, 1}, 1, h.bigEndian
	for axis, length := range h.dim[1 : rank+1] {
		switch {
		case length < 0 || length > math.MaxInt32 || layout.Frames > math.MaxInt32:
			return layout, fmt.Errorf("its header is damaged: it gives the shape %v", h.dim[1:rank+1])
		case axis < 3:
			layout.Dims[axis] = int(length)
		default:
			layout.Frames *= max(int(length), 1) // some writers leave unused axes 0
		}
	}
	return layout, nil
}
