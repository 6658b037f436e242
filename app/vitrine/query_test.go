package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/query"
	"vitrine/internal/corpus"
)

func decodeExactly(t *testing.T, text []byte, into any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
}

// sameCell compares integers exactly, and other numbers to a millionth.
func sameCell(got, want any) bool {
	a, gotNumber := got.(json.Number)
	b, wantNumber := want.(json.Number)
	if !gotNumber || !wantNumber || !strings.ContainsAny(string(b), ".e") {
		return got == want
	}
	x, _ := a.Float64()
	y, _ := b.Float64()
	return math.Abs(x-y) <= 1e-6*math.Abs(y)
}

func TestQueryGivesTheCorpusAnswers(t *testing.T) {
	text, err := os.ReadFile(corpus.Path(t, "tables/expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	type answer struct {
		SQL  string
		Rows [][]any
	}
	var files map[string]struct{ Queries []answer }
	decodeExactly(t, text, &files)
	for name, file := range files {
		for _, want := range file.Queries {
			stdout, stderr, status := vitrine(t, "query", want.SQL, "t="+corpus.Path(t, "tables/"+name), "--json")
			if status != 0 {
				t.Errorf("%s: %s: %s", name, want.SQL, stderr)
				continue
			}
			var got answer
			decodeExactly(t, []byte(stdout), &got)
			same := len(got.Rows) == len(want.Rows)
			for row := 0; same && row < len(want.Rows); row++ {
				for i, cell := range want.Rows[row] {
					same = same && sameCell(got.Rows[row][i], cell)
				}
			}
			if !same {
				t.Errorf("%s: %s\ngot  %v\nwant %v", name, want.SQL, got.Rows, want.Rows)
			}
		}
	}
}

func salesFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "my sales.2024.csv")
	if err := os.WriteFile(path, []byte("code,day,amount\n007,2024-01-31,5\n0E0,2024-02-01,\n007,2024-02-03,2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestQueryPrintsAndWrites(t *testing.T) {
	path := salesFile(t)
	out := filepath.Join(filepath.Dir(path), "out.parquet")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"SELECT day, amount FROM my_sales WHERE code = $c", path, "--param", "c=007"}, 0, "day,amount\n2024-01-31,5\n2024-02-03,2\n"},
		{[]string{"SELECT day, amount / 0 AS a, 1.50 FROM t LIMIT $n", "t=" + path, "--param=n=2", "--json"}, 0,
			`{"columns":["day","a","1.50"],"rows":[["2024-01-31","Infinity",1.50],["2024-02-01",null,1.50]],"ms":`},
		{[]string{"SELECT code FROM t WHERE false", "t=" + path}, 0, "code\n"},
		{[]string{"SELECT code, sum(amount) AS total FROM t GROUP BY 1", "t=" + path, "-o", out, "--explain"}, 0, "2. Group by t.code"},
		{[]string{"SELECT total FROM \"out\" WHERE code = '007'", out}, 0, "total\n7\n"},
		{[]string{"SELECT amont FROM t", "t=" + path}, 1, "choose from code, day, amount\nSELECT amont FROM t\n       ^^^^^\n"},
		{[]string{"SELECT a.DAY, b.* FROM t a JOIN (SELECT day, Code FROM t) b USING (day) ORDER BY amount LIMIT 1", "t=" + path}, 0, "2024-02-03,2024-02-03,007\n"},
		{[]string{"SELECT count(*), max(rowid) FROM t", "t=" + path}, 0, "\n3,2\n"},
		{[]string{"SELECT count(*) FROM t GROUP BY code HAVING sum(amount) = 7", "t=" + path}, 0, "\n2\n"},
		{[]string{"FROM t", "t=" + path, "-o", path}, 1, "it is an input"},
		{[]string{"FROM t", "t=missing.csv"}, 1, "missing.csv: no such file"},
		{[]string{"SELECT count(*) FROM (FROM t)", "t=" + path, "unused=query_test.go"}, 0, "count(*)\n3\n"},
		{[]string{"FROM t", path, path}, 2, "both called my_sales"},
		{[]string{"FROM t", path, "--param", "c"}, 2, "least=0.5"},
	} {
		stdout, stderr, status := vitrine(t, append([]string{"query"}, c.args...)...)
		if status != c.status || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%q: status %d\n%s%s", c.args, status, stdout, stderr)
		}
	}
}

func TestTerminalShowsBothEndsAndNoControlCharacters(t *testing.T) {
	texts := make([]string, 50)
	for i := range texts {
		texts[i] = fmt.Sprintf("row\x1b%d", i)
	}
	table, err := query.NewSession(enginetest.Device(t)).Add(t.Context(), "t", data.NewTable(data.TextColumn("text", texts)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := printRows(t.Context(), &out, table, 0); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(strings.Fields(out.String()), " "); !strings.Contains(got, `row\x1b19 … row\x1b30`) || !strings.Contains(got, "49 50 rows") {
		t.Error(got)
	}
}

func TestAPartOfAFolderIsAnInputToo(t *testing.T) {
	folder := t.TempDir()
	part := filepath.Join(folder, "part-0.parquet")
	if _, stderr, status := vitrine(t, "query", "FROM cells LIMIT 3", "example:connectome", "-o", part); status != 0 {
		t.Fatal(stderr)
	}
	if _, stderr, status := vitrine(t, "query", "FROM t LIMIT 1", "t="+folder, "-o", part); status != 1 || !strings.Contains(stderr, "it is an input") {
		t.Errorf("status %d: %s", status, stderr)
	}
}
