package cluster

import (
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/internal/mpi"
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

func (p *gridPiece) Load() link.Load { return p.load }

func (p *gridPiece) Order(eye mgl64.Vec3) []int {
	// In units of a voxel, the axes invert at any scale.
	unit := 1 / p.whole.Spacing[0]
	return p.bricks.Order(p.whole.Affine.Mat3().Mul(unit).Inv().Mul3x1(eye.Sub(p.whole.Affine.Col(3).Vec3()).Mul(unit)))
}

func (p *gridPiece) Describe(c *link.Caption) { c.Boxes, c.Grid = p.bricks.Boxes, &p.grid }
