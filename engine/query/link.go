package query

import (
	"fmt"
	"slices"
)

// link is a table within a query: the one that is scanned, or one in which each scanned row looks up a row.
type link struct {
	label  string
	table  *Table
	left   bool     // a row may find none and stay
	merged []string // the columns that USING hides
	used   []*column

	// locate gives the row that is looked up, and as its null whether there is none in the chunk that is bound.
	locate func(k *kernel, chunk string) value
	total  bool // every row finds one
	// signature is equal for links that find the same rows in every query, and empty if that is unknown.
	signature string
	sources   []*store // that the signature speaks of

	// What has been copied beside the scanned rows is not looked up any more.
	beside  *store
	copies  map[*column]*column
	matched accessor
}

// term returns the values of one of the table's columns.
func (l *link) term(c *column) *term {
	t := &term{facts: c.facts, source: &read{l, c}}
	t.nullable = c.nullable || l.left
	for _, part := range c.parts {
		t.parts = append(t.parts, l.term(part))
		t.reads = append(t.reads, read{l, part})
	}
	if c.parts != nil {
		return t
	}
	if !slices.Contains(l.used, c) {
		l.used = append(l.used, c)
	}
	t.reads = []read{{l, c}}
	t.emit = func(k *kernel) value {
		at, from := l.placeOf(k, c)
		missing := never
		if l.left {
			missing = l.missing(k)
		}
		v := value{k.declare(c.rep.String(), "%s", from.values.load(at)), never}
		if from.nulls != nil {
			v.null = k.declare("bool", "%s", from.nulls.load(at))
		}
		return value{v.v, k.anyOf(missing, v.null)}
	}
	return t
}

// placeOf returns where the current row's value of a column lies, and in which fields.
func (l *link) placeOf(k *kernel, c *column) (place, *column) {
	switch {
	case k.root == l:
		return k.at(l.table.store, scanned, "row"), c
	case l.copies[c] != nil:
		return k.at(l.beside, scanned, "row"), l.copies[c]
	}
	return k.at(l.table.store, linked, l.row(k).v), c
}

// row returns the row that is looked up. Where there is none it is null, but can still be read.
func (l *link) row(k *kernel) value {
	return k.once(l, func() value {
		chunk := fmt.Sprint("chunk", k.bind(l.table.store, linked))
		found := l.locate(k, chunk)
		if found.null != never {
			found.v = k.declare("uint", "%s ? %s.x : %s", found.null, chunk, found.v)
		}
		return found
	})
}

// missing is the GLSL for a row having found none.
func (l *link) missing(k *kernel) string {
	switch {
	case l.total || k.root == l:
		return never
	case l.matched != nil:
		return k.declare("bool", "!%s", l.matched.load(k.at(l.beside, scanned, "row")))
	}
	return l.row(k).null
}

func (l *link) matches() *term {
	return &term{facts: conditionFacts, reads: []read{{link: l}}, emit: func(k *kernel) value {
		return value{k.declare("bool", "!%s", l.missing(k)), never}
	}}
}

// byRow makes the link look up the row with that index.
func (l *link) byRow(index *term) {
	l.locate = func(k *kernel, chunk string) value {
		v := k.eval(index)
		row := k.declare("uint", "uint(%s)", v.v)
		if l.total && len(l.table.store.chunks) == 1 {
			return value{row, never}
		}
		return value{row, k.declare("bool", "%s || %s - %s.x >= %[3]s.y", v.null, row, chunk)}
	}
}
