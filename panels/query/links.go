package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/kit/tables"
	"vitrine/theme"
)

type linkControls struct {
	suggested panels.Async[tables.Request, []link]
	unmatched theme.States[string, panels.Async[tables.Request, int64]]
	manual    *link // the form for a link that was not suggested, while it is open
}

func (p *panel) linkRows() []layout.Widget {
	rows := []layout.Widget{p.section("Links", "Add a link", p.linkChoices)}
	for i := range p.q.Joins {
		rows = append(rows, p.linkCard(i))
	}
	if p.links.manual != nil {
		rows = append(rows, p.linkForm(p.links.manual))
	}
	return rows
}

func (p *panel) linkChoices() (choices []theme.Action) {
	from, targets := p.view.Catalog.Named(p.q.Source.Name), p.view.Catalog.Entries
	if from == nil {
		return nil
	}
	suggested := p.links.suggested.OnCPU(p.env.Scope, p.view.Request(query.Query{Source: p.q.Source}), func(ctx context.Context) ([]link, error) {
		return suggestLinks(ctx, from, targets)
	})
	if suggested.Pending {
		choices = append(choices, theme.Action{Name: "Looking for keys…"})
	}
	for _, l := range suggested.Value {
		alone := withLink(query.Query{Source: p.q.Source}, l, nil)
		if !suggested.Pending && !slices.ContainsFunc(p.q.Joins, func(j query.Join) bool { return j.On.String() == alone.Joins[0].On.String() }) {
			choices = append(choices, theme.Action{
				Name: fmt.Sprintf("%s to %s.%s", l.column, l.table, l.key), Detail: p.unmatched(alone),
				Do: func() { p.view.Set("Add a link", withLink(p.q, l, p.fields)) },
			})
		}
	}
	return append(choices, theme.Action{Name: "Another link…", Do: func() { p.links.manual = &link{} }})
}

// withLink adds a look-up that keeps the unmatched rows. Columns get their table's name, as they may now be ambiguous.
func withLink(q query.Query, l link, fields []field) query.Query {
	q = rewritten(q, func(e query.Expr) query.Expr {
		isColumn := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.column, e.Name) })
		if e.Op == query.OpColumn && e.Table == "" && isColumn >= 0 {
			e.Table = fields[isColumn].source
		}
		return e
	})
	var labels []string
	for _, source := range sources(q) {
		labels = append(labels, source.Label())
	}
	alias := unused(data.TableName(strings.TrimSuffix(l.column, "_id")), labels)
	from, to := query.Col(l.column), query.Col(l.key)
	from.Table, to.Table = q.Source.Label(), alias
	q.Joins = append(q.Joins, query.Join{Source: query.Source{Name: l.table, Alias: alias}, Left: true, On: from.Eq(to).Expr})
	return q
}

// withoutLink takes a look-up out, and with it all that uses its columns.
func withoutLink(q query.Query, index int, fields []field) query.Query {
	label := q.Joins[index].Label()
	uses := func(e query.Expr) (found bool) {
		e.Walk(func(part query.Expr) bool {
			f, known := fieldFor(fields, part)
			found = found || strings.EqualFold(part.Table, label) || known && f.source == label
			return !found
		})
		return found
	}
	q.Joins = slices.Delete(slices.Clone(q.Joins), index, index+1)
	q.Filter, q.GroupFilter = allOf(slices.DeleteFunc(q.Filter.Conjuncts(), uses)), allOf(slices.DeleteFunc(q.GroupFilter.Conjuncts(), uses))
	if tables.Grouped(q) {
		q = tables.Regrouped(q, slices.DeleteFunc(tables.Keys(q), uses), slices.DeleteFunc(tables.Measures(q), uses))
	} else {
		q.Order = slices.DeleteFunc(slices.Clone(q.Order), func(o query.Order) bool { return uses(tables.Selected(q, o.By)) })
		q.Columns = slices.DeleteFunc(slices.Clone(q.Columns), uses)
	}
	if chained := slices.IndexFunc(q.Joins, func(j query.Join) bool { return uses(j.On) }); chained >= 0 {
		return withoutLink(q, chained, fields)
	}
	return q
}

// unmatched says how many rows find nothing through the last of a query's links.
func (p *panel) unmatched(q query.Query) string {
	counting := query.Query{Source: q.Source, Joins: slices.Clone(q.Joins)}
	last := &counting.Joins[len(q.Joins)-1]
	index := query.Col(rowIndex)
	last.Left, index.Table = true, last.Label()
	counting = counting.Where(index.IsNull()).Select(query.Count())
	request, fetch := p.view.Request(counting), p.view.Fetcher()
	count := p.links.unmatched.Of(request.SQL).OnCPU(p.env.Scope, request, func(ctx context.Context) (int64, error) {
		table, err := fetch(ctx, counting)
		if err != nil {
			return 0, err
		}
		return table.Columns[0].Int(0), nil
	})
	switch {
	case count.Pending:
		return "counting…"
	case count.Err != nil:
		return "cannot be linked"
	case count.Value == 0:
		return "all rows match"
	}
	return format.Count(count.Value) + " unmatched"
}

func (p *panel) linkCard(index int) layout.Widget {
	join, upToHere := p.q.Joins[index], p.q
	upToHere.Joins = p.q.Joins[:index+1]
	unmatched, name := p.unmatched(upToHere), join.Label()
	keep := theme.Action{Name: "Keep them", Checked: join.Left, Do: func() {
		q := p.q
		q.Joins = slices.Clone(q.Joins)
		q.Joins[index].Left = !join.Left
		p.view.Set("Change a link", q)
	}}
	head := theme.Spread(theme.Widgets(p.th.Label(name).Strong().Layout, p.th.Label("in "+join.Name).Dim().Layout), theme.Blank, p.th.Label(unmatched).Faint().Layout)
	return p.card("link "+name, "the link "+name, head, func() { p.view.Set("Remove a link", withoutLink(p.q, index, p.fields)) },
		theme.If(strings.HasSuffix(unmatched, "unmatched"), p.th.Checkbox(p.buttons.Of("keep "+name), keep)))
}

func (p *panel) linkForm(l *link) layout.Widget {
	var columns, tableNames []string
	for _, f := range p.fields {
		if !f.linked && f.component == 0 {
			columns = append(columns, f.column)
		}
	}
	keys := []string{rowIndex}
	for _, entry := range p.view.Catalog.Entries {
		if tableNames = append(tableNames, entry.Name); entry.Name == l.table {
			for _, column := range entry.Columns {
				keys = append(keys, column.Name)
			}
		}
	}
	choose := func(label string, names []string, into *string) layout.Widget {
		return p.th.Labelled(label, 70, p.th.Select(p.menus.Of(label), label, *into, theme.Choices(names, *into, func(name string) { *into = name })))
	}
	add := theme.Action{Name: "Add the link", Disabled: l.column == "" || l.table == "" || !slices.Contains(keys, l.key), Do: func() {
		p.view.Set("Add a link", withLink(p.q, *l, p.fields))
		p.links.manual = nil
	}}
	return p.card("new link", "the new link", p.th.Label("New link").Strong().Layout, func() { p.links.manual = nil },
		choose("Look up", columns, &l.column), choose("In the table", tableNames, &l.table), choose("By its key", keys, &l.key),
		theme.Spread(nil, theme.Blank, p.th.Primary(p.buttons.Of("add link"), add)))
}
