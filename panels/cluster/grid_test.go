package cluster_test

import (
	"math"
	"path/filepath"
	"sync/atomic"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/app/rank/ranktest"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/insitu"
	"vitrine/engine/insitu/insitutest"
	"vitrine/internal/mpi"
	"vitrine/panels/cluster"
)

func TestAVolumeOnRanksHasTheControlsOfOne(t *testing.T) {
	ranktest.NeedMPI(t)
	ball, file := filepath.Join(t.TempDir(), "ball.nii"), filepath.Join(t.TempDir(), "run.json")
	apptest.WriteBall(t, ball, 32)
	job, err := session.Launch(t.Context(), 2, file, ball)
	if err != nil {
		t.Fatal(err)
	}
	defer job.Close()
	u := apptest.Start(t, file)
	u.Expect("32 × 32 × 32 voxels on 2 ranks", "Voxels by rank", "Level")
	if u.Sees("Steering") || u.Sees("step 0") {
		t.Error(u.Texts())
	}
	for _, c := range []struct {
		name   string
		change func()
	}{
		{"level", func() { u.ClickAt(u.At("Level", 0.85, 0.5)) }},
		{"automatic", func() { u.Click("Automatic") }},
		{"clip", func() { u.Click("Clip plane") }},
		{"tint", func() { u.Click("Tint by rank", "Domain boxes") }},
		{"direct", func() { u.Click("Rendering", "Volume rendering") }},
		{"plain", func() { u.Click("Tint by rank") }},
		{"preset", func() { u.Click("Preset", "Glow") }},
		{"projection", func() { u.Click("Rendering", "Maximum intensity") }},
		{"colours", func() { u.Click("Projection colour map", "ocean") }},
		{"alone", func() { u.Click("Show rank 1 alone") }},
	} {
		before := u.Look("cluster-before")
		if c.change(); apptest.Changed(before, u.Look("cluster-volume-"+c.name), u.Find("Simulation viewport")) < 1000 {
			t.Errorf("%s left the picture as it was", c.name)
		}
	}
	if stored := apptest.Stored[cluster.State](u, "cluster").Grid; stored.ColorMap != "ocean" || stored.Level != nil || len(stored.Transfer) == 0 {
		t.Errorf("%+v is stored", stored)
	}
}

func TestAUsersSimulationIsWatchedAndSteered(t *testing.T) {
	const side, parameter = 24, "radius of the ring"
	t.Setenv(mpi.LauncherVariable, "no-such-launcher")
	name := insitutest.Name()
	var heard atomic.Value
	stop := insitutest.Run(t, name, 1, func(_ int, s *insitu.Simulation) func(int) error {
		radius, values := 4.0, make([]float64, side*side)
		if err := s.Declare(parameter, &radius, 1, 10); err != nil {
			t.Fatal(err)
		}
		dims := [3]int{side, side, 1}
		return func(step int) error {
			_ = s.Steer(nil) // one rank cannot fail
			heard.Store(radius)
			for i := range values {
				values[i] = math.Exp(-math.Abs(math.Hypot(float64(i%side)-11.5, float64(i/side)-11.5) - radius))
			}
			return s.PublishGrid(step, 0, insitu.Grid{Name: "pressure", Dims: dims, Blocks: []insitu.Block{{Dims: dims, Values: insitu.Values(values)}}})
		}
	})
	u := apptest.StartWith(t, app.Config{Interactive: true})
	u.Drop(data.SimulationPrefix + name)
	await(u, "24 × 24 × 1 pressure on 1 rank")
	before := u.Look("live-before")
	u.Enter(parameter+" value", "9")
	u.WaitUntil("the ring has grown", func() bool {
		return heard.Load() == 9.0 && apptest.Changed(before, u.Look("live-steered"), u.Find("Simulation viewport")) > 10_000
	})
	u.Click("Hold the picture")
	await(u, "held; the simulation goes on")
	held := step(u)
	if exportMonitor(t, u); u.Sees("taken over") {
		t.Error("an export pushed the monitor's renderer out")
	}
	u.Click("Detach")
	u.Expect("Detached")
	u.Click("Attach")
	u.WaitUntil("it has gone on", func() bool { return step(u) > held })

	workspace := filepath.Join(t.TempDir(), "w.vitrine")
	u.Press("Ctrl+S")
	u.Enter("File name", workspace)
	await(u, "Saved")
	u.Press("Ctrl+N")
	u.Drop(workspace)
	await(u, "Not attached to the simulation "+name) // attaching would push out another renderer
	u.Click("Attach")
	await(u, "pressure on 1 rank")
	stop()
	await(u, "The simulation has ended. This is the last step")
	u.Look("live-ended")
}
