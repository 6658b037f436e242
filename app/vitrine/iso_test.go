package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/engine/data"
)

// saveBall writes a NumPy file whose level 0 is a sphere of radius 12 around voxel 16, 16, 16.
func saveBall(t *testing.T, name string) string {
	const side = 33
	header := "{'descr': '<f4', 'fortran_order': False, 'shape': (33, 33, 33)}\n"
	samples := make([]float32, side*side*side)
	for i := range samples {
		samples[i] = float32(12 - math.Hypot(math.Hypot(float64(i%side-16), float64(i/side%side-16)), float64(i/side/side-16)))
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, fmt.Appendf(nil, "\x93NUMPY\x01\x00%c\x00%s%s", len(header), header, data.Bytes(samples)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestIsoMeasuresAndSavesAHalfBall(t *testing.T) {
	ball, out := saveBall(t, "ball.npy"), filepath.Join(t.TempDir(), "half.stl")
	for _, backend := range []string{"feedback", "compute"} {
		got := vitrineJSON(t, "iso", ball, "--level", "0", "--backend", backend, "--spacing", "2", "--region", "0,0,16,99,99,99", "--cap", "-o", out)
		for name, want := range map[string]float64{"area": 3 * math.Pi * 24 * 24, "volume": 2 * math.Pi / 3 * 24 * 24 * 24} {
			if math.Abs(got[name].(float64)/want-1) > 0.005 {
				t.Errorf("%s: %s is %v, want %v", backend, name, got[name], want)
			}
		}
		if lo := got["bounds_min"].([]any); got["backend"] != backend || math.Hypot(lo[0].(float64)-8, lo[2].(float64)-32) > 1e-3 {
			t.Errorf("%s: %v", backend, got)
		}
		file, err := os.ReadFile(out)
		if triangles := int(got["triangles"].(float64)); err != nil || len(file) != 84+50*triangles || int(binary.LittleEndian.Uint32(file[80:])) != triangles {
			t.Errorf("%s: %d bytes for %d triangles, %v", backend, len(file), triangles, err)
		}
	}
}

func TestIsoClipsAndCleans(t *testing.T) {
	got := vitrineJSON(t, "iso", saveBall(t, "ball.npy"), "--level", "0", "--clip", "0,2,0,32", "--cap", "--smooth", "10", "--fragments", "5%")
	if math.Abs(got["volume"].(float64)/(2*math.Pi/3*12*12*12)-1) > 0.01 || math.Abs(got["bounds_max"].([]any)[1].(float64)-16) > 0.01 {
		t.Errorf("half a ball gives %v", got)
	}
}

func TestIsoExplainsWhatIsWrong(t *testing.T) {
	ball := saveBall(t, "ball.stl")
	for flags, want := range map[string]struct {
		status int
		says   string
	}{
		"--level 99":           {0, "to 12"},
		"--level NaN":          {2, "give a number"},
		"--backend cuda":       {2, "feedback or compute"},
		"--region 1,2,3":       {2, "least x"},
		"--region 5,0,0,1,9,9": {2, "least x"},
		"--clip 0,0,0,1":       {2, "give a direction"},
		"--fragments 101":      {2, "percentage"},
		"--smooth -1":          {2, "passes"},
		"--piece 1,2":          {2, "position"},
		"--frame 1":            {1, "no frame 1"},
		"-o mesh.txt":          {2, ".ply"},
		"-o " + ball:           {1, "is an input"},
	} {
		if _, stderr, status := vitrine(t, append([]string{"iso", ball}, strings.Fields(flags)...)...); status != want.status || !strings.Contains(stderr, want.says) {
			t.Errorf("%s: status %d, %q", flags, status, stderr)
		}
	}
}

func TestIsosurfaceBenchEndsOnThePeersLevel(t *testing.T) {
	path := saveBall(t, "gyroid.npy")
	if got, want := vitrineJSON(t, "bench", filepath.Dir(path), "isosurface")["result"], vitrineJSON(t, "iso", path, "--level", "0.1")["triangles"]; got != want {
		t.Errorf("got %v triangles, want %v", got, want)
	}
}
