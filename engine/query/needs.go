package query

import (
	"slices"
	"strings"
)

// TableNames lists the tables that the query and its subqueries name.
func (q Query) TableNames() (names []string) {
	q.eachTable(func(_ Query, source Source) { names = append(names, source.Name) })
	return names
}

// ColumnNames lists the names that may mean columns of a table, for loaders.Options.Columns. It is nil if * takes them all.
func (q Query) ColumnNames(table string) []string {
	names, all := []string{}, false
	q.eachTable(func(user Query, source Source) {
		if !strings.EqualFold(source.Name, table) {
			return
		}
		all = all || len(user.Columns) == 0
		exprs := Expr{Args: slices.Concat(user.Columns, user.Keys, []Expr{user.Filter, user.GroupFilter})}
		for _, join := range user.Joins {
			exprs.Args, names = append(exprs.Args, join.On), append(names, join.Using...)
		}
		for _, order := range user.Order {
			exprs.Args = append(exprs.Args, order.By)
		}
		exprs.Walk(func(e Expr) bool {
			if e.Table == "" || strings.EqualFold(e.Table, source.Label()) {
				if all = all || e.Op == OpStar; e.Op == OpColumn {
					names = append(names, e.Name)
				}
			}
			return true
		})
	})
	if all {
		return nil
	}
	return names
}

// eachTable visits the sources that are no subqueries, each with the query that has it.
func (q Query) eachTable(visit func(user Query, source Source)) {
	for _, join := range append([]Join{{Source: q.Source}}, q.Joins...) {
		if join.Query != nil {
			join.Query.eachTable(visit)
		} else {
			visit(q, join.Source)
		}
	}
}
