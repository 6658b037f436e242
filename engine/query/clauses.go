package query

import (
	"slices"
	"strings"
)

// bound is a query whose names and types are checked.
type bound struct {
	rows       *scan
	lookups    []*lookup
	conditions []condition

	groups     *grouping // nil if rows are not grouped
	keys       []Expr
	groupTests []condition

	names     []string
	outputs   []*term
	order     []Order
	sortWords []sortWord
	limited   bool
	window    span // of the rows in order
}

// clauses binds them in the order in which SQL applies them.
func (b *binder) clauses(q Query) (p bound) {
	p.rows = &scan{root: b.links[0]}
	links := b.links
	var filter []Expr
	for i, join := range q.Joins {
		b.links = links[:i+2]
		look, rest := b.join(join)
		p.lookups, filter = append(p.lookups, look), append(filter, rest...)
	}
	selected := b.selected(q.Columns)
	names, aliases := resolver{binder: b, aliases: selected}, resolver{binder: b, aliases: selected, aliasesFirst: true}
	p.conditions = b.conditions(append(filter, names.resolve(q.Filter).Conjuncts()...))
	for _, key := range q.Keys {
		p.keys = append(p.keys, names.key(key))
	}
	for _, order := range q.Order {
		if order.By.Op == OpColumn {
			order.By = aliases.key(order.By)
		} else {
			order.By = names.key(order.By)
		}
		p.order = append(p.order, order)
	}
	sortsByAggregate := slices.ContainsFunc(p.order, func(o Order) bool { return o.By.HasAggregate() })
	if len(p.keys) > 0 || !q.GroupFilter.IsZero() || slices.ContainsFunc(selected, Expr.HasAggregate) || sortsByAggregate {
		p.groups = b.groupBy(p.rows, p.keys)
		p.groupTests = b.conditions(b.having(q.GroupFilter, names, p.keys).Conjuncts())
	} else if q.Distinct {
		for _, e := range selected {
			p.keys = append(p.keys, e.As(""))
		}
		p.groups = b.groupBy(p.rows, p.keys)
	}
	for _, e := range selected {
		p.names, p.outputs = append(p.names, e.Alias), append(p.outputs, b.storable(b.bind(e)))
	}
	for _, order := range p.order {
		p.sortWords = append(sortWords(b.scalar(order.By, b.bind(order.By)), order), p.sortWords...)
	}
	b.groups = nil
	p.limited = !q.Take.IsZero()
	p.window.first = b.rowCount(q.Skip, "OFFSET", 0)
	p.window.end = p.window.first + b.rowCount(q.Take, "LIMIT", MaxRows)
	return p
}

// having resolves HAVING, where an alias hides a column unless that is a key.
func (b *binder) having(e Expr, names resolver, keys []Expr) Expr {
	names.aliasesFirst = true
	names.aliases = slices.DeleteFunc(slices.Clone(names.aliases), func(selected Expr) bool {
		return slices.ContainsFunc(keys, func(key Expr) bool { return key.Op == OpColumn && strings.EqualFold(key.Name, selected.Alias) })
	})
	return names.resolve(e)
}

func (b *binder) conditions(exprs []Expr) (conditions []condition) {
	for _, e := range exprs {
		text := e.String()
		if e.Op == OpOr {
			text = "(" + text + ")"
		}
		conditions = append(conditions, condition{b.condition(e), text})
	}
	return conditions
}

func (b *binder) groupBy(rows *scan, keys []Expr) *grouping {
	terms := make([]*term, len(keys))
	for i, key := range keys {
		terms[i] = b.scalar(key, b.bind(key))
	}
	b.groups = b.newGrouping(rows, terms)
	for i, key := range keys {
		b.groups.known[key.String()] = b.groups.keyTerms[i]
	}
	return b.groups
}

func (b *binder) rowCount(e Expr, clause string, otherwise int) int {
	if e.IsZero() {
		return otherwise
	}
	b.current = e
	t := b.bind(resolver{binder: b}.resolve(e))
	if t.isNullConstant() {
		return otherwise
	}
	count := b.wholeNumber(t, clause)
	if count < 0 {
		b.fail("%s cannot be negative", clause)
	}
	return count
}
