package tables_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/tabletest"
)

func readColumns(t *testing.T, path string, names ...string) *data.Table {
	t.Helper()
	dataset, err := loaders.Open(t.Context(), loaders.Options{Columns: append([]string{}, names...)}, path)
	if err != nil {
		t.Fatal(err)
	}
	return dataset.(*data.Table)
}

func TestAColumnAloneIsAsAmongAll(t *testing.T) {
	db, parquet := everyType(t, 50)
	parts := filepath.Join(t.TempDir(), "parts")
	if _, err := db.Exec(fmt.Sprintf("COPY (SELECT i %% 2 AS k, i, [i, 1] AS v FROM range(9) r(i)) TO '%s' (FORMAT parquet, PARTITION_BY k)", parts)); err != nil {
		t.Fatal(err)
	}
	file, stream := arrowFiles(t)
	for _, path := range []string{
		parquet, parts, save(t, "a.arrow", file), save(t, "a.arrows", stream), save(t, "a.jsonl", []byte(`{"a": 1, "b": "x"}`+"\n"+`{"a": 2}`)),
		save(t, "names.csv", []byte("a,A,,b,\n1,x,2,3,\n4,y,5,z,\n")),
		save(t, "decided.csv", []byte("unsure;sure;n;m\n01/02/2024;25/02/2024;1,234;1,5\n03/04/2024;26/02/2024;2,345;2\n")),
	} {
		all := read(t, path)
		for _, name := range append(all.Names(), "absent") {
			want := &data.Table{Rows: all.Rows}
			for _, column := range all.Columns {
				if column.Name != name {
					column = &data.Column{Name: column.Name, Type: loaders.Unread}
				}
				want.Columns = append(want.Columns, column)
			}
			if got := tabletest.Spell(readColumns(t, path, strings.ToUpper(name))); got != tabletest.Spell(want) {
				t.Errorf("%s of %s is\n%s\nnot\n%s", name, path, got, tabletest.Spell(want))
			}
		}
	}
}

func TestAnUnreadColumnAsksNothing(t *testing.T) {
	path := save(t, "a.csv", []byte("day,n\n01/02/2024,1\n03/04/2024,2\n"))
	if got := tabletest.Spell(readColumns(t, path, "n")); got != "day:unread=~|~ n:int64=1|2" {
		t.Error(got)
	}
}
