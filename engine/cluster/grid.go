package cluster

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/layer"
	"vitrine/engine/volume"
	"vitrine/internal/mpi"
	"vitrine/internal/parallel"
)

// gridPiece is a Share of a volume, and once partitioned a Piece. It starts with blocks to trade, or with its brick.
type gridPiece struct {
	whole  data.Volume // without samples
	grid   link.Grid
	blocks []block
	brick  *block

	rank   int
	bricks *bricking
	load   link.Load
}

func newGridPiece(whole data.Volume, blocks []block) *gridPiece {
	whole.Samples = nil
	p := &gridPiece{grid: link.Grid{Dims: whole.Dims, Oriented: whole.Oriented}}
	for _, b := range blocks {
		p.load.Simulated += b.voxels()
	}
	p.whole, p.blocks = thicken(whole, blocks)
	p.grid.Affine = p.whole.Affine
	return p
}

// about leaves out the source.
func (p *gridPiece) about() link.About {
	lo, hi := p.whole.Bounds()
	return link.About{Bounds: data.Box{Min: lo, Max: hi}, Grid: new(p.grid)}
}

func (p *gridPiece) Partition(comm *mpi.Comm) Piece {
	p.rank, p.bricks = comm.Rank(), newBricking(p.whole.Dims, comm.Nodes()...)
	if p.brick == nil {
		p.brick, p.blocks = new(gatherBrick(comm, p.blocks, p.bricks, p.whole.Type)), nil
	}
	stated := extent{Dims: p.grid.Dims}
	p.load.Boxed = p.bricks.own(p.rank).within(stated).voxels()
	p.load.Borrowed = p.brick.within(stated).voxels() - p.load.Boxed
	p.grid.Outline = p.outline(comm)
	return p
}

// outline polls the voxels that the workbench would, so the defaults are its own on any number of ranks.
func (p *gridPiece) outline(comm *mpi.Comm) volume.Outline {
	held, first, own := p.whole, p.brick.First, p.bricks.own(p.rank)
	held.Dims, held.Samples = p.brick.Dims, p.brick.samples
	answers := volume.Poll(p.whole.Dims, func(x, y, z int) float64 {
		if own.within(extent{[3]int{x, y, z}, [3]int{1, 1, 1}}).voxels() == 0 {
			return 0
		}
		return held.At(0, x-first[0], y-first[1], z-first[2])
	})
	layers := make([][2]float64, held.Dims[2])
	parallel.Each(len(layers), func(z int) { layers[z] = finiteRange(&held, z) })
	comm.Meet()
	comm.Sum(data.View[uint32](data.Bytes(answers))) // the bits of each come from one rank
	span := join(mpi.Allgather(comm, join(layers)))
	if span[0] > span[1] {
		span = [2]float64{}
	}
	return volume.OutlineOf(span[0], span[1], answers)
}

var noRange = [2]float64{math.MaxFloat64, -math.MaxFloat64}

func finiteRange(v *data.Volume, z int) [2]float64 {
	size := v.Dims[0] * v.Dims[1] * v.Type.Size()
	span := sampleRanges[v.Type](v.Samples[z*size:][:size])
	if span == noRange {
		return span
	}
	a, b := span[0]*v.Slope+v.Intercept, span[1]*v.Slope+v.Intercept
	return [2]float64{min(a, b), max(a, b)}
}

var sampleRanges = [...]func([]byte) [2]float64{
	data.SampleUint8: sampleRange[uint8], data.SampleInt8: sampleRange[int8], data.SampleUint16: sampleRange[uint16], data.SampleInt16: sampleRange[int16],
	data.SampleUint32: sampleRange[uint32], data.SampleInt32: sampleRange[int32], data.SampleUint64: sampleRange[uint64], data.SampleInt64: sampleRange[int64],
	data.SampleFloat32: sampleRange[float32], data.SampleFloat64: sampleRange[float64],
}

func sampleRange[T data.Sample](raw []byte) [2]float64 {
	finite, samples := func(sample T) bool { return sample*0 == 0 }, data.View[T](raw)
	first := slices.IndexFunc(samples, finite)
	if first < 0 {
		return noRange
	}
	lo, hi := samples[first], samples[first]
	for _, sample := range samples[first:] {
		if (sample < lo || sample > hi) && finite(sample) {
			lo, hi = min(lo, sample), max(hi, sample)
		}
	}
	return [2]float64{float64(lo), float64(hi)}
}

func join(spans [][2]float64) [2]float64 {
	all := noRange
	for _, span := range spans {
		all = [2]float64{min(all[0], span[0]), max(all[1], span[1])}
	}
	return all
}

func (p *gridPiece) Load() link.Load { return p.load }

func (p *gridPiece) Order(eye mgl64.Vec3) []int {
	// In units of a voxel, the axes invert at any scale.
	unit := 1 / p.whole.Spacing[0]
	return p.bricks.Order(p.whole.Affine.Mat3().Mul(unit).Inv().Mul3x1(eye.Sub(p.whole.Affine.Col(3).Vec3()).Mul(unit)))
}

func (p *gridPiece) Describe(c *link.Caption) { c.Boxes, c.Grid = p.bricks.Boxes, &p.grid }

// caster is what a device keeps from one picture of a grid to the next.
type caster struct {
	renderer *volume.Renderer
	of       *gridPiece
	uploaded *volume.Volume
	target   *engine.Target
}

func (p *gridPiece) Draw(ctx context.Context, dev *engine.Device, v link.View, into *layer.Layer) error {
	if p.brick.voxels() == 0 {
		return nil
	}
	type key struct{}
	c, err := engine.Once(dev, key{}, func() (*caster, error) { return &caster{renderer: volume.NewRenderer(dev)}, nil })
	if err == nil && c.of != p {
		c.uploaded.Release()
		c.of = p
		c.uploaded, err = volume.UploadPart(ctx, dev, &p.whole, p.brick.First, p.brick.Dims, p.brick.samples)
		p.brick.samples = nil
	}
	if errors.Is(err, engine.ErrOutOfMemory) {
		return fmt.Errorf("%w; share the volume among more GPUs", err)
	} else if err != nil {
		return err
	}

	scene, desc := p.grid.Scene(v.Grid), engine.TargetDesc{Width: v.Size.X, Height: v.Size.Y, Format: engine.RGBA16}
	scene.Camera, scene.Region, scene.Background = v.Camera, &p.bricks.Boxes[p.rank], color.Transparent
	scene.ColorMap = "grey" // the greatest is coloured once it is known
	scene.EachLit = !v.Moving && !v.Grid.Fleeting
	scene.Coarse = !scene.EachLit && dev.Info.Software
	cast := c.renderer.RayCast
	if scene.Mode == volume.Surfaces {
		cast, desc.Format = c.renderer.CastHits, engine.RG32F
	}
	if err := dev.Retarget(&c.target, desc); err != nil {
		return err
	}
	if err := cast(ctx, c.target, c.uploaded, scene); err != nil {
		return err
	}
	fromTop := scene.Mode != volume.Surfaces
	seen := p.footprint(v, fromTop)
	err = c.target.ReadRows(seen, fromTop, func(y int, row []byte) { coverRow(into, seen.Min.X, y, row) })
	if v.Tint {
		tintLayer(into, scene.Mode, p.rank)
	}
	return err
}

// footprint returns the pixels that the rank's box may cover.
func (p *gridPiece) footprint(v link.View, fromTop bool) (covered image.Rectangle) {
	width, height, all := float64(v.Size.X), float64(v.Size.Y), image.Rectangle{Max: v.Size}
	for i := range 8 {
		x, y, ahead := v.Camera.Project(mgl64.TransformCoordinate(p.bricks.Boxes[p.rank].Corner(i), p.whole.Affine), width/height)
		if !ahead || !(math.Abs(x)+math.Abs(y) < 1e5) {
			return all
		} else if fromTop {
			y = -y
		}
		at := image.Pt(int((x+1)*width/2), int((y+1)*height/2))
		covered = covered.Union(image.Rectangle{at, at}.Inset(-2))
	}
	return covered.Intersect(all)
}
