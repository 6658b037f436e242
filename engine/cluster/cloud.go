package cluster

import (
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/layer"
	"vitrine/engine/particles"
	"vitrine/internal/mpi"
)

// Cloud makes Shares of splats, for any Source of particles, and reuses their memory.
type Cloud struct {
	style  particles.Style
	total  int
	spare  chan []particles.Splat
	router mpi.Router[particles.Splat]
}

// NewCloud makes a cloud for the particles that a style was found for.
func NewCloud(style particles.Style) *Cloud {
	c := &Cloud{style: style, spare: make(chan []particles.Splat, 3)}
	for _, count := range style.Counts {
		c.total += count
	}
	return c
}

// Room returns memory for splats that is no longer in use, or nil.
func (c *Cloud) Room() []particles.Splat {
	select {
	case room := <-c.spare:
		return room
	default:
		return nil
	}
}

func (c *Cloud) recycle(splats []particles.Splat) {
	select {
	case c.spare <- splats:
	default:
	}
}

// Share takes over a rank's splats.
func (c *Cloud) Share(splats []particles.Splat) Share { return &cloudPiece{Cloud: c, splats: splats} }

// cloudPiece is a Share, and once partitioned a Piece.
type cloudPiece struct {
	*Cloud
	splats   []particles.Splat
	uploaded bool
	rank     int
	tree     *Tree
	moment   particles.Moment
	load     link.Load
}

func (p *cloudPiece) Partition(comm *mpi.Comm) Piece {
	const leastSample, samplesARank = 8192, 64
	var sample []particles.Splat
	limit := particles.SampleLimit(max(leastSample, samplesARank*comm.Size()), p.total)
	for i := range p.splats {
		if p.splats[i].Tag.InSample(limit) {
			sample = append(sample, p.splats[i])
		}
	}
	comm.Meet()
	sample, _ = mpi.Allgatherv(comm, sample)
	points := make([]mgl32.Vec3, len(sample))
	for i := range sample {
		points[i] = sample[i].Position
	}
	// The look goes by the same sample on any number of ranks.
	limit = particles.SampleLimit(leastSample, p.total)
	sample = slices.DeleteFunc(sample, func(s particles.Splat) bool { return !s.Tag.InSample(limit) })
	p.rank, p.tree, p.moment = comm.Rank(), NewTree(points, comm.Nodes()...), p.style.At(sample)
	p.load = link.Load{Simulated: len(p.splats), Boxed: len(p.splats)}
	if comm.Size() > 1 {
		p.trade(comm)
	}
	return p
}

// trade sends each splat to its own box, and to all others that it reaches into.
func (p *cloudPiece) trade(comm *mpi.Comm) {
	var ranks []int
	reach := p.moment.Reach()
	for i := range p.splats {
		s := &p.splats[i]
		ranks = p.tree.Near(ranks[:0], s.Position, 1.02*s.Radius+reach[s.Tag.Species()])
		for _, rank := range ranks {
			p.router.Send(i, rank)
		}
	}
	p.splats = p.router.Exchange(comm, p.splats, p.splats)
	var lo, hi mgl32.Vec3
	for axis := range lo {
		lo[axis], hi[axis] = float32(p.tree.Boxes[p.rank].Min[axis]), float32(p.tree.Boxes[p.rank].Max[axis])
	}
	for i := range p.splats {
		if x := &p.splats[i].Position; x[0] < lo[0] || x[0] >= hi[0] || x[1] < lo[1] || x[1] >= hi[1] || x[2] < lo[2] || x[2] >= hi[2] {
			p.load.Borrowed++
		}
	}
	p.load.Boxed = len(p.splats) - p.load.Borrowed
}

func (p *cloudPiece) Order(eye mgl64.Vec3) []int { return p.tree.Order(eye) }
func (p *cloudPiece) Load() link.Load            { return p.load }

func (p *cloudPiece) Describe(c *link.Caption) {
	c.Span = p.moment.Span(c.View.Coloring)
	for _, box := range p.tree.Boxes {
		for axis := range box.Min {
			box.Min[axis] = min(max(box.Min[axis], p.moment.Bulk.Min[axis]), p.moment.Bulk.Max[axis])
			box.Max[axis] = min(max(box.Max[axis], p.moment.Bulk.Min[axis]), p.moment.Bulk.Max[axis])
		}
		c.Boxes = append(c.Boxes, box)
	}
}

func (p *cloudPiece) Draw(ctx context.Context, dev *engine.Device, v link.View, into *layer.Layer) error {
	renderer, err := engine.Once(dev, p.Cloud, func() (*particles.Renderer, error) { return particles.NewRenderer(dev), nil })
	if err == nil && !p.uploaded {
		err = renderer.Upload(ctx, p.splats)
		p.recycle(p.splats)
		p.splats, p.uploaded = nil, true
	}
	if err != nil {
		return err
	}
	scene := particles.Scene{Moment: p.moment, Look: v.Look, Camera: v.Camera, Size: v.Size, Box: p.tree.Boxes[p.rank]}
	if v.Tint {
		scene.Tint = RankColor(p.rank)
	}
	return renderer.Draw(ctx, &scene, into)
}
