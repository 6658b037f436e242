// Package volume shows volumes on the GPU: isosurfaces as meshes or ray cast, direct rendering, projections and slices.
//
// Levels and windows are in a volume's scaled values. A voxel is inside the surface
// if its value is at least the level; NaN counts as lower than every level.
package volume

import (
	"context"
	"errors"
	"fmt"
	"math"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/progress"
)

// Volume is one frame of a data.Volume on the GPU. Any goroutine may read its fields.
type Volume struct {
	// Source is the volume as it was given. Regions count its voxels.
	Source *data.Volume
	Frame  int
	// Data is the grid on the GPU, in the same world: Source itself, or every Stride-th voxel of the uploaded part of the frame.
	Data   *data.Volume
	Stride int
	// Min and Max span the finite values, and are 0 if there are none.
	Min, Max float64
	// Histogram counts the finite values in 256 equal bins from Min to Max.
	Histogram []uint64
	// DefaultLevel and DefaultWindow give a good first surface and a good first slice.
	DefaultLevel  float64
	DefaultWindow [2]float64
	// Labels says that the values look like the numbers of regions, or like a mask.
	Labels bool

	dev        *engine.Device
	part       lattice // of Source
	gridFrame  int     // of Data
	encoding   encoding
	bricking   bricking
	bricks     []*engine.Texture
	blocks     *engine.Texture // the least and greatest texel of each block
	faceMax    [3][2]float64
	hounsfield bool
	isPart     bool // see UploadPart
	// The default surface lies in this box of the world, and this near to its centre.
	bounds data.Box
	radius float64
}

// Upload sends a frame to the GPU and surveys its values. One that does not fit is reduced: see Stride.
func Upload(ctx context.Context, dev *engine.Device, source *data.Volume, frame int) (*Volume, error) {
	return UploadRegion(ctx, dev, source, frame, nil)
}

// UploadRegion is Upload for a region of voxel indexes, which may fit at a finer resolution than the whole. Nil is the whole.
func UploadRegion(ctx context.Context, dev *engine.Device, source *data.Volume, frame int, region *data.Box) (*Volume, error) {
	if err := checkSource(source, frame); err != nil {
		return nil, err
	}
	part := latticeOf(source, region)
	for axis, length := range source.Dims { // a region beside the volume becomes one of its faces
		part.lo[axis] = min(part.lo[axis], length-1)
		part.hi[axis] = max(part.hi[axis], part.lo[axis])
	}
	const leastSide = 16 // anything coarser is no picture of the volume
	for stride := 1; ; stride++ {
		dims := part.thinned(stride)
		last := max(dims[0], dims[1], dims[2]) <= leastSide
		if !last && !fits(dev, dims, min(source.Type.Size(), 4)) {
			continue
		}
		v := &Volume{Source: source, Frame: frame, Stride: stride, dev: dev, part: part}
		err := v.upload(ctx)
		if err == nil {
			return v, nil
		}
		if v.Release(); last || !errors.Is(err, engine.ErrOutOfMemory) {
			return nil, err
		}
	}
}

func checkSource(source *data.Volume, frame int) error {
	dims := source.Dims
	switch {
	case min(dims[0], dims[1], dims[2]) < 1 || len(source.Samples) < source.Voxels()*source.Frames*source.Type.Size():
		return fmt.Errorf("the samples do not fill a volume of %s", source.Summary())
	case frame < 0 || frame >= source.Frames:
		return fmt.Errorf("there is no frame %d; the frames run from 0 to %d", frame, source.Frames-1)
	case source.Slope == 0 || source.Affine.Det() == 0:
		return errors.New("the volume's slope or affine is not set")
	}
	return nil
}

func (v *Volume) upload(ctx context.Context) error {
	if err := v.pickVoxels(ctx); err != nil {
		return err
	}
	found, err := survey(ctx, v.dev, v.Data, v.gridFrame)
	if err != nil {
		return err
	}
	v.encoding = chooseEncoding(v.Data, found)
	var bricked bool
	if v.bricking, bricked = brickingFor(v.dev, v.Data.Dims, v.encoding.format.Bytes()); !bricked {
		return fmt.Errorf("this device's textures are too small for a volume of %s", v.Data.Summary())
	}
	a, b := found.finite.lo*v.Data.Slope+v.Data.Intercept, found.finite.hi*v.Data.Slope+v.Data.Intercept
	v.Min, v.Max = min(a, b), max(a, b)
	progress.Report(ctx, 0.3)
	if err := v.uploadBlocks(found); err != nil {
		return err
	}
	if err := v.uploadBricks(progress.Span(ctx, 0.3, 0.7)); err != nil {
		return err
	}
	if v.isPart {
		return nil
	}
	if err := v.countValues(ctx); err != nil {
		return err
	}
	v.surveyFaces()
	v.chooseDefaults(Poll(v.Data.Dims, func(x, y, z int) float64 { return v.Data.At(v.gridFrame, x, y, z) }))
	v.locateSurface(found)
	return nil
}

func (v *Volume) uploadBlocks(found *surveyed) (err error) {
	texels := make([][2]float32, len(found.blocks))
	for i, block := range found.blocks {
		a, b := float32(v.encoding.texel(block.lo)), float32(v.encoding.texel(block.hi))
		texels[i] = [2]float32{min(a, b), max(a, b)}
		if block.hasNaN {
			texels[i][0] = float32(math.Inf(-1))
		}
		if block.lo > block.hi { // nothing but NaN
			texels[i][1] = texels[i][0]
		}
	}
	desc := engine.TextureDesc{Width: found.dims[0], Height: found.dims[1], Depth: found.dims[2], Format: engine.RG32F}
	if v.blocks, err = v.dev.NewTexture(desc); err != nil {
		return err
	}
	return v.blocks.Write(data.Bytes(texels))
}

// Release frees the GPU memory. It does nothing to nil.
func (v *Volume) Release() {
	if v != nil {
		for _, brick := range v.bricks {
			brick.Release()
		}
		v.blocks.Release()
	}
}
