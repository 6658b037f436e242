package csv

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Writer writes a table that comes in batches of rows, in UTF-8.
type Writer struct {
	out       io.Writer
	delimiter rune
	started   bool
}

// NewWriter returns a writer to out, which it never closes.
func NewWriter(out io.Writer, delimiter rune) *Writer { return &Writer{out: out, delimiter: delimiter} }

// partRows is how many rows one core formats at a time.
const partRows = 4096

// Write adds rows. The first batch, which may be empty, gives the header.
func (w *Writer) Write(ctx context.Context, batch *data.Table) error {
	if !w.started {
		w.started = true
		header := w.format(len(batch.Columns), 0, 1, func(_, column int) string { return Inert(batch.Columns[column].Name) })
		if _, err := w.out.Write(header); err != nil {
			return err
		}
	}
	cell := func(row, place int) string {
		if column := batch.Columns[place]; column.Type.Base != data.ColText {
			return column.Text(row)
		}
		return Inert(batch.Columns[place].Text(row))
	}
	parts := make([][]byte, 2*parallel.Cores)
	for first := 0; first < batch.Rows; first += len(parts) * partRows {
		err := parallel.For(ctx, len(parts), func(i int) error {
			parts[i] = w.format(len(batch.Columns), first+i*partRows, min(first+(i+1)*partRows, batch.Rows), cell)
			return nil
		})
		if err != nil {
			return err
		}
		if _, err := w.out.Write(bytes.Join(parts, nil)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) format(width, first, end int, cell func(row, column int) string) []byte {
	var text bytes.Buffer
	records := csv.NewWriter(&text)
	records.Comma = w.delimiter
	record := make([]string, width)
	for row := first; row < end; row++ {
		length := 0
		for column := range record {
			record[column] = cell(row, column)
			length += len(record[column])
		}
		if length == 0 { // quotes tell a row of nulls from a blank line
			records.Flush()
			text.WriteString(`""`)
		}
		_ = records.Write(record) // Writing to memory cannot fail.
	}
	records.Flush()
	return text.Bytes()
}

// Close does nothing, as Write holds nothing back.
func (*Writer) Close() error { return nil }

// formula matches what follows a sign or an @ if it calls a function, computes, or names a cell or another program.
var formula = regexp.MustCompile(`(?s)[\pL\pN"'].*[-+*/^&=<>!|:%(]|[-+*/^&=<>!|:(\[{$"'].*[\pL\pN]|^\s*[A-Za-z]{1,3}\d+\s*$`)

// Inert puts an apostrophe before text that a spreadsheet would run as a formula. Words such as "-" and "+ve" stay as they are.
func Inert(text string) string {
	start := strings.TrimLeft(text, " \t\r\n")
	if start == "" {
		return text
	}
	if start[0] == '=' || strings.IndexByte("+-@", start[0]) >= 0 && formula.MatchString(start[1:]) {
		return "'" + text
	}
	return text
}
