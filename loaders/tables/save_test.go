package tables_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/tables"
)

func TestASaveThatFailsLeavesTheLastOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	save := func(value int64, failure error) error {
		batch := data.NewTable(data.ColumnOf("n", []int64{value}))
		return tables.Save(t.Context(), path, func(yield func(*data.Table, error) bool) { _ = yield(batch, nil) && yield(batch, failure) })
	}
	if first, second := save(1, nil), save(2, errors.ErrUnsupported); first != nil || !errors.Is(second, errors.ErrUnsupported) {
		t.Fatal(first, second)
	}
	read, err := loaders.OpenAs[*data.Table](t.Context(), loaders.Options{}, path)
	if err != nil || !slices.Equal(data.View[int64](read.Columns[0].Data), []int64{1, 1}) {
		t.Error(read, err)
	}
	if _, err := loaders.OpenAs[*data.Volume](t.Context(), loaders.Options{}, path); err == nil {
		t.Error("a table opens as a volume")
	}
}
