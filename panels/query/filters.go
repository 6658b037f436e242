package query

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gioui.org/layout"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

type filterControls struct {
	// pending holds the filters that say nothing yet, and so are not in the SQL.
	pending []filter
	each    theme.States[string, filterControl]
	spreads theme.States[string, panels.Async[tables.Request, spread]]
}

type filterControl struct {
	slider     theme.Slider
	input      theme.Field
	mode       theme.Menu
	checklist  theme.Dropdown
	search     string
	list       theme.List
	boxes      theme.States[int, theme.Button]
	categories panels.Async[categorySearch, []category]
}

type categorySearch struct {
	tables.Request
	text string
}

func allOf(conditions []query.Expr) query.Expr {
	tests := make([]query.Cond, len(conditions))
	for i, condition := range conditions {
		tests[i] = condition.IsTrue()
	}
	return query.And(tests...).Expr
}

func (p *panel) filterRows() []layout.Widget {
	var filters []filter
	for _, condition := range p.q.Filter.Conjuncts() {
		filters = append(filters, filterOf(condition, p.fields))
	}
	for _, f := range p.filters.pending {
		if f.field, _ = fieldFor(p.fields, f.field.expr); f.field.entry != nil {
			filters = append(filters, f)
		}
	}
	rows, seen := []layout.Widget{p.section("Filters", "Add a filter", p.filterChoices)}, map[string]int{}
	for i, f := range filters {
		// The ID stays the same while a filter is edited, so that its popup stays open.
		id := f.id(0)
		id, seen[id] = f.id(seen[id]), seen[id]+1
		rows = append(rows, p.filterCard(id, f, func(changed ...filter) { p.setFilters(slices.Concat(filters[:i], changed, filters[i+1:])) }))
	}
	return rows
}

func (f filter) id(repeat int) string { return fmt.Sprint(f.field.title(), " ", f.form, " ", repeat) }

// setFilters writes the filters into the query. Those that were not touched stay as they were written.
func (p *panel) setFilters(filters []filter) {
	var conditions []query.Expr
	p.filters.pending = nil
	for _, f := range filters {
		if f.written.IsZero() {
			f.written = f.condition()
		}
		if f.written.IsZero() {
			p.filters.pending = append(p.filters.pending, f)
		} else {
			conditions = append(conditions, f.written)
		}
	}
	q := p.q
	q.Filter = allOf(conditions)
	p.view.Set("Change a filter", q)
}

func (p *panel) filterChoices() (choices []theme.Action) {
	for _, linked := range p.view.LinkedFilters() {
		choices = append(choices, theme.Action{Name: linked.Name, Detail: "follows the view", Do: func() {
			p.view.Change("Change a filter", func(s *state.Query) {
				params := map[string]string{}
				maps.Copy(params, linked.Defaults)
				maps.Copy(params, s.Params)
				s.SQL, s.Params = p.q.Where(linked.Condition.IsTrue()).String(), params
			})
		}})
	}
	for _, f := range p.fields {
		offer := func(suffix string, as form) {
			choices = append(choices, theme.Action{Name: f.title() + suffix, Detail: f.typ.String(), Do: func() {
				added := filter{form: as, field: f}
				p.filters.pending = append(p.filters.pending, added)
				p.filters.each.Of(added.id(0)).checklist.Open = as == asValues
			}})
		}
		if f.ordered() {
			offer(" in a range", asRange)
		}
		if !f.typ.IsFloat() && f.typ.Base != data.ColTimestamp {
			offer(" is one of", asValues)
		}
		if f.typ.Base == data.ColText {
			offer(" contains", asContains)
		}
	}
	return choices
}

// filterCard shows a filter. Replace takes what is to stand in its place.
func (p *panel) filterCard(id string, f filter, replace func(...filter)) layout.Widget {
	c, name := p.filters.each.Of(id), f.field.title()
	change := func(f filter) {
		f.written = query.Expr{}
		replace(f)
	}
	head, body := p.th.Label(name).Strong().Layout, layout.Widget(nil)
	switch f.form {
	case asRange:
		head, body = theme.Row(head, p.th.Label(comparisons[f.op]).Dim().Layout), p.rangeControl(c, f, change)
	case asValues:
		modes := []string{"is", "is not"}
		mode := map[bool]string{false: modes[0], true: modes[1]}[f.negated]
		head = theme.Row(head, p.th.Select(&c.mode, name+" mode", mode, theme.Choices(modes, mode, func(chosen string) {
			f.negated = chosen == modes[1]
			change(f)
		})))
		body = p.valuesControl(c, f, change)
	case asContains:
		head = theme.Row(head, p.th.Label("contains").Dim().Layout)
		body = p.th.TextField(&c.input, theme.Text{Label: name + " text", Value: f.contains, Hint: "any text", Changed: func(text string) {
			f.contains = text
			change(f)
		}})
	default:
		name = f.written.String()
		head = p.th.Label(name).Mono().Size(11).Lines(4).Layout
		for _, linked := range p.view.LinkedFilters() {
			if linked.Condition.String() == name {
				name, head = linked.Name, p.th.Label(linked.Name).Strong().Layout
			}
		}
	}
	return p.card("filter "+id, "the filter "+name, head, func() { replace() }, body)
}

var comparisons = map[query.Op]string{query.OpLt: "is below", query.OpLe: "is at most", query.OpGt: "is above", query.OpGe: "is at least"}

func (p *panel) rangeControl(c *filterControl, f filter, change func(filter)) layout.Widget {
	request, fetch := p.view.Request(f.field.table().Select(f.field.inOwnTable())), p.view.Fetcher()
	known := p.filters.spreads.Of(request.SQL).OnCPU(p.env.Scope, request, func(ctx context.Context) (spread, error) {
		return f.field.spread(ctx, fetch)
	})
	if known.Err != nil {
		return p.remark(known.Err.Error())
	} else if !known.Have {
		return p.remark("Measuring the range…")
	}
	s := known.Value
	scale := theme.Scale{Label: f.field.title(), Min: s.from, Max: s.to, Histogram: s.histogram}
	switch typ := f.field.typ; {
	case typ.Base == data.ColDate:
		scale.Step, scale.Spell, scale.Parse = 86400, f.field.spellMoment, parseMoment
	case typ.IsTemporal():
		scale.Spell, scale.Parse = f.field.spellMoment, parseMoment
	case typ.IsInteger():
		scale.Step = 1
	}
	bounds := slices.Clone(f.bounds)
	if bounds == nil {
		f.op, bounds = query.OpBetween, []query.Expr{s.least, s.greatest}
	}
	var places [2]float64
	for i, bound := range bounds {
		places[i], _ = f.field.place(bound)
	}
	move := func(to [2]float64) {
		for i := range bounds {
			// The ends stay exact, and so does a bound that was not moved: a float64 may not hold them.
			switch to[i] {
			case places[i]:
			case s.from:
				bounds[i] = s.least
			case s.to:
				bounds[i] = s.greatest
			default:
				bounds[i] = f.field.constant(to[i])
			}
		}
		f.bounds = bounds
		change(f)
	}
	if len(bounds) == 1 {
		scale.Below = f.op == query.OpLt || f.op == query.OpLe
		return p.th.Slider(&c.slider, scale, places[0], func(to float64) { move([2]float64{to}) })
	}
	return p.th.RangeSlider(&c.slider, scale, places, move)
}

func (p *panel) valuesControl(c *filterControl, f filter, change func(filter)) layout.Widget {
	const mostNamed = 12
	summary := "Choose values…"
	if names := make([]string, min(len(f.values), mostNamed)); len(names) > 0 {
		for i := range names {
			names[i] = plainly(f.values[i])
		}
		if summary = strings.Join(names, ", "); len(names) > 2 {
			summary = fmt.Sprintf("%d values: %s", len(f.values), summary)
		}
	}
	button := p.th.Opener(&c.checklist, f.field.title()+" values", summary)
	return p.th.Dropdown(&c.checklist, button, theme.Width(300, theme.Pad(theme.SmallGap, theme.SmallGap, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(340))
		return p.checklist(c, f, change)(gtx)
	})))
}

func (p *panel) checklist(c *filterControl, f filter, change func(filter)) layout.Widget {
	search, fetch := categorySearch{p.view.Request(f.field.table().Select(f.field.inOwnTable())), c.search}, p.view.Fetcher()
	found := c.categories.OnCPU(p.env.Scope, search, func(ctx context.Context) ([]category, error) {
		return f.field.categories(ctx, fetch, search.text)
	})
	// A link that finds nothing gives nulls that its table does not have, and a typed value may be in no row.
	categories := slices.Clone(found.Value)
	for _, value := range append(slices.Clone(f.values), query.Lit(nil)) {
		listed := slices.ContainsFunc(categories, func(c category) bool { return plainly(c.value) == plainly(value) })
		if !listed && c.search == "" && (f.field.linked || !tables.IsNull(value)) {
			categories = append(categories, category{value: value, rows: -1})
		}
	}
	row := func(i int) layout.Widget {
		value, count := categories[i].value, ""
		if categories[i].rows >= 0 {
			count = format.Count(categories[i].rows)
		}
		at := slices.IndexFunc(f.values, func(v query.Expr) bool {
			return plainly(v) == plainly(value) && tables.IsNull(v) == tables.IsNull(value)
		})
		toggle := theme.Action{Name: plainly(value), Checked: at >= 0, Do: func() {
			if f.values = slices.Clone(f.values); at >= 0 {
				f.values = slices.Delete(f.values, at, at+1)
			} else {
				f.values = append(f.values, value)
			}
			change(f)
		}}
		return theme.Spread(nil, p.th.Checkbox(c.boxes.Of(i), toggle), theme.Pad(theme.Gap, 0, p.th.Label(count).Faint().Layout))
	}
	return theme.Column(theme.SmallGap,
		p.th.TextField(&c.input, theme.Text{Label: "Search the values", Value: c.search, Hint: "Search", Changed: func(text string) { c.search = text }}),
		theme.If(len(found.Value) == mostCategories, p.remark("These are the commonest values. Search for others.")),
		p.th.List(&c.list, len(categories), row))
}
