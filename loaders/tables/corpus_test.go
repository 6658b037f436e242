package tables_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"vitrine/engine/data"
	"vitrine/internal/corpus"
	"vitrine/loaders"
)

func TestCorpus(t *testing.T) {
	dir := corpus.Path(t, "tables")
	text, _ := os.ReadFile(filepath.Join(dir, "expected.json"))
	var expected map[string]struct {
		Rows    int
		Columns []string
	}
	if err := json.Unmarshal(text, &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		dataset, err := loaders.Open(t.Context(), loaders.Options{}, filepath.Join(dir, name))
		if err != nil {
			t.Error(err)
			continue
		}
		table := dataset.(*data.Table)
		if table.Rows != want.Rows || !slices.Equal(table.Names(), want.Columns) {
			t.Errorf("%s: %d rows of %q", name, table.Rows, table.Names())
		}
	}
	if found := loaders.Split(loaders.Options{}, dir); len(found) != len(expected) {
		t.Errorf("the folder opens as %v", found)
	}
}
