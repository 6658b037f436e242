package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/mpi"
)

// UsualPatience is how long to wait for a simulation to appear, unless the user says.
const UsualPatience = time.Minute

// live is a user's simulation as a Source.
//
// Its ranks never wait, and so cannot agree on anything for our sake. We ask them all for one step that none has reached,
// and ask again, further ahead, if the request came too late for some.
type live struct {
	path string
	comm *mpi.Comm
	taps []tap

	asking  bool
	lead    uint64
	ended   *link.EndError
	fetched []fetched // by tap
	first   head      // of the first state
	head    head      // of the last
	cloud   liveCloud
	share   Share // the first, which About needs
	about   link.About
}

// fetched is what one rank of the simulation gave. Its body lies in shared memory.
type fetched struct {
	wire.State
	body []byte
}

// head is what all ranks know of a state: that which the simulation's rank 0 said.
type head struct {
	link.Progress
	Parameters []wire.Parameter
	Grid       *wire.Grid // without blocks
}

// Live returns the Starter of the simulation of a name. It waits so long for that to appear, and then for its next step.
func Live(name string, patience time.Duration) Starter {
	return func(ctx context.Context, dev *engine.Device, comm *mpi.Comm) (Source, error) {
		l := &live{path: data.SimulationPrefix + name, comm: comm, cloud: liveCloud{software: dev.Info.Software}}
		if err := l.start(ctx, name, patience); err != nil {
			l.Close()
			return nil, fmt.Errorf("%s: %w", l.path, err)
		}
		return l, nil
	}
}

func (l *live) start(ctx context.Context, name string, patience time.Duration) (err error) {
	if l.taps, err = seek(ctx, l.comm, name, patience); err != nil {
		return err
	}
	for fresh := false; !fresh; {
		if fresh, err = l.fetch(true); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		} else if l.ended != nil && !fresh {
			return fmt.Errorf("%w before it published a step", l.ended)
		}
	}
	l.first = l.head
	if l.share, err = l.convert(); err != nil {
		return err
	}
	if grid, ok := l.share.(*gridPiece); ok {
		l.about = grid.about()
	} else {
		l.about = link.About{Particles: l.cloud.total, Bounds: l.cloud.style.Bounds}
	}
	l.about.Source, l.about.Origin, l.about.Time = l.path, link.Attached, l.head.Time
	l.about.Step, l.about.Parameters = l.head.Step, l.head.Parameters
	return nil
}

func (l *live) About() link.About       { return l.about }
func (l *live) Progress() link.Progress { return l.head.Progress }

func (l *live) Close() {
	closeAll(l.taps)
	l.taps, l.fetched = nil, nil
}

func (l *live) Follow(f following) (_ news, err error) {
	if len(l.taps) > 0 && l.taps[0].rank == 0 {
		for _, setting := range f.Set {
			note, _ := json.Marshal(setting) // it came as JSON
			_ = l.taps[0].Tell(note)         // the slider shows what became of it
		}
	}
	fresh := false
	if l.ended == nil {
		fresh, err = l.fetch(f.Fetch)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", l.path, err)
	}
	return news{fresh, l.head.Parameters, l.ended}, err
}

func (l *live) Publish() (share Share, err error) {
	if share, l.share = l.share, nil; share != nil {
		return share, nil
	}
	if share, err = l.convert(); err != nil {
		return nil, fmt.Errorf("%s: %w", l.path, err)
	}
	return share, nil
}

func (l *live) convert() (Share, error) {
	isGrid := l.first.Grid != nil
	if (l.head.Grid != nil) != isGrid || slices.ContainsFunc(l.fetched, func(f fetched) bool { return (f.Grid != nil) != isGrid }) {
		return nil, errors.New("it publishes both particles and a grid; open a name for each")
	}
	if isGrid {
		return liveGrid(l.comm, l.head.Grid, l.fetched)
	}
	return l.cloud.share(l.comm, l.fetched)
}
