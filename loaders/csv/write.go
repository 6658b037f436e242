package csv

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Writer writes a table that comes in batches of rows, in UTF-8.
type Writer struct {
	out       io.Writer
	delimiter rune
	special   [256]bool // bytes that may call for quotes
	started   bool
	line      parallel.Line
}

// NewWriter returns a writer to out, which it never closes.
func NewWriter(out io.Writer, delimiter rune) *Writer {
	w := &Writer{out: out, delimiter: delimiter}
	for _, b := range []byte("\"\r\n" + string(delimiter)) {
		w.special[b] = true
	}
	return w
}

// partCells is how many one core formats at a time.
const partCells = 1 << 16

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
	for first, rows := 0, partCells/(len(batch.Columns)+1)+1; first < batch.Rows && err == nil; first += rows {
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
	var quoted bytes.Buffer
	records := csv.NewWriter(&quoted)
	records.Comma = w.delimiter
	quote := func(to []byte, cell string) []byte {
		quoted.Reset()
		_ = records.WriteAll([][]string{{cell}}) // Writing to memory cannot fail.
		return append(to, bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))...)
	}
	texts := make([][]string, len(columns))
	for i, column := range columns {
		if column.Type.Base == data.ColText {
			texts[i] = column.Texts(first, end)
		}
	}
	for row := first; row < end; row++ {
		for i, column := range columns {
			start := len(to)
			if texts[i] == nil {
				if to = column.AppendText(to, row); w.hasSpecial(to[start:]) {
					to = quote(to[:start], string(to[start:]))
				}
			} else if text := texts[i][row-first]; text != "" {
				if to = append(to, text...); !isAlphanumeric(text[0]) || w.hasSpecial(to[start:]) {
					to = quote(to[:start], Inert(text))
				}
			}
			if i == 0 && len(to) == start && isBlank(columns, row) { // quotes tell a row of nulls from a blank line
				to = append(to, `""`...)
			}
			if i < len(columns)-1 {
				to = utf8.AppendRune(to, w.delimiter)
			}
		}
		to = append(to, '\n')
	}
	return to
}

func (w *Writer) hasSpecial(cell []byte) bool {
	for _, b := range cell {
		if w.special[b] {
			return true
		}
	}
	return false
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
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
	start := strings.TrimLeft(text, " \t\r\n")
	if start == "" {
		return text
	}
	if start[0] == '=' || strings.IndexByte("+-@", start[0]) >= 0 && formula.MatchString(start[1:]) {
		return "'" + text
	}
	return text
}
