package sql_test

import (
	"errors"
	"testing"

	"vitrine/engine/query"
	"vitrine/engine/query/sql"
)

// FuzzParse checks that any text is a query that can be written and read again, or a fault that can be shown.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		`SELECT DISTINCT a AS "é b", -b * (c + 1.5e3), t.* FROM t WHERE a NOT IN (1, 2) AND s ILIKE 'x%' ESCAPE '!' ORDER BY 1 DESC NULLS FIRST LIMIT 5 OFFSET $n`,
		"SELECT k, count(*) FILTER (WHERE x > 0), avg(DISTINCT x) FROM (FROM u) v LEFT JOIN w ON v.k = w.k JOIN z USING (k) GROUP BY ALL HAVING sum(x) IS NOT NULL",
		"FROM t SELECT CASE WHEN a BETWEEN 1 AND 2 THEN [1, 2][1] ELSE coalesce(b, 0) END::DECIMAL(9, 2), DATE '2024-01-31', extract(year FROM d) ORDER BY ALL",
		"WITH a AS (SELECT 1) SELECT row_number() OVER (), INTERVAL 1 DAY FROM a UNION SELECT 2; DROP TABLE t", "SELECT '東京' FORM t -- note",
	} {
		for end := len(text); end > 0; end -= 9 {
			f.Add(text[:end])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := sql.Parse(text)
		if fault, ok := errors.AsType[*query.Error](err); ok {
			fault.Excerpt(text)
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if again, err := sql.Parse(q.String()); err != nil || again.String() != q.String() {
			t.Fatalf("%q is written as %q, which is read as %q, %v", text, q, again, err)
		}
	})
}
