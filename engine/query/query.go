// Package query runs SQL-like queries on tables that stay on the GPU.
//
// A Query is a plain tree, made by the builder's methods or by package sql. A Session holds the tables,
// checks a query's types, compiles it to compute shaders and runs it. Its Result is a table in turn.
// All but the tree belongs to the device's thread.
package query

import (
	"cmp"
	"slices"
	"strings"
)

// Query is one SELECT. Its methods return a changed copy, so a query can be the start of several others.
type Query struct {
	Distinct bool
	// Columns are the selected expressions. None means all columns.
	Columns []Expr
	Source  Source
	Joins   []Join
	Filter  Expr // WHERE
	// Keys is GROUP BY. In Keys and Order, an integer literal is the position of a selected column.
	Keys        []Expr
	GroupFilter Expr // HAVING
	Order       []Order
	Take, Skip  Expr // LIMIT and OFFSET
}

// Source is a table in a query: the session's table of that Name, unless Table or Query is set.
type Source struct {
	Name  string
	Alias string
	Table *Table
	Query *Query
	Span  Span
}

// Label returns the name that qualifies the source's columns.
func (s Source) Label() string { return cmp.Or(s.Alias, s.Name) }

// Join looks up at most one row of another table for each row.
type Join struct {
	Source
	// Left keeps the rows that find none, with nulls.
	Left bool
	// On equates the table's unique key, or its rowid, with values of the tables before it.
	On Expr
	// Using, in place of On, names key columns that both sides have.
	Using []string
}

// Order is one key of ORDER BY.
type Order struct {
	By         Expr
	Descending bool
	NullsFirst bool
}

// From starts a query on a table or a result.
func From(table *Table) Query { return Query{Source: Source{Name: table.Name, Table: table}} }

// Select adds columns to the result.
func (q Query) Select(columns ...Value) Query {
	q.Columns = slices.Concat(q.Columns, q.adopt(columns...))
	return q
}

// Where keeps the rows for which these conditions, and all given before, are true.
func (q Query) Where(conditions ...Cond) Query {
	added := And(conditions...)
	q.adopt(added)
	q.Filter = And(Cond{q.Filter}, added).Expr
	return q
}

// GroupBy makes one row for each combination of the keys, and selects them.
func (q Query) GroupBy(keys ...Value) Query {
	for _, key := range q.adopt(keys...) {
		q.Keys = append(slices.Clip(q.Keys), key.As(""))
	}
	return q.Select(keys...)
}

// Having keeps the groups for which these conditions, and all given before, are true.
func (q Query) Having(conditions ...Cond) Query {
	added := And(conditions...)
	q.adopt(added)
	q.GroupFilter = And(Cond{q.GroupFilter}, added).Expr
	return q
}

// OrderBy adds sort keys. Rows that tie stay in input order.
func (q Query) OrderBy(keys ...Order) Query {
	for _, key := range keys {
		q.adopt(key.By)
	}
	q.Order = slices.Concat(q.Order, keys)
	return q
}

// Limit keeps no more than the first rows.
func (q Query) Limit(rows any) Query {
	q.Take = Lit(rows)
	return q
}

// Offset leaves out the first rows.
func (q Query) Offset(rows any) Query {
	q.Skip = Lit(rows)
	return q
}

// adopt joins the links that the values use.
func (q *Query) adopt(values ...Value) []Expr {
	exprs := make([]Expr, len(values))
	for i, value := range values {
		exprs[i] = value.expr()
		for _, link := range exprs[i].allLinks() {
			same := func(j Join) bool { return j.Table == link.Table && j.sql() == link.sql() }
			if !slices.ContainsFunc(q.Joins, same) {
				q.Joins = append(slices.Clip(q.Joins), link)
			}
		}
	}
	return exprs
}

func (e Expr) allLinks() (links []Join) {
	e.Walk(func(node Expr) bool {
		links = append(links, node.links...)
		return true
	})
	return links
}

// Col returns one of the table's columns.
func (t *Table) Col(name string) Expr { return Expr{Op: OpColumn, Table: t.Name, Name: name} }

// Index returns the row's index, from 0.
func (t *Table) Index() Expr { return t.Col(rowID) }

// Link is a look-up into a table. A query that uses one of its columns joins it.
type Link struct {
	table       *Table
	keyColumn   string
	key         Expr
	alias       string
	keepMissing bool
}

// At looks up the row with that index.
func (t *Table) At(index Expr) Link { return t.By(rowID, index) }

// By looks up the row whose column, which must be unique, equals key.
func (t *Table) By(column string, key Expr) Link {
	name := key.String()
	if key.Op == OpColumn && len(key.links) == 0 {
		name = key.Name
	}
	return Link{table: t, keyColumn: column, key: key, alias: t.Name + "_" + strings.ReplaceAll(name, `"`, "")}
}

// As names the link in SQL.
func (l Link) As(alias string) Link {
	l.alias = alias
	return l
}

// OrNull keeps the rows that find no match, as LEFT JOIN does.
func (l Link) OrNull() Link {
	l.keepMissing = true
	return l
}

// Col returns a column of the row that was looked up.
func (l Link) Col(name string) Expr {
	join := Join{
		Source: Source{Name: l.table.Name, Alias: l.alias, Table: l.table},
		Left:   l.keepMissing,
		On:     Expr{Op: OpColumn, Table: l.alias, Name: l.keyColumn}.Eq(l.key).Expr,
	}
	return Expr{Op: OpColumn, Table: l.alias, Name: name, links: append(l.key.allLinks(), join)}
}
