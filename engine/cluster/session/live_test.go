package session_test

import (
	"image"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/insitu"
	"vitrine/engine/insitu/insitutest"
	"vitrine/engine/view"
	"vitrine/engine/volume"
)

// counting publishes slabs whose every value is the step, and counts the steps that are copied.
func counting(ranks int, copied, reached *atomic.Int64) func(int, *insitu.Simulation) func(int) error {
	return func(rank int, s *insitu.Simulation) func(int) error {
		values := make([]int32, 8*8*4)
		block := insitu.Block{First: [3]int{0, 0, 4 * rank}, Dims: [3]int{8, 8, 4}, Values: insitu.Values(values)}
		return func(step int) error {
			if reached.Store(int64(step)); !s.Wanted(step) {
				return nil
			}
			copied.Add(1)
			for i := range values {
				values[i] = int32(step)
			}
			return s.PublishGrid(step, 0, insitu.Grid{Dims: [3]int{8, 8, 4 * ranks}, Blocks: []insitu.Block{block}})
		}
	}
}

func follow(t *testing.T, name string) (*session.Session, error) {
	s, err := session.InProcess(t.Context(), cluster.Config{Start: cluster.Live(name, 0)})
	if err == nil {
		t.Cleanup(func() { _ = s.Close() })
	}
	return s, err
}

func small(s *session.Session) link.View {
	return link.View{Camera: s.About.Camera(1), Size: image.Pt(32, 32), Grid: link.GridLook{Mode: volume.Maximum}}
}

func TestFramesNeverMixStepsAndIdlenessIsFree(t *testing.T) {
	var copied, reached atomic.Int64
	name := insitutest.Name()
	stop := insitutest.Run(t, name, 5, counting(5, &copied, &reached))
	s, _ := launch(t, 2, data.SimulationPrefix+name)
	pass := func(steps int64) (copies int64) {
		before, from := copied.Load(), reached.Load()
		insitutest.Eventually(t, "the simulation goes on", func() bool { return reached.Load() > from+steps })
		return copied.Load() - before
	}
	if copies := pass(50); copies != 0 {
		t.Errorf("%d copies were made for nobody", copies)
	}
	step := 0
	for range 25 {
		frame := frameOf(t, s, small(s), step+1)
		if step = frame.Step; frame.Grid.Min != float64(step) || frame.Grid.Max != float64(step) {
			t.Fatalf("step %d holds values from %g to %g", step, frame.Grid.Min, frame.Grid.Max)
		}
	}
	s.Send(link.Command{Paused: new(true)})
	until(t, s, "the picture is held", func(s *link.Status) bool { return s.Paused })
	pass(30)
	held := int(reached.Load())
	for range 2 { // the first may have been asked for before
		s.Send(link.Command{Step: true})
	}
	frameOf(t, s, small(s), held)

	stop()
	until(t, s, "the end is told", func(s *link.Status) bool { return s.Ended != nil })
	if last := frameOf(t, s, small(s), held); s.Status().Ended.Failed || last.Grid.Max != float64(last.Step) {
		t.Errorf("%+v, and the last state is %+v", s.Status().Ended, last.Grid)
	}
}

func TestLiveParticlesLookAlikeOnAnyRanks(t *testing.T) {
	name := insitutest.Name()
	insitutest.Run(t, name, 3, func(rank int, s *insitu.Simulation) func(int) error {
		// Rank 0 has none, rank 1 a clump on the left, and rank 2 one on the right and a particle that has diverged.
		points, random := make([][3]float64, 1500*rank), rand.New(rand.NewPCG(1, uint64(rank)))
		for i := range points {
			points[i] = [3]float64{float64(8*rank-12) + random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		}
		if rank == 2 {
			points[7][1] = math.NaN()
		}
		axis := func(i int) insitu.Array { return insitu.Member(points, func(p *[3]float64) *float64 { return &p[i] }) }
		return func(step int) error {
			return s.PublishParticles(step, 0, insitu.Particles{Count: len(points), X: axis(0), Y: axis(1), Z: axis(2)})
		}
	})
	v := link.View{Camera: view.Camera{Distance: 22}.LookFrom(mgl64.Vec3{0, 0, 1}), Size: size}
	one, err := follow(t, name)
	if err != nil {
		t.Fatal(err)
	}
	want := frameOf(t, one, v, 0).Picture
	glow := func(x float64) uint8 {
		across, _, _ := v.Camera.Project(mgl64.Vec3{x, 0, 0}, 1.6)
		return blurred(want).RGBAAt(int(20+20*across), 12).R
	}
	if one.About.Particles != 4499 || glow(-4) < 100 || glow(4) < 100 || glow(0) > 30 {
		t.Errorf("%d particles glow %d, %d and %d", one.About.Particles, glow(-4), glow(0), glow(4))
	}
	many, _ := launch(t, 4, data.SimulationPrefix+name)
	if share := differing(frameOf(t, many, v, 0).Picture, want); share > 0.001 {
		t.Errorf("%g of the pixels differ", share)
	}
	until(t, one, "the first is told", func(s *link.Status) bool {
		one.TakeFrame()
		return s.Ended != nil && strings.Contains(s.Ended.Reason, "another renderer")
	})
}

func TestASimulationThatDivergesOrChangesShapeGoesOnShowing(t *testing.T) {
	extremes := []float64{0, 1, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 3e38, 1e-40, 5e-324}
	for _, grid := range []bool{true, false} {
		name, random := insitutest.Name(), rand.New(rand.NewPCG(1, 2))
		insitutest.Run(t, name, 1, func(_ int, s *insitu.Simulation) func(int) error {
			return func(step int) error {
				if !s.Wanted(step) {
					return nil
				}
				dims := [3]int{2 + random.IntN(9), 2 + random.IntN(9), 1 + random.IntN(4)}
				values := make([]float64, dims[0]*dims[1]*dims[2])
				pair := [2]float64{extremes[random.IntN(len(extremes))], extremes[random.IntN(len(extremes))]}
				for i := range values {
					values[i] = pair[random.IntN(2)] * (1 - 0.5*float64(random.IntN(2)))
				}
				all := insitu.Values(values)
				if grid {
					return s.PublishGrid(step, 0, insitu.Grid{Dims: dims, Blocks: []insitu.Block{{Dims: dims, Values: all}}})
				}
				return s.PublishParticles(step, 0, insitu.Particles{Count: random.IntN(len(values)), X: all, Y: all, VX: all, Mass: all})
			}
		})
		s, err := follow(t, name)
		if err != nil {
			t.Fatal(err)
		}
		v, step := small(s), 0
		for i := range 60 {
			v.Grid.Mode = []volume.Mode{volume.Surfaces, volume.Direct, volume.Maximum}[i%3]
			if step = frameOf(t, s, v, step+1).Step; s.Status().Ended != nil {
				t.Fatal(s.Status().Ended)
			}
		}
	}
}

func TestAHundredRenderersLeakNothing(t *testing.T) {
	var copied, reached atomic.Int64
	name := insitutest.Name()
	insitutest.Run(t, name, 2, counting(2, &copied, &reached))
	var before insitutest.Held
	var goroutines, mappings, step int
	countMappings := func() int {
		maps, _ := os.ReadFile("/proc/self/maps")
		return strings.Count(string(maps), "\n")
	}
	const warmUp = 3 // the driver loads its libraries and opens its caches
	for cycle := range warmUp + 100 {
		s, err := follow(t, name)
		if err != nil {
			t.Fatal(err)
		}
		step = frameOf(t, s, small(s), step+1).Step
		if _ = s.Close(); cycle == warmUp-1 {
			insitutest.Eventually(t, "the memory is freed", func() bool { before = insitutest.HeldBy(t, os.Getpid()); return before.SharedFiles == 0 })
			goroutines, mappings = runtime.NumGoroutine(), countMappings()
		}
	}
	insitutest.Eventually(t, "all is freed", func() bool {
		held := insitutest.HeldBy(t, os.Getpid())
		return held.Descriptors <= before.Descriptors && held.SharedFiles+held.SharedMappings == 0 && runtime.NumGoroutine() <= goroutines
	})
	// Heaps and thread stacks add a few, but not one a cycle.
	if grown := countMappings() - mappings; grown > 80 {
		t.Errorf("there are %d more mappings", grown)
	}
}

func TestWhatIsWrongWithASimulationIsNamed(t *testing.T) {
	values := insitu.Values(make([]float32, 8))
	cube := func(rank int) insitu.Grid {
		return insitu.Grid{Dims: [3]int{2, 2, 4}, Blocks: []insitu.Block{{First: [3]int{0, 0, 2 * rank}, Dims: [3]int{2, 2, 2}, Values: values}}}
	}
	for says, publish := range map[string]func(s *insitu.Simulation, rank, step int) error{
		"publish the same steps": func(s *insitu.Simulation, rank, step int) error { return s.PublishGrid(step+rank, 0, cube(rank)) },
		"dims, which are those of the whole": func(s *insitu.Simulation, rank, step int) error {
			g := cube(rank)
			g.Dims[0] += rank
			return s.PublishGrid(step, 0, g)
		},
		"both particles and a grid": func(s *insitu.Simulation, rank, step int) error {
			if rank == 0 {
				return s.PublishParticles(step, 0, insitu.Particles{})
			}
			return s.PublishGrid(step, 0, cube(rank))
		},
		"the kind 9": func(s *insitu.Simulation, _, step int) error {
			return s.PublishParticles(step, 0, insitu.Particles{Count: 1, X: values, Y: values, Kind: insitu.Values([]int{9})})
		},
	} {
		name := insitutest.Name()
		stop := insitutest.Run(t, name, 2, func(rank int, s *insitu.Simulation) func(int) error {
			return func(step int) error { return publish(s, rank, step) }
		})
		if _, err := follow(t, name); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
		stop()
	}

	name := insitutest.Name()
	part, err := insitu.Open(name, 0, 2)
	if err != nil {
		t.Fatal(err)
	}
	defer part.Close()
	for asked, says := range map[string]string{name: "only 1 of its 2 ranks were found, and not rank 1", name + "x": name, "a b": "letters, digits"} {
		if _, err := follow(t, asked); err == nil || !strings.Contains(strings.TrimPrefix(err.Error(), data.SimulationPrefix+asked), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestARendererWaitsForItsSimulationAndEndsWithIt(t *testing.T) {
	name, started := insitutest.Name(), make(chan *session.Session)
	go func() {
		s, err := session.InProcess(t.Context(), cluster.Config{Start: cluster.Live(name, time.Hour)})
		if err != nil {
			t.Error(err)
		}
		started <- s
	}()
	time.Sleep(200 * time.Millisecond) // either order must work
	stop := insitutest.Run(t, name, 1, func(_ int, s *insitu.Simulation) func(int) error {
		return func(step int) error { return s.PublishParticles(step, 0, insitu.Particles{}) } // with nothing to show yet
	})
	s := <-started
	if s == nil {
		return
	}
	stop()
	if <-s.Done(); s.Close().Error() != "the simulation has ended" || slices.Contains(s.About.Bounds.Max[:], s.About.Bounds.Min[0]) {
		t.Error(s.Close(), s.About.Bounds)
	}
}
