package query

import (
	"fmt"
	"slices"

	"gioui.org/layout"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

// regroup sets the keys and the measures, under names that differ. Groups always get a measure.
func (p *panel) regroup(label string, keys, measures []query.Expr) {
	if len(keys) > 0 && len(measures) == 0 {
		measures = []query.Expr{query.Count().As("count")}
	}
	q := tables.Regrouped(p.q, keys, measures)
	var names []string
	for i, column := range q.Columns {
		name := column.Name
		if column.Alias != "" {
			name = unused(column.Alias, names)
			q.Columns[i].Alias = name
		}
		names = append(names, name)
	}
	p.view.Change(label, func(s *state.Query) { s.SQL = q.String() })
}

func replaced(list []query.Expr, index int, with ...query.Expr) []query.Expr {
	return slices.Concat(list[:index], with, list[min(index+1, len(list)):])
}

func (p *panel) keyRows() []layout.Widget {
	keys, measures := tables.Keys(p.q), tables.Measures(p.q)
	setter := func(index int) func(...query.Expr) {
		return func(with ...query.Expr) { p.regroup("Change the groups", replaced(keys, index, with...), measures) }
	}
	rows := []layout.Widget{p.section("Groups", "Add a group", func() []theme.Action { return p.keyChoices(setter(len(keys))) })}
	for i, key := range keys {
		rows = append(rows, p.keyCard(fmt.Sprint("group ", i+1), key, setter(i)))
	}
	return rows
}

func (p *panel) keyChoices(choose func(...query.Expr)) (choices []theme.Action) {
	for _, f := range p.fields {
		if key := f.expr; !f.typ.IsFloat() && f.typ.Base != data.ColTimestamp {
			if f.linked {
				key = key.As(f.alias())
			}
			choices = append(choices, theme.Action{Name: f.title(), Detail: f.typ.String(), Do: func() { choose(key) }})
		}
		if f.ordered() {
			choices = append(choices, theme.Action{Name: f.title() + " in bins", Detail: f.typ.String(), Do: func() {
				choose(tables.Binned(f.expr, f.alias(), f.typ, f.entry.SampledSpan(f.column, f.component)))
			}})
		}
	}
	return choices
}

func (p *panel) nameOf(e query.Expr) string {
	if f, known := fieldFor(p.fields, e); known {
		return f.title()
	}
	return e.String()
}

func (p *panel) keyCard(id string, key query.Expr, replace func(...query.Expr)) layout.Widget {
	subject := key
	var bins []layout.Widget
	if value, width, binned := tables.BinOf(key); binned {
		subject, bins = value, theme.Widgets(p.th.Label("by").Dim().Layout, p.th.NumberField(p.inputs.Of(id), id+" bin width", width, func(width float64) {
			if width > 0 {
				f, _ := fieldFor(p.fields, value)
				replace(tables.InBins(value, f.typ, width).As(key.Alias))
			}
		}))
	} else if value, unit, truncated := tables.TruncationOf(key); truncated {
		var units []string
		for _, u := range tables.Units {
			units = append(units, u.Name)
		}
		subject, bins = value, theme.Widgets(p.th.Select(p.menus.Of(id), id+" unit", unit, theme.Choices(units, unit, func(unit string) {
			replace(value.Truncate(unit).As(key.Alias))
		})))
	}
	picker := p.pickers.Of(id)
	choice := p.th.Picker(picker, p.th.Opener(&picker.Dropdown, id, p.nameOf(subject)), func() []theme.Action { return p.keyChoices(replace) })
	return p.card(id, id, theme.Spread(nil, choice, bins...), func() { replace() })
}

func (p *panel) measureRows() []layout.Widget {
	keys, measures := tables.Keys(p.q), tables.Measures(p.q)
	setter := func(index int) func(...query.Expr) {
		return func(with ...query.Expr) {
			if changed := replaced(measures, index, with...); len(changed) == 0 {
				p.regroup("Change the measures", nil, nil)
			} else {
				p.regroup("Change the measures", keys, changed)
			}
		}
	}
	rows := []layout.Widget{p.section("Measures", "Add a measure", func() []theme.Action { return p.measureChoices(setter(len(measures))) })}
	for i, measure := range measures {
		id, replace := fmt.Sprint("measure ", i+1), setter(i)
		picker := p.pickers.Of(id)
		choice := p.th.Picker(picker, p.th.Opener(&picker.Dropdown, id, p.describe(measure)), func() []theme.Action { return p.measureChoices(replace) })
		rows = append(rows, p.card(id, id, choice, func() { replace() }))
	}
	return rows
}

var aggregates = []struct {
	words, prefix string
	of            func(query.Value) query.Expr
	suits         func(field) bool
}{
	{"Sum of ", "sum_", query.Sum, field.isNumber},
	{"Mean of ", "mean_", query.Avg, field.isNumber},
	{"Median of ", "median_", query.Median, field.ordered},
	{"Lower quartile of ", "q1_", func(v query.Value) query.Expr { return query.Quantile(v, 0.25) }, field.ordered},
	{"Upper quartile of ", "q3_", func(v query.Value) query.Expr { return query.Quantile(v, 0.75) }, field.ordered},
	{"95th percentile of ", "p95_", func(v query.Value) query.Expr { return query.Quantile(v, 0.95) }, field.ordered},
	{"Standard deviation of ", "stddev_", func(v query.Value) query.Expr { return query.Call("stddev", v) }, field.isNumber},
	{"Least ", "min_", query.Min, field.ordered},
	{"Greatest ", "max_", query.Max, field.ordered},
	{"Count of different ", "distinct_", query.CountDistinct, func(field) bool { return true }},
}

const countOfRows = "Count of rows"

func (p *panel) measureChoices(choose func(...query.Expr)) []theme.Action {
	choices := []theme.Action{{Name: countOfRows, Do: func() { choose(query.Count().As("count")) }}}
	for _, aggregate := range aggregates {
		for _, f := range p.fields {
			if aggregate.suits(f) {
				choices = append(choices, theme.Action{Name: aggregate.words + f.title(), Do: func() {
					choose(aggregate.of(f.expr).As(aggregate.prefix + f.alias()))
				}})
			}
		}
	}
	return choices
}

// describe words a measure as the menu does, where the menu could have made it.
func (p *panel) describe(measure query.Expr) string {
	if measure.String() == query.Count().String() {
		return countOfRows
	}
	for _, aggregate := range aggregates {
		if len(measure.Args) > 0 && aggregate.of(measure.Args[0]).String() == measure.String() {
			return aggregate.words + p.nameOf(measure.Args[0])
		}
	}
	return measure.String()
}

func (f field) isNumber() bool { return f.typ.IsNumber() }
