package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"vitrine/engine/insitu/wire"
	"vitrine/internal/handoff"
	"vitrine/internal/mpi"
)

// tap is the hand-off from one rank of a user's simulation.
type tap struct {
	*handoff.Taker
	wire.Greeting
	rank int
}

func closeAll(taps []tap) {
	for _, t := range taps {
		t.Close()
	}
}

// seek attaches each rank of a simulation to a render rank on its node, waiting for all to appear. All ranks call it together.
func seek(ctx context.Context, comm *mpi.Comm, name string, patience time.Duration) ([]tap, error) {
	if err := handoff.CheckName(name); err != nil {
		return nil, err
	}
	const pace = 100 * time.Millisecond
	// The simulation's ranks stay attached from one try to the next, unless more have appeared.
	var taps []tap
	for deadline := time.Now().Add(patience); ctx.Err() == nil; time.Sleep(pace) {
		groups, err := handoff.Find()
		if err != nil {
			closeAll(taps)
			return nil, err
		}
		comm.Meet()
		seen, parts := mpi.Allgatherv(comm, groups[name])
		own := deal(seen, parts, comm.Rank())
		if !slices.EqualFunc(taps, own, func(t tap, rank int) bool { return t.rank == rank && t.Gone() == nil }) {
			closeAll(taps)
			if taps, err = attachAll(name, own); err != nil {
				return nil, err
			}
		}
		type tally struct {
			Ranks, Attached int
			Late            bool
		}
		mine, all := tally{Attached: len(taps), Late: time.Now().After(deadline)}, tally{}
		for _, t := range taps {
			mine.Ranks = max(mine.Ranks, t.Ranks)
		}
		comm.Meet()
		for _, one := range mpi.Allgather(comm, mine) {
			all = tally{max(all.Ranks, one.Ranks), all.Attached + one.Attached, all.Late || one.Late}
		}
		switch {
		case slices.ContainsFunc(taps, func(t tap) bool { return t.Ranks != all.Ranks }):
			closeAll(taps)
			return nil, errors.New("two simulations have this name; end one, or rename it")
		case all.Attached > 0 && all.Attached == all.Ranks:
			return taps, nil
		case all.Late:
			closeAll(taps)
			return nil, notFound(groups, seen, all.Ranks, patience)
		}
	}
	closeAll(taps)
	return nil, ctx.Err()
}

// deal returns a render rank's part of the simulation's ranks. Those that see the same ones, and so share a node, split them evenly.
func deal(seen []int, parts mpi.Parts, me int) (own []int) {
	for _, simulating := range mpi.Part(seen, parts, me) {
		var takers []int
		var place, among int // in the list of the first of them, as ranks may appear between their looks
		for rank := range parts.Count {
			theirs := mpi.Part(seen, parts, rank)
			if at, sees := slices.BinarySearch(theirs, simulating); sees {
				if takers = append(takers, rank); len(takers) == 1 {
					place, among = at, len(theirs)
				}
			}
		}
		if takers[place*len(takers)/among] == me {
			own = append(own, simulating)
		}
	}
	return own
}

// attachAll passes over ranks that have just gone.
func attachAll(name string, ranks []int) (taps []tap, err error) {
	for _, rank := range ranks {
		taker, err := handoff.Attach(name, rank)
		if errors.Is(err, handoff.ErrDied) {
			continue
		} else if err != nil {
			closeAll(taps)
			return nil, fmt.Errorf("its rank %d cannot be attached to: %w", rank, err)
		}
		t := tap{Taker: taker, rank: rank}
		err = json.Unmarshal(taker.Greeting, &t.Greeting)
		if taps = append(taps, t); err != nil || t.Version > wire.Version {
			closeAll(taps)
			return nil, errors.New("it was built with a newer Vitrine; update this one")
		}
	}
	return taps, nil
}

func notFound(groups map[string][]int, seen []int, ranks int, patience time.Duration) error {
	if ranks > 0 {
		slices.Sort(seen)
		seen, missing := slices.Compact(seen), 0
		for missing < len(seen) && seen[missing] == missing {
			missing++
		}
		return fmt.Errorf("only %d of its %d ranks were found, and not rank %d; start a render rank on each of its nodes", len(seen), ranks, missing)
	}
	others := ""
	if len(groups) > 0 {
		others = " (there is " + strings.Join(slices.Sorted(maps.Keys(groups)), ", ") + ")"
	}
	if patience > 0 {
		others += fmt.Sprintf(", and none came in %v", patience)
	}
	return fmt.Errorf("no simulation of yours has this name here%s; start it on these nodes, and try again", others)
}
