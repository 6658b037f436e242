package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxDepth = 500
	// maxExpansion bounds the nodes that aliases stand for, which can double from one alias to the next.
	maxExpansion = 100_000
)

// resolver spells out names, so that equal expressions have equal text.
type resolver struct {
	*binder
	aliases []Expr // the selected columns that a bare name may stand for
	// aliasesFirst makes an alias hide a column of the same name.
	aliasesFirst bool
}

// resolve returns e with each column exactly named and qualified, and with no aliases.
func (r resolver) resolve(e Expr) Expr { return r.resolveAt(e, 0) }

func (r resolver) resolveAt(e Expr, depth int) Expr {
	if depth > maxDepth {
		r.failAt(e.Span, "the expression is nested more than %d deep", maxDepth)
	}
	e.Alias = ""
	if e.Op == OpColumn {
		return r.column(e)
	}
	if e.isAggregate() {
		r.aliasesFirst = false
	}
	e.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = r.resolveAt(arg, depth+1)
	}
	return e
}

func (r resolver) column(e Expr) Expr {
	alias := slices.IndexFunc(r.aliases, func(selected Expr) bool { return strings.EqualFold(selected.Alias, e.Name) })
	if e.Table != "" || e.Name == "" {
		alias = -1
	}
	var found []Expr
	var names []string
	for _, l := range r.linksFor(e) {
		names = append(names, l.table.Names()...)
		for _, i := range matchName(l.table.Names(), e.Name) {
			if name := l.table.Columns[i].Name; e.Table != "" || !slices.Contains(l.merged, name) {
				found = append(found, Expr{Op: OpColumn, Table: l.label, Name: name, Span: e.Span})
			}
		}
	}
	switch {
	case alias >= 0 && (len(found) == 0 || r.aliasesFirst):
		r.aliases[alias].Walk(func(Expr) bool {
			if r.expanded++; r.expanded > maxExpansion {
				r.failAt(e.Span, "the aliases stand for too large an expression; compute %s in a subquery", e)
			}
			return true
		})
		return r.aliases[alias].As("")
	case len(found) == 1:
		return found[0]
	case len(found) > 1:
		r.failAt(e.Span, "%s is ambiguous; write one of %s", e, list(found, Expr.String))
	case !strings.EqualFold(e.Name, rowID):
		r.failAt(e.Span, "there is no column %s; choose from %s", e, someNames(names, e.Name))
	}
	return Expr{Op: OpColumn, Table: r.linksFor(e)[0].label, Name: rowID, Span: e.Span}
}

// someNames lists the names that begin most like the one that was not found.
func someNames(names []string, wanted string) string {
	const shown = 12
	names = slices.Clone(names)
	if len(names) <= shown {
		return list(names, QuoteName)
	}
	shared := func(name string) (n int) {
		for n < min(len(name), len(wanted)) && strings.EqualFold(name[n:n+1], wanted[n:n+1]) {
			n++
		}
		return n
	}
	slices.SortStableFunc(names, func(a, b string) int { return shared(b) - shared(a) })
	return list(names[:shown], QuoteName) + ", …"
}

// linksFor returns the table that qualifies e, or all if none does.
func (b *binder) linksFor(e Expr) []*link {
	if e.Table == "" {
		return b.links
	}
	labels := make([]string, len(b.links))
	for i, l := range b.links {
		labels[i] = l.label
	}
	found := matchName(labels, e.Table)
	if len(found) != 1 {
		b.failAt(e.Span, "no table here is called %s; choose from %s", QuoteName(e.Table), list(labels, QuoteName))
	}
	return b.links[found[0]:][:1]
}

// selected resolves the columns of a result, and names each by its Alias.
func (b *binder) selected(columns []Expr) (resolved []Expr) {
	if len(columns) == 0 {
		columns = []Expr{{Op: OpStar}}
	}
	for _, e := range columns {
		if e.Op == OpStar {
			resolved = append(resolved, b.expand(e)...)
			continue
		}
		full := resolver{binder: b, aliases: resolved}.resolve(e)
		if e.Op == OpColumn && full.Op == OpColumn {
			e.Alias = cmp.Or(e.Alias, full.Name)
		}
		resolved = append(resolved, full.As(cmp.Or(e.Alias, e.String())))
	}
	if len(resolved) == 0 {
		b.failAt(columns[0].Span, "the table has no column that a query can use")
	}
	return resolved
}

func (b *binder) expand(star Expr) (columns []Expr) {
	for _, l := range b.linksFor(star) {
		for _, info := range l.table.Columns {
			if info.Type.Size() == 0 {
				b.omitted = append(b.omitted, info.Name)
			} else if star.Table != "" || !slices.Contains(l.merged, info.Name) {
				columns = append(columns, Expr{Op: OpColumn, Table: l.label, Name: info.Name, Alias: info.Name, Span: star.Span})
			}
		}
	}
	return columns
}

// key resolves a key of GROUP BY or ORDER BY, which may be a position.
func (r resolver) key(e Expr) Expr {
	number, _ := e.Value.(Number)
	position, err := strconv.Atoi(string(number))
	if err != nil {
		return r.resolve(e)
	}
	if position < 1 || position > len(r.aliases) {
		r.failAt(e.Span, "there is no selected column %d; they count from 1 to %d", position, len(r.aliases))
	}
	return r.aliases[position-1].As("")
}
