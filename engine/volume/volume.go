// Package volume shows volumes on the GPU: isosurfaces as meshes or ray cast, and slices.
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
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
)

// Volume is one frame of a data.Volume on the GPU. Any goroutine may read its fields.
type Volume struct {
	Data  *data.Volume
	Frame int
	// Min and Max span the finite values, and are 0 if there are none.
	Min, Max float64
	// Histogram counts the finite values in 256 equal bins from Min to Max.
	Histogram []uint64
	// DefaultLevel and DefaultWindow give a good first surface and a good first slice.
	DefaultLevel  float64
	DefaultWindow [2]float64

	dev      *engine.Device
	encoding encoding
	samples  *engine.Texture
	blocks   *engine.Texture // the least and greatest texel of each block
	faceMax  [3][2]float64
}

// Upload sends a frame to the GPU and surveys its values.
func Upload(ctx context.Context, dev *engine.Device, source *data.Volume, frame int) (*Volume, error) {
	if err := checkSource(dev, source, frame); err != nil {
		return nil, err
	}
	v := &Volume{Data: source, Frame: frame, dev: dev}
	if err := v.upload(ctx); err != nil {
		v.Release()
		return nil, err
	}
	return v, nil
}

// softwareTextureBytes is llvmpipe's limit, which OpenGL has no way to ask for.
const softwareTextureBytes = 2 << 30

func checkSource(dev *engine.Device, source *data.Volume, frame int) error {
	dims := source.Dims
	switch {
	case min(dims[0], dims[1], dims[2]) < 1 || len(source.Samples) < source.Voxels()*source.Frames*source.Type.Size():
		return fmt.Errorf("the samples do not fill a volume of %s", source.Summary())
	case frame < 0 || frame >= source.Frames:
		return fmt.Errorf("there is no frame %d; the frames run from 0 to %d", frame, source.Frames-1)
	case source.Slope == 0 || source.Affine.Det() == 0:
		return errors.New("the volume's slope or affine is not set")
	case max(dims[0], dims[1], dims[2]) > dev.Limits.Texture3D:
		return fmt.Errorf("the volume is %s, and this GPU takes %d voxels an axis; crop or downsample it", source.Summary(), dev.Limits.Texture3D)
	case dev.Info.Software && source.Voxels()*min(source.Type.Size(), 4) > softwareTextureBytes:
		return fmt.Errorf("the volume is %s, and without a GPU the limit is 2 GiB; crop or downsample it", source.Summary())
	}
	return nil
}

func (v *Volume) upload(ctx context.Context) error {
	found, err := survey(ctx, v.dev, v.Data, v.Frame)
	if err != nil {
		return err
	}
	v.encoding = chooseEncoding(v.Data, found)
	a, b := found.finite.lo*v.Data.Slope+v.Data.Intercept, found.finite.hi*v.Data.Slope+v.Data.Intercept
	v.Min, v.Max = min(a, b), max(a, b)
	progress.Report(ctx, 0.3)
	if err := v.uploadBlocks(found); err != nil {
		return err
	}
	if err := v.uploadSamples(progress.Span(ctx, 0.3, 0.7)); err != nil {
		return err
	}
	if err := v.countValues(ctx); err != nil {
		return err
	}
	v.surveyFaces()
	v.chooseDefaults()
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

// uploadStep is about how many voxels go up at a time.
const uploadStep = 4 << 20

func (v *Volume) uploadSamples(ctx context.Context) (err error) {
	dims, format := v.Data.Dims, v.encoding.format
	desc := engine.TextureDesc{Width: dims[0], Height: dims[1], Depth: dims[2], Format: format, Smooth: format != engine.R32UI}
	if v.samples, err = v.dev.NewTexture(desc); err != nil {
		return err
	}
	layer, size := dims[0]*dims[1], v.Data.Type.Size()
	var staging []byte
	for z, step := 0, engine.Groups(uploadStep, layer); z < dims[2]; z += step {
		if err := v.dev.Yield(ctx); err != nil {
			return err
		}
		layers := min(step, dims[2]-z)
		texels := v.Data.Frame(v.Frame)[z*layer*size:][:layers*layer*size]
		if !v.encoding.verbatim {
			if staging == nil {
				staging = make([]byte, layers*layer*format.Bytes())
			}
			parallel.Each(layers, func(i int) {
				v.encoding.encode(staging[i*layer*format.Bytes():], texels[i*layer*size:][:layer*size])
			})
			texels = staging[:layers*layer*format.Bytes()]
		}
		if err := v.samples.WriteBox([3]int{0, 0, z}, [3]int{dims[0], dims[1], layers}, texels); err != nil {
			return err
		}
		progress.Report(ctx, float64(z+layers)/float64(dims[2]))
	}
	return nil
}

// Release frees the GPU memory. It does nothing to nil.
func (v *Volume) Release() {
	if v != nil {
		v.samples.Release()
		v.blocks.Release()
	}
}
