package volume

import (
	"context"
	"fmt"

	"vitrine/engine"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
)

// mostBricks leaves half of the texture units that every device has for other uses.
const mostBricks = 8

// safeTextureBytes is llvmpipe's limit, which OpenGL has no way to ask for, and what other drivers surely take.
const safeTextureBytes = 2 << 30

// bricking cuts a grid into equal boxes that each fit a texture. Neighbours share a layer of voxels.
type bricking struct {
	counts [3]int
	step   [3]int // a brick's edge in cells
}

func (b bricking) count() int   { return b.counts[0] * b.counts[1] * b.counts[2] }
func (b bricking) size() [3]int { return [3]int{b.step[0] + 1, b.step[1] + 1, b.step[2] + 1} }
func (b bricking) voxels() int  { return (b.step[0] + 1) * (b.step[1] + 1) * (b.step[2] + 1) }

func (b bricking) first(brick int) [3]int {
	return [3]int{brick % b.counts[0] * b.step[0], brick / b.counts[0] % b.counts[1] * b.step[1], brick / b.counts[0] / b.counts[1] * b.step[2]}
}

// brickingFor returns the fewest bricks that hold a grid, if the device takes them.
func brickingFor(dev *engine.Device, dims [3]int, texelBytes int) (b bricking, fits bool) {
	mostBytes := safeTextureBytes
	if !dev.Info.Software {
		mostBytes = max(mostBytes, dims[0]*dims[1]*dims[2]*texelBytes/(mostBricks-1))
	}
	if dev.Limits.TextureBytes > 0 {
		mostBytes = min(mostBytes, dev.Limits.TextureBytes)
	}
	for axis, length := range dims {
		b.counts[axis] = max(engine.Groups(length-1, dev.Limits.Texture3D-1), 1)
	}
	// Further cuts go across z where there is any, so that layers go up as they are stored.
	across := 2
	if dims[2] < 4*mostBricks && dims[1] > dims[2] {
		across = 1
	}
	for ; b.count() <= mostBricks; b.counts[across]++ {
		for axis, length := range dims {
			b.step[axis] = engine.Groups(length-1, b.counts[axis])
		}
		if b.voxels()*texelBytes <= mostBytes {
			return b, true
		}
	}
	return b, false
}

func (v *Volume) uploadBricks(ctx context.Context) error {
	b, format := v.bricking, v.encoding.format
	size := b.size()
	for i := range b.count() {
		brick, err := v.dev.NewTexture(engine.TextureDesc{Width: size[0], Height: size[1], Depth: size[2], Format: format, Smooth: format != engine.R32UI})
		if err != nil {
			return err
		}
		v.bricks = append(v.bricks, brick)
		if err := v.fillBrick(progress.Span(ctx, float64(i)/float64(b.count()), float64(i+1)/float64(b.count())), brick, b.first(i)); err != nil {
			return err
		}
	}
	return nil
}

// uploadStep is about how many voxels go up at a time.
const uploadStep = 4 << 20

func (v *Volume) fillBrick(ctx context.Context, brick *engine.Texture, first [3]int) error {
	dims, texelBytes := v.Data.Dims, brick.Format.Bytes()
	layerBytes := brick.Width * brick.Height * texelBytes
	asStored := v.encoding.verbatim && brick.Width == dims[0] && brick.Height == dims[1]
	var staging []byte
	for z, step := 0, engine.Groups(uploadStep, brick.Width*brick.Height); z < brick.Depth; z += step {
		if err := v.dev.Yield(ctx); err != nil {
			return err
		}
		layers := min(step, brick.Depth-z)
		var texels []byte
		if asStored && first[2]+z+layers <= dims[2] {
			texels = v.Data.Frame(v.gridFrame)[(first[2]+z)*layerBytes:]
		} else {
			if staging == nil {
				staging = make([]byte, layers*layerBytes)
			}
			parallel.Each(layers, func(i int) { v.encodeLayer(staging[i*layerBytes:], brick, first[0], first[1], first[2]+z+i) })
			texels = staging
		}
		if err := brick.WriteBox([3]int{0, 0, z}, [3]int{brick.Width, brick.Height, layers}, texels[:layers*layerBytes]); err != nil {
			return err
		}
		progress.Report(ctx, float64(z+layers)/float64(brick.Depth))
	}
	return nil
}

// encodeLayer makes one layer of a brick. Past the volume's end, the last voxel repeats.
func (v *Volume) encodeLayer(texels []byte, brick *engine.Texture, x, y, z int) {
	dims, sampleBytes, texelBytes := v.Data.Dims, v.Data.Type.Size(), brick.Format.Bytes()
	x, z = min(x, dims[0]-1), min(z, dims[2]-1)
	width, scratch := min(brick.Width, dims[0]-x), make([]float64, brick.Width)
	for row := range brick.Height {
		to := texels[row*brick.Width*texelBytes:][:brick.Width*texelBytes]
		v.encoding.encode(to, v.Data.Frame(v.gridFrame)[((z*dims[1]+min(y+row, dims[1]-1))*dims[0]+x)*sampleBytes:], scratch[:width])
		for i := width * texelBytes; i < len(to); i++ {
			to[i] = to[i-texelBytes]
		}
	}
}

// brickArgs returns the inputs of bricks.glsl.
func (v *Volume) brickArgs() engine.Args {
	args := engine.Args{"brickCounts": v.bricking.counts, "brickStep": v.bricking.step}
	for i := range mostBricks {
		args[fmt.Sprint("brick", i)] = v.bricks[i%len(v.bricks)]
	}
	return args
}
