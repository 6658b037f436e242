package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/internal/mpi"
)

// Config describes a run. It is the same on all ranks.
type Config struct {
	Start Starter
	// Options says how the source is loaded, for a viewer that starts the run again.
	Options string
	Pacing
	// Serve is called on rank 0 when the run is ready, to let viewers in.
	Serve func(*link.Server) error
}

// Pacing says how a run begins, and how far it goes.
type Pacing struct {
	Paused bool
	// Serial runs the stages one after another.
	Serial bool
	// Steps, if above 0, pauses the run after so many.
	Steps int
	// CameraFirst takes fewer steps while a camera moves, for a run that shares a few cores with its viewer.
	CameraFirst bool
}

// Run is one rank's part in a run, until a viewer stops that or ctx ends. All ranks call it together.
// After an error in a world of several, other ranks may wait for ever: end the process, and the launcher ends them.
func Run(ctx context.Context, world *mpi.Comm, config Config) (err error) {
	r := newRank(world)
	control, reports := world.Dup(), world.Dup()
	defer func() {
		if r.fail(err); err == nil || world.Size() == 1 {
			r.stages.Wait()
		}
	}()
	about, err := r.start(ctx, config.Start)
	if err != nil {
		return err
	}
	if world.Rank() != 0 {
		return r.follow(ctx, control, reports)
	}
	about.Options = config.Options
	server := link.NewServer(about)
	c := newConductor(r, server, about, config.Pacing)
	if err = config.Serve(server); err == nil {
		err = c.run(ctx, control, reports)
	}
	end := cmp.Or(c.ended, &link.EndError{Reason: "the run was stopped"})
	if err != nil {
		end = &link.EndError{Reason: err.Error(), Failed: true}
	} else if end.Failed {
		err = end
	}
	server.Close(end)
	return err
}

// rank is the stages of one process, and the queues between them.
type rank struct {
	world  *mpi.Comm
	ctx    context.Context // ends when a stage fails
	fail   context.CancelCauseFunc
	stages sync.WaitGroup
	log    logbook

	simulations chan order
	shares      chan published
	pieces      chan partitioned
	draws       chan drawOrder
	layers      chan drawn
	// outcomes is read by the conductor on rank 0, and nil elsewhere.
	outcomes chan outcome
}

func newRank(world *mpi.Comm) *rank {
	const slack = 8 // rank 0 orders little ahead of itself, and no rank can fall far behind it
	r := &rank{
		world: world, simulations: make(chan order, slack), shares: make(chan published, slack),
		pieces: make(chan partitioned, slack), draws: make(chan drawOrder, slack), layers: make(chan drawn, slack),
	}
	r.ctx, r.fail = context.WithCancelCause(context.Background())
	r.log.rank = world.Rank()
	if world.Rank() == 0 {
		r.outcomes = make(chan outcome, slack)
	}
	return r
}

// onDevice runs a stage with a context of its own, so that neither simulating nor rendering queues behind the other.
func (r *rank) onDevice(stage func(*engine.Device) error) {
	r.stages.Go(func() {
		dev, err := engine.Open(engine.Options{})
		if err == nil {
			defer dev.Close()
			err = stage(dev)
		}
		if err != nil {
			r.fail(err)
		}
	})
}

func (r *rank) start(ctx context.Context, start Starter) (about link.About, err error) {
	simulating, partitioning, compositing := r.world.Dup(), r.world.Dup(), r.world.Dup()
	host, _ := os.Hostname() // without it, the launcher alone ends this rank
	own, ready := link.Process{Host: host, PID: os.Getpid()}, make(chan link.About, 1)
	r.onDevice(r.render)
	r.onDevice(func(dev *engine.Device) error {
		source, err := start(r.ctx, dev, simulating)
		if err != nil {
			return err
		}
		own.Device, own.Software = dev.Info.Renderer, dev.Info.Software
		ready <- source.About()
		return r.simulate(source, simulating)
	})
	select {
	case about = <-ready:
	case <-r.ctx.Done():
		return about, context.Cause(r.ctx)
	case <-ctx.Done():
		return about, ctx.Err()
	}
	if about.Ranks, err = introduce(r.world, own); err != nil {
		return about, err
	}
	neighbours := 0
	for _, process := range about.Ranks {
		if process.Host == host {
			neighbours++
		}
	}
	r.stages.Go(func() { r.partition(partitioning) })
	composite := func(dev *engine.Device) error {
		return r.composite(compositing, runtime.NumCPU()/max(neighbours, 1), dev)
	}
	if about.Grid != nil && r.world.Rank() == 0 {
		r.onDevice(composite)
	} else {
		r.stages.Go(func() { _ = composite(nil) }) // only a device fails
	}
	r.world.Barrier()
	r.log.epoch = time.Now()
	return about, nil
}

func introduce(world *mpi.Comm, own link.Process) ([]link.Process, error) {
	text, err := json.Marshal(own)
	world.Meet()
	texts, parts := mpi.Allgatherv(world, text)
	all := make([]link.Process, world.Size())
	for rank := range all {
		err = errors.Join(err, json.Unmarshal(mpi.Part(texts, parts, rank), &all[rank]))
	}
	return all, err
}

// follow is the life of a rank other than 0: it obeys, and reports.
func (r *rank) follow(ctx context.Context, control, reports *mpi.Comm) error {
	stopped := make(chan struct{})
	go func() {
		if err := r.relay(control, nil); err != nil {
			r.fail(err)
		}
		r.stages.Wait()
		close(stopped)
	}()
	// A signal usually comes to all ranks at once. Rank 0 then needs to hear who is still alive, and orders the stop.
	const grace = 3 * time.Second
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(grace, func() { r.fail(errors.New("it was told to end by a signal")) })
	})()
	posted := make(chan struct{})
	go func() {
		defer close(posted)
		r.report(reports, stopped)
	}()
	select {
	case <-posted:
	case <-r.ctx.Done():
		select {
		case <-posted:
		case <-time.After(time.Second): // rank 0 may be gone
		}
	}
	if err := context.Cause(r.ctx); err != nil {
		return fmt.Errorf("rank %d failed: %w", r.world.Rank(), err)
	}
	return nil
}
