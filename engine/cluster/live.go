package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/handoff"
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

// standing sums up some ranks of the simulation.
type standing struct {
	Round                     uint64 // the furthest that one has come
	LeastGiven, GreatestGiven uint64
	Gone                      int // an index of departures
	GoneRank, GonePID         int
}

// departures are in rising order of what they explain.
var departures = []error{nil, handoff.ErrClosed, handoff.ErrReplaced, handoff.ErrNoMemory, handoff.ErrDied}

func (s standing) with(other standing) standing {
	if other.Gone > s.Gone {
		s.Gone, s.GoneRank, s.GonePID = other.Gone, other.GoneRank, other.GonePID
	}
	s.Round, s.LeastGiven, s.GreatestGiven = max(s.Round, other.Round), min(s.LeastGiven, other.LeastGiven), max(s.GreatestGiven, other.GreatestGiven)
	return s
}

func (l *live) survey(wanted bool) standing {
	own := standing{LeastGiven: math.MaxUint64}
	for _, t := range l.taps {
		// One that has closed gives nothing after that, but others may still give their last step.
		gone, given := t.Gone(), t.Given()
		if errors.Is(gone, handoff.ErrClosed) && wanted && l.asking && given != 0 {
			gone = nil
		}
		own = own.with(standing{t.Round(), given, given, slices.Index(departures, gone), t.rank, t.PID})
	}
	all := own
	for _, other := range mpi.Allgather(l.comm, own) {
		all = all.with(other)
	}
	return all
}

// fetch looks whether the simulation is still there and, if a state is wanted, waits a moment for one.
func (l *live) fetch(wanted bool) (fresh bool, err error) {
	if l.comm.Meet(); wanted && !l.asking {
		round := l.survey(wanted).Round + 1 + l.lead
		for _, t := range l.taps {
			t.Ask(round)
		}
		l.asking = true
	}
	if wanted {
		l.await()
		l.comm.Meet()
	}
	switch all := l.survey(wanted); {
	case wanted && all.LeastGiven == all.GreatestGiven && all.GreatestGiven != 0:
		l.asking, l.lead = false, l.lead*15/16
		return true, l.read()
	case all.Gone != 0:
		l.ended = departure(all)
		l.Close()
	case wanted && all.LeastGiven != 0:
		l.asking, l.lead = false, 2*l.lead+all.GreatestGiven-all.LeastGiven
	}
	return false, nil
}

// await naps until this rank's taps have given, but not for long, as steering and stopping wait meanwhile.
func (l *live) await() {
	const longest, shortestNap = 50 * time.Millisecond, 200 * time.Microsecond
	start := time.Now()
	for _, t := range l.taps {
		for t.Given() == 0 && time.Since(start) < longest {
			time.Sleep(max(time.Since(start)/8, shortestNap))
		}
	}
}

func departure(all standing) *link.EndError {
	who := fmt.Sprintf("rank %d%s (process %d)", all.GoneRank, link.OfTheSimulation, all.GonePID)
	switch why := departures[all.Gone]; {
	case errors.Is(why, handoff.ErrClosed):
		return &link.EndError{Reason: "the simulation has ended"}
	case errors.Is(why, handoff.ErrReplaced):
		return &link.EndError{Reason: "another renderer has taken over the simulation"}
	case errors.Is(why, handoff.ErrNoMemory):
		return &link.EndError{Reason: who + " has no memory for a copy of its data, and goes on alone", Failed: true}
	}
	return &link.EndError{Reason: who + " died, or exited without closing", Failed: true}
}

// read parses what the taps gave, and tells all ranks its head.
func (l *live) read() error {
	var text []byte
	l.fetched = l.fetched[:0]
	for _, t := range l.taps {
		var f fetched
		message, err := t.Message()
		if err == nil {
			f.State, f.body, err = wire.Parse(message)
		}
		if err != nil {
			return fmt.Errorf("its rank %d: %w", t.rank, err)
		}
		if l.fetched = append(l.fetched, f); t.rank == 0 {
			h := head{Progress: link.Progress{Step: f.Step, Time: f.Time}, Parameters: f.Parameters}
			if f.Grid != nil {
				h.Grid = new(*f.Grid)
				h.Grid.Blocks = nil
			}
			text, _ = json.Marshal(h) // it came as JSON
		}
	}
	text, _ = mpi.Allgatherv(l.comm, text)
	l.head = head{}
	if err := json.Unmarshal(text, &l.head); err != nil {
		return err
	}
	for i, f := range l.fetched {
		if f.Step != l.head.Step {
			return fmt.Errorf("its rank %d published step %d where rank 0 published step %d; publish the same steps on all ranks", l.taps[i].rank, f.Step, l.head.Step)
		}
	}
	return nil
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
