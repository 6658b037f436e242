// Package particles draws particles as smooth splats that give light and, if they are gas, absorb it.
//
// A picture can be cut into convex boxes of space. If each box is given the particles that Reach into it,
// its layers blend to the picture of the whole.
package particles

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Splat is a particle as it is drawn.
type Splat struct {
	Position             mgl32.Vec3
	Radius               float32
	Mass, Speed, Density float32
	Tag                  Tag
}

// Tag is a particle's index in its snapshot and its species.
type Tag uint32

// TagOf makes a tag.
func TagOf(index int, species data.Species) Tag { return Tag(index<<3) | Tag(species) }

// Index returns the particle's place in its snapshot.
func (t Tag) Index() int { return int(t >> 3) }

// Species returns what the particle stands for.
func (t Tag) Species() data.Species { return data.Species(t & 7) }

// SampleLimit is what InSample takes to pick about want of total particles.
func SampleLimit(want, total int) uint32 {
	return uint32(math.MaxUint32 * min(float64(want)/float64(total), 1))
}

// InSample picks particles evenly, and the same ones however they are spread over ranks.
func (t Tag) InSample(limit uint32) bool { return uint32(t>>3)*0x9e3779b9 <= limit }

type neighbour struct {
	position mgl32.Vec3
	index    int32
}

// Radii gives each particle a radius that takes in its nearest few of the same species.
func Radii(all []data.Particle) []float32 {
	var groups [data.SpeciesCount][]neighbour
	for species, count := range (&data.Particles{All: all}).Counts() {
		groups[species] = make([]neighbour, 0, count)
	}
	for i, one := range all {
		groups[one.Species] = append(groups[one.Species], neighbour{one.Position, int32(i)})
	}
	radii := make([]float32, len(all))
	parallel.Each(len(groups), func(i int) { measure(groups[i], radii) })
	return radii
}

// measure halves a group at its mean until few are left, whose spread is their radius.
func measure(group []neighbour, radii []float32) {
	const few, overlap, worthAThread = 24, 1.3, 1 << 16
	if len(group) == 0 {
		return
	}
	var sum, squares [3]float64
	origin := group[0].position
	for i := range group {
		for axis, x := range group[i].position {
			offset := float64(x - origin[axis])
			sum[axis] += offset
			squares[axis] += offset * offset
		}
	}
	n, widest := float64(len(group)), 0
	for axis := range squares {
		if squares[axis] = max(squares[axis]/n-sum[axis]*sum[axis]/(n*n), 0); squares[axis] > squares[widest] {
			widest = axis
		}
	}
	below, middle := 0, origin[widest]+float32(sum[widest]/n)
	for i := 0; len(group) > few && i < len(group); i++ {
		if group[i].position[widest] < middle {
			group[i], group[below] = group[below], group[i]
			below++
		}
	}
	halves := [2][]neighbour{group[:below], group[below:]}
	switch {
	case below == 0 || below == len(group):
		for _, one := range group {
			radii[one.index] = float32(overlap * math.Sqrt(squares[0]+squares[1]+squares[2]))
		}
	case len(group) > worthAThread:
		parallel.Each(2, func(i int) { measure(halves[i], radii) })
	default:
		measure(halves[0], radii)
		measure(halves[1], radii)
	}
}
