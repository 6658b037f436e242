package query

import (
	"fmt"
	"slices"
	"strings"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/panels/kit/tables"
)

// field is something that the menus offer to filter, group or measure: a column or a vector's component.
type field struct {
	expr      query.Expr // as the query names it
	source    string     // its table's label in the query
	entry     *tables.Entry
	column    string
	component int // from 1, or 0 for a whole column
	typ       data.ColumnType
	linked    bool
}

// title names the field to the user.
func (f field) title() string {
	title := f.column
	if f.component > 0 {
		title += " " + "xyz"[f.component-1:f.component]
	}
	if f.linked {
		return f.source + "." + title
	}
	return title
}

// alias names a result's column after the field.
func (f field) alias() string { return strings.NewReplacer(".", "_", " ", "_").Replace(f.title()) }

// inOwnTable returns the field for a query on its table alone.
func (f field) inOwnTable() query.Expr {
	if f.component > 0 {
		return query.Col(f.column).Component(f.component)
	}
	return query.Col(f.column)
}

func (f field) ordered() bool { return f.typ.IsNumber() || f.typ.IsTemporal() }

func sources(q query.Query) []query.Source {
	all := []query.Source{q.Source}
	for _, join := range q.Joins {
		all = append(all, join.Source)
	}
	return all
}

// fieldsOf lists what a query's table and links hold.
func fieldsOf(q query.Query, catalog *tables.Catalog) (fields []field) {
	for i, source := range sources(q) {
		entry := catalog.Named(source.Name)
		if entry == nil {
			continue
		}
		for _, column := range entry.Columns {
			f := field{expr: query.Col(column.Name), source: source.Label(), entry: entry, column: column.Name, typ: column.Type, linked: i > 0}
			if len(q.Joins) > 0 {
				f.expr.Table = f.source
			}
			if f.typ.Dims = 0; column.Type.Dims == 0 && f.typ.Base != data.ColUnsupported {
				fields = append(fields, f)
			}
			for whole := f.expr; f.component < column.Type.Dims; {
				f.component++
				f.expr = whole.Component(f.component)
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// fieldFor returns the field that an expression names.
func fieldFor(fields []field, e query.Expr) (field, bool) {
	component := 0.0
	if e.Op == query.OpIndex {
		component, _ = tables.NumberOf(e.Args[1])
		e = e.Args[0]
	}
	i := slices.IndexFunc(fields, func(f field) bool {
		return e.Op == query.OpColumn && strings.EqualFold(e.Name, f.column) && f.component == int(component) &&
			(e.Table == "" || strings.EqualFold(e.Table, f.source))
	})
	if i < 0 {
		return field{}, false
	}
	return fields[i], true
}

// rewritten returns q with each of its expressions, parents last, passed through change.
func rewritten(q query.Query, change func(query.Expr) query.Expr) query.Query {
	var one func(query.Expr) query.Expr
	each := func(list []query.Expr) []query.Expr {
		list = slices.Clone(list)
		for i := range list {
			list[i] = one(list[i])
		}
		return list
	}
	one = func(e query.Expr) query.Expr {
		e.Args = each(e.Args)
		return change(e)
	}
	q.Columns, q.Keys, q.Filter, q.GroupFilter = each(q.Columns), each(q.Keys), one(q.Filter), one(q.GroupFilter)
	q.Joins, q.Order = slices.Clone(q.Joins), slices.Clone(q.Order)
	for i := range q.Joins {
		q.Joins[i].On = one(q.Joins[i].On)
	}
	for i := range q.Order {
		q.Order[i].By = one(q.Order[i].By)
	}
	return q
}

// unused returns a name, with a number after it if it is taken in any letter case.
func unused(name string, taken []string) string {
	free := name
	for n := 2; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, free) }); n++ {
		free = fmt.Sprint(name, "_", n)
	}
	return free
}
