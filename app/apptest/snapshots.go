package apptest

import (
	"path/filepath"
	"testing"

	"vitrine/app/save"
	"vitrine/assets/examples"
	"vitrine/engine/data"
)

// WriteSnapshot writes two galaxies of so many particles, and returns the file's path.
func WriteSnapshot(t testing.TB, particles int) string {
	t.Helper()
	example, err := examples.Open(t.Context(), "example:galaxies")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "pair.gadget")
	small, err := example.(*data.Particles).Model.Sample(t.Context(), particles, 1)
	if err == nil {
		err = save.File(t.Context(), path, small)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}
