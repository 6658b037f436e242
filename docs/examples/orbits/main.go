// Orbits is a disc of stars that a turning bar stirs. Each rank moves its own stars, and hands them to Vitrine.
//
//	go build ./docs/examples/orbits
//	mpirun -n 4 ./orbits &
//	vitrine simulation:orbits
package main

import (
	"errors"
	"flag"
	"log"
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"vitrine/engine/insitu"
	"vitrine/internal/mpi" // any binding will do
)

// MPI expects to be started on the main thread.
func init() { runtime.LockOSThread() }

type star struct{ position, velocity [3]float64 }

const core, timeStep = 0.3, 0.02

func disc(count, rank int) []star {
	random, stars := rand.New(rand.NewPCG(1, uint64(rank))), make([]star, count)
	for i := range stars {
		radius := 0.6 * (random.ExpFloat64() + random.ExpFloat64())
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		speed := radius / math.Hypot(radius, core)
		stars[i] = star{[3]float64{radius * cos, radius * sin, 0.04 * random.NormFloat64()}, [3]float64{-speed * sin, speed * cos}}
	}
	return stars
}

// advance moves stars in a logarithmic potential, whose core is drawn out along the bar.
func advance(stars []star, bar, angle float64) {
	sin, cos := math.Sincos(angle)
	for i := range stars {
		x, v := &stars[i].position, &stars[i].velocity
		squared := core*core + x[0]*x[0] + x[1]*x[1] + x[2]*x[2]
		across := (x[1]*cos - x[0]*sin) * bar / (1 + squared)
		for axis, toward := range [3]float64{x[0] - across*sin, x[1] + across*cos, 4 * x[2]} {
			v[axis] -= timeStep * toward / squared
			x[axis] += timeStep * v[axis]
		}
	}
}

func main() {
	name, steps := flag.String("name", "orbits", "what Vitrine knows it as"), flag.Int("steps", 0, "how many to take; 0 has no end")
	count := flag.Int("stars", 20_000, "how many each rank moves")
	flag.Parse()
	world, err := mpi.Init()
	check(err)
	stars, bar, turning, angle := disc(*count, world.Rank()), 0.4, 0.5, 0.0

	viewer, err := insitu.Open(*name, world.Rank(), world.Size())
	check(err)
	check(errors.Join(viewer.Declare("bar", &bar, 0, 1), viewer.Declare("turning", &turning, 0, 2)))
	broadcast := func(values []float64) {
		world.Meet()
		all, _ := mpi.Allgatherv(world, values)
		copy(values, all)
	}
	position := func(axis int) insitu.Array {
		return insitu.Member(stars, func(s *star) *float64 { return &s.position[axis] })
	}
	velocity := func(axis int) insitu.Array {
		return insitu.Member(stars, func(s *star) *float64 { return &s.velocity[axis] })
	}
	for step := 1; *steps == 0 || step <= *steps; step++ {
		check(viewer.Steer(broadcast))
		angle += turning * timeStep
		advance(stars, bar, angle)
		check(viewer.PublishParticles(step, float64(step)*timeStep, insitu.Particles{
			Count: len(stars), X: position(0), Y: position(1), Z: position(2), VX: velocity(0), VY: velocity(1), VZ: velocity(2),
		}))
		time.Sleep(10 * time.Millisecond) // stands for a real solver's work
	}
	viewer.Close()
	world.Finalize()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
