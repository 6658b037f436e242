package loaders

import (
	"slices"
	"strings"

	"vitrine/engine/data"
)

// Unread is the type of a column that Options.Columns leaves out.
var Unread = data.ColumnType{Source: "unread"}

// Wants reports whether a table's column is to be read.
func (o Options) Wants(column string) bool {
	return o.Columns == nil || slices.ContainsFunc(o.Columns, func(name string) bool { return strings.EqualFold(name, column) })
}

// dropUnwanted gives the same table for a format that cannot pass over a column.
func dropUnwanted(table *data.Table, opts Options) {
	for i, column := range table.Columns {
		if !opts.Wants(column.Name) {
			table.Columns[i] = &data.Column{Name: column.Name, Type: Unread}
		}
	}
}
