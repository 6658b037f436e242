package nbody

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/engine/particles"
)

// Mesh is a grid of cubic cells. Each side is a power of two from 16 to 128.
type Mesh struct {
	Cells  [3]int
	Cell   float64
	Corner mgl64.Vec3 // at the start; it then moves with the centre of mass
}

// Physics is what can be steered, in the snapshot's units.
type Physics struct {
	TimeStep float64
	// Softening is Plummer's length. The mesh adds about a cell to it.
	Softening float64
}

// Plan is what all ranks must agree on before a run.
type Plan struct {
	Mesh          Mesh
	Physics       Physics // to start with
	Gravity       float64
	Count         int
	Time, Mass    float64
	Centre, Drift mgl64.Vec3 // of mass, and its velocity
}

// Options settle what a snapshot leaves open.
type Options struct {
	// Software asks for a run that a device without a GPU keeps up with.
	Software bool
	// Count is the number of particles to draw from a model; 0 suits the device.
	Count int
	// Gravity is the gravitational constant; 0 infers it.
	Gravity float64
}

// Prepare plans a run, and returns the particles to start from: p, or if that has a model, a sample that suits the plan.
func Prepare(ctx context.Context, p *data.Particles, opts Options) (plan Plan, _ *data.Particles, err error) {
	nodes, count, cellsAStep := 1<<20, 1_000_000, 0.08
	if opts.Software {
		nodes, count, cellsAStep = 1<<15, 40_000, 0.1
	}
	const softeningCells, meshSmoothing = 0.5, 1.15
	if p.Model == nil {
		plan.Mesh = meshOver(domainOf(p), nodes)
	} else {
		plan.Mesh, opts.Gravity = meshOver(p.Model.Domain, nodes), cmp.Or(opts.Gravity, 1)
		if p, err = p.Model.Sample(ctx, cmp.Or(opts.Count, count), meshSmoothing*plan.Mesh.Cell); err != nil {
			return plan, nil, err
		}
	}
	plan.Count, plan.Time = len(p.All), p.Time
	for _, one := range p.All {
		plan.Mass += float64(one.Mass)
		plan.Centre = plan.Centre.Add(widen(one.Position).Mul(float64(one.Mass)))
		plan.Drift = plan.Drift.Add(widen(one.Velocity).Mul(float64(one.Mass)))
	}
	plan.Mass = cmp.Or(plan.Mass, 1) // tracers alone just coast
	plan.Centre, plan.Drift = plan.Centre.Mul(1/plan.Mass), plan.Drift.Mul(1/plan.Mass)
	motion, binding := virial(p.All, &plan)
	plan.Gravity = cmp.Or(opts.Gravity, inferGravity(p, motion, binding))
	speed := cmp.Or(math.Sqrt(max(motion, plan.Gravity*binding)), 1)
	plan.Physics = Physics{TimeStep: rounded(cellsAStep * plan.Mesh.Cell / speed), Softening: rounded(softeningCells * plan.Mesh.Cell)}
	return plan, p, nil
}

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// rounded keeps two digits, as users read and type these.
func rounded(v float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(v))-1)
	return math.Round(v/unit) * unit
}

// domainOf leaves out the farthest particles, which would make all cells coarse, and gives the rest room to move.
func domainOf(p *data.Particles) data.Box {
	var sample []particles.Splat
	limit := particles.SampleLimit(20_000, len(p.All))
	for i, one := range p.All {
		if particles.TagOf(i, one.Species).InSample(limit) {
			sample = append(sample, particles.Splat{Position: one.Position})
		}
	}
	box := particles.Bulk(sample, 0.004)
	room := mgl64.Vec3(box.Max).Sub(box.Min).Len() / 12
	for axis := range box.Min {
		box.Min[axis] -= room
		box.Max[axis] += room
	}
	return box
}

// meshOver returns the finest mesh of at most so many nodes that covers a box.
func meshOver(box data.Box, nodes int) Mesh {
	const least, most, border = 16, 128, 3
	sides, mesh := mgl64.Vec3(box.Max).Sub(box.Min), Mesh{Cells: [3]int{least, least, least}}
	cellOn := func(axis int) float64 { return sides[axis] / float64(mesh.Cells[axis]-border) }
	for {
		coarsest := slices.MaxFunc([]int{0, 1, 2}, func(a, b int) int { return cmp.Compare(cellOn(a), cellOn(b)) })
		if mesh.Cell = cellOn(coarsest); mesh.Cells[coarsest] == most || 2*product(mesh.Cells) > nodes {
			break
		}
		mesh.Cells[coarsest] *= 2
	}
	for axis, cells := range mesh.Cells {
		mesh.Corner[axis] = (box.Min[axis]+box.Max[axis])/2 - mesh.Cell*float64(cells-1)/2
	}
	return mesh
}

// virial returns the mean squared speed, and what that would be in balance if G were 1, from a sample of pairs.
func virial(all []data.Particle, plan *Plan) (motion, binding float64) {
	const pairs = 50_000
	for _, one := range all {
		motion += float64(one.Mass) / plan.Mass * widen(one.Velocity).Sub(plan.Drift).LenSqr()
	}
	n := float64(len(all))
	for i := range pairs {
		pick := func(step float64) *data.Particle { return &all[int(math.Mod(float64(i)*step, 1)*n)] }
		a, b := pick(0.7548776662466927), pick(0.5698402909980532) // these fill the square of pairs evenly
		distance := math.Hypot(widen(a.Position).Sub(widen(b.Position)).Len(), plan.Mesh.Cell/2)
		binding += float64(a.Mass) * float64(b.Mass) / distance
	}
	return motion, binding / pairs * n * n / (2 * plan.Mass)
}

// inferGravity chooses among the usual constants, as neither format stores its units:
// 1, and Gadget's with lengths in kpc or in Mpc. It takes the one under which the snapshot is nearest to balance.
func inferGravity(p *data.Particles, motion, binding float64) float64 {
	if motion == 0 || binding == 0 {
		return 1 // a system at rest does the same under any, only sooner or later
	}
	usual := []float64{1, 43007.1}
	if p.IDs != nil {
		usual = append(usual, 43.0071)
	}
	imbalance := func(g float64) float64 { return math.Abs(math.Log(motion / (g * binding))) }
	return slices.MinFunc(usual, func(a, b float64) int { return cmp.Compare(imbalance(a), imbalance(b)) })
}
