// Package gridtest helps to test the volume formats.
package gridtest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/internal/corpus"
	"vitrine/loaders"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Save writes a file in dir, gzipped if its name says so, and returns its path.
func Save(t testing.TB, dir, name string, content []byte) string {
	t.Helper()
	if strings.HasSuffix(name, ".gz") {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err := w.Write(content)
		Must(t, err)
		Must(t, w.Close())
		content = packed.Bytes()
	}
	path := filepath.Join(dir, name)
	Must(t, os.WriteFile(path, content, 0o600))
	return path
}

// Open loads a volume.
func Open(t testing.TB, opts loaders.Options, paths ...string) *data.Volume {
	t.Helper()
	dataset, err := loaders.Open(t.Context(), opts, paths...)
	Must(t, err)
	volume, _ := dataset.(*data.Volume)
	return volume
}

// Refused checks that opening fails with the path and the cause, having reserved little memory.
func Refused(t testing.TB, path, cause string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := loaders.Open(t.Context(), loaders.Options{}, path)
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(strings.TrimPrefix(err.Error(), path), cause) {
		t.Errorf("got %v, want the path and %q", err, cause)
	}
	if reserved := after.TotalAlloc - before.TotalAlloc; reserved > 80<<20 {
		t.Errorf("%s: reserved %d bytes", path, reserved)
	}
}

// CheckCorpus compares the corpus' volumes whose format starts with prefix with what other readers found.
func CheckCorpus(t *testing.T, prefix string) {
	text, err := os.ReadFile(corpus.Path(t, "volumes/expected.json"))
	Must(t, err)
	var expected map[string]map[string]any
	Must(t, json.Unmarshal(text, &expected))
	for name, want := range expected {
		if format, _ := want["format"].(string); !strings.HasPrefix(format, prefix) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			for _, field := range Open(t, loaders.Options{}, corpus.Path(t, "volumes/"+name)).Info() {
				text, err := json.Marshal(field.Value)
				Must(t, err)
				var got any
				Must(t, json.Unmarshal(text, &got))
				if value, listed := want[field.Name]; listed && !alike(got, value) {
					t.Errorf("%s is %v, want %v", field.Name, got, value)
				}
			}
		})
	}
}

func alike(got, want any) bool {
	switch want := want.(type) {
	case float64:
		number, ok := got.(float64)
		return ok && math.Abs(number-want) <= 1e-4*max(1, math.Abs(want))
	case []any:
		list, _ := got.([]any)
		return slices.EqualFunc(list, want, alike)
	}
	return got == want
}
