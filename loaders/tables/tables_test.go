package tables_test

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	_ "github.com/duckdb/duckdb-go/v2"
	"pgregory.net/rapid"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
	"vitrine/loaders/internal/tabletest"
	"vitrine/loaders/parquet"
	"vitrine/loaders/tables"
)

func read(t rapid.TB, path string) *data.Table {
	t.Helper()
	dataset, err := loaders.Open(context.Background(), loaders.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	return dataset.(*data.Table)
}

func save(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// everyType has DuckDB write columns of all types, each with nulls, in several row groups.
func everyType(t testing.TB, rows int) (*sql.DB, string) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	var list []string
	for i, value := range []string{
		"i % 3 = 0", "(i % 200 - 100)::TINYINT", "(i % 256)::UTINYINT", "(-i)::SMALLINT", "(65535 - i)::USMALLINT", "(-i)::INT", "(4294967295 - i)::UINTEGER",
		"i * -99999999999999", "(18446744073709551615 - i)::UBIGINT", "(i / 7)::FLOAT", "i / 7", "(-i / 100)::DECIMAL(7,2)", "(i / 8)::DECIMAL(18,3)", "(-i * 1e20)::DECIMAL(30,1)",
		"DATE '1960-01-01' + i::INT", "TIME '01:02:03.5' + to_seconds(i)", "TIMESTAMP '1969-12-31' + to_microseconds(i * 7654321)", "(TIMESTAMP '2020-01-01' + to_seconds(i))::TIMESTAMP_NS",
		"'é' || i % 50", "md5(i::TEXT)", "[i / 4, -1]::FLOAT[]", "[1, 2, i / 3]",
	} {
		list = append(list, fmt.Sprintf("CASE WHEN hash(i + %d) %% 5 > 0 THEN %s END AS c%[1]d", i, value))
	}
	path := filepath.Join(t.TempDir(), "all.parquet")
	if _, err := db.Exec(fmt.Sprintf("COPY (SELECT %s FROM range(%d) r(i)) TO '%s' (ROW_GROUP_SIZE 10000)", strings.Join(list, ", "), rows, path)); err != nil {
		t.Fatal(err)
	}
	return db, path
}

func TestDuckDBReadsBackWhatItWrote(t *testing.T) {
	const rows = 25_000
	db, source := everyType(t, rows)
	table := read(t, source)
	for name, copies := range map[string]int{"out.parquet": 6, "out.csv": 2, "out.tsv": 1} { // the first fills over a row group
		var out bytes.Buffer
		writer, err := tables.NewWriter(&out, name)
		for range copies {
			err = errors.Join(err, writer.Write(t.Context(), table))
		}
		if err := errors.Join(err, writer.Close()); err != nil {
			t.Fatal(err)
		}
		var total, differing int
		_, err = db.Exec(fmt.Sprintf("CREATE OR REPLACE TABLE back AS FROM '%s' LIMIT 0; COPY back FROM '%s'", source, save(t, name, out.Bytes())))
		err = errors.Join(err, db.QueryRow(fmt.Sprintf("SELECT (SELECT count(*) FROM back), count(*) FROM (FROM back EXCEPT FROM '%s')", source)).Scan(&total, &differing))
		if err != nil || total != copies*rows || differing != 0 {
			t.Errorf("%s: %d rows, of which %d differ; %v", name, total, differing, err)
		}
	}
}

func TestNestedColumnsDoNotBlockTheOthers(t *testing.T) {
	db, _ := everyType(t, 1)
	path := filepath.Join(t.TempDir(), "nested.parquet")
	_, err := db.Exec(fmt.Sprintf(`COPY (SELECT {'a': i, 'b': 2} AS s, range(i + 2) AS ragged, ['x'] AS words, MAP {1: 2} AS m, [i, 2] AS v, NULL AS nothing,
		'\xff'::BLOB AS bytes, i FROM range(2) r(i)) TO '%s'`, path))
	const want = "s:struct=~|~ ragged:list<int64>=~|~ words:list<utf8>=~|~ m:map=~|~ v:float64[2]=[0, 2]|[1, 2] "
	if got := tabletest.Spell(read(t, path)); err != nil || !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "=~|~ bytes:text=0xff|0xff i:int64=0|1") {
		t.Errorf("%s, %v", got, err)
	}
}

func TestIntervalsAndInfiniteDates(t *testing.T) {
	db, _ := everyType(t, 1)
	path := filepath.Join(t.TempDir(), "odd.parquet")
	_, err := db.Exec(fmt.Sprintf(`COPY (FROM (VALUES (INTERVAL '14 months 3 days 5 hours 1.5 seconds', 'infinity'::DATE, '-infinity'::TIMESTAMP),
		(INTERVAL 0 SECOND, '-infinity', 'infinity'), (NULL, '9999-12-31', NULL), (INTERVAL 90 MINUTE, NULL, NULL)) t(i, d, s)) TO '%s'`, path))
	const want = "i:text=P1Y2M3DT5H1.5S|PT0S|~|PT1H30M d:date=Infinity|-Infinity|9999-12-31|~ s:timestamp=-Infinity|Infinity|~|~"
	if got := tabletest.Spell(read(t, path)); err != nil || got != want {
		t.Errorf("%s, %v", got, err)
	}
}

func arrowFiles(t testing.TB) (file, stream []byte) {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "k", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, Nullable: true},
		{Name: "h", Type: arrow.FixedWidthTypes.Float16, Nullable: true},
		{Name: "t", Type: arrow.FixedWidthTypes.Time32s, Nullable: true},
		{Name: "v", Type: arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Float32), Nullable: true},
	}, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"k":"a","h":1.5,"t":"00:00:07","v":[1,2]},{}]`))
	if err != nil {
		t.Fatal(err)
	}
	var asFile, asStream bytes.Buffer
	fileWriter, _ := ipc.NewFileWriter(&asFile, ipc.WithSchema(schema), ipc.WithZstd())
	streamWriter := ipc.NewWriter(&asStream, ipc.WithSchema(schema))
	if err := errors.Join(fileWriter.Write(batch), fileWriter.Write(batch), fileWriter.Close(), streamWriter.Write(batch), streamWriter.Write(batch), streamWriter.Close()); err != nil {
		t.Fatal(err)
	}
	return asFile.Bytes(), asStream.Bytes()
}

func TestArrowFilesAndStreams(t *testing.T) {
	file, stream := arrowFiles(t)
	for _, content := range [][]byte{file, stream} {
		if got := tabletest.Spell(read(t, save(t, "data", content))); got != "k:text=a|~|a|~ h:float32=1.5|~|1.5|~ t:time=00:00:07|~|00:00:07|~ v:float32[2]=[1, 2]|~|[1, 2]|~" {
			t.Error(got)
		}
	}
}

func TestManyBatchesKeepTheirDictionariesApart(t *testing.T) {
	const batches, width = 2000, 8
	var fields []arrow.Field
	record := map[string]string{}
	for i := range width {
		fields = append(fields, arrow.Field{Name: fmt.Sprint(i), Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}})
		record[fmt.Sprint(i)] = fmt.Sprint(i)
	}
	text, _ := json.Marshal([]any{record})
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), bytes.NewReader(text))
	gridtest.Must(t, err)
	var file bytes.Buffer
	writer, _ := ipc.NewFileWriter(&file, ipc.WithSchema(batch.Schema()))
	for range batches {
		gridtest.Must(t, writer.Write(batch))
	}
	gridtest.Must(t, writer.Close())
	for _, column := range read(t, save(t, "a.arrow", file.Bytes())).Columns {
		if column.Len() != batches || len(column.Dict) != 1 || column.Dict[0] != column.Name {
			t.Errorf("column %s has %d rows of %q", column.Name, column.Len(), column.Dict)
		}
	}
}

func TestLongTextsAreWrittenInSmallGroups(t *testing.T) {
	texts := slices.Repeat([]string{strings.Repeat("x", 100_000), strings.Repeat("é", 50_000)}, 500)
	var out bytes.Buffer
	writer := parquet.NewWriter(&out)
	gridtest.Must(t, errors.Join(writer.Write(t.Context(), data.NewTable(data.TextColumn("s", texts))), writer.Close()))
	path := save(t, "a.parquet", out.Bytes())
	file, err := parquet.Open(t.Context(), &loaders.Source{Path: path})
	gridtest.Must(t, err)
	defer file.Close()
	if back := read(t, path).Columns[0]; file.NumRowGroups() < 3 || len(back.Dict) != 2 || !slices.Equal(back.Texts(0, back.Len()), texts) {
		t.Errorf("%d groups hold %d rows of %d texts", file.NumRowGroups(), back.Len(), len(back.Dict))
	}
}

func TestAFolderOfPartsIsOneTable(t *testing.T) {
	db, _ := everyType(t, 1)
	folder := t.TempDir()
	export := func(query, to, options string) {
		if _, err := db.ExecContext(t.Context(), fmt.Sprintf("COPY (%s) TO '%s' (FORMAT parquet%s)", query, filepath.Join(folder, to), options)); err != nil {
			t.Fatal(err)
		}
	}
	export("FROM (VALUES (1, 'x', 2023, 'a/b'), (NULL, 'y', 2023, 'a/b'), (3, 'x', 2024, NULL), (4, NULL, 2025, 'c')) t(n, s, year, place)", "sales", ", PARTITION_BY (year, place)")
	export("SELECT 1 AS n", "data_2023.parquet", "")
	export("SELECT 1 AS n", "data_2024.parquet", "")
	sales := filepath.Join(folder, "sales")
	if got := tabletest.Spell(read(t, sales)); got != "n:int32=1|~|3|4 s:text=x|y|x|~ year:int64=2023|2023|2024|2025 place:text=a/b|a/b|~|c" {
		t.Error(got)
	}
	if years := filepath.Dir(save(t, "data_2024.parquet", []byte("PAR1"))); loaders.Split(loaders.Options{}, years)[0][0] == years {
		t.Error("a year's file is taken for a part")
	}
	if datasets := loaders.Split(loaders.Options{}, folder); len(datasets) != 3 {
		t.Errorf("the outer folder holds %q", datasets)
	}
	export("SELECT 1 AS other", "sales/year=2025/place=c/data_1.parquet", "")
	if _, err := loaders.Open(t.Context(), loaders.Options{}, sales); err == nil || !strings.Contains(err.Error(), "columns differ") {
		t.Errorf("unlike parts give %v", err)
	}
}

func TestDamageIsAnErrorOrATableThatCanBeRead(t *testing.T) {
	_, source := everyType(t, 40)
	whole, _ := os.ReadFile(source)
	file, stream := arrowFiles(t)
	rng, path := rand.New(rand.NewPCG(1, 2)), save(t, "damaged", nil)
	for _, content := range [][]byte{whole, file, stream} {
		if _, err := loaders.Open(t.Context(), loaders.Options{}, save(t, "short", content[:len(content)-30])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("cut short: %v", err)
		}
		for range 300 {
			damaged := bytes.Clone(content)
			damaged[rng.IntN(len(damaged))] ^= 1 << rng.IntN(8)
			_ = os.WriteFile(path, damaged, 0o600)
			if dataset, err := loaders.Open(t.Context(), loaders.Options{}, path); err == nil {
				tabletest.Spell(dataset.(*data.Table))
			}
		}
	}
}
