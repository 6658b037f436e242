package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// query runs a query, or in a dry run makes an empty table with its columns.
func (r *run) query(q Query) (*Table, error) {
	if q.Distinct {
		q = withoutDistinct(q)
	}
	b := &binder{run: r, columns: map[read]*term{}}
	sources := []Join{{Source: q.Source}}
	for _, source := range append(sources, q.Joins...) {
		table, err := r.open(source.Source)
		if err != nil {
			return nil, err
		}
		label := source.Label()
		if slices.ContainsFunc(b.links, func(l *link) bool { return strings.EqualFold(l.label, label) }) {
			return nil, errorAt(source.Span, "two tables are called %s; give each an alias", QuoteName(label))
		}
		b.links = append(b.links, &link{label: label, table: table, left: source.Left})
	}
	var p bound
	if err := catch(func() { p = b.clauses(q) }); err != nil {
		return nil, err
	}
	if r.dry {
		return r.project(p.rows, rowList{}, span{}, p.names, p.outputs, "")
	}
	return r.execute(p)
}

// open returns a source's table, in a form that lasts for the run whoever releases the original.
func (r *run) open(source Source) (*Table, error) {
	table := source.Table
	if source.Query != nil {
		made, err := r.query(*source.Query)
		if err != nil {
			return nil, err
		}
		table = made
		r.atEnd(made.Release)
	} else if table == nil {
		table = r.Table(source.Name)
	}
	switch {
	case table == nil:
		return nil, errorAt(source.Span, "there is no table %s; choose from %s", QuoteName(source.Name), cmp.Or(someNames(r.Names(), source.Name), "none"))
	case table.store == nil:
		return nil, ErrReleased
	case table.session != r.Session:
		return nil, errorAt(source.Span, "the table %s belongs to another session", QuoteName(source.Name))
	}
	return r.hold(table), nil
}

func (r *run) hold(table *Table) *Table {
	held := *table
	held.original = table
	r.atEnd(held.store.retain().release)
	return &held
}

// withoutDistinct turns DISTINCT on groups into a query of its own. DISTINCT on rows is bound as a grouping.
func withoutDistinct(q Query) Query {
	if len(q.Keys) == 0 {
		return q
	}
	inner := q
	inner.Distinct, inner.Order, inner.Take, inner.Skip = false, nil, Expr{}, Expr{}
	outer := Query{Distinct: true, Source: Source{Query: &inner}, Order: slices.Clone(q.Order), Take: q.Take, Skip: q.Skip}
	for i, order := range outer.Order {
		same := func(e Expr) bool {
			bare := e.Op == OpColumn && e.Table == "" && order.By.Op == OpColumn // so only one table has it
			return e.String() == order.By.String() || bare && strings.EqualFold(e.Name, order.By.Name)
		}
		if at := slices.IndexFunc(q.Columns, same); at >= 0 {
			outer.Order[i].By = Lit(at + 1)
		}
	}
	return outer
}

func (r *run) execute(p bound) (*Table, error) {
	source := p.rows.root
	r.note("Scan %s: %d rows", cmp.Or(source.table.Name, source.label, "the subquery"), source.table.Rows)
	if view := r.view(p); view != nil {
		return view, nil
	}
	if err := r.prepareLookups(p); err != nil {
		return nil, err
	}
	rows, step := p.rows, "Keep the rows where "+cmp.Or(describe(p.conditions), "every look-up finds one")
	if p.groups != nil {
		title := "group by " + list(p.keys, Expr.String)
		if len(p.keys) == 0 {
			title = "sum up"
		}
		if len(p.conditions) > 0 {
			title = step + ", and " + title
		}
		title = strings.ToUpper(title[:1]) + title[1:]
		if err := p.groups.run(title); err != nil {
			return nil, err
		}
		rows, step = p.groups.occupied(), "Keep the groups where "+cmp.Or(describe(p.groupTests), "there are rows")
		for _, test := range p.groupTests {
			rows.filter = append(rows.filter, test.term)
		}
	}
	return r.finishRows(p, rows, step)
}

// finishRows selects, sorts and writes the rows or groups of a scan.
func (r *run) finishRows(p bound, rows *scan, step string) (*Table, error) {
	if p.limited && len(p.order) > 0 && rows.root.table.Rows >= []int{minTopRows, minTopSlots}[flag(p.groups != nil)] {
		cutOff, err := r.cutOff(rows, p.sortWords, p.window.end)
		if err != nil {
			return nil, err
		}
		rows.filter, step = append(rows.filter, cutOff), "Keep the rows that pass and are within that bound"
	}
	passed, err := r.selectRows(rows, step)
	if err != nil {
		return nil, err
	}
	if len(p.order) > 0 {
		if passed, err = r.sortRows(rows, passed, p.sortWords, "Sort by "+list(p.order, Order.sql)); err != nil {
			return nil, err
		}
	}
	window := span{min(p.window.first, passed.count), min(p.window.end, passed.count)}
	return r.project(rows, passed, window, p.names, p.outputs, fmt.Sprintf("Write %s: %d rows", strings.Join(p.names, ", "), window.rows()))
}

func (r *run) prepareLookups(p bound) error {
	var links []*link
	for _, look := range p.lookups {
		added, err := r.prepareLink(look, p.rows.root)
		if err != nil {
			return err
		}
		links = append(links, added...)
	}
	var keys []*term
	if p.groups != nil {
		keys = p.groups.keys
	}
	spare, err := r.placeLookups(p.rows, links, keys)
	if err != nil {
		return err
	}
	return r.arrange(p.rows, slices.Clone(p.conditions), p.lookups, spare)
}

// view returns a result that shares the source's memory, if the query only picks columns.
func (r *run) view(p bound) *Table {
	source := p.rows.root.table
	if len(p.lookups)+len(p.conditions)+len(p.order) > 0 || p.groups != nil || p.window.first > 0 || p.limited {
		return nil
	}
	columns := make([]*column, len(p.outputs))
	for i, output := range p.outputs {
		if output.source == nil || output.source.column == source.rowID {
			return nil
		}
		columns[i] = output.source.column
	}
	r.note("Share its columns")
	return r.newTable(source.store.retain(), p.names, columns)
}
