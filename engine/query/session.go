package query

import (
	"context"
	"maps"
	"slices"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
)

// Session holds tables on one device, and runs queries on them.
// An urgent job may use it while another job's query yields, and may release that query's tables.
type Session struct {
	// KeepLookups spends GPU memory on speed: where queries group by the same looked-up columns again and again,
	// as while a slider moves, their values are kept beside the rows that look them up.
	KeepLookups bool

	dev        *engine.Device
	tables     map[string]*Table
	shaders    map[string]*shader // by their source
	spare      []*engine.Buffer
	spareBytes int
	kept       []*keptLookups // the most recently used last
	columns    int            // made so far
}

// NewSession returns a session with no tables.
func NewSession(dev *engine.Device) *Session {
	return &Session{dev: dev, spareBytes: spareBytes(dev), tables: map[string]*Table{}, shaders: map[string]*shader{}}
}

// Add uploads a table, and puts it in the session under name.
func (s *Session) Add(ctx context.Context, name string, source *data.Table) (*Table, error) {
	table, err := s.upload(ctx, source)
	if err == nil {
		s.Put(name, table)
	}
	return table, err
}

// Put names a table, such as a result's, for queries. It releases another table of that name.
func (s *Session) Put(name string, table *Table) {
	if s.tables[name] != table {
		s.Remove(name)
	}
	table.unname()
	table.Name, s.tables[name] = name, table
}

// Remove releases the table of that name, if there is one.
func (s *Session) Remove(name string) { s.tables[name].Release() }

// Table returns the table of that name, in any letter case, or nil.
func (s *Session) Table(name string) *Table {
	names := s.Names()
	if found := matchName(names, name); len(found) == 1 {
		return s.tables[names[found[0]]]
	}
	return nil
}

// Names lists the tables in alphabetical order.
func (s *Session) Names() []string { return slices.Sorted(maps.Keys(s.tables)) }

// Release frees the named tables and all that the session keeps for speed. Results are released one by one.
func (s *Session) Release() {
	for name := range s.tables {
		s.Remove(name)
	}
	s.trim()
}

// matchName returns the places of name, or failing that those of its spellings in other letter cases.
func matchName(names []string, name string) (found []int) {
	if i := slices.Index(names, name); i >= 0 {
		return []int{i}
	}
	for i, other := range names {
		if strings.EqualFold(other, name) {
			found = append(found, i)
		}
	}
	return found
}
