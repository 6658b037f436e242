package query

import (
	"fmt"
	"slices"

	"vitrine/engine/data"
)

// ranking sorts the values of each group, for the passes that then pick some of them by their rank.
type ranking struct {
	g     *grouping
	of    *term // as a key
	first int   // the word that gets the complement of where the group begins among the sorted rows
	picks []rankPick
}

// rankPick has the value of a rank, from 0, put in the words from one on.
type rankPick struct {
	rank *term
	word int
}

func (g *grouping) newRanking(of *term) *ranking {
	r := &ranking{g: g, of: of.key(), first: g.words(1)}
	g.sequels = append(g.sequels, r.passes)
	return r
}

func (r *ranking) at(rank *term) *term {
	words := r.of.rep.words()
	r.picks = append(r.picks, rankPick{rank, r.g.words(words)})
	return r.g.joined(facts{typ: r.of.typ, rep: r.of.rep}, r.picks[len(r.picks)-1].word, words)
}

func (r *ranking) passes() ([]pass, error) {
	table, err := r.sorted()
	if err != nil {
		return nil, err
	}
	rows := &scan{root: &link{table: table}}
	var columns []*term
	for _, c := range table.columns {
		columns = append(columns, rows.root.term(c))
	}
	value, keys := columns[0], columns[1:]
	starting, err := r.g.compile(rows, keys, []step{raise(r.first, func(*kernel) string { return "~row" })}, "Find where each group begins")
	if err != nil {
		return nil, err
	}
	var steps []step
	for _, p := range r.picks {
		for n := range value.rep.words() {
			steps = append(steps, raise(p.word+n, func(k *kernel) string {
				return fmt.Sprintf("int(row) - ~%s == %s ? %s : 0u", k.eval(r.g.word(r.first)).v, k.eval(p.rank).v, value.rep.split(k.eval(value).v)[n])
			}))
		}
	}
	picking, err := r.g.compile(rows, keys, steps, "Pick the values at the quantiles")
	return []pass{starting, picking}, err
}

// sorted returns the values that are not null, and then the keys, in the order of the keys and then the values.
func (r *ranking) sorted() (*Table, error) {
	run, rows := r.g.r, *r.g.rows
	if r.of.nullable {
		rows.filter = append(slices.Clone(rows.filter), r.of.isNull().not())
	}
	terms, words := append([]*term{r.of}, r.g.keys...), []sortWord{}
	for _, t := range terms {
		words = append(words, sortWords(t.with(func(f *facts) { f.dict = nil }), Order{})...) // any order of texts will do
	}
	list, err := run.selectRows(&rows, "Keep the rows that have a value")
	if err != nil {
		return nil, err
	}
	if list, err = run.sortRows(&rows, list, words, "Sort the values of each group"); err != nil {
		return nil, err
	}
	table, err := run.project(&rows, list, span{0, list.count}, make([]string, len(terms)), terms, "Write them in that order")
	if err == nil {
		run.atEnd(table.Release)
	}
	return table, err
}

// fraction binds the second argument of quantile_cont.
func (m measuring) fraction() float64 {
	t := m.b.doubles([]*term{m.b.scalar(m.call.Args[1], m.b.bind(m.call.Args[1]))})[0]
	if c := t.constant; c == nil || c.null || !(c.float >= 0 && c.float <= 1) {
		m.b.fail("the fraction of %s must be a constant from 0 to 1", m.call.Name)
	}
	return t.constant.float
}

// quantile is the value at a fraction of the way from a group's first to its last, on a line between the nearest two.
func (m measuring) quantile(fraction float64) *term {
	if m.refuseDistinct(); !m.arg.typ.IsNumber() && !m.arg.typ.IsTemporal() {
		m.b.failTypes(m.arg)
	}
	name := m.call.Args[0].String()
	if m.g.rankings[name] == nil {
		m.g.rankings[name] = m.g.newRanking(m.arg)
	}
	place := apply(factsOf(typeFloat64), "double(%s - 1) * %s", m.count(), double(fraction))
	nearest := func(rounding string) *term {
		return m.g.rankings[name].at(apply(factsOf(typeInt32), "int("+rounding+"(%s))", place)).fromKey(m.arg.facts)
	}
	return m.nullIfNone(m.b.between(nearest("floor"), nearest("ceil"), apply(place.facts, "%s - floor(%[1]s)", place)))
}

// between goes a share of the way from one value to another, in the types and with the roundings of DuckDB.
func (b *binder) between(from, to, share *term) *term {
	typ, format := from.typ, "%[1]s == %[2]s ? %[1]s : %[1]s * (1.0lf - %[3]s) + %[2]s * %[3]s"
	switch {
	case typ.IsInteger():
		typ = typeFloat64
	case typ.IsDecimal():
		typ, format = decimalType(typ.Scale), "trunc(%[1]s + (%[2]s - %[1]s) * %[3]s)"
	case typ.Base == data.ColTime:
		typ, format = typeTime, "rounded("+format+")"
	case typ.IsTemporal():
		typ, format = typeTimestamp, "rounded("+format+")"
	}
	if from, to = b.cast(from, typ), b.cast(to, typ); typ.IsFloat() {
		return b.convert(apply(factsOf(typeFloat64), format, b.convert(from, typeFloat64), b.convert(to, typeFloat64), share), typ)
	}
	units := b.onDoubles(typeFloat64, format, []*term{from.retyped(typeInt128), to.retyped(typeInt128), share})
	return b.choose([]*term{b.compare(OpEq, from, to), from, b.cast(units, typeInt128).inRep(naturalRep(typ)).retyped(typ)})
}
