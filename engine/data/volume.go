package data

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Volume is a regular grid of samples, or a series of such frames.
type Volume struct {
	Format string
	Dims   [3]int // x first, which varies fastest
	Frames int
	Type   SampleType
	// Samples holds frame after frame, in this machine's byte order.
	Samples []byte
	// A voxel's value is its sample times Slope, which is never 0, plus Intercept.
	Slope, Intercept float64
	Spacing          [3]float64
	Affine           mgl64.Mat4 // from voxel index to world
	Oriented         bool       // the world is RAS
	Unit             string     // of the world, or "" if the file states none
	Unspaced         bool       // the file gives no spacing, so 1 stands in
	// Channels, if above 1, says that the frames come in sets of so many channels, one set for each time.
	Channels int
	// Notes tell the user what had to be assumed or changed in reading the file.
	Notes []string
}

// NewVolume wraps samples as a volume with unit spacing. More samples than dims hold make more frames.
func NewVolume[T Sample](dims [3]int, samples []T) *Volume {
	v := &Volume{Dims: dims, Type: sampleTypeOf[T](), Samples: Bytes(samples), Slope: 1, Spacing: [3]float64{1, 1, 1}, Affine: mgl64.Ident4()}
	v.Frames = len(samples) / max(v.Voxels(), 1)
	return v
}

// SetSpacing changes the size of the voxels, keeping the first voxel's place and the axes' directions.
func (v *Volume) SetSpacing(spacing [3]float64) {
	v.Spacing = spacing
	for axis, size := range spacing {
		v.Affine.SetCol(axis, v.Affine.Col(axis).Normalize().Mul(size))
	}
}

// Kind is KindVolume.
func (v *Volume) Kind() Kind { return KindVolume }

// Summary gives the shape and the sample type.
func (v *Volume) Summary() string {
	summary := fmt.Sprintf("%d × %d × %d, %s", v.Dims[0], v.Dims[1], v.Dims[2], v.Type)
	if v.Frames > 1 {
		summary += fmt.Sprintf(", %d frames", v.Frames)
	}
	return summary
}

// Info describes the geometry and the first frame's values.
func (v *Volume) Info() []Field {
	var affine any
	if v.Oriented {
		affine = [4][4]float64{v.Affine.Row(0), v.Affine.Row(1), v.Affine.Row(2), v.Affine.Row(3)}
	}
	stats := v.Stats(0)
	return []Field{
		{"format", v.Format},
		{"dims", v.Dims},
		{"frames", v.Frames},
		{"type", v.Type.String()},
		{"spacing", v.Spacing},
		{"unit", v.Unit},
		{"affine_ras", affine},
		{"min", stats.Min},
		{"max", stats.Max},
		{"mean", stats.Mean},
		{"centroid", [3]float64(stats.Centroid)},
		{"nan_count", stats.NaNs},
		{"notes", v.Notes},
	}
}

// Voxels is the number of samples in a frame.
func (v *Volume) Voxels() int { return v.Dims[0] * v.Dims[1] * v.Dims[2] }

// Frame returns the samples of one frame.
func (v *Volume) Frame(frame int) []byte {
	size := v.Voxels() * v.Type.Size()
	return v.Samples[frame*size:][:size]
}

// At returns the value of a voxel.
func (v *Volume) At(frame, x, y, z int) float64 {
	var value [1]float64
	v.Values(value[:], frame, x, y, z)
	return value[0]
}

// Values fills dst with the values of a voxel and of those stored after it.
func (v *Volume) Values(dst []float64, frame, x, y, z int) {
	v.Type.Widen(dst, v.Frame(frame)[(x+v.Dims[0]*(y+v.Dims[1]*z))*v.Type.Size():])
	if v.Slope != 1 || v.Intercept != 0 {
		for i, sample := range dst {
			dst[i] = sample*v.Slope + v.Intercept
		}
	}
}

// Box is an axis-aligned box, with both ends included.
type Box struct {
	Min [3]float64 `json:"min"`
	Max [3]float64 `json:"max"`
}

// Corner returns one of the eight corners. Bits 0, 1 and 2 of i pick Max for x, y and z.
func (b Box) Corner(i int) mgl64.Vec3 {
	corner := b.Min
	for axis := range corner {
		if i>>axis&1 == 1 {
			corner[axis] = b.Max[axis]
		}
	}
	return corner
}

// Transform returns the least box that holds b after an affine map.
func (b Box) Transform(affine mgl64.Mat4) Box {
	mapped := emptyBox()
	for i := range 8 {
		mapped.include(mgl64.TransformCoordinate(b.Corner(i), affine))
	}
	return mapped
}

func emptyBox() Box {
	inf := math.Inf(1)
	return Box{Min: [3]float64{inf, inf, inf}, Max: [3]float64{-inf, -inf, -inf}}
}

func (b *Box) include(point mgl64.Vec3) {
	for axis, x := range point {
		b.Min[axis], b.Max[axis] = min(b.Min[axis], x), max(b.Max[axis], x)
	}
}

// Extent is the box of voxel indexes.
func (v *Volume) Extent() Box {
	return Box{Max: [3]float64{float64(v.Dims[0] - 1), float64(v.Dims[1] - 1), float64(v.Dims[2] - 1)}}
}

// Bounds returns the corners of the world box that holds every voxel whole.
func (v *Volume) Bounds() (lo, hi mgl64.Vec3) {
	box := v.Extent()
	for axis := range 3 {
		box.Min[axis] -= 0.5
		box.Max[axis] += 0.5
	}
	box = box.Transform(v.Affine)
	return box.Min, box.Max
}
