// Package tabletest helps to test the table formats.
package tabletest

import (
	"fmt"
	"strings"

	"vitrine/engine/data"
)

// Spell writes a table as "name:type=cell|cell", with ~ for null.
func Spell(table *data.Table) string {
	var columns []string
	for _, column := range table.Columns {
		texts := make([]string, table.Rows)
		for row := range texts {
			if texts[row] = column.Text(row); column.IsNull(row) {
				texts[row] = "~"
			}
		}
		columns = append(columns, fmt.Sprintf("%s:%s=%s", column.Name, column.Type, strings.Join(texts, "|")))
	}
	return strings.Join(columns, " ")
}
