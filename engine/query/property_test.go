package query_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"vitrine/engine"
	"vitrine/engine/query/sql"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the random queries")
	seeds     = flag.Uint64("seeds", 4, "how many sets of random tables to draw")
)

const queriesPerSeed = 8

// writer draws SQL on the tables t and d. Where DuckDB narrows a type or rounds twice, it casts first.
type writer struct {
	maker
	tables []string
}

func (w writer) column(names ...string) string {
	return pick(w.maker, w.tables...) + "." + pick(w.maker, names...)
}

// fill replaces each of {I}nteger, {D}ecimal, {F}loat, {N}umber, te{X}t, {T}imestamp, {B}ool and {A}ny by one.
func (w writer) fill(depth int, patterns ...string) string {
	parts := strings.Split(pick(w.maker, patterns...), "{")
	for i := 1; i < len(parts); i++ {
		parts[i] = w.expr(parts[i][0], depth-1) + parts[i][2:]
	}
	return strings.Join(parts, "")
}

func (w writer) comparison() string {
	return pick(w.maker, "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM")
}

func (w writer) expr(kind byte, depth int) string {
	m := w.maker
	switch kind {
	case 'A':
		return w.expr(pick[byte](m, 'I', 'I', 'D', 'F', 'X', 'T', 'B'), depth)
	case 'N':
		return w.expr(pick[byte](m, 'I', 'D', 'F'), depth)
	}
	if depth <= 0 || kind != 'B' && m.IntN(3) == 0 {
		return w.column(map[byte][]string{
			'I': {"tiny", "tiny", "short", "mid", "unsigned", "narrow", "long", "ulong", "huge", "ref"},
			'D': {"money", "fine"}, 'F': {"single", "plain", "dbl"}, 'X': {"word", "other"}, 'T': {"day", "moment"}, 'B': {"flag"},
		}[kind]...)
	}
	small, op, text := fmt.Sprint(m.IntN(9)+1), w.comparison(), strings.ReplaceAll(pick(m, words...), "'", "''")
	own := "{" + string(kind) + "}"
	patterns := map[byte][]string{
		'I': {"({I}::HUGEINT + {I})", "({I}::HUGEINT - {I})", "({I}::HUGEINT * " + small + ")", "({I} // " + small + ")", "({I} % " + small + ")",
			"({I}::HUGEINT % nullif({I}, 0))", "abs({I}::HUGEINT)", "year({T})", "dayofweek({T})", "length({X})", "{B}::INTEGER"},
		'D': {"({D} + {D})", "({D} * 0." + small + ")::DECIMAL(18,5)", "round({D}, 1)::DECIMAL(38,5)", "floor({D})::DECIMAL(38,5)", "({D} % 1." + small + ")"},
		'F': {"({F} + {F})", "({F} * {F})", "({F} - " + small + ")", "({F} / {F})", "floor({F} * " + small + ")", "abs({F})"},
		'X': {"lower({X})", "({X} || '" + text + "')", "coalesce({X}, '" + text + "')"},
		'T': {"date_trunc('" + pick(m, "year", "month", "week", "day", "hour") + "', {T})", "{T}::DATE",
			"({T} " + pick(m, "+", "-") + " INTERVAL " + small + pick(m, " YEAR", " MONTH", " DAY", " HOUR") + ")"},
		'B': {"({I} " + op + " {I})", "({D} " + op + " {D})", "({F} " + op + " {F})", "({X} " + op + " {X})", "({T} " + op + " {T})",
			"({N} " + op + " " + pick(m, small, "0."+small, "-1", "0", "1.5e0") + ")", "({X} " + op + " '" + text + "')",
			"({T} " + op + " '2020-02-0" + small + "')", "({A} IS NULL)", "({I} IN (0, " + small + ", " + pick(m, "NULL", "2") + "))",
			"({N} BETWEEN 0 AND " + small + ")", "({X} LIKE '%" + text + "%')", "({B} AND {B})", "({B} OR {B})", "(NOT {B})"},
	}[kind]
	return w.fill(depth, append(patterns, "CASE WHEN {B} THEN "+own+" ELSE "+own+" END", "greatest("+own+", "+own+")")...)
}

func (w writer) several(most int, draw func() string) []string {
	return drawn(1+w.IntN(most), func(int) string { return draw() })
}

func (w writer) direction() string {
	return pick(w.maker, "", " DESC") + pick(w.maker, "", " NULLS FIRST", " NULLS LAST")
}

// query returns our text, and DuckDB's, which asks for the input order that ours keeps unasked.
func (w writer) query() (ours, theirs string) {
	from := " FROM t"
	for _, alias := range []string{"a", "b", "c"}[:pick(w.maker, 0, 0, 1, 2, 3)] {
		key := pick(w.maker, "rowid = "+w.column("safe", "ref"), "id = "+w.column("ref"), "dense = "+w.column("ref", "safe"),
			"name = "+w.column("ref_name"), "sparse = "+w.column("ref")+"::BIGINT * 1000000007")
		from += fmt.Sprintf(" %s d %s ON %[2]s.%s", pick(w.maker, "JOIN", "LEFT JOIN"), alias, key)
		w.tables = append(w.tables, alias)
	}
	if w.IntN(3) > 0 {
		from += " WHERE " + strings.Join(w.several(2, func() string { return w.expr('B', 1+w.IntN(2)) }), " AND ")
	}
	limit := pick(w.maker, "", "", " LIMIT 17", " LIMIT 900 OFFSET 33")
	if w.IntN(2) == 0 {
		head := "SELECT " + strings.Join(w.several(3, func() string { return w.expr('A', 2) }), ", ") + from
		if w.IntN(2) == 0 {
			return head + limit, head + " ORDER BY t.rowid" + limit
		}
		head += " ORDER BY " + strings.Join(w.several(2, func() string { return w.expr('A', 1) + w.direction() }), ", ")
		return head + limit, head + ", t.rowid" + limit
	}
	keys := w.several(4, func() string { return w.expr('A', w.IntN(2)) })[1:]
	measures := w.several(3, func() string {
		return w.fill(2, "count(*)", "count({A})", "count(DISTINCT {A})", "min({A})", "max({A})", "sum({I})", "sum({D})", "avg({I})", "avg({D})", "sum(abs({F}))", "avg(abs({F}))",
			"stddev({I} % 100)", "var_pop({I} % 100)", "median({I})", "quantile_cont(abs({F})::DOUBLE, 0.3)", "median({T})")
	})
	ours = "SELECT " + strings.Join(append(keys, measures...), ", ") + from
	if len(keys) > 0 {
		order := drawn(len(keys), func(i int) string { return fmt.Sprint(i+1, w.direction()) })
		ours += " GROUP BY ALL" + pick(w.maker, "", "", " HAVING count(*) > 1") + " ORDER BY " + strings.Join(order, ", ") + limit
	}
	return ours, ours
}

func TestRandomQueriesEqualDuckDB(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			o, m := newOracle(t, []engine.Options{{}, lowered}[seed%2]), newMaker(seed)
			rows, dimRows := pick(m, 33, 700, 3000, 9000), pick(m, 1, 40, 300, 1200)
			o.add("t", m.facts(rows, dimRows))
			o.add("d", m.dims(dimRows))
			answered := 0
			for range queriesPerSeed {
				ours, theirs := writer{m, []string{"t"}}.query()
				if err := o.compare(ours, theirs); err == nil {
					answered++
				} else {
					t.Logf("DuckDB has no answer to %s: %v", theirs, err)
				}
				checkRoundTrip(t, ours)
			}
			if answered < queriesPerSeed/2 {
				t.Errorf("only %d queries were compared", answered)
			}
		})
	}
}

// checkRoundTrip prints a query, and expects the same tree from that text.
func checkRoundTrip(t *testing.T, text string) {
	t.Helper()
	first, err := sql.Parse(text)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	if second, err := sql.Parse(first.String()); err != nil || second.String() != first.String() {
		t.Errorf("%s\nreads back as\n%s\n%v", first, second, err)
	}
}
