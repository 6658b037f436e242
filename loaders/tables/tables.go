// Package tables makes every table format known to loaders.Open, and picks a writer by a file's name.
package tables

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"vitrine/engine/data"
	_ "vitrine/loaders/arrow" // registers itself
	"vitrine/loaders/csv"
	_ "vitrine/loaders/json" // registers itself
	"vitrine/loaders/parquet"
)

// Writer takes a table in batches of rows.
type Writer interface {
	// Write adds rows, which must not change until Close, as they are encoded meanwhile. The first batch, which may be empty, sets the columns.
	Write(context.Context, *data.Table) error
	// Close ends the table, and leaves the destination open.
	Close() error
}

// Extensions lists what NewWriter knows.
var Extensions = []string{".csv", ".tsv", ".parquet"}

// NewWriter returns a writer to out, of the format that name ends in.
func NewWriter(out io.Writer, name string) (Writer, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv":
		return csv.NewWriter(out, ','), nil
	case ".tsv":
		return csv.NewWriter(out, '\t'), nil
	case ".parquet":
		return parquet.NewWriter(out), nil
	}
	return nil, fmt.Errorf("a table's name must end in one of %s", strings.Join(Extensions, ", "))
}
