package gridtest

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/tabletest"
)

// Fuzz opens files of a name that grow from the seeds. Without -fuzz, it tries the seeds and some seeded damage to each.
func Fuzz(f *testing.F, name string, kind data.Kind, seeds ...[]byte) {
	for _, seed := range seeds {
		for _, content := range Damage(seed) {
			f.Add(content)
		}
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte) {
		Survives(t, loaders.Options{As: kind}, Save(t, folder, name, content))
	})
}

// Damage returns a file as it is, cut short, and with single bytes changed.
func Damage(whole []byte) [][]byte {
	random := rand.New(rand.NewPCG(1, uint64(len(whole))))
	all := [][]byte{whole, whole[:random.IntN(len(whole))]}
	for range 6 {
		damaged := slices.Clone(whole)
		damaged[random.IntN(len(whole))] = "\x00\xff\x7f9-\"\n"[random.IntN(7)]
		all = append(all, damaged)
	}
	return all
}

// Survives checks that a path gives an error of one line that names it, or a dataset that can be used.
func Survives(t *testing.T, opts loaders.Options, path string) {
	dataset, err := loaders.Open(t.Context(), opts, path)
	if err != nil {
		// A library's panic is quoted in brackets, as the cause of "damaged". One of our own is not.
		own, _, _ := strings.Cut(err.Error(), "cut short (")
		if strings.Contains(own, "runtime error") || !strings.Contains(own, filepath.Base(path)) {
			t.Fatal(err)
		}
		return
	}
	const large = 1 << 20
	switch d := dataset.(type) {
	case *data.Volume:
		if len(d.Samples) != d.Voxels()*d.Frames*d.Type.Size() || len(d.Samples) == 0 || !(min(d.Spacing[0], d.Spacing[1], d.Spacing[2]) > 0) {
			t.Fatalf("%d bytes for %v × %d of %s, %v apart", len(d.Samples), d.Dims, d.Frames, d.Type, d.Spacing)
		} else if len(d.Samples) > large {
			return
		}
	case *data.Table:
		if d.Rows < large {
			tabletest.Spell(d)
		}
	}
	dataset.Info()
}
