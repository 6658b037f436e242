package data

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/internal/format"
)

// Species is what a particle stands for, numbered as in Gadget.
type Species uint32

// The species. Halo and Boundary are dark.
const (
	Gas Species = iota
	Halo
	Disk
	Bulge
	Star
	Boundary
	SpeciesCount
)

func (s Species) String() string {
	return [SpeciesCount]string{"gas", "halo", "disk", "bulge", "star", "boundary"}[s]
}

// Dark reports whether the species gives no light.
func (s Species) Dark() bool { return s == Halo || s == Boundary }

// Particle is one body, in its file's units.
type Particle struct {
	Position mgl32.Vec3
	Mass     float32
	Velocity mgl32.Vec3
	Species  Species
}

// MostParticles bounds a snapshot, so that an index and a species share 32 bits.
const MostParticles = 1 << 29

// Particles is a snapshot of a simulation.
type Particles struct {
	Format string
	Time   float64
	All    []Particle
	IDs    []uint64 // nil where the format has none
	// HaloName, if set, is what the format calls the Halo species.
	HaloName string
	// Model is set where the particles are one sample of many that could be drawn.
	Model *Model
}

// Model is a system that can be sampled to suit a machine. Its gravitational constant is 1.
type Model struct {
	// Domain is where the system stays.
	Domain Box
	// Sample draws count particles, in balance with a gravity that is softened over a length.
	Sample func(ctx context.Context, count int, softening float64) (*Particles, error)
}

// Kind returns KindParticles.
func (p *Particles) Kind() Kind { return KindParticles }

// Summary gives the number of particles, unless that is still to be chosen.
func (p *Particles) Summary() string {
	if p.Model != nil {
		return "live simulation"
	}
	return format.Count(len(p.All)) + " particles"
}

// Counts returns how many particles there are of each species.
func (p *Particles) Counts() (counts [SpeciesCount]int) {
	for i := range p.All {
		counts[p.All[i].Species]++
	}
	return counts
}

// Check fails unless there are particles, and all their numbers make sense.
func (p *Particles) Check() error {
	if len(p.All) == 0 {
		return errors.New("it holds no particles")
	}
	for i := range p.All {
		one := &p.All[i]
		x, v := one.Position, one.Velocity
		if zero := 0*x[0] + 0*x[1] + 0*x[2] + 0*v[0] + 0*v[1] + 0*v[2] + 0*one.Mass; zero != 0 || one.Mass < 0 {
			return fmt.Errorf("particle %d has position %v, velocity %v and mass %g; the file is damaged, or its run had diverged", i+1, x, v, one.Mass)
		}
	}
	return nil
}

// Info lists the fields of `vitrine info`.
func (p *Particles) Info() []Field {
	counts := map[string]int{}
	for species, count := range p.Counts() {
		name := Species(species).String()
		if Species(species) == Halo && p.HaloName != "" {
			name = p.HaloName
		}
		if count > 0 {
			counts[name] = count
		}
	}
	far := math.Inf(1)
	lo, hi, mass := mgl64.Vec3{far, far, far}, mgl64.Vec3{-far, -far, -far}, 0.0
	for i := range p.All {
		mass += float64(p.All[i].Mass)
		for axis, x := range p.All[i].Position {
			lo[axis], hi[axis] = min(lo[axis], float64(x)), max(hi[axis], float64(x))
		}
	}
	return []Field{
		{"format", p.Format}, {"count", len(p.All)}, {"counts", counts}, {"time", p.Time},
		{"bbox_min", lo}, {"bbox_max", hi}, {"total_mass", mass},
	}
}
