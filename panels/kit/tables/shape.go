package tables

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"vitrine/engine/data"
	"vitrine/engine/query"
)

// Grouped reports whether a query sums rows up.
func Grouped(q query.Query) bool {
	return len(q.Keys) > 0 || slices.ContainsFunc(q.Columns, query.Expr.HasAggregate)
}

// Texts spells expressions as SQL, by which they are also compared.
func Texts(expressions []query.Expr) []string {
	texts := make([]string, len(expressions))
	for i, e := range expressions {
		texts[i] = e.String()
	}
	return texts
}

// Selected returns the selected column that an entry of GROUP BY or ORDER BY stands for, or else the entry.
func Selected(q query.Query, entry query.Expr) query.Expr {
	if number, ok := entry.Value.(query.Number); ok && entry.Op == query.OpLiteral {
		if position, err := strconv.Atoi(string(number)); err == nil && position >= 1 && position <= len(q.Columns) {
			return q.Columns[position-1]
		}
	}
	for _, column := range q.Columns {
		byAlias := entry.Op == query.OpColumn && entry.Table == "" && strings.EqualFold(column.Alias, entry.Name)
		if byAlias || column.String() == entry.String() {
			return column
		}
	}
	return entry
}

// Keys returns what a query groups by, with the aliases under which it is selected.
func Keys(q query.Query) []query.Expr {
	keys := make([]query.Expr, len(q.Keys))
	for i, key := range q.Keys {
		keys[i] = Selected(q, key)
	}
	return keys
}

// Measures returns the selected columns that sum rows up.
func Measures(q query.Query) []query.Expr {
	return slices.DeleteFunc(slices.Clone(q.Columns), func(e query.Expr) bool { return !e.HasAggregate() })
}

// Regrouped returns q with other keys and measures, and with those of its sort keys that still apply.
func Regrouped(q query.Query, keys, measures []query.Expr) query.Query {
	old := q
	q.Columns, q.Keys, q.Order = slices.Concat(keys, measures), nil, nil
	for i := range keys {
		q.Keys = append(q.Keys, query.Lit(i+1))
	}
	for _, order := range old.Order {
		if i := slices.Index(Texts(q.Columns), Selected(old, order.By).String()); i >= 0 {
			order.By = query.Lit(i + 1)
			q.Order = append(q.Order, order)
		}
	}
	if len(q.Columns) == 0 {
		q.GroupFilter = query.Expr{}
	}
	return q
}

// Ungrouped returns the rows that a query sums up: its table's columns, and those that it looks up.
func Ungrouped(q query.Query) query.Query {
	rows := query.Query{Source: q.Source, Joins: q.Joins, Filter: q.Filter}
	if len(q.Joins) == 0 {
		return rows
	}
	rows.Columns = []query.Expr{{Op: query.OpStar, Table: q.Source.Label()}}
	for _, clause := range slices.Concat(q.Columns, q.Keys, []query.Expr{q.Filter}) {
		clause.Walk(func(e query.Expr) bool {
			lookedUp := e.Op == query.OpColumn && e.Table != "" && !strings.EqualFold(e.Table, q.Source.Label())
			if lookedUp && !slices.Contains(Texts(rows.Columns), e.String()) {
				rows.Columns = append(rows.Columns, e.As(e.Table+"_"+e.Name))
			}
			return true
		})
	}
	return rows
}

// Title returns what to call a key or a measure.
func Title(e query.Expr) string {
	if e.Alias != "" {
		return e.Alias
	} else if e.Op == query.OpColumn && e.Table == "" {
		return e.Name
	}
	return e.String()
}

// InBins rounds a value down to a multiple of a width. As 0.3 / 0.1 is just under 3, the quotient by a width
// that no float holds is first rounded to the digits that the value's type can vouch for.
func InBins(value query.Expr, typ data.ColumnType, width float64) query.Expr {
	if math.Mod(width, 1.0/1024) == 0 {
		return value.Bin(Decimal(width))
	}
	digits := 9
	if typ.Base == data.ColFloat32 {
		digits = 4
	}
	return query.Call("floor", query.Call("round", value.Div(Decimal(width)), digits)).Mul(Decimal(width))
}

// BinOf takes apart floor(value / width) * width, and what else InBins makes.
func BinOf(key query.Expr) (value query.Expr, width float64, ok bool) {
	if key.Op != query.OpMul || key.Args[0].Op != query.OpCall || key.Args[0].Name != "floor" || len(key.Args[0].Args) != 1 {
		return value, 0, false
	}
	quotient := key.Args[0].Args[0]
	if quotient.Op == query.OpCall && quotient.Name == "round" && len(quotient.Args) == 2 {
		quotient = quotient.Args[0]
	}
	if quotient.Op != query.OpDiv || quotient.Args[1].String() != key.Args[1].String() {
		return value, 0, false
	}
	width, ok = NumberOf(key.Args[1])
	return quotient.Args[0], width, ok && width > 0
}

// TruncationOf takes apart date_trunc(unit, value).
func TruncationOf(key query.Expr) (value query.Expr, unit string, ok bool) {
	if key.Op != query.OpCall || key.Name != "date_trunc" || len(key.Args) != 2 {
		return value, "", false
	}
	unit, ok = key.Args[0].Value.(string)
	return key.Args[1], strings.ToLower(unit), ok
}

// NumberOf returns the value of a numeric literal, which may be negated or cast.
func NumberOf(e query.Expr) (float64, bool) {
	switch e.Op {
	case query.OpNegate:
		value, ok := NumberOf(e.Args[0])
		return -value, ok
	case query.OpCast:
		return NumberOf(e.Args[0])
	}
	number, isNumber := e.Value.(query.Number)
	value, err := strconv.ParseFloat(string(number), 64)
	return value, isNumber && err == nil
}

// Decimal returns the literal that spells a number shortest.
func Decimal(value float64) query.Expr {
	if value == math.Trunc(value) && math.Abs(value) <= 1<<53 { // such as a time in microseconds, which has 16 digits
		return query.Lit(query.Number(strconv.FormatInt(int64(value), 10)))
	}
	return query.Lit(query.Number(strconv.FormatFloat(value, 'g', 15, 64)))
}

// OneOf is true where subject is one of the values, of which any may be the literal NULL.
func OneOf(subject query.Expr, values []query.Expr) query.Cond {
	var listed []any
	var tests []query.Cond
	for _, value := range values {
		if IsNull(value) {
			tests = []query.Cond{subject.IsNull()}
		} else {
			listed = append(listed, value)
		}
	}
	if len(listed) > 0 || len(tests) == 0 {
		tests = slices.Insert(tests, 0, subject.In(listed...))
	}
	return query.Or(tests...)
}

// IsNull reports whether e is the literal NULL.
func IsNull(e query.Expr) bool { return e.Op == query.OpLiteral && e.Value == nil }
