package query_test

import (
	dbsql "database/sql"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
)

// oracle holds the same tables on the GPU and in DuckDB.
type oracle struct {
	*testing.T
	dev     *engine.Device
	session *query.Session
	db      *dbsql.DB
}

// lowered makes a few hundred rows fill a buffer, and leaves one binding for look-ups.
var lowered = engine.Options{Limits: engine.Limits{BufferBytes: 24 << 10, StorageBuffers: 7, Groups: 2, SharedBytes: 2048}}

func newOracle(t *testing.T, options ...engine.Options) *oracle {
	o := &oracle{T: t, dev: enginetest.Device(t, options...)}
	if o.dev.Limits.StorageBuffers == lowered.Limits.StorageBuffers {
		o.dev.Info.Software = false // so that llvmpipe also runs the shaders that are written for GPUs
	}
	o.session = query.NewSession(o.dev)
	var err error
	if o.db, err = dbsql.Open("duckdb", "?threads=1"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		o.db.Close()
		if o.session.Release(); o.dev.Usage() != (engine.Usage{}) {
			t.Errorf("left on the GPU: %+v", o.dev.Usage())
		}
	})
	return o
}

func duckType(typ data.ColumnType) string {
	name := map[data.ColumnBase]string{
		data.ColBool: "BOOLEAN", data.ColInt8: "TINYINT", data.ColInt16: "SMALLINT", data.ColInt32: "INTEGER", data.ColInt64: "BIGINT",
		data.ColInt128: "HUGEINT", data.ColUint8: "UTINYINT", data.ColUint16: "USMALLINT", data.ColUint32: "UINTEGER",
		data.ColUint64: "UBIGINT", data.ColFloat32: "FLOAT", data.ColFloat64: "DOUBLE", data.ColDate: "DATE", data.ColTime: "TIME",
		data.ColTimestamp: map[int]string{0: "TIMESTAMP_S", 3: "TIMESTAMP_MS", 6: "TIMESTAMP", 9: "TIMESTAMP_NS"}[typ.Scale],
		data.ColText:      "VARCHAR",
		data.ColDecimal:   fmt.Sprintf("DECIMAL(18,%d)", typ.Scale), data.ColDecimal128: fmt.Sprintf("DECIMAL(38,%d)", typ.Scale),
	}[typ.Base]
	if typ.Dims > 0 {
		return name + "[]"
	}
	return name
}

func (o *oracle) add(name string, table *data.Table) *query.Table {
	o.Helper()
	added, err := o.session.Add(o.Context(), name, table)
	if err != nil {
		o.Fatal(err)
	}
	var columns []string
	for _, c := range table.Columns {
		cells := make([]string, table.Rows)
		for row := range cells {
			if cells[row] = c.Text(row); c.IsNull(row) {
				cells[row] = "␀"
			}
		}
		columns = append(columns, fmt.Sprintf("CAST(nullif(unnest(string_split('%s', '␟')[:%d]), '␀') AS %s) AS %s",
			strings.ReplaceAll(strings.Join(cells, "␟"), "'", "''"), table.Rows, duckType(c.Type), query.QuoteName(c.Name)))
	}
	if _, err := o.db.Exec("CREATE OR REPLACE TABLE " + name + " AS SELECT " + strings.Join(columns, ", ")); err != nil {
		o.Fatal(err)
	}
	return added
}

// storageBlocks matches a block, or a file that has one.
var storageBlocks = regexp.MustCompile(`\bbuffer |(status|filter|selected|aggregate)\.glsl`)

func (o *oracle) fetch(text string, params query.Params) (*data.Table, error) {
	q, err := sql.Parse(text)
	if err != nil {
		return nil, err
	}
	result, err := o.session.Run(o.Context(), q, params)
	if err != nil {
		return nil, err
	}
	defer result.Release()
	for _, step := range result.Plan {
		if bound := len(storageBlocks.FindAllString(step.GLSL, -1)); bound > o.dev.Limits.StorageBuffers {
			o.Errorf("%s\nbinds %d buffers in the step %q", text, bound, step.Text)
		}
	}
	return result.ReadAll(o.Context())
}

func (o *oracle) ask(text string) (rows [][]any, err error) {
	cursor, err := o.db.Query(text)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	names, _ := cursor.Columns()
	for cursor.Next() {
		row, targets := make([]any, len(names)), make([]any, len(names))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := cursor.Scan(targets...); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, cursor.Err()
}

// agree checks queries that give their rows in a set order.
func (o *oracle) agree(queries ...string) {
	o.Helper()
	for _, text := range queries {
		if err := o.compare(text, text); err != nil {
			o.Errorf("%s\nDuckDB: %v", text, err)
		}
	}
}

// compare returns DuckDB's error, if it has no answer.
func (o *oracle) compare(ours, theirs string) error {
	o.Helper()
	want, err := o.ask(theirs)
	if err != nil {
		return err
	}
	got, err := o.fetch(ours, nil)
	switch {
	case err != nil:
		o.Errorf("%s\n%v", ours, err)
	case got.Rows != len(want):
		o.Errorf("%s\n%d rows, want %d", ours, got.Rows, len(want))
	default:
		for i, c := range got.Columns {
			for row := range want {
				if !equal(c.Value(row), want[row][i]) {
					o.Errorf("%s\nrow %d, column %s: %v, want %v\nin %v", ours, row, c.Name, c.Value(row), want[row][i], want[row])
					break
				}
			}
		}
	}
	return nil
}

func exact(value any) *big.Rat {
	switch v := value.(type) {
	case data.Decimal:
		return v.Rat()
	case duckdb.Decimal:
		return data.Decimal{Units: v.Value, Scale: int(v.Scale)}.Rat()
	case float32:
		return new(big.Rat).SetFloat64(float64(v))
	case float64:
		return new(big.Rat).SetFloat64(v)
	case string, bool, nil, time.Time:
		return nil
	}
	number, _ := new(big.Rat).SetString(fmt.Sprint(value))
	return number
}

// equal allows floats the last few bits, in which sums, logarithms and DuckDB's own conversions differ.
func equal(got, want any) bool {
	if clock, isTime := got.(time.Duration); isTime {
		got = time.Time{}.Add(clock)
	}
	a, b := exact(got), exact(want)
	if a == nil || b == nil {
		return fmt.Sprint(got) == fmt.Sprint(want)
	}
	if !slices.Contains([]string{"float32", "float64"}, fmt.Sprintf("%T", want)) {
		return a.Cmp(b) == 0
	}
	x, _ := a.Float64()
	y, _ := b.Float64()
	return math.Abs(x-y) <= 1e-11*math.Abs(y)
}
