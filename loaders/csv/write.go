package csv

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Writer writes a table that comes in batches of rows, in UTF-8.
type Writer struct {
	out       io.Writer
	delimiter byte
	special   [256]bool // bytes that call for quotes
	started   bool
	line      parallel.Line
}

// NewWriter returns a writer to out, which it never closes. The delimiter is one that no number or date holds.
func NewWriter(out io.Writer, delimiter byte) *Writer {
	w := &Writer{out: out, delimiter: delimiter}
	w.special['"'], w.special['\r'], w.special['\n'], w.special[delimiter] = true, true, true, true
	return w
}

// partBytes is about how much of a table one core formats at a time.
const partBytes = 256 << 10

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write adds rows, which must not change until Close. The first batch, which may be empty, gives the header.
func (w *Writer) Write(ctx context.Context, batch *data.Table) (err error) {
	if !w.started {
		w.started = true
		header := &data.Table{}
		for _, name := range batch.Names() {
			header.Columns = append(header.Columns, data.TextColumn("", []string{name}))
		}
		err = w.add(header, 0, 1)
	}
	for first, rows := 0, partBytes/batch.RowSize()+1; first < batch.Rows && err == nil; first += rows {
		err = cmp.Or(w.add(batch, first, min(first+rows, batch.Rows)), ctx.Err())
	}
	return err
}

// Close waits until all rows are written.
func (w *Writer) Close() error { return w.line.Wait() }

func (w *Writer) add(batch *data.Table, first, end int) error {
	return w.line.Add(func() func() error {
		text := buffers.Get().(*[]byte)
		*text = w.format((*text)[:0], batch.Columns, first, end)
		return func() error {
			defer buffers.Put(text)
			_, err := w.out.Write(*text)
			return err
		}
	})
}

func (w *Writer) format(to []byte, columns []*data.Column, first, end int) []byte {
	texts := make([][]string, len(columns))
	for i, column := range columns {
		if column.Type.Base == data.ColText {
			texts[i] = column.Texts(first, end)
		}
	}
	for row := first; row < end; row++ {
		for i, column := range columns {
			start := len(to)
			switch {
			case texts[i] != nil:
				to = w.appendCell(to, Inert(texts[i][row-first]))
			case column.Type.Dims > 0:
				to = w.appendCell(to, column.Text(row))
			default:
				to = column.AppendText(to, row)
			}
			if i == 0 && len(to) == start && isBlank(columns, row) { // quotes tell a row of nulls from a blank line
				to = append(to, `""`...)
			}
			if i < len(columns)-1 {
				to = append(to, w.delimiter)
			}
		}
		to = append(to, '\n')
	}
	return to
}

func (w *Writer) appendCell(to []byte, text string) []byte {
	quote := text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ') // many readers trim a bare field
	for i := 0; i < len(text) && !quote; i++ {
		quote = w.special[text[i]]
	}
	if !quote {
		return append(to, text...)
	}
	return append(append(append(to, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func isBlank(columns []*data.Column, row int) bool {
	return !slices.ContainsFunc(columns, func(c *data.Column) bool {
		return !c.IsNull(row) && (c.Type.Base != data.ColText || c.Text(row) != "")
	})
}

// formula matches what follows a sign or an @ if it calls a function, computes, or names a cell or another program.
var formula = regexp.MustCompile(`(?s)[\pL\pN"'].*[-+*/^&=<>!|:%(]|[-+*/^&=<>!|:(\[{$"'].*[\pL\pN]|^\s*[A-Za-z]{1,3}\d+\s*$`)

// Inert puts an apostrophe before text that a spreadsheet would run as a formula. Words such as "-" and "+ve" stay as they are.
func Inert(text string) string {
	if text == "" || text[0] > '@' {
		return text
	}
	start := strings.TrimLeft(text, " \t\r\n")
	if start == "" {
		return text
	}
	if start[0] == '=' || strings.IndexByte("+-@", start[0]) >= 0 && formula.MatchString(start[1:]) {
		return "'" + text
	}
	return text
}
