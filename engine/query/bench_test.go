package query_test

import (
	"testing"

	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
)

// BenchmarkPlanning runs on so few rows that the time is what every query pays on the host.
func BenchmarkPlanning(b *testing.B) {
	session, m := query.NewSession(enginetest.Device(b)), newMaker(1)
	must(session.Add(b.Context(), "t", data.NewTable(data.ColumnOf("ref", drawn(8, func(row int) uint32 { return uint32(row % 2) })))))
	must(session.Add(b.Context(), "d", m.dims(2)))
	q := must(sql.Parse(`SELECT t.ref, a.plain, a.tiny, b.tiny FROM t JOIN d a ON a.rowid = t.ref JOIN d b ON b.rowid = t.ref
		WHERE a.tiny <> 3 AND b.tiny <> 5 AND a.plain >= 0.125 AND a.single >= 0.125 AND a.plain < 0.75 AND a.single < 0.75`))
	for b.Loop() {
		must(session.Fetch(b.Context(), q, nil))
	}
}
