package examples

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

func init() {
	register(Example{
		Name:  "galaxies",
		Title: "Colliding galaxies",
		About: "Watch and steer a running simulation.",
		Kind:  data.KindParticles,
		Parts: []Part{{Generate: func(ctx context.Context) (data.Dataset, error) { return sampleGalaxies(ctx, 40_000, 1.15) }}},
	})
}

// galaxy is where one of the two starts. Both turn with their orbit, which draws out long tails.
type galaxy struct {
	centre, velocity mgl64.Vec3
	tilt             mgl64.Mat3
	size, mass       float64 // as factors on the components'
	pitch            float64 // of the arms, in radians
}

var collidingPair = []galaxy{
	{mgl64.Vec3{-4.6, -1.6, 0}, mgl64.Vec3{0.19, -0.2, 0}, mgl64.Rotate3DX(-0.2), 1, 1, 0.33},
	{mgl64.Vec3{6.57, 2.29, 0}, mgl64.Vec3{-0.271, 0.286, 0}, mgl64.Rotate3DZ(0.9).Mul3(mgl64.Rotate3DX(-0.45)), 0.8, 0.7, 0.4},
}

func sampleGalaxies(ctx context.Context, count int, softening float64) (*data.Particles, error) {
	p := &data.Particles{Format: "example", All: make([]data.Particle, count), Model: &data.Model{
		Domain: data.Box{Min: mgl64.Vec3{-14.5, -14.5, -7}, Max: mgl64.Vec3{14.5, 14.5, 7}},
		Sample: sampleGalaxies,
	}}
	first := int(float64(count) * collidingPair[0].mass / (collidingPair[0].mass + collidingPair[1].mass))
	shares := [][]data.Particle{p.All[:first], p.All[first:]}
	return p, parallel.For(ctx, len(shares), func(i int) error {
		collidingPair[i].sample(shares[i], softening, rand.New(rand.NewPCG(3, uint64(i))))
		return nil
	})
}

func (g galaxy) sample(all []data.Particle, softening float64, random *rand.Rand) {
	rest, parts := all, make([][]data.Particle, len(components))
	for i, c := range components {
		count := int(c.share * float64(len(all)))
		if i == len(components)-1 {
			count = len(rest)
		}
		parts[i], rest = rest[:count], rest[count:]
		clouds := c.clouds(random, g.pitch)
		for j := range parts[i] {
			at := c.place(random, g.pitch)
			if random.Float64() < c.inClouds {
				at = clouds[random.IntN(len(clouds))].place(random)
			}
			parts[i][j] = data.Particle{Position: narrow(at.Mul(g.size)), Mass: float32(c.mass * g.mass / float64(count)), Species: c.species}
		}
	}
	pull := measurePull(all, softening)
	for i, c := range components {
		move := pull.circling
		if c.round {
			move = pull.swarming(c.scale*g.size, c.edge*g.size)
		}
		for j := range parts[i] {
			one := &parts[i][j]
			at := widen(one.Position)
			one.Position = narrow(g.tilt.Mul3x1(at).Add(g.centre))
			one.Velocity = narrow(g.tilt.Mul3x1(move(at, c.heat, random)).Add(g.velocity))
		}
	}
}

// component is a round Plummer sphere or an exponential disc, cut off at an edge.
type component struct {
	species     data.Species
	share, mass float64 // of a galaxy's particles, and in all
	round       bool
	scale, edge float64
	thickness   float64
	hole        float64 // the radius within which a disc thins out
	inArms      float64 // the fraction of a disc that lies in its arms
	armWidth    float64
	armLead     float64 // in radians
	inClouds    float64 // the fraction that is gathered into clouds
	cloudLength float64
	heat        float64 // a disc's random motion, as a fraction of its rotation
}

var components = []component{
	{species: data.Gas, share: 0.14, mass: 0.08, scale: 1.5, edge: 4.2, thickness: 0.02, hole: 1, inArms: 0.72, armWidth: 0.12, armLead: -0.28, inClouds: 0.65, cloudLength: 0.17, heat: 0.015},
	{species: data.Disk, share: 0.36, mass: 0.8, scale: 1.1, edge: 4.6, thickness: 0.07, inArms: 0.4, armWidth: 0.28, heat: 0.06},
	{species: data.Bulge, share: 0.1, mass: 0.3, round: true, scale: 0.32, edge: 1.8},
	{species: data.Star, share: 0.2, mass: 0.1, scale: 1.9, edge: 4.8, thickness: 0.03, hole: 1.1, inArms: 0.75, armWidth: 0.17, inClouds: 0.3, cloudLength: 0.06, heat: 0.02},
	{species: data.Halo, share: 0.2, mass: 3, round: true, scale: 2.8, edge: 6},
}

func (c component) place(random *rand.Rand, pitch float64) mgl64.Vec3 {
	if c.round {
		within := math.Pow(1+c.scale*c.scale/(c.edge*c.edge), -1.5) * random.Float64()
		return gaussian(random).Normalize().Mul(c.scale / math.Sqrt(math.Pow(within, -2.0/3)-1))
	}
	var radius float64
	for {
		radius = c.scale * (random.ExpFloat64() + random.ExpFloat64())
		if radius < c.edge*(1-0.3*random.Float64()) && radius > c.hole*(1.2-random.Float64()) {
			break
		}
	}
	angle, scatter := 2*math.Pi*random.Float64(), mgl64.Vec3{}
	if random.Float64() < c.inArms {
		arm := float64(random.IntN(2))
		if radius > 1.6 && random.Float64() < 0.3 {
			arm += 0.45 // a fainter branch
		}
		wobble := 0.06 * math.Sin(7*radius+5*arm)
		angle = math.Pi*arm - math.Log(radius+0.25)/math.Tan(pitch) + c.armLead + wobble
		scatter = gaussian(random).Mul(c.armWidth * (0.55 + 0.2*radius))
	}
	sin, cos := math.Sincos(angle)
	return mgl64.Vec3{radius*cos + scatter[0], radius*sin + scatter[1], c.thickness * random.NormFloat64()}
}

// cloud is a streak that the turning of a disc has drawn out.
type cloud struct{ centre, along mgl64.Vec3 }

func (c component) clouds(random *rand.Rand, pitch float64) []cloud {
	clouds := make([]cloud, 260)
	for i := range clouds {
		centre := c.place(random, pitch)
		sin, cos := math.Sincos(math.Atan2(centre[1], centre[0]) + math.Pi/2 + pitch + 0.35*random.Float64())
		clouds[i] = cloud{centre, mgl64.Vec3{cos, sin, 0}.Mul(c.cloudLength * (0.3 + random.Float64()) * (0.7 + 0.18*centre.Len()))}
	}
	return clouds
}

func (c cloud) place(random *rand.Rand) mgl64.Vec3 {
	return c.centre.Add(c.along.Mul(random.NormFloat64())).Add(gaussian(random).Mul(0.012 + 0.1*c.along.Len()))
}

func gaussian(random *rand.Rand) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
}

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
func widen(v mgl32.Vec3) mgl64.Vec3  { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
