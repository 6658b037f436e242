package heatmap

import (
	"fmt"
	"testing"

	"vitrine/engine/data"
	"vitrine/engine/query"
)

func TestShaping(t *testing.T) {
	groups := data.NewTable(
		data.TextColumn("from", []string{"a", "b", "b", "a"}),
		data.TextColumn("to", []string{"b", "a", "c", "a"}),
		data.ColumnOf("n", []int64{1, 2, 6, 3}))
	for s, want := range map[shaping]string{
		{}:                     "[3 1 NaN 2 NaN 6]",
		{Share: shareOfRow}:    "[75 25 NaN 25 NaN 75]",
		{Share: shareOfColumn}: "[60 100 NaN 40 NaN 100]",
		{ByTotal: true}:        "[6 2 NaN NaN 3 1]",
		{Symmetric: true}:      "[3 3 NaN 3 NaN 6 NaN 6 NaN]",
	} {
		m, err := newMatrix(groups, []query.Expr{query.Col("from"), query.Col("to")}, query.Count(), s)
		if err != nil || fmt.Sprint(m.values) != want {
			t.Errorf("%+v: got %v, %v; want %s", s, m.values, err, want)
		}
	}
}

func TestEmptyBinsKeepTheirRoom(t *testing.T) {
	groups := data.NewTable(data.ColumnOf("x", []float64{0.4, 0.1}), data.ColumnOf("n", []int64{5, 7}))
	m, err := newMatrix(groups, []query.Expr{query.Col("x").Bin(0.1)}, query.Count(), shaping{})
	if err != nil || fmt.Sprint(m.values) != "[7 NaN NaN 5]" || m.columns.ticks[2].label != "0.3" {
		t.Errorf("got %+v, %v", m, err)
	}
}
