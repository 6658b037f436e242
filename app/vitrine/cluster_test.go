package main

import (
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"vitrine/app/apptest"
	"vitrine/app/rank/ranktest"
	"vitrine/engine/insitu"
	"vitrine/engine/insitu/insitutest"
)

func TestClusterWritesTheLastFrame(t *testing.T) {
	ranktest.NeedMPI(t)
	out := filepath.Join(t.TempDir(), "last.png")
	got := vitrineJSON(t, "cluster", "-n", "3", "--particles", "2000", "--frames", "4", "--steps", "5", "--orbit", "30", "--size", "160x90", "-o", out)
	if got["ranks"] != 3.0 || got["frames"] != 4.0 || got["steps"] != 5.0 || got["fps"].(float64) <= 0 {
		t.Error(got)
	}
	for _, stage := range []string{"simulate", "partition", "render", "composite"} {
		if ms, _ := got["stages_ms"].(map[string]any)[stage].(float64); ms <= 0 {
			t.Errorf("%s took %g ms", stage, ms)
		}
	}
	if bounds := apptest.ReadPNG(t, out).Bounds(); bounds != image.Rect(0, 0, 160, 90) {
		t.Errorf("the picture is %v", bounds)
	}
}

func TestClusterSavesASnapshotThatGoesOn(t *testing.T) {
	t.Setenv("VITRINE_MPIRUN", "no-such-launcher")
	first, second := filepath.Join(t.TempDir(), "a.gadget"), filepath.Join(t.TempDir(), "b.tipsy")
	run := vitrineJSON(t, "cluster", "--particles", "1000", "--steps", "2", "--size", "32x32", "-o", first)
	if still := vitrineJSON(t, "cluster", first, "--steps", "0", "--frames", "3", "--size", "32x32", "-o", second); still["frames"] != 3.0 || still["steps"] != 0.0 {
		t.Error(still)
	}
	a, b := vitrineJSON(t, "info", first), vitrineJSON(t, "info", second)
	if run["ranks"] != 1.0 || a["count"] != 1000.0 || a["time"] != run["time"] || b["time"] != run["time"] || math.Abs(a["total_mass"].(float64)-b["total_mass"].(float64)) > 1e-9 {
		t.Error(run, a, b)
	}
	for args, want := range map[string]struct {
		status int
		says   string
	}{
		"-n 2": {1, "install Open MPI"}, "-n 0": {2, "-n"}, "--frames 0": {2, "--frames"}, "--steps -2": {2, "--steps"}, "-o x.jpg": {2, ".png"},
		"--size 9000x10": {2, "--size"}, "example:canvas": {1, "no volume or particle snapshot"}, first + " -o " + first: {1, "it is an input"},
	} {
		if _, stderr, status := vitrine(t, strings.Fields("cluster "+args)...); status != want.status || !strings.Contains(stderr, want.says) {
			t.Errorf("%s: status %d, %s", args, status, stderr)
		}
	}
}

func TestTheRankProgramNeedsNoWindowSystemOrDatabase(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-tags", "egl,nocodecs", "-deps", "vitrine/app/vitrine-rank").Output()
	if err != nil || !strings.Contains(string(packages), "vitrine/engine/cluster") {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"glfw", "gioui", "duckdb", "codecs"} {
		if strings.Contains(string(packages), unwanted) {
			t.Error("it imports", unwanted)
		}
	}
}

func TestClusterDrawsAVolumeAndAUsersSimulation(t *testing.T) {
	t.Setenv("VITRINE_MPIRUN", "no-such-launcher")
	name, out := insitutest.Name(), filepath.Join(t.TempDir(), "out.png")
	var heard atomic.Value
	insitutest.Run(t, name, 1, func(_ int, s *insitu.Simulation) func(int) error {
		rate, dims := 1.0, [3]int{2, 2, 2}
		if err := s.Declare("rate", &rate, 0, 4); err != nil {
			t.Fatal(err)
		}
		return func(step int) error {
			heard.Store(rate)
			block := insitu.Block{Dims: dims, Values: insitu.Values([]uint8{0, 1, 2, 3, 4, 5, 6, 7})}
			return errors.Join(s.Steer(nil), s.PublishGrid(step, 0, insitu.Grid{Dims: dims, Blocks: []insitu.Block{block}}))
		}
	})
	live := "simulation:" + name
	if got := vitrineJSON(t, "cluster", live, "--set", "rate=2.5", "--frames", "20", "--size", "16x16"); fmt.Sprint(got["dims"], got["parameters"]) != "[2 2 2] map[rate:2.5]" {
		t.Error(got)
	}
	vitrineJSON(t, "cluster", live, "--set", "rate=3", "--frames", "1", "--size", "16x16") // ending at once loses no setting
	insitutest.Eventually(t, "it is steered", func() bool { return heard.Load() == 3.0 })
	ball, pictures := filepath.Join(t.TempDir(), "ball.nii"), map[string]bool{}
	apptest.WriteBall(t, ball, 16)
	for _, flag := range []string{"--mode=surface", "--mode=volume", "--mode=maximum", "--level=1e9", "--spacing=1,1,3"} {
		got := vitrineJSON(t, "cluster", ball, flag, "--frames", "2", "--size", "48x48", "-o", out)
		picture, _ := os.ReadFile(out)
		if pictures[string(picture)] || got["frames"] != 2.0 || got["steps"] != nil {
			t.Error(flag, "made no picture of its own:", got)
		}
		pictures[string(picture)] = true
	}
	for args, says := range map[string]string{
		live + " --set rate=5": `"rate" from 0 to 4`, live + "x --wait 0": "no simulation", live + " --set rate": "viscosity=0.01",
		ball + " -o " + out + ".tipsy": "write a .png", ball + " --mode x": "surface, volume or maximum", "--particles 100 --level 1": "for volumes",
	} {
		if _, stderr, status := vitrine(t, strings.Fields("cluster "+args)...); status == 0 || !strings.Contains(stderr, says) {
			t.Errorf("%s: status %d, %s", args, status, stderr)
		}
	}
}
