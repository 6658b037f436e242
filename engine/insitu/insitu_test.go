package insitu_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"vitrine/engine/data"
	"vitrine/engine/insitu"
	"vitrine/engine/insitu/insitutest"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/handoff"
)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, ranks int) (*insitu.Simulation, string) {
	name := insitutest.Name()
	s, err := insitu.Open(name, 0, ranks)
	must(t, err)
	t.Cleanup(s.Close)
	return s, name
}

func attach(t testing.TB, name string) *handoff.Taker {
	taker, err := handoff.Attach(name, 0)
	must(t, err)
	t.Cleanup(taker.Close)
	return taker
}

func read(t interface{ Fatal(...any) }, taker *handoff.Taker) (wire.State, []byte) {
	message, err := taker.Message()
	must(t, err)
	state, body, err := wire.Parse(message)
	must(t, err)
	return state, body
}

func at[T any](body []byte, a wire.Array, x, y, z int) T {
	return data.View[T](body[a.Offset+x*a.Strides[0]+y*a.Strides[1]+z*a.Strides[2]:])[0]
}

func line(values ...float32) insitu.Particles {
	return insitu.Particles{Count: len(values), X: insitu.Values(values), Y: insitu.Values(values)}
}

func TestOnlyTheStepThatWasAskedForIsCopied(t *testing.T) {
	s, name := open(t, 1)
	must(t, s.PublishParticles(10, 0, line(10)))
	taker := attach(t, name)
	taker.Ask(taker.Round() + 2)
	var wanted []int
	for step := 20; step < 1000; step += 10 { // the renderer is stuck all the while
		if s.Wanted(step) {
			wanted = append(wanted, step)
		}
		must(t, s.PublishParticles(step, float64(step)/8, line(float32(step))))
	}
	state, body := read(t, taker)
	if !slices.Equal(wanted, []int{30}) || state.Step != 30 || state.Time != 3.75 || at[float32](body, state.Particles.X, 0, 0, 0) != 30 {
		t.Errorf("steps %v were wanted, and it holds %+v", wanted, state)
	}
}

func TestParticlesArriveFromAnyLayout(t *testing.T) {
	type body struct {
		kind     uint8
		position [3]float64
		name     string
		mass     float32
	}
	s, name := open(t, 1)
	taker, step := attach(t, name), 0
	rapid.Check(t, func(t *rapid.T) {
		bodies := make([]body, rapid.IntRange(0, 3000).Draw(t, "count"))
		speeds := make([]int, len(bodies))
		for i := range bodies {
			bodies[i], speeds[i] = body{uint8(i % 6), [3]float64{float64(i), float64(-i), float64(step)}, "b", float32(i) / 2}, 3*i
		}
		position := func(axis int) insitu.Array {
			return insitu.Member(bodies, func(b *body) *float64 { return &b.position[axis] })
		}
		taker.Ask(1)
		step++
		must(t, s.PublishParticles(step, 0, insitu.Particles{
			Count: len(bodies), X: position(0), Y: position(1), Z: position(2), VX: insitu.Values(speeds),
			Mass: insitu.Member(bodies, func(b *body) *float32 { return &b.mass }), Kind: insitu.Member(bodies, func(b *body) *uint8 { return &b.kind }),
		}))
		state, raw := read(t, taker)
		p := state.Particles
		if most := len(bodies)*int(unsafe.Sizeof(body{})+8) + 128; p.Count != len(bodies) || p.Radius.Type != "" || len(raw) > most {
			t.Fatalf("%+v takes %d bytes", p, len(raw))
		}
		for i, want := range bodies {
			position := [3]float64{at[float64](raw, p.X, i, 0, 0), at[float64](raw, p.Y, i, 0, 0), at[float64](raw, p.Z, i, 0, 0)}
			if got := (body{at[uint8](raw, p.Kind, i, 0, 0), position, "b", at[float32](raw, p.Mass, i, 0, 0)}); got != want || at[int64](raw, p.VX, i, 0, 0) != int64(3*i) {
				t.Fatalf("particle %d is %v, want %v", i, got, want)
			}
		}
	})
}

func TestMistakesAreNamedWithoutARenderer(t *testing.T) {
	s, name := open(t, 2)
	eight, variable := make([]float32, 8), 0.0
	grid := func(b ...insitu.Block) error {
		return s.PublishGrid(1, 0, insitu.Grid{Dims: [3]int{2, 2, 2}, Blocks: b})
	}
	cube := [3]int{2, 2, 2}
	opening := func(name string, rank, ranks int) error {
		_, err := insitu.Open(name, rank, ranks)
		return err
	}
	must(t, s.Declare("once", &variable, 0, 1))
	for says, err := range map[string]error{
		"runs on this machine already": opening(name, 0, 2),
		"letters, digits":              opening("my/run", 0, 1),
		"no rank 2":                    opening(name, 2, 2),
		"y is missing":                 s.PublishParticles(1, 0, insitu.Particles{Count: 8, X: insitu.Values(eight)}),
		"holds 8 numbers, and needs 9": s.PublishParticles(1, 0, insitu.Particles{Count: 9, X: insitu.Values(eight), Y: insitu.Values(eight)}),
		"count of particles is -1":     s.PublishParticles(1, 0, insitu.Particles{Count: -1}),
		"time is NaN":                  s.PublishParticles(1, math.NaN(), line(1)),
		"outside the grid":             grid(insitu.Block{First: [3]int{1}, Dims: cube, Values: insitu.Values(eight)}),
		"needs 12":                     grid(insitu.Block{Dims: cube, Values: insitu.Values(eight), Pitch: [3]int{1, 2, 8}}),
		"negative":                     grid(insitu.Block{Dims: cube, Values: insitu.Values(eight), Pitch: [3]int{-1, 2, 4}}),
		"different types":              grid(insitu.Block{Dims: cube, Values: insitu.Values(eight)}, insitu.Block{Values: insitu.Values([]int8{1})}),
		"two dimensions":               s.PublishGrid(1, 0, insitu.Grid{Dims: [3]int{8, 1, 1}}),
		"spacing":                      s.PublishGrid(1, 0, insitu.Grid{Dims: cube, Spacing: [3]float64{-1}}),
		"twice":                        s.Declare("once", &variable, 0, 1),
		"finite range":                 s.Declare("other", &variable, 1, 1),
		"needs a broadcast":            s.Steer(nil),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	must(t, grid(insitu.Block{Dims: cube, Values: insitu.Values(eight)}))
}

func TestSteeringChangesAllRanksAtOneCall(t *testing.T) {
	first, name := open(t, 2)
	second, err := insitu.Open(name, 1, 2)
	must(t, err)
	defer second.Close()
	rates, steps := [2]float64{1, 1}, [2]float64{7, 7}
	for rank, s := range []*insitu.Simulation{first, second} {
		must(t, errors.Join(s.Declare("step", &steps[rank], 0, 1), s.Declare("rate", &rates[rank], 0, 5)))
	}
	taker := attach(t, name)
	note, _ := json.Marshal(wire.Setting{Name: "rate", Value: 99})
	must(t, errors.Join(taker.Tell([]byte("nonsense")), taker.Tell(note)))
	insitutest.Eventually(t, "the setting arrives", func() bool {
		var sent []float64
		must(t, first.Steer(func(values []float64) { sent = slices.Clone(values) }))
		must(t, second.Steer(func(values []float64) { copy(values, sent) }))
		if rates[0] != rates[1] || steps != [2]float64{7, 7} {
			t.Fatal(rates, steps)
		}
		return rates[0] == 5
	})
	rates[0] = 2 // the simulation's own change stands
	taker.Ask(1)
	must(t, errors.Join(first.Steer(func([]float64) {}), first.PublishParticles(1, 0, line())))
	if state, _ := read(t, taker); len(state.Parameters) != 2 || state.Parameters[1].Value != 2 || state.Parameters[1].Max != 5 {
		t.Errorf("%+v", state.Parameters)
	}
}

func TestTheLatestRendererTakesOver(t *testing.T) {
	s, name := open(t, 1)
	earlier := attach(t, name)
	if earlier.Gone() != nil {
		t.Fatal(earlier.Gone())
	}
	later := attach(t, name)
	later.Ask(1)
	must(t, s.PublishParticles(1, 0, line(4)))
	s.Close()
	state, body := read(t, later)
	if !errors.Is(earlier.Gone(), handoff.ErrReplaced) || !errors.Is(later.Gone(), handoff.ErrClosed) || at[float32](body, state.Particles.Y, 0, 0, 0) != 4 {
		t.Error(earlier.Gone(), later.Gone(), state)
	}
	if groups, err := handoff.Find(); err != nil || groups[name] != nil {
		t.Error("it still listens", err)
	}
}

func TestAHundredAttachmentsLeakNothing(t *testing.T) {
	s, name := open(t, 1)
	before, goroutines := insitutest.HeldBy(t, os.Getpid()), runtime.NumGoroutine()
	for cycle := range 100 {
		taker, err := handoff.Attach(name, 0)
		must(t, err)
		taker.Ask(1)
		must(t, s.PublishParticles(cycle, 0, line(make([]float32, 1+cycle%7*50_000)...))) // the room must grow in some
		if state, _ := read(t, taker); state.Step != cycle || insitutest.HeldBy(t, os.Getpid()).SharedMappings == 0 {
			t.Fatal(state, insitutest.HeldBy(t, os.Getpid()))
		}
		taker.Close()
	}
	insitutest.Eventually(t, "all is freed", func() bool {
		return insitutest.HeldBy(t, os.Getpid()) == before && runtime.NumGoroutine() <= goroutines
	})
}

func TestItNeedsNoCAndLittleElse(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}} {{len .CgoFiles}}{{end}}", ".")
	packages, err := list.Output()
	want := "golang.org/x/sys/unix 0\nvitrine/engine/insitu 0\nvitrine/engine/insitu/wire 0\nvitrine/internal/handoff 0\n"
	if got := bytes.Join(slices.SortedFunc(bytes.Lines(packages), bytes.Compare), nil); err != nil || string(got) != want {
		t.Errorf("it links %s%v", got, err)
	}
}
