package heatmap

import (
	"image"
	"math"
	"testing"

	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
	"vitrine/panels/kit/tables"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func typed[T int32 | int64](name string, typ data.ColumnType, values ...T) *data.Column {
	column := data.NewColumn(name, typ, len(values))
	copy(data.View[T](column.Data), values)
	return column
}

func TestABrushPicksTheRowsThatItsCellsCount(t *testing.T) {
	session, nan, inf := query.NewSession(enginetest.Device(t)), math.NaN(), math.Inf(1)
	table := data.NewTable(
		data.ColumnOf("d", []float64{0.1, 0.1 + 0.2, 0.3, -0.7, nan, inf, 1e-30, 0}),
		data.ColumnOf("f", []float32{0.1, 0.3, 0.7, 0.7, -1.1, 2.3, float32(nan), 0}),
		data.ColumnOf("big", []int64{1<<53 + 1, 1 << 53, 1<<53 + 2, math.MinInt64, math.MaxInt64, -1, 0, 0}),
		typed[int32]("day", data.ColumnType{Base: data.ColDate}, -1, 0, 31, 45, 100, 100, 200, 0),
		typed[int64]("at", data.ColumnType{Base: data.ColTimestamp, Scale: 9}, -1, 1, 2, 1e9, 3e9, 3e9+1, 5e9, 0),
		data.TextColumn("s", []string{"", "NULL", "it's", "a\\b", "%", "a\nb", "é", ""}))
	for _, column := range table.Columns {
		column.Null = []bool{7: true}
	}
	rows := query.From(must(session.Add(t.Context(), "t", table)))
	for _, text := range []string{"d", "f", "big", "day", "\"at\"", "s", "floor(d / 0.1) * 0.1", "floor(f / 0.2) * 0.2", "floor(big / 1e18) * 1e18",
		"date_trunc('month', day)", "date_trunc('second', \"at\")", "d > 0.2"} {
		key := must(sql.ParseExpr(text))
		groups := must(session.Fetch(t.Context(), rows.GroupBy(key).Select(query.Count()), nil))
		m := must(newMatrix(groups, []query.Expr{key}, query.Count(), shaping{}))
		for from := range m.values {
			for _, to := range []int{from + 1, len(m.values) - 1, len(m.values)} {
				want := 0.0
				for _, count := range m.values[from:to] {
					if !math.IsNaN(count) {
						want += count
					}
				}
				if to == from {
					continue
				}
				predicate := m.selection(image.Rect(from, 0, to, 1)).Predicate
				got, err := session.Fetch(t.Context(), rows.Where(must(sql.ParseExpr(predicate)).IsTrue()).Select(query.Count()), nil)
				if err != nil || got.Columns[0].Float(0) != want {
					t.Errorf("%s should pick %v rows: %v", predicate, want, err)
				}
			}
		}
	}
}

func TestRoundValuesFallInTheBinThatTheyStart(t *testing.T) {
	doubles, singles := make([]float64, 100), make([]float32, 100)
	for i := range doubles {
		doubles[i] = float64(i-30) / 10
		singles[i] = float32(doubles[i])
	}
	session := query.NewSession(enginetest.Device(t))
	table := data.NewTable(data.ColumnOf("d", doubles), data.ColumnOf("f", singles))
	rows := query.From(must(session.Add(t.Context(), "t", table)))
	for _, column := range table.Columns {
		key := tables.InBins(query.Col(column.Name), column.Type, 0.1)
		groups := must(session.Fetch(t.Context(), rows.GroupBy(key).Select(query.Count()), nil))
		m := must(newMatrix(groups, []query.Expr{must(sql.ParseExpr(key.String()))}, query.Count(), shaping{}))
		if groups.Rows != 100 || !m.columns.binned || m.columns.ticks[33].label != "0.3" {
			t.Errorf("%s makes %d bins of 100: %v", key, groups.Rows, m.values)
		}
	}
}
