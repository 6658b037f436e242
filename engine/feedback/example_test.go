package feedback_test

import (
	"context"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/engine"
	"vitrine/engine/feedback"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// A stage adds a uniform to each vertex, and runs again with another.
func Example() {
	dev := must(engine.Open(engine.Options{}))
	defer dev.Close()
	ctx := context.Background()

	points := must(feedback.ArrayOf(dev, []mgl32.Vec3{{1, 2, 3}}))
	shift := must(feedback.New(dev, feedback.Desc{
		Body:     "moved = point + shift;",
		Uniforms: feedback.Vars{"shift": mgl32.Vec3{-1, 0, 1}},
		Vertex:   feedback.Vars{"point": points},
		Outputs:  feedback.Types{"moved": engine.Vec3},
	}))

	check(shift.Run(ctx, nil))
	fmt.Println(must(feedback.Read[mgl32.Vec3](shift.Output("moved"))))
	check(shift.Run(ctx, feedback.Vars{"shift": mgl32.Vec3{300, 200, 100}}))
	fmt.Println(must(feedback.Read[mgl32.Vec3](shift.Output("moved"))))
	// Output:
	// [[0 2 4]]
	// [[301 202 103]]
}

// One stage lays out centres, and the next puts a copy of a shape at each. Nothing leaves the GPU in between.
func Example_chain() {
	dev := must(engine.Open(engine.Options{}))
	defer dev.Close()
	ctx := context.Background()

	layout := must(feedback.New(dev, feedback.Desc{
		Body:    "centre = vec2(10 * vertexID, 0);",
		Outputs: feedback.Types{"centre": engine.Vec2},
	}))
	layout.Vertices = 3
	stamp := must(feedback.New(dev, feedback.Desc{
		Body:     "placed = centre + corner;",
		Vertex:   feedback.Vars{"corner": must(feedback.ArrayOf(dev, []mgl32.Vec2{{0, 1}, {1, 0}}))},
		Instance: feedback.Vars{"centre": layout.Output("centre")},
		Outputs:  feedback.Types{"placed": engine.Vec2},
	}))

	check(layout.Run(ctx, nil))
	check(stamp.Run(ctx, nil))
	fmt.Println(must(feedback.Read[mgl32.Vec2](stamp.Output("placed"))))
	// Output: [[0 1] [1 0] [10 1] [11 0] [20 1] [21 0]]
}

// Particles fall under gravity: each run's outputs are the next run's inputs.
func Example_particles() {
	dev := must(engine.Open(engine.Options{}))
	defer dev.Close()

	positions := must(feedback.ArrayOf(dev, []mgl32.Vec2{{0, 100}, {5, 50}}))
	velocities := must(feedback.ArrayOf(dev, []mgl32.Vec2{{1, 0}, {0, 20}}))
	step := must(feedback.New(dev, feedback.Desc{
		Body: `newVelocity = velocity + gravity * dt;
		       newPosition = position + (velocity + newVelocity) * dt / 2;`,
		Uniforms: feedback.Vars{"gravity": mgl32.Vec2{0, -10}, "dt": 0.25},
		Vertex:   feedback.Vars{"position": positions, "velocity": velocities},
		Outputs:  feedback.Types{"newPosition": engine.Vec2, "newVelocity": engine.Vec2},
	}))

	for range 8 {
		check(step.Run(context.Background(), feedback.Vars{"newPosition": positions, "newVelocity": velocities}))
	}
	fmt.Println(must(feedback.Read[mgl32.Vec2](positions)))
	// Output: [[2 80] [5 70]]
}
