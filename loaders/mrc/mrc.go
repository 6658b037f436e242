// Package mrc reads MRC and CCP4 maps.
package mrc

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(loaders.Format{Name: "MRC", Kind: data.KindVolume, Match: match, Load: load})
}

const (
	headerSize  = 1024
	imodStamp   = 1146047817
	priismStamp = 0xc0a0
)

type header struct {
	Dims       [3]int32 // columns, rows and sections
	Mode       int32
	Start      [3]int32 // likewise
	Sampling   [3]int32 // along the cell's x, y and z
	Cell       [3]float32
	Angles     [3]float32
	Axes       [3]int32 // which of x, y and z, from 1, the columns, rows and sections run along
	Statistics [3]float32
	SpaceGroup int32
	Extended   int32
	Priism     uint16
	_          [10]byte
	Version    int32
	_          [40]byte
	IMOD       int32
	IMODFlags  int32
	_          [36]byte
	Origin     [3]float32
	Signature  [4]byte
}

// parse finds the byte order by which one makes sense, as the machine stamp is often missing or wrong.
func parse(head []byte) (h header, bigEndian, ok bool) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		_, err := binary.Decode(head, order, &h)
		voxels := float64(h.Dims[0]) * float64(h.Dims[1]) * float64(h.Dims[2])
		if err == nil && slices.Min(h.Dims[:]) > 0 && voxels < 1<<42 && uint32(h.Mode) <= 101 && h.Extended >= 0 {
			return h, order == binary.BigEndian, true
		}
	}
	return h, false, false
}

func (h header) axesAreValid() bool {
	return slices.Equal(slices.Sorted(slices.Values(h.Axes[:])), []int32{1, 2, 3})
}

func match(src *loaders.Source) loaders.Match {
	h, _, ok := parse(src.Head)
	return loaders.SignatureIf(ok && (string(h.Signature[:3]) == "MAP" || h.axesAreValid()))
}

func load(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	h, bigEndian, _ := parse(sources[0].Head)
	layout := grid.Layout{Dims: [3]int{int(h.Dims[0]), int(h.Dims[1]), int(h.Dims[2])}, Frames: 1, BigEndian: bigEndian}
	if h.Priism == priismStamp { // the same layout, but in microns, and with channels and times among the sections
		return nil, errors.New("it is a DeltaVision file; save it as OME-TIFF")
	}
	const volumeStack = 401
	switch h.Mode {
	case 0:
		// The standard's bytes are signed. IMOD's are not, unless a flag says so.
		if layout.Type = data.SampleInt8; h.IMOD == imodStamp && h.IMODFlags&1 == 0 || h.Statistics[1] > math.MaxInt8 {
			layout.Type = data.SampleUint8
		}
	case 1:
		layout.Type = data.SampleInt16
	case 2:
		layout.Type = data.SampleFloat32
	case 6:
		layout.Type = data.SampleUint16
	case 12:
		layout.Type, layout.Packing = data.SampleFloat32, grid.Half
	case 16:
		layout.Type, layout.Channels = data.SampleUint8, 3
	default:
		return nil, fmt.Errorf("its mode %d holds complex or 4-bit samples; save it in mode 2", h.Mode)
	}
	if depth := int(h.Sampling[2]); h.SpaceGroup >= volumeStack && depth > 0 && layout.Dims[2]%depth == 0 {
		layout.Dims[2], layout.Frames = depth, layout.Dims[2]/depth
	}
	v, err := grid.Read(ctx, sources[0], headerSize+int64(h.Extended), layout)
	if err != nil {
		return nil, err
	}
	v.Format = "mrc"
	h.place(v)
	return v, nil
}

// place lays the cell's a along x and its b in the xy plane, as crystallographers do.
func (h header) place(v *data.Volume) {
	if !h.axesAreValid() {
		h.Axes = [3]int32{1, 2, 3}
	}
	var cos [3]float64
	for i, angle := range h.Angles {
		if angle > 0 && angle < 180 && angle != 90 {
			cos[i] = math.Cos(mgl64.DegToRad(float64(angle)))
		}
	}
	sinGamma := math.Sqrt(1 - cos[2]*cos[2])
	slant := (cos[0] - cos[1]*cos[2]) / sinGamma
	edges := [3]mgl64.Vec3{{1, 0, 0}, {cos[2], sinGamma, 0}, {cos[1], slant, math.Sqrt(1 - cos[1]*cos[1] - slant*slant)}}
	var steps [3]mgl64.Vec3
	var origin mgl64.Vec3
	spaced := h.Cell[0] > 0 && h.Sampling[0] > 0
	for stored, axis := range h.Axes {
		if steps[stored] = edges[axis-1]; spaced && h.Cell[axis-1] > 0 && h.Sampling[axis-1] > 0 {
			steps[stored] = steps[stored].Mul(float64(h.Cell[axis-1]) / float64(h.Sampling[axis-1]))
		}
		origin = origin.Add(steps[stored].Mul(float64(h.Start[stored])))
	}
	if stated := (mgl64.Vec3{float64(h.Origin[0]), float64(h.Origin[1]), float64(h.Origin[2])}); stated.Len() > 0 && stated.Len() < 1e9 {
		// IMOD gave the origin the opposite sign until it took up the standard's, which a flag or the version says.
		if origin = stated; h.IMOD == imodStamp && h.IMODFlags&4 == 0 && h.Version < 20140 {
			origin = stated.Mul(-1)
		}
	}
	if grid.Place(v, steps, origin, grid.Space{}); spaced && !v.Unspaced {
		v.Unit = "Å"
	} else {
		v.Unspaced = true
	}
}
