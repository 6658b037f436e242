// Package insitu hands a running simulation's particles or grid to Vitrine's render ranks, and takes their steering.
//
// It needs neither OpenGL nor MPI. No call waits for the renderer or for another rank: data is copied to shared memory
// only at the steps that a renderer has asked for, and renderers come and go as they please.
package insitu

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"syscall"

	"vitrine/engine/insitu/wire"
	"vitrine/internal/handoff"
)

// Simulation is one rank's end of the hand-off. One goroutine at a time calls its methods.
type Simulation struct {
	rank, ranks int
	giver       *handoff.Giver
	steering    steering
	packer      packer
	step        int
	started     bool
}

// Open offers one rank of a simulation, counted from 0, to this user's renderers on this machine.
// They know it as simulation:NAME.
func Open(name string, rank, ranks int) (*Simulation, error) {
	if rank < 0 || rank >= ranks {
		return nil, fmt.Errorf("there is no rank %d among %d; ranks count from 0", rank, ranks)
	}
	s := &Simulation{rank: rank, ranks: ranks}
	greeting, err := json.Marshal(wire.Greeting{Version: wire.Version, Ranks: ranks, PID: os.Getpid()})
	if err == nil {
		s.giver, err = handoff.Listen(name, rank, greeting, s.steering.hear)
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("rank %d of a simulation named %s runs on this machine already; choose another name", rank, name)
	} else if err != nil {
		return nil, err
	}
	return s, nil
}

// Close tells the renderer that the simulation has ended, and frees the shared memory.
func (s *Simulation) Close() { s.giver.Close() }

// Wanted reports whether publishing a step would copy it, for data that is costly to prepare. Where it is false,
// publishing may be left out. Ranks can get different answers, so nothing that they do together may depend on it.
func (s *Simulation) Wanted(step int) bool {
	if !s.started || step != s.step {
		s.started, s.step = true, step
		s.giver.Advance()
	}
	return s.giver.Asked()
}

// publish sends a state whose arrays the packer has been given.
func (s *Simulation) publish(state *wire.State) error {
	if math.IsNaN(state.Time) || math.IsInf(state.Time, 0) {
		return fmt.Errorf("the time is %g", state.Time)
	}
	length := s.packer.layOut()
	if s.giver.Expect(length); !s.Wanted(state.Step) {
		return nil
	}
	if s.rank == 0 {
		state.Parameters = s.steering.describe()
	}
	trailer, err := state.Trailer()
	if err != nil {
		return err
	}
	err = s.giver.Give(length+len(trailer), func(message []byte) {
		s.packer.copyTo(message)
		copy(message[length:], trailer)
	})
	if err != nil {
		return fmt.Errorf("%d bytes could not be shared, so the renderer was let go: %w", length, err)
	}
	return nil
}
