package particles

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

// Style is what makes a snapshot in any units look right. It is found once, and holds for a whole run.
type Style struct {
	// Bounds held most of the light at the start.
	Bounds data.Box
	// Light, DarkLight and Opacity turn a mass on an area into brightness and optical depth.
	Light, DarkLight, Opacity float64
	Counts                    [data.SpeciesCount]int
	// Slabs is the number of steps in depth at which dust is resolved.
	Slabs int
}

// appearance is how a species looks. A colour's fourth number is the light of a unit of mass.
type appearance struct {
	glow, point mgl32.Vec4
	pointShare  float32
}

var (
	darkMatter  = appearance{glow: mgl32.Vec4{0.3, 0.25, 1, 1}}
	appearances = [data.SpeciesCount]appearance{
		data.Gas:      {mgl32.Vec4{1, 0.42, 0.2, 0.9}, mgl32.Vec4{1, 0.24, 0.4, 7}, 0.06},
		data.Disk:     {mgl32.Vec4{1, 0.76, 0.58, 1}, mgl32.Vec4{1, 0.82, 0.66, 0.5}, 0.12},
		data.Bulge:    {mgl32.Vec4{1, 0.66, 0.36, 1.7}, mgl32.Vec4{1, 0.66, 0.36, 1}, 0.05},
		data.Star:     {mgl32.Vec4{0.22, 0.46, 1, 8}, mgl32.Vec4{0.42, 0.64, 1, 5}, 0.3},
		data.Halo:     darkMatter,
		data.Boundary: darkMatter,
	}
)

// appearanceOf shows young stars, and the knots where gas forms them, only beside a disc of old ones.
func (s *Style) appearanceOf(species data.Species) appearance {
	switch {
	case s.Counts[data.Disk] > 0:
	case species == data.Star:
		return appearances[data.Disk]
	case species == data.Gas:
		return appearance{glow: appearances[data.Gas].glow}
	}
	return appearances[species]
}

func (s *Style) shining() int {
	return s.Counts[data.Gas] + s.Counts[data.Disk] + s.Counts[data.Bulge] + s.Counts[data.Star]
}

// onlyDark reports whether nothing would show but for the dark matter.
func (s *Style) onlyDark() bool { return s.shining() == 0 }

// shown returns how many particles are drawn.
func (s *Style) shown(darkMatter bool) int {
	if darkMatter || s.onlyDark() {
		return s.shining() + s.Counts[data.Halo] + s.Counts[data.Boundary]
	}
	return s.shining()
}

// Survey finds a snapshot's style. A software device gets fewer slabs.
func Survey(p *data.Particles, software bool) Style {
	const sampleSize = 20_000
	s := Style{Counts: p.Counts(), Slabs: 64}
	if software {
		s.Slabs = 20
	}
	var shining, dark, gas []Splat
	for i, one := range p.All {
		tag, count := TagOf(i, one.Species), s.Counts[one.Species]
		if !tag.InSample(SampleLimit(sampleSize, count)) {
			continue
		}
		splat := Splat{Position: one.Position, Mass: one.Mass * max(float32(count)/sampleSize, 1)}
		if one.Species == data.Gas {
			gas = append(gas, splat)
		}
		if splat.Mass *= s.appearanceOf(one.Species).glow[3]; one.Species.Dark() {
			dark = append(dark, splat)
		} else {
			shining = append(shining, splat)
		}
	}
	s.Light, s.DarkLight, s.Opacity = 0.7/typicalColumn(shining), 0.1/typicalColumn(dark), 0.9/typicalColumn(gas)
	if len(gas) > len(shining)*9/10 {
		s.Opacity /= 5 // gas alone must not hide itself
	}
	if s.onlyDark() {
		shining, s.DarkLight = dark, 0.4/typicalColumn(dark)
	}
	s.Bounds = Bulk(shining, 0.005)
	return s
}

// Bulk returns the box that leaves out a fraction of the splats at each of its faces. It is never flat.
func Bulk(splats []Splat, leftOut float64) (box data.Box) {
	for axis := range box.Min {
		span := quantiles(splats, leftOut, 1-leftOut, func(s *Splat) float32 { return s.Position[axis] })
		box.Min[axis], box.Max[axis] = span[0], span[1]
	}
	least := cmp.Or(diagonal(box), 1e3) / 1e3
	for axis := range box.Min {
		box.Min[axis] -= least
		box.Max[axis] += least
	}
	return box
}

func diagonal(box data.Box) float64 { return mgl64.Vec3(box.Max).Sub(box.Min).Len() }

// quantiles leaves out values that are not finite, as a run that has diverged makes them.
func quantiles(splats []Splat, low, high float64, of func(*Splat) float32) [2]float64 {
	values := make([]float32, 0, len(splats))
	for i := range splats {
		if v := of(&splats[i]); 0*v == 0 {
			values = append(values, v)
		}
	}
	if len(values) == 0 {
		return [2]float64{}
	}
	slices.Sort(values)
	at := func(fraction float64) float64 {
		return float64(values[int(math.Round(fraction*float64(len(values)-1)))])
	}
	return [2]float64{at(low), at(high)}
}

// typicalColumn returns the mass on a unit of area where the median particle lies, seen from the side where that is least.
func typicalColumn(splats []Splat) float64 {
	box, least := Bulk(splats, 0.01), math.Inf(1)
	side := diagonal(box) / min(math.Sqrt(float64(len(splats))), 64)
	for axis := range 3 {
		square := func(s *Splat) [2]int {
			return [2]int{int(math.Floor(float64(s.Position[(axis+1)%3]) / side)), int(math.Floor(float64(s.Position[(axis+2)%3]) / side))}
		}
		masses := map[[2]int]float32{}
		for i := range splats {
			masses[square(&splats[i])] += splats[i].Mass
		}
		if median := quantiles(splats, 0.5, 0.5, func(s *Splat) float32 { return masses[square(s)] })[0]; median > 0 {
			least = min(least, median/(side*side))
		}
	}
	return least
}

// Moment is what all boxes of one picture must agree on about the particles as they are now.
type Moment struct {
	Style
	// Bulk holds most of the light.
	Bulk data.Box
	// Dust is where gas absorbs. The thin rest only shines.
	Dust data.Box
	// Sparse is the radius from which stars show singly, not as a glow.
	Sparse float64
	// Speeds and Densities are what the colour maps span.
	Speeds, Densities [2]float64
}

// At describes the moment of which splats are a fair sample.
func (s Style) At(sample []Splat) Moment {
	m := Moment{Style: s}
	var gas, shown []Splat
	for _, splat := range sample {
		species := splat.Tag.Species()
		if species == data.Gas {
			gas = append(gas, splat)
		}
		if !species.Dark() || s.onlyDark() {
			shown = append(shown, splat)
		}
	}
	if len(gas) > 0 {
		m.Dust = Bulk(gas, 0.01)
		spare := diagonal(m.Dust) / 20
		for axis := range m.Dust.Min {
			m.Dust.Min[axis] -= spare
			m.Dust.Max[axis] += spare
		}
	}
	m.Bulk = Bulk(shown, 0.005)
	m.Sparse = max(1.7*quantiles(shown, 0.5, 0.5, func(s *Splat) float32 { return s.Radius })[0], float64(m.margin()))
	m.Speeds = quantiles(shown, 0.01, 0.99, func(s *Splat) float32 { return s.Speed })
	m.Densities = quantiles(shown, 0.01, 0.99, func(s *Splat) float32 { return s.Density })
	m.Densities[0] = max(m.Densities[0], m.Densities[1]/1e5)
	return m
}

func (m *Moment) dusty() bool { return m.Dust != data.Box{} }

// margin covers a splat that is drawn wider than it is, as none is smaller than a pixel.
func (m *Moment) margin() float32 { return float32(diagonal(m.Bounds) / 200) }

// Reach returns, by species, how much farther than its radius a particle changes the picture.
func (m *Moment) Reach() (reach [data.SpeciesCount]float32) {
	for species := range reach {
		reach[species] = 1.05 * m.margin()
	}
	// Dust shades from two slabs away, and a slanting ray is longer than it is deep.
	reach[data.Gas] += float32(2.5 * diagonal(m.Dust) / float64(m.Slabs-3))
	return reach
}
