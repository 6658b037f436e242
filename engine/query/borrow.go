package query

import (
	"context"
	"fmt"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
)

// Borrowed describes rows that lie in GPU memory of another form, such as a texture, and how a shader reads them there.
// In its GLSL, every name of its own begins with @, as one shader may read several such tables.
type Borrowed struct {
	// GLSL declares the inputs, and the functions that the columns call.
	GLSL    string
	Columns []Formula
	Parts   []Part
	// Release, if set, runs when neither the table nor a result needs the memory any more.
	Release func()
}

// Part is a run of rows whose inputs are bound together. Args names them without the @.
type Part struct {
	Rows int
	Args engine.Args
}

// Formula is a column that has no nulls, and is worked out whenever it is read.
type Formula struct {
	Name string
	Type data.ColumnType
	// GLSL gives the value from the uints ROW, in the table, and INDEX, in the part. It is a float or a double, or for
	// other types an int if Least and Most fit one, and else a uvec2 with the low word first.
	GLSL string
	// Least and Most bound the values that are not floats.
	Least, Most int64
	// Dict holds the distinct texts that a text's values number.
	Dict []string
}

// formula is the accessor of a Formula.
type formula string

func (f formula) load(at place) string {
	return strings.NewReplacer("@", at.words+"_", "ROW", at.row, "INDEX", at.index).Replace(string(f))
}

// Borrow makes a table without copying anything. Put gives it a name. Queries on it fail once its memory is released.
func (s *Session) Borrow(source Borrowed) (*Table, error) {
	rows := &store{session: s, users: 1, borrowed: &source}
	for _, part := range source.Parts {
		rows.add(nil, part.Rows)
		rows.chunks[len(rows.chunks)-1].args = part.Args
	}
	if rows.rows > MaxRows || len(rows.chunks) == 0 {
		rows.release()
		return nil, fmt.Errorf("it has %d rows, and a table has 1 to %d", rows.rows, MaxRows)
	}
	names, columns := make([]string, len(source.Columns)), make([]*column, len(source.Columns))
	for i, f := range source.Columns {
		known := factsOf(f.Type)
		if !known.rep.isFloat() {
			known.bounds = intervalOf(f.Least, f.Most)
			known.rep = narrowestField(known.bounds).rep
		}
		if f.Type.Base == data.ColText {
			known.dict = &dictionary{values: f.Dict}
		}
		names[i], columns[i] = f.Name, s.newColumn(known, formula(f.GLSL))
	}
	return s.newTable(rows, names, columns), nil
}

// buffers counts the storage buffers that a shader binds to read the store.
func (s *store) buffers() int {
	if s.borrowed == nil {
		return 1
	}
	return strings.Count(s.borrowed.GLSL, "buffer @")
}

// readBorrowed has a shader write some rows out, and reads those.
func (t *Table) readBorrowed(ctx context.Context, wanted span, names []string) (*data.Table, error) {
	r := &run{Session: t.session, ctx: ctx}
	defer r.finish()
	s := &scan{root: &link{table: r.hold(t)}}
	terms := make([]*term, len(names))
	for i, name := range names {
		c, err := t.find(name)
		if err != nil {
			return nil, err
		}
		terms[i] = s.root.term(c)
	}
	all, err := r.selectRows(s, "")
	if err != nil {
		return nil, err
	}
	written, err := r.project(s, all, wanted, names, terms, "")
	if err != nil {
		return nil, err
	}
	defer written.Release()
	return written.ReadAll(ctx)
}
