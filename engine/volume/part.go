package volume

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
)

// A part draws as the whole does if it starts at a multiple of PartAlignment, and reaches PartMargin voxels past the region drawn.
const (
	PartAlignment = blockSize
	PartMargin    = 3
)

// UploadPart sends a box of a volume of which only the shape and the geometry are at hand. The box starts at the voxel first.
// The result is for ray casting regions, which count the whole's voxels, and keeps no samples, histogram or defaults.
func UploadPart(ctx context.Context, dev *engine.Device, whole *data.Volume, first, dims [3]int, samples []byte) (*Volume, error) {
	part := *whole
	part.Dims, part.Frames, part.Samples = dims, 1, samples
	part.Affine = whole.Affine.Mul4(mgl64.Translate3D(float64(first[0]), float64(first[1]), float64(first[2])))
	if err := checkSource(&part, 0); err != nil {
		return nil, err
	}
	if !fits(dev, dims, min(part.Type.Size(), 4)) {
		return nil, fmt.Errorf("a part of %s: %w", part.Summary(), engine.ErrOutOfMemory)
	}
	v := &Volume{Source: &part, Stride: 1, dev: dev, part: wholeLattice(&part), isPart: true}
	if err := v.upload(ctx); err != nil {
		v.Release()
		return nil, err
	}
	part.Samples = nil
	v.Source, v.part = whole, lattice{first, [3]int{first[0] + dims[0] - 1, first[1] + dims[1] - 1, first[2] + dims[2] - 1}}
	return v, nil
}

// CastHits is the first half of ray casting a surface. It fills an RG32F target with each pixel's depth, 0 for nothing,
// and its normal. Of the hits of several parts, the nearest are those of the whole.
func (r *Renderer) CastHits(ctx context.Context, hits *engine.Target, volume *Volume, scene Scene) error {
	return r.cast(ctx, hits, volume, scene, scene.Level, newShot(volume, scene.Camera, aspectOf(hits)))
}

// ShadeHits is the second half, and needs no volume. It takes the scene's colours.
func (r *Renderer) ShadeHits(ctx context.Context, target, hits *engine.Target, scene Scene) error {
	scene.More, scene.Planes = nil, nil
	return r.shade(ctx, target, &sheets{hits: [MostLevels]*engine.Target{hits}}, nil, scene, shot{aspect: aspectOf(target)})
}

// Outline is what a volume's controls need to know of its values, where no one device holds them all.
type Outline struct {
	Min, Max float64
	// Histogram counts the polled values in equal bins from Min to Max.
	Histogram     []uint64
	DefaultLevel  float64
	DefaultWindow [2]float64
	Hounsfield    bool
}

// OutlineOf chooses defaults as Upload does, from the range of the finite values and the answers to a Poll.
func OutlineOf(least, greatest float64, answers []float64) Outline {
	v := &Volume{Min: least, Max: greatest, Histogram: make([]uint64, histogramBins)}
	for pair := range slices.Chunk(answers, 2) {
		if along := (pair[0]/2 - least/2) / (greatest/2 - least/2); along >= 0 && along <= 1 {
			v.Histogram[min(int(along*histogramBins), histogramBins-1)]++
		}
	}
	v.chooseDefaults(answers)
	if 0*v.DefaultLevel+0*v.DefaultWindow[0]+0*v.DefaultWindow[1] != 0 { // a simulation that diverges overflows the sums
		v.DefaultLevel, v.DefaultWindow = least/2+greatest/2, [2]float64{least, greatest}
	}
	return Outline{v.Min, v.Max, v.Histogram, v.DefaultLevel, v.DefaultWindow, v.hounsfield}
}

// Presets is as Volume.Presets.
func (o *Outline) Presets() []Preset {
	return (&Volume{Min: o.Min, Max: o.Max, DefaultLevel: o.DefaultLevel, DefaultWindow: o.DefaultWindow, hounsfield: o.Hounsfield}).Presets()
}
