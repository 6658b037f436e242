// Package sql turns SQL text into a query tree. DuckDB parses the text and does nothing else with it.
// The way back is Query.String.
package sql

import (
	dbsql "database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	_ "github.com/duckdb/duckdb-go/v2" // the parser

	"vitrine/engine/query"
)

var parser = sync.OnceValues(func() (*dbsql.DB, error) {
	return dbsql.Open("duckdb", "?threads=1&enable_external_access=false&autoinstall_known_extensions=false&autoload_known_extensions=false")
})

// Parse reads one SELECT. A fault in the text is a *query.Error. Any goroutine may call it.
func Parse(text string) (query.Query, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return query.Query{}, &query.Error{Message: "the query is not UTF-8 text"}
	}
	db, err := parser()
	if err != nil {
		return query.Query{}, fmt.Errorf("starting the SQL parser: %w", err)
	}
	var serialized []byte
	const serialize = "SELECT json_serialize_sql(?::VARCHAR, skip_null := true)::VARCHAR"
	if err := db.QueryRow(serialize, text).Scan(&serialized); err != nil {
		return query.Query{}, fmt.Errorf("parsing the query: %w", err)
	}
	var parsed script
	if err := json.Unmarshal(serialized, &parsed); err != nil {
		return query.Query{}, fmt.Errorf("parsing the query: %w", err)
	}
	r := reader{text: text}
	q := r.script(parsed)
	return q, r.err
}

// ParseExpr reads one expression, such as a filter.
func ParseExpr(text string) (query.Expr, error) {
	q, err := Parse("FROM t WHERE " + text)
	if err == nil && q.String() != (query.Query{Columns: q.Columns, Source: q.Source, Filter: q.Filter}).String() {
		err = &query.Error{Message: "only one expression may stand here"}
	}
	return q.Filter, err
}
