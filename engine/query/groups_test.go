package query_test

import (
	"fmt"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/engine/query/sql"
)

func (o *oracle) plan(text string) string {
	result := must(o.session.Run(o.Context(), must(sql.Parse(text)), nil))
	defer result.Release()
	return result.Plan.String()
}

func TestPeriodsAreNumberedAndEqualDuckDB(t *testing.T) {
	o, m := newOracle(t), newMaker(3)
	const day = 86400e6
	stamps := func(name string, days int64) *data.Column {
		return typed(name, data.ColumnType{Base: data.ColTimestamp, Scale: 6}, 1500, func(int) int64 { return m.around(days)*day + m.around(2) })
	}
	o.add("t", data.NewTable(stamps("near", 40), stamps("far", 700_000)))
	for _, unit := range []string{"century", "year", "quarter", "month", "week", "day", "hour"} {
		text := fmt.Sprintf("SELECT date_trunc('%s', near), count(*) FROM t GROUP BY 1 ORDER BY 1", unit)
		if o.agree(text, strings.Replace(text, "near", "far", 1)); strings.Contains(o.plan(text), "hash") {
			t.Errorf("%s\n%s", text, o.plan(text))
		}
	}
	o.agree(`SELECT year(near), week(near), hour(near), count(*) FROM t GROUP BY ALL ORDER BY ALL`,
		`SELECT year(far), dayofyear(far), isodow(far), second(far), far::DATE, far::TIME, count(*) FROM t GROUP BY ALL ORDER BY ALL`)
}

func TestASumOfProductsTakesOnePass(t *testing.T) {
	o, m := newOracle(t), newMaker(4)
	o.add("t", data.NewTable(data.ColumnOf("price", drawn(900, func(int) float64 { return float64(m.IntN(1e5)) / 100 })),
		data.ColumnOf("n", drawn(900, func(int) int32 { return m.Int32N(64) }))))
	const text = "SELECT sum(price * n), sum(price + price), avg(n - price) FROM t"
	if o.agree(text); strings.Contains(o.plan(text), "again") {
		t.Error(o.plan(text))
	}
}

func TestTheFirstOfManyGroups(t *testing.T) {
	o, m := newOracle(t), newMaker(5)
	o.add("t", data.NewTable(data.ColumnOf("k", drawn(70_000, func(int) int32 { return m.Int32N(270_000) }))))
	const text = "SELECT k, count(*) FROM t GROUP BY 1 HAVING k % 2 = 0 ORDER BY 2 DESC, 1 LIMIT 9 OFFSET 2"
	if o.agree(text); !strings.Contains(o.plan(text), "sample") {
		t.Error(o.plan(text))
	}
}

func TestAVarianceLosesNothingFarFromZero(t *testing.T) {
	o, m := newOracle(t), newMaker(6)
	o.add("t", data.NewTable(data.ColumnOf("x", drawn(500, func(int) float64 { return float64(m.IntN(80)) / 8 }))))
	if err := o.compare("SELECT variance(x + 1e14) FROM t", "SELECT variance(x) FROM t"); err != nil {
		t.Error(err)
	}
}
