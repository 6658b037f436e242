package query

import (
	"errors"
	"fmt"
	"slices"

	"vitrine/engine/data"
)

const rowID = "rowid"

// Table is columns on the GPU: an uploaded table or the result of a query.
// Its exported fields do not change, but for Name, and any goroutine may read them.
type Table struct {
	Name    string
	Rows    int
	Columns []ColumnInfo

	session *Session
	store   *store // nil once released
	columns []*column
	rowID   *column
	indexes map[string]*keyIndex
	// original is set in the copy that a run holds.
	original *Table
}

// ColumnInfo describes a column. No two of a table have the same name.
type ColumnInfo struct {
	Name string
	Type data.ColumnType
	// Nullable is false where no row can be null.
	Nullable bool
}

// column is how to read one column of a store, and what is known of its values.
type column struct {
	facts
	id            int
	values, nulls accessor  // nulls is nil if there are none
	parts         []*column // in place of values, for a vector
	// sequential says that each value is its row's index plus the least value, so it is a key that needs no index.
	sequential bool
}

// ErrReleased is the error of using a table after its Release.
var ErrReleased = errors.New("the table has been released")

// newTable takes over one use of the store.
func (s *Session) newTable(rows *store, names []string, columns []*column) *Table {
	t := &Table{Rows: rows.rows, session: s, store: rows, columns: columns, indexes: map[string]*keyIndex{}}
	t.rowID = s.newColumn(facts{typ: typeInt64, rep: repInt, bounds: intervalOf(0, int64(max(rows.rows-1, 0)))}, rowNumber{})
	t.rowID.sequential = true
	for i, name := range distinctNames(names) {
		t.Columns = append(t.Columns, ColumnInfo{name, columns[i].typ, columns[i].nullable})
	}
	return t
}

func (s *Session) newColumn(known facts, values accessor) *column {
	s.columns++
	return &column{facts: known, id: s.columns, values: values}
}

// distinctNames numbers repeats: name, name_1, name_2.
func distinctNames(names []string) []string {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	distinct := slices.Clone(names)
	for i, name := range names {
		for n := 1; seen[name] && taken[distinct[i]]; n++ {
			distinct[i] = fmt.Sprintf("%s_%d", name, n)
		}
		seen[name], taken[distinct[i]] = true, true
	}
	return distinct
}

// Names lists the columns' names.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, info := range t.Columns {
		names[i] = info.Name
	}
	return names
}

// Release frees the table and takes it out of its session. Results made from it stay whole.
// It does nothing to a table that is nil or already released.
func (t *Table) Release() {
	if t == nil || t.store == nil {
		return
	}
	t.unname()
	for _, index := range t.indexes {
		index.table.Release()
	}
	t.store.release()
	t.store, t.indexes = nil, nil
	if len(t.session.tables) == 0 {
		t.session.trim()
	}
}

func (t *Table) unname() {
	if t.session.tables[t.Name] == t {
		delete(t.session.tables, t.Name)
	}
}
