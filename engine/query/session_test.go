package query_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
)

func TestNewLiteralsAndParametersCompileNothing(t *testing.T) {
	o := sampleOracle(t, false)
	for pattern, variants := range map[string][][]any{
		"SELECT mid * %v FROM t WHERE tiny > %v AND single <= %v AND money < $p AND word = '%v' AND other LIKE '%v' AND long IN (%v) ORDER BY 1 LIMIT %v": {
			{2, 1, 0.5, "a", "a%", "1", 5}, {5000000000, -0.5, "1e300", "absent", "%_b", "1, 2, 3.5, 4", 0}, {-1, 1000, 2, "", "", "7", 9},
		},
		"SELECT floor(plain / %v), CASE WHEN flag THEN '%v' ELSE word END, sum(money + %v) FROM t WHERE day > '%v' GROUP BY 1, 2": {
			{0.5, "a", 0.25, "2020-01-01"}, {0.0001, "unheard", 1.125, "1900-01-01"},
		},
	} {
		compiled := 0
		for i, args := range variants {
			text := fmt.Sprintf(pattern, args...)
			if _, err := o.fetch(text, query.Params{"p": []any{1, 2.5, query.Untyped("7")}[i]}); err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			if i > 0 && o.dev.Compiled() != compiled {
				t.Errorf("%s compiled %d shaders", text, o.dev.Compiled()-compiled)
			}
			compiled = o.dev.Compiled()
		}
	}
}

func TestErrorsPointAtTheirCause(t *testing.T) {
	o := sampleOracle(t, false)
	for _, c := range []struct{ sql, at, says string }{
		{"SELECT tinny FROM t", "tinny", "choose from tiny"},
		{"SELECT 'é', tiny FROM nowhere", "nowhere", "choose from d, t"},
		{"SELECT tiny FROM t JOIN d ON d.id = t.ref", "tiny", "ambiguous"},
		{"SELECT word + 1 FROM t", "word + 1", "text and int64"},
		{"SELECT * FROM t WHERE word = 3", "word = 3", "text and int64"},
		{"SELECT * FROM t WHERE day > 'soon'", "day > 'soon'", "not a date"},
		{"SELECT * FROM t WHERE word", "word", "condition"},
		{"SELECT * FROM t WHERE sum(tiny) > 1", "sum(tiny)", "aggregates belong"},
		{"SELECT word, count(*) FROM t", "word", "GROUP BY"},
		{"SELECT mode(tiny) FROM t", "mode(tiny)", "not supported"},
		{"SELECT median(word) FROM t", "median(word)", "text"},
		{"SELECT quantile_cont(mid, 95) FROM t", "quantile_cont(mid, 95)", "from 0 to 1"},
		{"SELECT quantile_cont(mid, plain) FROM t", "quantile_cont(mid, plain)", "constant"},
		{"SELECT tiny FROM t ORDER BY 2", "2", "from 1 to 1"},
		{"SELECT spot FROM t ORDER BY spot", "spot", "vector"},
		{"SELECT tiny FROM t LIMIT $n", "$n", "no value"},
		{"SELECT 1 FROM t JOIN d ON d.tiny = t.tiny", "d", "not unique"},
		{"SELECT 1 FROM t JOIN d ON d.id > t.ref", "d", "unique key"},
		{"SELECT mid // tiny FROM t", "mid // tiny", "division by zero"},
		{"SELECT long * long FROM t", "long * long", "too large"},
		{"SELECT mid::TINYINT FROM t", "mid::TINYINT", "too large"},
		{"SELECT sum(tiny) OVER () FROM t", "sum(tiny) OVER ()", "window"},
		{"SELECT 'union' FROM t UNION SELECT 2 FROM t", "UNION", "not supported"},
		{"SELECT * FROM t WHERE tiny = (SELECT 1)", "(SELECT 1)", "subquery"},
		{"SELECT * FROM t FULL JOIN d ON true", "FULL JOIN d ON true", "LEFT JOIN"},
		{"WITH RECURSIVE u AS (FROM t UNION ALL FROM u) FROM u", "RECURSIVE", "not supported"},
		{"WITH u AS (FROM v), v AS (FROM t) FROM u", "v", "no table v"},
		{"SELECT word || other FROM t", "word || other", "constant text"},
		{"SELECT day + INTERVAL '1 fortnight' FROM t", "day + INTERVAL '1 fortnight'", "no interval"},
		{"SELECT day + INTERVAL 1.5 DAY FROM t", "day + INTERVAL 1.5 DAY", "whole numbers"},
		{"SELECT day + INTERVAL (tiny) DAY FROM t", "INTERVAL (tiny) DAY", "constant"},
		{"SELECT tiny FROM t GROUP BY ROLLUP (tiny)", "ROLLUP", "not supported"},
		{"SELECT * FROM read_csv('x')", "read_csv('x')", "not supported"},
		{"DROP TABLE t", "DROP", "only SELECT"},
		{"SELECT 'é' FROM t WHERE tiny tiny", "tiny", "syntax error"},
	} {
		_, err := o.fetch(c.sql, nil)
		fault, ok := errors.AsType[*query.Error](err)
		if !ok {
			t.Errorf("%s: %v", c.sql, err)
		} else if at := c.sql[fault.Span.Start:fault.Span.End]; at != c.at || !strings.Contains(fault.Message, c.says) {
			t.Errorf("%s: %q at %q", c.sql, fault.Message, at)
		}
	}
}

func TestParametersOfEveryType(t *testing.T) {
	o := sampleOracle(t, false)
	params := query.Params{
		"when": time.Date(2020, 2, 8, 12, 0, 0, 0, time.FixedZone("", 7200)), "clock": 9 * time.Hour, "big": new(big.Int).Lsh(big.NewInt(1), 70),
		"price": data.Decimal{Units: big.NewInt(150), Scale: 2}, "text": query.Untyped("50%"), "none": nil, "float": float32(0.1),
		"corner": query.Untyped("[0.25, 0]"), "digits": query.Untyped("007"),
	}
	got, err := o.fetch(`SELECT moment < $when, clock > $clock, huge > $big, money >= $price, word = $text, tiny = $none, single = $float,
		within(spot, $corner, [1, 0.5]), word > $digits, mid = $digits FROM t`, params)
	want, duckErr := o.ask(`SELECT moment < '2020-02-08 10:00', clock > '9:00', huge > 1180591620717411303424, money >= 1.5, word = '50%', NULL, single = 0.1,
		spot[1] >= 0.25 AND spot[2] < 0.5, word > '007', mid = 7 FROM t`)
	if err != nil || duckErr != nil {
		t.Fatal(err, duckErr)
	}
	for i, c := range got.Columns {
		for row := range want {
			if c.Value(row) != want[row][i] {
				t.Fatalf("row %d of %s is %v", row, c.Name, c.Value(row))
			}
		}
	}
}

func TestEmptyTables(t *testing.T) {
	o, m := newOracle(t), newMaker(3)
	o.add("t", m.facts(50, 5))
	o.add("d", m.dims(0))
	o.agree(`SELECT count(*), sum(dbl), min(word), median(day) FROM d`, `SELECT word, count(*) FROM d GROUP BY 1 ORDER BY 1`, `SELECT * FROM d`,
		`SELECT d.word, e.mid FROM t LEFT JOIN d ON d.rowid = t.safe LEFT JOIN d e ON e.name = t.ref_name ORDER BY t.rowid`,
		`SELECT count(*) FROM t JOIN d ON d.rowid = t.safe * 0`)
}

// Rows of very different sizes, in groups of very different sizes, that mostly cancel.
func TestFloatSumsAreCloseForEveryGroup(t *testing.T) {
	o, m := newOracle(t), newMaker(4)
	const rows, groups = 20000, 12
	values := drawn(rows, func(row int) float64 { return m.NormFloat64() * math.Pow10(row%groups*50-290+m.IntN(20)) })
	must(o.session.Add(t.Context(), "t", data.NewTable(data.ColumnOf("x", values))))
	got := must(o.fetch(fmt.Sprintf("SELECT sum(x) FROM t GROUP BY rowid %% %d ORDER BY min(rowid)", groups), nil))
	for group := range groups {
		sum, size := new(big.Float).SetPrec(400), 0.0
		for row := group; row < rows; row += groups {
			sum, size = sum.Add(sum, big.NewFloat(values[row])), size+math.Abs(values[row])
		}
		if want, _ := sum.Float64(); math.Abs(got.Columns[0].Float(group)-want) > 1e-15*size {
			t.Errorf("group %d: %v, want %v", group, got.Columns[0].Float(group), want)
		}
	}
}

func edgeTables(o *oracle, cells, edges int) {
	m := newMaker(5)
	o.add("cells", data.NewTable(m.withNulls(data.ColumnOf("class", drawn(cells, func(int) int32 { return m.Int32N(9) })), 0.1),
		data.ColumnOf("id", drawn(cells, func(row int) int64 { return int64(row) * 977 }))))
	o.add("edges", data.NewTable(data.ColumnOf("a", drawn(edges, func(int) int32 { return m.Int32N(int32(cells)) })),
		data.ColumnOf("b", drawn(edges, func(int) int64 { return m.Int64N(int64(cells)+9) * 977 })),
		data.ColumnOf("w", drawn(edges, func(int) float32 { return m.Float32() }))))
}

func TestManyRowsAndGroups(t *testing.T) {
	o := newOracle(t, engine.Options{Limits: engine.Limits{BufferBytes: 1 << 20}})
	edgeTables(o, 3000, 100_000)
	o.agree(`SELECT a, b, count(*), sum(w) FROM edges GROUP BY ALL ORDER BY 4 DESC, 1, 2 LIMIT 2000 OFFSET 60000`,
		`SELECT * FROM edges ORDER BY w DESC, a LIMIT 10 OFFSET 5`,
		`SELECT * FROM edges WHERE w < 0.001 ORDER BY w, a LIMIT 70`,
		`SELECT * FROM edges ORDER BY b, w LIMIT 50000`,
		`SELECT w FROM edges ORDER BY w LIMIT 0`,
		`SELECT class, e.rowid FROM edges e LEFT JOIN cells c ON c.id = e.b ORDER BY class DESC NULLS FIRST, 2 DESC LIMIT 30`,
		`SELECT count(DISTINCT w), count(DISTINCT a) FROM edges`,
		`SELECT e.rowid, w FROM edges e JOIN cells c ON c.id = e.b WHERE class = 3 ORDER BY 1`)
	const tied = "SELECT rowid FROM edges ORDER BY a %% 2 DESC%s LIMIT 40"
	if err := o.compare(fmt.Sprintf(tied, ""), fmt.Sprintf(tied, ", rowid")); err != nil {
		t.Error(err)
	}
}

func TestKeptLookupsGiveTheSameAnswers(t *testing.T) {
	o := newOracle(t)
	o.session.KeepLookups = true
	edgeTables(o, 500, 70_000)
	const heatmap = `SELECT s.class, e.class, count(*), sum(w) FROM edges JOIN cells s ON s.rowid = a JOIN cells e ON e.id = b
		WHERE w > %v AND s.id > 5000 GROUP BY ALL ORDER BY ALL`
	for _, bound := range []float64{0.1, 0.5, 0.9} {
		o.agree(fmt.Sprintf(heatmap, bound))
	}
	result := must(o.session.Run(t.Context(), must(sql.Parse(fmt.Sprintf(heatmap, 0))), nil))
	if result.Release(); !strings.Contains(result.Plan.String(), "kept") || !strings.Contains(result.Plan.GLSL(), "void visit") {
		t.Errorf("plan:\n%s", result.Plan)
	}
	edgeTables(o, 400, 70_000)
	o.agree(fmt.Sprintf(heatmap, 0.5))
}

func TestResultsOutliveTheirSourcesAndReadInAnyRange(t *testing.T) {
	o := newOracle(t, lowered)
	source := newMaker(6).facts(1000, 10)
	source.Columns = append(source.Columns, &data.Column{Name: "tags", Type: data.ColumnType{Source: "list<string>"}})
	table := must(o.session.Add(t.Context(), "t", source))
	result := must(o.session.Run(t.Context(), query.From(table), nil))
	defer result.Release()
	if o.session.Remove("t"); !slices.Equal(result.Omitted, []string{"tags"}) {
		t.Errorf("omitted %v", result.Omitted)
	}
	if _, err := o.session.Run(t.Context(), query.From(table), nil); err == nil {
		t.Error("a released table was queried")
	}
	for _, first := range []int{0, 333, 990, 2000} {
		read := must(result.Read(t.Context(), first, 301))
		if read.Rows != max(min(301, 1000-first), 0) {
			t.Errorf("%d rows from %d", read.Rows, first)
		}
		for i, c := range read.Columns {
			for row := range read.Rows {
				if c.Text(row) != source.Columns[i].Text(first+row) {
					t.Fatalf("row %d of %s is %s", first+row, c.Name, c.Text(row))
				}
			}
		}
	}
}

func TestPackedRowsAndChunks(t *testing.T) {
	o := newOracle(t)
	cells, edges := connectome(o.session)
	q := query.From(edges).Where(edges.Col("str").Gt(8)).Select(edges.Col("end"), cells.At(edges.Col("end")).Col("position"))
	result := must(o.session.Run(t.Context(), q, nil))
	defer result.Release()
	type row struct {
		end      uint32
		position [2]float32
	}
	packed, size, err := result.ReadPacked(t.Context(), 0, result.Rows)
	if want := []row{{3, [2]float32{0.6, 0.2}}, {0, [2]float32{0.1, 0.1}}}; err != nil || size != 12 || !slices.Equal(data.View[row](packed), want) {
		t.Errorf("%v in rows of %d bytes, %v", packed, size, err)
	}
	y := must(result.Chunks("position"))[0].Values[1]
	if got := must(engine.ReadAs[float32](y.Values))[:2]; y.Type != engine.Float || !slices.Equal(got, []float32{0.2, 0.1}) {
		t.Errorf("y is %v", got)
	}
	o.session.Put("edges", must(o.session.Run(t.Context(), query.From(edges), nil)).Table)
	if again := must(o.fetch(q.String(), nil)); again.Rows != 2 || len(must(o.session.Check(must(sql.Parse(q.String())), nil))) != 2 {
		t.Errorf("%s gives %d rows", q, again.Rows)
	}
}

// countdown is cancelled after some checks.
type countdown struct {
	context.Context
	left *int
}

func (c countdown) Err() error {
	if *c.left--; *c.left < 0 {
		return context.Canceled
	}
	return nil
}

// The oracle checks at the end that nothing is left on the GPU.
func TestCancellingAnywhereLeavesTheSessionWhole(t *testing.T) {
	o := sampleOracle(t, true)
	const text = `SELECT d.word, count(DISTINCT t.long) FROM t JOIN d ON d.name = t.ref_name GROUP BY 1 ORDER BY 1`
	for checks := 0; ; checks += 1 + checks/3 {
		_, err := o.session.Fetch(countdown{t.Context(), new(checks)}, must(sql.Parse(text)), nil)
		if err == nil {
			break
		}
		if !engine.Cancelled(err) {
			t.Fatal(err)
		}
	}
	o.agree(text)
}

func TestRunningOutOfMemoryIsAnError(t *testing.T) {
	o := newOracle(t, engine.Options{Limits: engine.Limits{Memory: 400_000}})
	edgeTables(o, 100, 20_000)
	if _, err := o.fetch("SELECT w * 2e0, w * 3e0, w * 4e0 FROM edges", nil); !errors.Is(err, engine.ErrOutOfMemory) {
		t.Errorf("got %v", err)
	}
	o.agree("SELECT count(*) FROM edges WHERE w < 0.5")
}

func TestOddNamesAndTextsStayText(t *testing.T) {
	o := newOracle(t)
	const name, text = "a\"; }\n#error */ %s", "'); }\n#error %d"
	table := o.add("t", data.NewTable(data.TextColumn(name, []string{text, "x"}), data.ColumnOf("select", []int32{1, 2})))
	q := query.From(table).Where(table.Col(name).Eq(text)).Select(query.Col("select").Sub(-1).Mul(2).As(name))
	o.agree(q.String())
	if got := must(o.fetch(q.String(), nil)); got.Rows != 1 || got.Columns[0].Name != name || got.Columns[0].Int(0) != 4 {
		t.Errorf("%s gives %v", q, got)
	}
}

func TestManyConstants(t *testing.T) {
	branches := drawn(70, func(i int) string { return fmt.Sprintf("WHEN short < %d THEN %d", 100*i, -i) })
	sampleOracle(t, false).agree("SELECT CASE " + strings.Join(branches, " ") + " END, word LIKE 'a%' FROM t")
}
