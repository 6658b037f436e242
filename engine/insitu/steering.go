package insitu

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"unicode/utf8"

	"vitrine/engine/insitu/wire"
)

// The bounds of what can be declared.
const (
	MostParameters = 64
	MostNameBytes  = 64
)

type parameter struct {
	name     string
	variable *float64
	min, max float64
	steered  float64 // NaN unless a value waits for Steer
}

type steering struct {
	mu         sync.Mutex
	parameters []parameter
	values     []float64
}

func (s *steering) find(name string) int {
	return slices.IndexFunc(s.parameters, func(p parameter) bool { return p.name == name })
}

// Declare gives a variable a slider in the monitor, from least to greatest. Only Steer changes the variable.
// All ranks declare the same, in the same order.
func (s *Simulation) Declare(name string, variable *float64, least, greatest float64) error {
	own := &s.steering
	own.mu.Lock()
	defer own.mu.Unlock()
	switch {
	case name == "" || len(name) > MostNameBytes || !utf8.ValidString(name):
		return fmt.Errorf("a parameter needs a name of up to %d bytes of UTF-8, not %q", MostNameBytes, name)
	case own.find(name) >= 0:
		return fmt.Errorf("the parameter %q is declared twice", name)
	case variable == nil:
		return fmt.Errorf("the parameter %q has no variable", name)
	case !(least < greatest) || math.IsInf(greatest-least, 0):
		return fmt.Errorf("the parameter %q needs a finite range from less to more, not %g to %g", name, least, greatest)
	case len(own.parameters) == MostParameters:
		return fmt.Errorf("there may be %d parameters at most", MostParameters)
	}
	own.parameters = append(own.parameters, parameter{name, variable, least, greatest, math.NaN()})
	return nil
}

// Steer stores in the declared variables what the monitor has set since the last call, and leaves the others alone.
//
// All ranks call it together. Only rank 0 hears the monitor, and broadcast must copy its values to all ranks, as MPI_Bcast does.
// So they all change at the same step, whatever becomes of the renderer. A simulation of one rank may give nil.
func (s *Simulation) Steer(broadcast func(values []float64)) error {
	if broadcast == nil && s.ranks > 1 {
		return errors.New("steering several ranks needs a broadcast, or they would change at different steps")
	}
	own := &s.steering
	own.mu.Lock()
	own.values = own.values[:0]
	for i := range own.parameters {
		own.values, own.parameters[i].steered = append(own.values, own.parameters[i].steered), math.NaN()
	}
	own.mu.Unlock()
	if broadcast != nil && len(own.values) > 0 {
		broadcast(own.values)
	}
	for i, value := range own.values {
		if !math.IsNaN(value) {
			*own.parameters[i].variable = value
		}
	}
	return nil
}

func (s *steering) hear(note []byte) {
	var setting wire.Setting
	if json.Unmarshal(note, &setting) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.find(setting.Name); i >= 0 {
		p := &s.parameters[i]
		p.steered = min(max(setting.Value, p.min), p.max)
	}
}

// describe leaves out a parameter whose value is not finite.
func (s *steering) describe() (described []wire.Parameter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.parameters {
		if value := *p.variable; 0*value == 0 {
			described = append(described, wire.Parameter{Setting: wire.Setting{Name: p.name, Value: value}, Min: p.min, Max: p.max})
		}
	}
	return described
}
