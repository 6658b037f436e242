package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/internal/format"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	stat, err := file.Stat()
	return err == nil && stat.Mode()&os.ModeCharDevice != 0
}

// printRowsAsJSON prints an object with columns, rows and further fields, a batch of rows at a time.
func printRowsAsJSON(ctx context.Context, w io.Writer, table *query.Table, after report) error {
	names, _ := json.Marshal(table.Names())
	rest, err := after.MarshalJSON()
	if err != nil {
		return err
	}
	out, separator := bufio.NewWriter(w), ""
	fmt.Fprintf(out, `{"columns":%s,"rows":[`, names)
	for batch, err := range table.Batches(ctx) {
		if err != nil {
			return err
		}
		cells := make([][]byte, len(batch.Columns))
		for row := range batch.Rows {
			for i, column := range batch.Columns {
				if cells[i], err = json.Marshal(cellForJSON(column, row)); err != nil {
					return err
				}
			}
			fmt.Fprintf(out, "%s[%s]", separator, bytes.Join(cells, []byte(",")))
			separator = ","
		}
	}
	fmt.Fprintf(out, "],%s\n", rest[1:])
	return out.Flush()
}

func cellForJSON(column *data.Column, row int) any {
	if column.Type.IsTemporal() && !column.IsNull(row) {
		return column.Text(row)
	}
	return finite(column.Value(row))
}

// printRows shows people the first and last rows.
func printRows(ctx context.Context, w io.Writer, table *query.Table, took time.Duration) error {
	const half = 20
	lines := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	printLine := func(cell func(column int) string) {
		for i := range table.Columns {
			quoted := strconv.QuoteToGraphic(cell(i)) // so that no text can steer the terminal
			fmt.Fprint(lines, strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1:len(quoted)-1]), "\t")
		}
		fmt.Fprintln(lines)
	}
	printLine(func(i int) string { return table.Columns[i].Name })
	for _, first := range []int{0, max(table.Rows-half, half)} {
		if first > half {
			printLine(func(int) string { return "…" })
		}
		rows, err := table.Read(ctx, first, half)
		if err != nil {
			return err
		}
		for row := range rows.Rows {
			printLine(func(i int) string {
				if rows.Columns[i].IsNull(row) {
					return "NULL"
				}
				return rows.Columns[i].Text(row)
			})
		}
	}
	if err := lines.Flush(); err != nil {
		return err
	}
	count := format.Count(table.Rows) + " rows"
	if table.Rows == 1 {
		count = "1 row"
	}
	_, err := fmt.Fprintf(w, "%s in %s\n", count, format.Duration(took))
	return err
}
