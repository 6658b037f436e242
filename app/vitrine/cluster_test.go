package main

import (
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app/rank/ranktest"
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
	file, err := os.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if picture, err := png.Decode(file); err != nil || picture.Bounds() != image.Rect(0, 0, 160, 90) {
		t.Error(err)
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
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-tags", "egl", "-deps", "vitrine/app/vitrine-rank").Output()
	if err != nil || !strings.Contains(string(packages), "vitrine/engine/cluster") {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"glfw", "gioui", "duckdb"} {
		if strings.Contains(string(packages), unwanted) {
			t.Error("it imports", unwanted)
		}
	}
}
