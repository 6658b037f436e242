package apptest

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"vitrine/engine/data"
	"vitrine/panels/state"
)

// WriteBall writes a NumPy cube whose values fall by one a voxel from side/2 at its middle.
func WriteBall(t testing.TB, path string, side int) {
	t.Helper()
	samples, middle := make([]float32, side*side*side), float64(side-1)/2
	for i := range samples {
		x, y, z := float64(i%side)-middle, float64(i/side%side)-middle, float64(i/side/side)-middle
		samples[i] = float32(float64(side)/2 - math.Sqrt(x*x+y*y+z*z))
	}
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d, %d), }", side, side, side)
	if err := os.WriteFile(path, append(fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", header), data.Bytes(samples)...), 0o600); err != nil {
		t.Fatal(err)
	}
}

// StartOnBall opens a workbench on a WriteBall of 24 voxels a side.
func StartOnBall(t testing.TB) *User {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ball.npy")
	WriteBall(t, path, 24)
	return Start(t, path)
}

// Stored returns the active dataset's value of a name, which the user must have changed.
func Stored[T any](u *User, name string) (value T) {
	u.t.Helper()
	workspace := u.Store().Workspace()
	active, _ := workspace.Active("")
	if err := json.Unmarshal(workspace.Values[state.Key(active.ID, name)], &value); err != nil {
		u.t.Fatalf("the value %q: %v", name, err)
	}
	return value
}
