package query

import (
	"fmt"
	"slices"
	"strings"

	"vitrine/engine/data"
)

// lookup is a join whose types are checked.
type lookup struct {
	*link
	span   Span
	names  []Expr  // of the key's columns
	keys   []*term // the key, on a link of its own that scans the table
	scan   *link
	probes []*term // the values to find, of the types of keys
}

// join binds the condition of the last of b.links, and returns what of it is no part of the key.
func (b *binder) join(j Join) (look *lookup, rest []Expr) {
	l := b.links[len(b.links)-1]
	look = &lookup{link: l, span: j.Span, scan: &link{table: l.table}}
	conditions := resolver{binder: b}.resolve(j.On).Conjuncts()
	for _, name := range j.Using {
		own := resolver{binder: b}.resolve(Expr{Op: OpColumn, Table: l.label, Name: name, Span: j.Span})
		l.merged = append(l.merged, own.Name)
		conditions = append(conditions, own.Eq(resolver{binder: b}.resolve(Expr{Op: OpColumn, Name: name, Span: j.Span})).Expr)
	}
	for _, condition := range conditions {
		key, probe, isKey := keyAndProbe(condition, l.label)
		if isKey {
			b.current = condition
			b.addKey(look, key, probe)
			continue
		}
		if l.left {
			b.failAt(condition.Span, "a LEFT JOIN takes only conditions like %s.key = value", QuoteName(l.label))
		}
		rest = append(rest, condition)
	}
	if len(look.keys) == 0 {
		b.failAt(j.Span, "a JOIN needs a condition like %s.key = value, on a unique key or on rowid", QuoteName(l.label))
	}
	return look, rest
}

// keyAndProbe takes apart an equation of a table's column with a value from the tables before it.
func keyAndProbe(e Expr, label string) (key, probe Expr, ok bool) {
	for i := 0; e.Op == OpEq && len(e.Args) == 2 && i < 2; i++ {
		key, probe = e.Args[i], e.Args[1-i]
		isColumn := func(e Expr) bool { return e.Op == OpColumn }
		isOwn := func(e Expr) bool { return isColumn(e) && e.Table == label }
		if isOwn(key) && probe.Has(isColumn) && !probe.Has(isOwn) {
			return key, probe, true
		}
	}
	return key, probe, false
}

func (b *binder) addKey(look *lookup, name, probed Expr) {
	stored := b.stored(name).column
	key, probe := b.scalar(name, look.scan.term(stored)), b.scalar(probed, b.bind(probed))
	if from := probe.source; from != nil && len(look.keys) == 0 && (from.link == b.links[0] || from.link.signature != "") {
		look.signature = fmt.Sprintf("%s%d>%d ", from.link.signature, from.column.id, stored.id)
		look.sources = append(slices.Clone(from.link.sources), from.link.table.store, look.table.store)
	} else {
		look.signature = ""
	}
	_, common := b.adaptAll([]*term{key, probe})
	if common.Base == data.ColText {
		probe = probe.codesOf(key.dict)
	} else {
		key, probe = b.convert(key, common), b.convert(probe, common)
	}
	look.names, look.keys, look.probes = append(look.names, name), append(look.keys, key), append(look.probes, probe)
}

// prepareLink makes the link ready to find rows. It returns the links that this takes, the look-up's own last.
func (r *run) prepareLink(look *lookup, source *link) ([]*link, error) {
	probes := make([]*term, len(look.probes))
	for i, probe := range look.probes {
		key := look.keys[i].key()
		probes[i] = probe.key().confined(key.reach(), key.rep)
	}
	what := fmt.Sprintf("Look up %s by %s", QuoteName(look.label), list(look.names, func(e Expr) string { return QuoteName(e.Name) }))
	if key := look.keys[0]; len(probes) == 1 && key.reads[0].column.sequential && key.bounds != nil {
		r.note("%s, which gives the row directly", what)
		// A value from a look-up that missed is arbitrary, whatever its bounds say.
		own := !slices.ContainsFunc(probes[0].reads, func(from read) bool { return from.link != source })
		look.total = own && !probes[0].nullable && look.table.Rows > 0
		look.byRow(probes[0].offsetFrom(key.bounds.lo))
		return []*link{look.link}, nil
	}
	index, err := r.indexOf(look)
	if err != nil {
		return nil, err
	}
	r.note("%s, through an index", what)
	entry := &link{label: "the index of " + look.label, table: r.hold(index.table), left: true, sources: look.sources}
	if look.signature != "" {
		entry.signature = look.signature + "index "
	}
	if index.layout.dense {
		entry.byRow(index.layout.denseSlot(probes, false))
	} else {
		entry.locate = func(k *kernel, chunk string) value {
			key, hash, null := index.layout.pack(k, probes, false)
			find := k.probe(fmt.Sprint("store", k.bind(entry.table.store, linked)), index.layout, index.slotWords, false)
			slot := k.declare("uint", "%s(%s, %s, %s.y)", find, key, hash, chunk)
			return value{k.declare("uint", "%s.x + %s", chunk, slot), k.declare("bool", "%s || %s == NO_SLOT", null, slot)}
		}
	}
	look.byRow(apply(factsOf(typeInt32), "%s - 1", entry.term(index.rowPlusOne)))
	return []*link{entry, look.link}, nil
}

// keyIndex is the slots of a table grouped by its key, each with its one row.
type keyIndex struct {
	table      *Table
	layout     *keyLayout
	slotWords  int
	rowPlusOne *column
}

// indexOf builds an index the first time, and keeps it as long as the table.
func (r *run) indexOf(look *lookup) (*keyIndex, error) {
	var name strings.Builder
	s := &scan{root: look.scan}
	for _, key := range look.keys {
		fmt.Fprint(&name, key.reads[0].column.id, key.typ, key.typ.Scale, " ")
		s.filter = append(s.filter, key.isNull().not())
	}
	owner := look.table.original
	if known := owner.indexes[name.String()]; known != nil {
		return known, nil
	}
	g := r.newGrouping(s, look.keys)
	word := g.words(1)
	row := look.scan.term(look.table.rowID)
	g.addStep(0, raise(word, func(k *kernel) string { return fmt.Sprintf("uint(%s) + 1u", k.eval(row).v) }))
	index := &keyIndex{layout: g.layout, rowPlusOne: g.wordColumn(word)}
	if err := g.run("Index " + list(look.names, Expr.String)); err != nil {
		return nil, err
	}
	if err := r.checkUnique(look, g); err != nil {
		return nil, err
	}
	index.table, index.slotWords = r.newTable(g.slots.table.store.retain(), nil, nil), g.slotWords()
	if owner.indexes != nil && owner.indexes[name.String()] == nil {
		owner.indexes[name.String()] = index
	} else {
		r.atEnd(index.table.Release)
	}
	return index, nil
}

func (r *run) checkUnique(look *lookup, g *grouping) error {
	repeated := &scan{root: g.slots, filter: []*term{g.count.inside(intervalOf(2, MaxRows))}}
	rows, err := r.selectRows(repeated, "Check that the key is unique")
	if err != nil || rows.count == 0 {
		return err
	}
	example, err := r.fetchItems(repeated, rows, span{0, 1}, append([]*term{g.count}, g.keyTerms...), "Find a key that repeats")
	if err != nil {
		return err
	}
	return errorAt(look.span, "%s is not unique in %s: %s rows have %s. A JOIN looks up one row; if the other table has the unique key, put that one after JOIN",
		list(look.names, Expr.String), QuoteName(look.table.Name), example.Columns[0].Text(0),
		list(example.Columns[1:], func(c *data.Column) string { return literalText(c.Text(0)) }))
}
