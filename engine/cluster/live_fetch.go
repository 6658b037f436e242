package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"vitrine/engine/cluster/link"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/handoff"
	"vitrine/internal/mpi"
)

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
