package sql

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vitrine/engine/query"
)

// reader converts a syntax tree, and keeps the first fault.
type reader struct {
	text string
	err  error

	named []definition // in scope, the innermost last
	uses  int
}

func (r *reader) fail(span query.Span, message string) {
	if r.err == nil {
		r.err = &query.Error{Message: message, Span: span}
	}
}

func (r *reader) refuse(span query.Span, construct string) {
	r.fail(span, construct+" is not supported")
}

// find places a construct for which the parser gives no place: the first match outside quotes and comments.
func (r *reader) find(pattern string) query.Span {
	search := regexp.MustCompile(`(?is)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|(` + pattern + `)`)
	for _, match := range search.FindAllStringSubmatchIndex(r.text, -1) {
		if match[2] >= 0 {
			return query.Span{Start: match[2], End: match[3]}
		}
	}
	return query.Span{}
}

func (r *reader) refuseWord(word string) { r.refuse(r.find(`\b`+word+`\b`), word) }

func (r *reader) script(s script) query.Query {
	switch {
	case s.Error && s.ErrorType == "not implemented":
		r.fail(r.find(`\w+`), "only SELECT is supported")
	case s.Error:
		position, _ := s.Position.Int64()
		start := min(int(position), len(r.text))
		word := regexp.MustCompile(`^\w*`).FindString(r.text[start:])
		r.fail(query.Span{Start: start, End: start + max(len(word), 1)}, s.Message)
	case len(s.Statements) == 0:
		r.fail(query.Span{}, "the query is empty; start with SELECT")
	case len(s.Statements) > 1:
		r.fail(r.find(`;`), "there is more than one statement")
	default:
		return r.selection(s.Statements[0].Node)
	}
	return query.Query{}
}

func (r *reader) selection(s selectNode) (q query.Query) {
	defer func(outer []definition) { r.named = outer }(r.named)
	r.named = slices.Concat(r.named, s.With.Map)
	switch {
	case s.Type != "SELECT_NODE":
		word, _, _ := strings.Cut(cmp.Or(s.SetOp, s.Type), "_")
		r.refuseWord(word)
	case s.Qualify != nil:
		r.refuseWord("QUALIFY")
	case s.Sample != nil:
		r.refuseWord("SAMPLE")
	case len(s.KeySets) > 1:
		r.refuse(r.find(`\b(?:ROLLUP|CUBE|GROUPING\s+SETS)\b`), "grouping by several sets of keys")
	}
	if r.err != nil {
		return q
	}
	q.Columns, q.Keys = r.exprs(s.Columns), r.exprs(s.Keys)
	r.from(&q, s.From)
	q.Filter, q.GroupFilter = r.optional(s.Where), r.optional(s.Having)
	if s.Aggregates == "FORCE_AGGREGATES" {
		varies := func(e query.Expr) bool { return e.Op == query.OpColumn || e.Op == query.OpStar }
		for i, column := range q.Columns {
			if !column.HasAggregate() && (column.Has(varies) || !slices.ContainsFunc(q.Columns, query.Expr.HasAggregate)) {
				q.Keys = append(q.Keys, r.position(q, i))
			}
		}
	}
	for _, m := range s.Modifiers {
		r.modify(&q, m)
	}
	return q
}

// position spells out one column of GROUP BY ALL or ORDER BY ALL.
func (r *reader) position(q query.Query, i int) query.Expr {
	if q.Columns[i].Op == query.OpStar {
		r.refuse(r.find(`\bBY\s+ALL\b`), "ALL together with *")
	}
	return query.Lit(i + 1)
}

func (r *reader) modify(q *query.Query, m modifier) {
	switch {
	case len(m.DistinctOn) > 0:
		r.refuse(r.find(`\bDISTINCT\s+ON\b`), "DISTINCT ON")
	case m.Type == "DISTINCT_MODIFIER":
		q.Distinct = true
	case m.Type == "LIMIT_MODIFIER" && m.LimitType == "ROW_COUNT":
		q.Take, q.Skip = r.optional(m.Limit), r.optional(m.Offset)
	case m.Type != "ORDER_MODIFIER":
		r.refuse(r.find(`\bLIMIT\b`), "a limit in per cent")
	}
	for _, o := range m.Orders {
		add := func(by query.Expr) {
			q.Order = append(q.Order, query.Order{By: by, Descending: o.Type == "DESCENDING", NullsFirst: o.NullOrder == "NULLS FIRST"})
		}
		if !o.Expression.AllColumns || o.Expression.Pattern != nil {
			add(r.expr(o.Expression))
			continue
		}
		for i := range q.Columns {
			add(r.position(*q, i))
		}
	}
}

func (r *reader) from(q *query.Query, t *tableRef) {
	if t.Type != "JOIN" {
		q.Source = r.source(t)
		return
	}
	r.from(q, t.Left)
	const hint = " is not supported; use JOIN or LEFT JOIN ... ON with a unique key"
	if t.RefType != "REGULAR" {
		r.fail(cmp.Or(t.span(), t.Right.span()), t.RefType+" JOIN"+hint)
	} else if t.JoinType != "INNER" && t.JoinType != "LEFT" {
		r.fail(t.span(), t.JoinType+" JOIN"+hint)
	}
	q.Joins = append(q.Joins, query.Join{Source: r.source(t.Right), Left: t.JoinType == "LEFT", On: r.optional(t.Condition), Using: t.Using})
}

func (r *reader) source(t *tableRef) query.Source {
	source := query.Source{Name: t.Name, Alias: t.Alias, Span: t.span()}
	switch {
	case t.Type == "EMPTY":
		r.fail(r.find(`\bSELECT\b`), "the query needs FROM and a table")
	case t.Sample != nil:
		r.refuse(source.Span, "sampling")
	case t.Schema != "" || t.At != nil || len(t.ColumnAliases) > 0:
		r.refuse(source.Span, "more than a name and an alias for a table")
	case t.Type == "SUBQUERY":
		source.Query = new(r.selection(t.Subquery.Node))
	case t.Type != "BASE_TABLE":
		r.refuse(cmp.Or(source.Span, r.find(`\b(?:VALUES|PIVOT|UNPIVOT|DESCRIBE|SHOW|SUMMARIZE)\b`)), "this kind of table")
	default:
		r.expand(&source)
	}
	return source
}

// maxUses bounds the subqueries that WITH stands for, which can double from one name to the next.
const maxUses = 200

// expand makes a subquery of a table that WITH names. That sees only the names before it.
func (r *reader) expand(source *query.Source) {
	named := r.named
	defer func() { r.named = named }()
	for i, d := range slices.Backward(named) {
		if !strings.EqualFold(d.Key, source.Name) {
			continue
		}
		if r.uses++; r.uses > maxUses {
			r.fail(source.Span, fmt.Sprintf("the names of WITH stand for more than %d subqueries", maxUses))
		} else if len(d.Value.Aliases) > 0 {
			r.fail(source.Span, "naming columns in WITH is not supported; use AS in its SELECT")
		}
		r.named = named[:i]
		source.Name, source.Alias, source.Query = "", source.Label(), new(r.selection(d.Value.Node))
		return
	}
}
