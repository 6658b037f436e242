package query

import (
	"context"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/panels/kit/tables"
)

type fetcher = func(context.Context, query.Query) (*data.Table, error)

// spread is how a field's finite values lie in its own table.
type spread struct {
	least, greatest query.Expr // exact, where the places may be rounded
	from, to        float64
	histogram       []float64
}

func (f field) table() query.Query { return query.Query{Source: query.Source{Name: f.entry.Name}} }

func (f field) spread(ctx context.Context, fetch fetcher) (s spread, err error) {
	const bins = 64
	value, rows := f.inOwnTable(), f.table()
	if f.typ.IsFloat() {
		rows = rows.Where(query.Call("isfinite", value).IsTrue())
	}
	ends, err := fetch(ctx, rows.Select(query.Min(value), query.Max(value)))
	if err != nil || ends.Columns[0].IsNull(0) {
		return spread{least: f.constant(0), greatest: f.constant(0)}, err
	}
	least, greatest := ends.Columns[0], ends.Columns[1]
	s = spread{literalOf(least, 0), literalOf(greatest, 0), least.Float(0), greatest.Float(0), make([]float64, bins)}
	width := s.to/bins - s.from/bins
	if width <= 0 || f.typ.Base == data.ColTime {
		return s, nil
	}
	key, binOf := query.Call("floor", value.Cast("DOUBLE").Sub(s.from).Div(width)), func(key float64) float64 { return key }
	if f.typ.IsTemporal() {
		key, binOf = value.Truncate(tables.UnitFor(s.to-s.from, 64*bins)), func(key float64) float64 { return (key - s.from) / width }
	}
	counts, err := fetch(ctx, rows.Where(value.IsNotNull()).GroupBy(key).Select(query.Count()))
	for row := 0; err == nil && row < counts.Rows; row++ {
		s.histogram[min(max(int(binOf(counts.Columns[0].Float(row))), 0), bins-1)] += counts.Columns[1].Float(row)
	}
	return s, err
}

// category is one value of a field, and how many rows of its own table have it.
type category struct {
	value query.Expr
	rows  int64
}

// mostCategories bounds a checklist. The search reaches the others.
const mostCategories = 1000

// categories returns the commonest values that hold a text, or for numbers the one that it spells.
func (f field) categories(ctx context.Context, fetch fetcher, search string) (found []category, err error) {
	value, rows := f.inOwnTable(), f.table()
	if _, isNumber := tables.NumberOf(query.Lit(query.Number(search))); f.typ.IsNumber() && isNumber {
		rows = rows.Where(value.Eq(query.Number(search)))
	} else if f.typ.Base == data.ColText && search != "" {
		rows = rows.Where(containing(value, search).IsTrue())
	}
	counts, err := fetch(ctx, rows.GroupBy(value).Select(query.Count()).OrderBy(query.Count().Desc(), value.Asc()).Limit(mostCategories))
	for row := 0; err == nil && row < counts.Rows; row++ {
		found = append(found, category{literalOf(counts.Columns[0], row), counts.Columns[1].Int(row)})
	}
	return found, err
}
