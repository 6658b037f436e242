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

func (v *Volume) fillBrick(ctx context.Context, brick *engine.Texture, first [3]int) error {
	const runBytes = 256 << 10
	rowBytes := brick.Width * brick.Format.Bytes()
	return brick.Stream(ctx, func(firstLayer int, layers []byte) {
		parallel.Runs(len(layers)/rowBytes, engine.Groups(runBytes, rowBytes), func(from, end int) {
			scratch := make([]float64, brick.Width)
			for row := from; row < end; row++ {
				v.encodeRow(layers[row*rowBytes:][:rowBytes], scratch, first[0], first[1]+row%brick.Height, first[2]+firstLayer+row/brick.Height)
			}
		})
		progress.Report(ctx, float64(firstLayer)/float64(brick.Depth))
	})
}

// encodeRow makes one row of a brick, as long as scratch. Past the volume's end, the last voxel repeats.
func (v *Volume) encodeRow(texels []byte, scratch []float64, x, y, z int) {
	dims, sampleBytes, texelBytes := v.Data.Dims, v.Data.Type.Size(), v.encoding.format.Bytes()
	x, y, z = min(x, dims[0]-1), min(y, dims[1]-1), min(z, dims[2]-1)
	width := min(len(scratch), dims[0]-x)
	samples := v.Data.Frame(v.gridFrame)[((z*dims[1]+y)*dims[0]+x)*sampleBytes:]
	v.encoding.encode(texels, samples, scratch[:width])
	for past := width; past < len(scratch); past++ {
		v.encoding.encode(texels[past*texelBytes:], samples[(width-1)*sampleBytes:], scratch[:1])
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
