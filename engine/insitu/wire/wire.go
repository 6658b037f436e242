// Package wire is what a simulation and its renderer say to each other. It is not for users.
package wire

import (
	"encoding/binary"
	"encoding/json"
	"errors"
)

// Version changes whenever the messages do. A renderer goes on reading those of every released library.
const Version = 1

// Greeting introduces a rank of the simulation.
type Greeting struct{ Version, Ranks, PID int }

// Setting is a steered value.
type Setting struct {
	Name  string
	Value float64
}

// Parameter is something that can be steered, and its present value.
type Parameter struct {
	Setting
	Min, Max float64
}

// Array finds numbers in the body of a message. Without a Type there are none.
type Array struct {
	Type   string `json:",omitempty"` // as Go names it
	Offset int
	// Strides are the bytes from one number to the next along x, y and z. A list has only the first.
	Strides [3]int
}

// Particles holds a list of Count numbers for each property.
type Particles struct {
	Count                                            int
	X, Y, Z, VX, VY, VZ, Mass, Radius, Density, Kind Array `json:",omitzero"`
}

// Grid holds a rank's blocks.
type Grid struct {
	Name            string
	Dims            [3]int
	Origin, Spacing [3]float64
	Blocks          []Block
}

// Block is a box of a grid's points.
type Block struct {
	First, Dims [3]int
	Values      Array
}

// State describes what one rank has at one step: particles or a grid.
type State struct {
	Step       int
	Time       float64
	Parameters []Parameter `json:",omitempty"`
	Particles  *Particles  `json:",omitempty"`
	Grid       *Grid       `json:",omitempty"`
}

// Trailer returns what follows the body in a message: the state as JSON, and the length of that.
func (s *State) Trailer() ([]byte, error) {
	text, err := json.Marshal(s)
	return binary.LittleEndian.AppendUint64(text, uint64(len(text))), err
}

// ErrDamaged is the error of a message that contradicts itself.
var ErrDamaged = errors.New("what it shared is damaged; look for writes out of bounds in it")

// Parse splits a message.
func Parse(message []byte) (state State, body []byte, err error) {
	end := len(message) - 8
	if end < 0 || binary.LittleEndian.Uint64(message[end:]) > uint64(end) {
		return state, nil, ErrDamaged
	}
	start := end - int(binary.LittleEndian.Uint64(message[end:]))
	if json.Unmarshal(message[start:end], &state) != nil || (state.Particles == nil) == (state.Grid == nil) {
		return state, nil, ErrDamaged
	}
	return state, message[:start], nil
}

// MostBytes bounds an array, far beyond any memory and short of overflow.
const MostBytes = 1 << 50

// Reach returns how many bytes lie from the first number of an array to the end of its last, or fails past MostBytes.
func Reach(dims, strides [3]int, size int) (bytes int, ok bool) {
	bytes = size
	for axis, length := range dims {
		if length < 1 {
			return 0, length == 0
		}
		if strides[axis] < 0 || float64(length-1)*float64(strides[axis]) > MostBytes {
			return 0, false
		}
		bytes += (length - 1) * strides[axis]
	}
	return bytes, true
}

// MostPoints bounds the points of a grid along an axis.
const MostPoints = 1 << 20

// Check fails unless the grid has a shape that can be drawn, and its blocks lie within it.
func (g *Grid) Check() error {
	flat := 0
	for axis, length := range g.Dims {
		if length < 1 || length > MostPoints {
			return errors.New("the grid needs between 1 and 1,048,576 points along each axis")
		} else if length == 1 {
			flat++
		}
		if !(g.Spacing[axis] > 0) || 0*g.Spacing[axis]+0*g.Origin[axis] != 0 {
			return errors.New("the grid's spacing must be positive, and its origin finite")
		}
		for _, b := range g.Blocks {
			if b.First[axis] < 0 || b.Dims[axis] < 0 || b.Dims[axis] > length-b.First[axis] {
				return errors.New("a block reaches outside the grid; count its first point from 0, and leave out ghost cells")
			}
		}
	}
	if flat > 1 {
		return errors.New("the grid needs at least two dimensions")
	}
	return nil
}
