package insitu

import (
	"cmp"
	"errors"
	"fmt"

	"vitrine/engine/insitu/wire"
)

// The kinds of particle, numbered as in Gadget. Gas also absorbs light, and Halo and Boundary are dark matter.
const (
	Gas = iota
	Halo
	Disk
	Bulge
	Star
	Boundary
)

// Particles are those that one rank holds, wherever in space they lie. Only Count, X and Y are needed.
type Particles struct {
	Count      int
	X, Y, Z    Array
	VX, VY, VZ Array // for colouring by speed
	Mass       Array // gives the brightness; without it, all are alike
	Radius     Array // without it, that comes from the distance to the neighbours
	Density    Array // for colouring; without it, that comes from the mass and the radius
	Kind       Array // without it, all are stars
}

// PublishParticles offers a step. All ranks publish the same steps, also those that hold no particles.
// The arrays are not used after the call.
func (s *Simulation) PublishParticles(step int, time float64, p Particles) error {
	defer s.packer.reset()
	if p.Count < 0 {
		return fmt.Errorf("the count of particles is %d", p.Count)
	}
	d := &wire.Particles{Count: p.Count}
	for i, property := range [...]struct {
		name      string
		array     Array
		described *wire.Array
	}{
		{"x", p.X, &d.X}, {"y", p.Y, &d.Y}, {"z", p.Z, &d.Z}, {"vx", p.VX, &d.VX}, {"vy", p.VY, &d.VY}, {"vz", p.VZ, &d.VZ},
		{"mass", p.Mass, &d.Mass}, {"radius", p.Radius, &d.Radius}, {"density", p.Density, &d.Density}, {"kind", p.Kind, &d.Kind},
	} {
		if needed := i < 2; p.Count == 0 || !needed && property.array == (Array{}) {
			continue
		}
		if err := s.packer.add(property.described, property.array, [3]int{p.Count, 1, 1}, [3]int{1}); err != nil {
			return fmt.Errorf("the particles' %s %w", property.name, err)
		}
	}
	return s.publish(&wire.State{Step: step, Time: time, Particles: d})
}

// Grid is a regular grid of values, and the blocks of it that one rank holds. All else is the same on all ranks.
type Grid struct {
	Name    string     // of the quantity, for the monitor
	Dims    [3]int     // points along x, y and z; one of them may be 1
	Origin  [3]float64 // the place of the first point
	Spacing [3]float64 // 0 is 1
	Blocks  []Block
}

// Block is a box of a grid's points. Blocks need no overlap: the render ranks trade their borders.
type Block struct {
	First, Dims [3]int
	// Values starts at the block's first point. All blocks hold one type of number.
	Values Array
	// Pitch is how many places apart in Values the neighbours along x, y and z are. It lets a block skip ghost cells,
	// or have z vary fastest. The zero value is {1, Dims[0], Dims[0] * Dims[1]}.
	Pitch [3]int
}

// PublishGrid offers a step. All ranks publish the same steps, also those that hold no block.
// The arrays are not used after the call.
func (s *Simulation) PublishGrid(step int, time float64, g Grid) error {
	defer s.packer.reset()
	if len(g.Name) > MostNameBytes {
		return fmt.Errorf("the grid's name may have %d bytes at most", MostNameBytes)
	}
	d := &wire.Grid{Name: g.Name, Dims: g.Dims, Origin: g.Origin, Blocks: make([]wire.Block, len(g.Blocks))}
	for axis, spacing := range g.Spacing {
		d.Spacing[axis] = cmp.Or(spacing, 1)
	}
	for i, b := range g.Blocks {
		d.Blocks[i].First, d.Blocks[i].Dims = b.First, b.Dims
	}
	if err := d.Check(); err != nil {
		return err
	}
	for i, b := range g.Blocks {
		if b.Values.kind != g.Blocks[0].Values.kind {
			return errors.New("the blocks hold different types of number")
		}
		if err := s.packer.add(&d.Blocks[i].Values, b.Values, b.Dims, cmp.Or(b.Pitch, [3]int{1, b.Dims[0], b.Dims[0] * b.Dims[1]})); err != nil {
			return fmt.Errorf("the array of block %d %w", i, err)
		}
	}
	return s.publish(&wire.State{Step: step, Time: time, Grid: d})
}
