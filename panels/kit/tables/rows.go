package tables

import (
	"fmt"
	"slices"
	"strings"

	"vitrine/engine/data"
	"vitrine/engine/query"
)

// ColumnsOf describes the columns of a table on the host.
func ColumnsOf(table *data.Table) []query.ColumnInfo {
	columns := make([]query.ColumnInfo, len(table.Columns))
	for i, c := range table.Columns {
		columns[i] = query.ColumnInfo{Name: c.Name, Type: c.Type}
	}
	return columns
}

// Position returns the coordinates of a table's rows, under the table's label: its numbers x, y and z, or else
// a vector of three, preferably one named like a position. It is nil if there are none.
func Position(columns []query.ColumnInfo, label string) (axes []query.Expr) {
	named := func(i int) query.Expr { return query.Expr{Op: query.OpColumn, Table: label, Name: columns[i].Name} }
	for _, name := range []string{"x", "y", "z"} {
		isAxis := func(c query.ColumnInfo) bool {
			return strings.EqualFold(c.Name, name) && c.Type.Dims == 0 && c.Type.IsNumber()
		}
		if i := slices.IndexFunc(columns, isAxis); i >= 0 {
			axes = append(axes, named(i))
		}
	}
	if len(axes) == 3 {
		return axes
	}
	for _, hint := range []string{"pos", ""} {
		isVector := func(c query.ColumnInfo) bool {
			return c.Type.Dims == 3 && strings.Contains(strings.ToLower(c.Name), hint)
		}
		if i := slices.IndexFunc(columns, isVector); i >= 0 {
			return []query.Expr{named(i).Component(1), named(i).Component(2), named(i).Component(3)}
		}
	}
	return nil
}

// Kept returns a query for other columns of the rows that the query keeps, or that its groups are made of.
func (v *View) Kept(columns ...query.Expr) query.Query {
	q := v.Query
	rows := query.Query{Source: q.Source, Joins: q.Joins, Filter: v.withoutAliases(q.Filter)}
	if !Grouped(q) && (!q.Take.IsZero() || !q.Skip.IsZero()) {
		rows.Take, rows.Skip = q.Take, q.Skip
		for _, order := range q.Order {
			order.By = v.withoutAliases(Selected(v.spelledOut(), order.By).As(""))
			rows.Order = append(rows.Order, order)
		}
	}
	for i, column := range columns {
		rows.Columns = append(rows.Columns, column.As(fmt.Sprint("mark ", i)))
	}
	return rows
}

// spelledOut returns the query with its table's columns in place of a lone *, so that positions can be looked up.
func (v *View) spelledOut() query.Query {
	q := v.Query
	if e := v.Catalog.Named(q.Source.Name); e != nil && (len(q.Columns) == 0 || len(q.Columns) == 1 && q.Columns[0].Op == query.OpStar) {
		q.Columns = nil
		for _, column := range e.Columns {
			q.Columns = append(q.Columns, query.Expr{Op: query.OpColumn, Table: q.Source.Label(), Name: column.Name})
		}
	}
	return q
}

// withoutAliases spells out the selected columns that an expression names. A table's own column hides an alias.
func (v *View) withoutAliases(e query.Expr) query.Expr {
	if e.Op == query.OpColumn && e.Table == "" && !v.isStored(e.Name) {
		return Selected(v.Query, e).As("")
	}
	e.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = v.withoutAliases(arg)
	}
	return e
}

func (v *View) isStored(column string) bool {
	return slices.ContainsFunc(v.Query.TableNames(), func(name string) (found bool) {
		if e := v.Catalog.Named(name); e != nil {
			_, found = e.Column(column)
		}
		return found
	})
}
