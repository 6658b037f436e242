package cluster

import (
	"context"
	"image"
	"iter"
	"time"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/layer"
	"vitrine/engine/nbody"
	"vitrine/internal/mpi"
)

// order is what rank 0 has all ranks do. The simulation's parts are done in the order of the fields.
type order struct {
	Publish  bool           `json:",omitempty"`
	Snapshot bool           `json:",omitempty"`
	Step     *nbody.Physics `json:",omitempty"`
	Follow   *following     `json:",omitempty"`
	Draw     *drawOrder     `json:",omitempty"`
	Stop     bool           `json:",omitempty"`
}

func (o order) simulates() bool { return o.Publish || o.Snapshot || o.Step != nil || o.Follow != nil }

type drawOrder struct {
	View  link.View
	State int // counts what was published, from 1
}

type published struct {
	Share
	progress link.Progress
}

type partitioned struct {
	Piece
	progress link.Progress
}

type drawn struct {
	*layer.Layer
	order   []int
	caption link.Caption
	spare   chan *layer.Layer
}

// outcome tells the conductor that rank 0 has finished an order's part in a stage.
type outcome struct {
	stage    link.Stage
	progress link.Progress
	news     news
	snapshot *data.Particles
	frame    *link.Frame
}

// each ranges over a queue until it is closed or ctx ends.
func each[T any](ctx context.Context, queue <-chan T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			if value, ok := take(ctx, queue); !ok || !yield(value) {
				return
			}
		}
	}
}

func take[T any](ctx context.Context, queue <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-queue:
	case <-ctx.Done():
	}
	return value, ok
}

func put[T any](ctx context.Context, queue chan<- T, value T) {
	select {
	case queue <- value:
	case <-ctx.Done():
	}
}

func (r *rank) finished(o outcome) {
	if r.outcomes != nil {
		put(r.ctx, r.outcomes, o)
	}
}

// relay broadcasts rank 0's orders, and hands them to this rank's stages, until one says to stop.
func (r *rank) relay(control *mpi.Comm, orders <-chan order) error {
	defer close(r.simulations)
	defer close(r.draws)
	for {
		var o order
		if control.Rank() == 0 {
			var ok bool
			if o, ok = take(r.ctx, orders); !ok {
				return nil
			}
		}
		control.Meet()
		if err := mpi.Broadcast(control, &o); err != nil || o.Stop {
			return err
		}
		if o.simulates() {
			put(r.ctx, r.simulations, o)
		}
		if o.Draw != nil {
			put(r.ctx, r.draws, *o.Draw)
		}
	}
}

func (r *rank) simulate(source Source, comm *mpi.Comm) (err error) {
	defer close(r.shares)
	if f, ok := source.(follower); ok {
		defer f.Close()
	}
	comm.TakeCost() // that of starting
	for o := range each(r.ctx, r.simulations) {
		start, done := time.Now(), outcome{stage: link.Simulate}
		if o.Publish {
			share, err := source.Publish()
			if err != nil {
				return err
			}
			put(r.ctx, r.shares, published{share, source.Progress()})
		}
		if o.Snapshot {
			if done.snapshot, err = source.(stepper).Snapshot(); err != nil {
				return err
			}
		}
		if o.Step != nil {
			if err := source.(stepper).Step(r.ctx, *o.Step); err != nil {
				return err
			}
			done.news.fresh = true
		}
		// Of a user's simulation, the run knows only the time that copying a state out takes.
		if cost := comm.TakeCost(); o.Step != nil || o.Publish && o.Follow != nil {
			r.log.note(link.Simulate, start, time.Now(), cost)
		}
		if o.Follow != nil {
			if done.news, err = source.(follower).Follow(*o.Follow); err != nil {
				return err
			}
			comm.TakeCost()
		}
		done.progress = source.Progress()
		r.finished(done)
	}
	return nil
}

func (r *rank) partition(comm *mpi.Comm) {
	defer close(r.pieces)
	for share := range each(r.ctx, r.shares) {
		start := time.Now()
		piece := share.Partition(comm)
		r.log.note(link.Partition, start, time.Now(), comm.TakeCost())
		r.log.weigh(piece.Load())
		put(r.ctx, r.pieces, partitioned{piece, share.progress})
		r.finished(outcome{stage: link.Partition})
	}
}

func (r *rank) render(dev *engine.Device) error {
	defer close(r.layers)
	spare := make(chan *layer.Layer, mostDrawing)
	for range mostDrawing {
		spare <- &layer.Layer{}
	}
	var piece partitioned
	state := 0
	for o := range each(r.ctx, r.draws) {
		l, ok := take(r.ctx, spare)
		for ; ok && state < o.State; state++ {
			piece, ok = take(r.ctx, r.pieces)
		}
		if !ok {
			break
		}
		start := time.Now()
		if l.Reset(o.View.Size); o.View.Alone == 0 || o.View.Alone == r.world.Rank()+1 {
			if err := piece.Draw(r.ctx, dev, o.View, l); err != nil {
				return err
			}
		}
		r.log.note(link.Render, start, time.Now(), mpi.Cost{})
		d := drawn{l, piece.Order(o.View.Camera.Eye()), link.Caption{View: o.View, Progress: piece.progress}, spare}
		piece.Describe(&d.caption)
		r.finished(outcome{stage: link.Render})
		put(r.ctx, r.layers, d)
	}
	return nil
}

// composite needs a device only on rank 0, and for a grid.
func (r *rank) composite(comm *mpi.Comm, threads int, dev *engine.Device) error {
	compositor := gridCompositor{Compositor: NewCompositor(comm, threads), dev: dev}
	for d := range each(r.ctx, r.layers) {
		start, frame := time.Now(), &link.Frame{Caption: d.caption}
		if comm.Rank() == 0 {
			frame.Picture = image.NewRGBA(image.Rectangle{Max: d.Size})
		}
		if d.caption.Grid == nil {
			compositor.Composite(d.Layer, d.order, frame.Picture)
		} else if err := compositor.composite(r.ctx, &d, frame.Picture); err != nil {
			return err
		}
		d.spare <- d.Layer
		r.log.note(link.Composite, start, time.Now(), comm.TakeCost())
		r.finished(outcome{stage: link.Composite, frame: frame})
	}
	return nil
}
