package nbody

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/assets/examples"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/internal/mpi"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestThePullIsThatOfADirectSum(t *testing.T) {
	dev, random := enginetest.Device(t), rand.New(rand.NewPCG(1, 2))
	const gravity, softening, timeStep = 2.5, 4.0, 1e-3
	for _, cells := range [][3]int{{32, 16, 64}, {128, 16, 16}} {
		plan, all := Plan{Mesh: Mesh{Cells: cells, Cell: 1}, Gravity: gravity}, make([]data.Particle, 200)
		for i := range all {
			for axis, n := range cells {
				all[i].Position[axis] = 1 + random.Float32()*float32(n-3)
			}
			all[i].Mass = random.Float32()
			plan.Mass += float64(all[i].Mass)
		}
		s := must(Start(t.Context(), dev, mpi.Alone(), plan, all))
		if err := s.Step(t.Context(), Physics{timeStep, softening}); err != nil {
			t.Fatal(err)
		}
		var wrong, whole float64
		for i, after := range must(s.Gather()) {
			var pull mgl64.Vec3
			for _, other := range all {
				offset := widen(other.Position.Sub(all[i].Position))
				pull = pull.Add(offset.Mul(gravity * float64(other.Mass) * math.Pow(offset.LenSqr()+softening*softening, -1.5)))
			}
			wrong, whole = wrong+widen(after.Velocity).Mul(1/timeStep).Sub(pull).LenSqr(), whole+pull.LenSqr()
		}
		if relative := math.Sqrt(wrong / whole); !(relative < 0.04) {
			t.Errorf("on %v cells the pull is off by %.1f%%", cells, 100*relative)
		}
	}
}

// directEnergy knows nothing of the mesh but that its two interpolations blur about as a Gaussian does.
func directEnergy(all []data.Particle, softening, cell float64) (energy float64) {
	const step = 0.01
	depths := make([]float64, 10_000) // Plummer's potential, blurred; for a round one that takes a sum along one line
	for i := range depths {
		r := (float64(i) + 0.5) * step
		for z := -5.0; z <= 5; z += 0.125 {
			s := r + z*cell/math.Sqrt2
			depths[i] += 0.125 * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi) * s / math.Hypot(s, softening) / r
		}
	}
	for i, a := range all {
		energy += 0.5 * float64(a.Mass*a.Velocity.LenSqr())
		for _, b := range all[:i] {
			energy -= float64(a.Mass*b.Mass) * depths[int(a.Position.Sub(b.Position).Len()/step)]
		}
	}
	return energy
}

func TestTheGalaxiesKeepTheirEnergyThroughTheFirstPassage(t *testing.T) {
	example := must(examples.Open(t.Context(), "example:galaxies")).(*data.Particles)
	plan, start, err := Prepare(t.Context(), example, Options{Software: true, Count: 4000})
	if err != nil {
		t.Fatal(err)
	}
	s := must(Start(t.Context(), enginetest.Device(t), mpi.Alone(), plan, start.All))
	apart := func(all []data.Particle) float32 {
		var bulges [2]mgl32.Vec3
		var counts [2]float32
		for i, one := range all {
			if galaxy := i * 17 / 10 / len(all); one.Species == data.Bulge {
				bulges[galaxy], counts[galaxy] = bulges[galaxy].Add(one.Position), counts[galaxy]+1
			}
		}
		return bulges[0].Mul(1 / counts[0]).Sub(bulges[1].Mul(1 / counts[1])).Len()
	}
	first, closest, now := 0.0, apart(start.All), start.All
	for apart(now) < closest+0.5 {
		closest = min(closest, apart(now))
		if err := s.Step(t.Context(), plan.Physics); err != nil || s.Steps > 500 {
			t.Fatal(s.Steps, err)
		}
		if now = must(s.Gather()); s.Steps == 1 {
			first = s.Energy
		}
		if drift := s.Energy/first - 1; !(math.Abs(drift) < 0.01) {
			t.Fatalf("the energy is off by %.2f%% at step %d", 100*drift, s.Steps)
		}
	}
	drift := directEnergy(now, plan.Physics.Softening, plan.Mesh.Cell)/directEnergy(start.All, plan.Physics.Softening, plan.Mesh.Cell) - 1
	t.Logf("closest %.1f; after step %d the energy is off by %.3f%%, by direct sum %.2f%%", closest, s.Steps, 100*(s.Energy/first-1), 100*drift)
	if closest > 5 || math.Abs(drift) > 0.01 {
		t.Error("the galaxies did not pass, or a direct sum disagrees")
	}
}

func TestGravityIsInferredFromTheBalance(t *testing.T) {
	example := must(examples.Open(t.Context(), "example:galaxies")).(*data.Particles)
	for _, want := range []float64{1, 43.0071, 43007.1} {
		p := &data.Particles{IDs: []uint64{}}
		for _, one := range example.All {
			one.Velocity = one.Velocity.Mul(float32(math.Sqrt(want)))
			p.All = append(p.All, one)
		}
		if plan, _, err := Prepare(t.Context(), p, Options{}); err != nil || plan.Gravity != want {
			t.Errorf("G is %g, not %g: %v", plan.Gravity, want, err)
		}
	}
}

func TestTheCurveStepsFromCellToCell(t *testing.T) {
	const side = 16
	var cells [side * side * side]mgl32.Vec3
	for i := range uint32(len(cells)) {
		x, y, z := i%side, i/side%side, i/side/side
		cells[hilbert(x, y, z)] = mgl32.Vec3{float32(x), float32(y), float32(z)}
	}
	for i := 1; i < len(cells); i++ {
		if cells[i].Sub(cells[i-1]).Len() != 1 {
			t.Fatalf("the curve jumps from %v to %v", cells[i-1], cells[i])
		}
	}
}
