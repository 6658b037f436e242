package examples

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

// profile is a function of the distance from a galaxy's centre, at steps of profileStep.
type profile [48]float64

const profileStep = 0.15

func (p *profile) at(radius float64) float64 {
	place := min(radius/profileStep, float64(len(p))-1.001)
	i := int(place)
	return p[i] + (p[i+1]-p[i])*(place-float64(i))
}

// measurePull sums a galaxy's softened inward pull in the plane of its disc, over a sample of its particles.
func measurePull(all []data.Particle, softening float64) *profile {
	const sample, directions = 3000, 6
	stride := max(len(all)/sample, 1)
	var pull profile
	for turn := range directions {
		sin, cos := math.Sincos(2 * math.Pi * float64(turn) / directions)
		for j := 0; j < len(all); j += stride {
			at := widen(all[j].Position)
			along, mass := at[0]*cos+at[1]*sin, float64(all[j].Mass)*float64(stride)/directions
			beside := at.Dot(at) - along*along + softening*softening
			for i := 1; i < len(pull); i++ {
				gap := float64(i)*profileStep - along
				squared := gap*gap + beside
				pull[i] += mass * gap / (squared * math.Sqrt(squared))
			}
		}
	}
	return &pull
}

// circling returns a velocity in a disc that this pull holds together.
func (p *profile) circling(at mgl64.Vec3, heat float64, random *rand.Rand) mgl64.Vec3 {
	radius := math.Hypot(at[0], at[1]) + 1e-9
	turning := math.Sqrt(max(p.at(radius), 0) / radius)
	stir := gaussian(random).Mul(heat * turning * radius)
	return mgl64.Vec3{-at[1]*turning + stir[0], at[0]*turning + stir[1], 0.4 * stir[2]}
}

// swarming gives the velocities of a Plummer sphere in this pull, by the Jeans equation.
func (p *profile) swarming(scale, edge float64) func(mgl64.Vec3, float64, *rand.Rand) mgl64.Vec3 {
	const fine = 10
	density := func(radius float64) float64 { return math.Pow(1+radius*radius/(scale*scale), -2.5) }
	var spread profile
	pressure := 0.0
	for i := int(edge / profileStep * fine); i >= 0; i-- {
		radius := float64(i) * profileStep / fine
		pressure += density(radius) * max(p.at(radius), 0) * profileStep / fine
		if i%fine == 0 {
			spread[i/fine] = math.Sqrt(pressure / density(radius))
		}
	}
	return func(at mgl64.Vec3, _ float64, random *rand.Rand) mgl64.Vec3 {
		const fastest = 3 // faster ones would escape
		v := gaussian(random)
		return v.Mul(spread.at(at.Len()) * min(1, fastest/v.Len()))
	}
}
