package main

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/app/rank"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/layer"
	"vitrine/engine/particles"
	"vitrine/engine/view"
)

func init() {
	workloads["composite-full"] = benchComposite
	workloads["composite-quarter"] = benchComposite
	workloads["splat"] = benchSplat
}

func benchComposite(ctx context.Context, b *bench) error {
	const ranks = 8
	printed, err := session.Output(ctx, ranks, "--bench", b.workload)
	if err != nil {
		return err
	}
	var timing rank.Timing
	if err := json.Unmarshal(printed, &timing); err != nil {
		return fmt.Errorf("the ranks printed %q: %w", printed, err)
	}
	return b.report(timing.Took, timing.Result, data.Field{Name: "ranks", Value: ranks})
}

// plummer draws a sphere of scale 1, cut off at a radius, in no order. Every tenth particle is gas, and absorbs.
func plummer(count int, edge float64) *data.Particles {
	random, p := rand.New(rand.NewPCG(1, 2)), &data.Particles{All: make([]data.Particle, count)}
	inside := math.Pow(1+1/(edge*edge), -1.5)
	for i := range p.All {
		radius := 1 / math.Sqrt(math.Pow(inside*random.Float64(), -2.0/3)-1)
		direction := mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
		if p.All[i] = (data.Particle{Position: direction.Normalize().Mul(float32(radius)), Mass: 1, Species: data.Disk}); i%10 == 0 {
			p.All[i].Species = data.Gas
		}
	}
	return p
}

// benchSplat's result is the number of pixels that the layer covers.
func benchSplat(ctx context.Context, b *bench) error {
	const edge, radius = 6.0, 1.5
	count := 10_000_000
	if b.dev.Info.Software {
		count = 100_000
	}
	sphere, splats := plummer(count, edge), make([]particles.Splat, count)
	for i, one := range sphere.All {
		splats[i] = particles.Splat{Position: one.Position, Radius: 0.004, Mass: one.Mass, Tag: particles.TagOf(i, one.Species)}
	}
	renderer := particles.NewRenderer(b.dev)
	if err := renderer.Upload(ctx, splats); err != nil {
		return err
	}
	scene := particles.Scene{
		Moment: particles.Survey(sphere, b.dev.Info.Software).At(splats[:8192]), Size: image.Pt(1920, 1080), Box: particles.Everywhere,
		Camera: view.Camera{Distance: edge / (view.Lens * 1920 / 1080)}, Radii: [2]float64{radius, radius},
	}
	var drawn layer.Layer
	turnAnd := func(draw func(context.Context, *particles.Scene, *layer.Layer) error) func() (any, error) {
		return func() (any, error) {
			scene.Camera = scene.Camera.Orbit(0.01, 0)
			err := draw(ctx, &scene, &drawn)
			return len(drawn.Pixels), err
		}
	}
	// The GPU has slowed its clock while the sphere was made, and the first picture also compiles.
	for start := time.Now(); time.Since(start) < 2*time.Second; {
		if err := renderer.Paint(ctx, &scene, &drawn); err != nil {
			return err
		}
	}
	readBack, _, err := b.sample(benchRuns, turnAnd(renderer.Draw))
	if err != nil {
		return err
	}
	return b.measure(turnAnd(renderer.Paint),
		data.Field{Name: "with_read_back_ms", Value: milliseconds(readBack[len(readBack)/2])}, data.Field{Name: "particles", Value: count})
}
