package delimited

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
)

// dropFooter leaves out the last rows if told to, and asks if they look like totals or notes.
func (f *File) dropFooter(b *Block) error {
	if f.opts.Footer == nil {
		return f.askFooter(b)
	}
	rows := b.Rows() - *f.opts.Footer
	if rows < 0 {
		return fmt.Errorf("--footer can leave out at most %d rows of this file", b.Rows())
	}
	b.starts = b.starts[:rows]
	for column, texts := range b.Columns {
		b.Columns[column] = texts[:min(rows, len(texts))]
	}
	return nil
}

func (f *File) askFooter(b *Block) error {
	const longestFooter = 20
	var first []string
	rows := 0
	for ; rows < min(b.Rows(), longestFooter); rows++ {
		s := f.split(b.Text[b.starts[b.Rows()-1-rows]:])
		if s.next(); !f.isFooter(s.fields) {
			break
		}
		first = s.fields
	}
	if rows == 0 || rows == min(b.Rows(), longestFooter) {
		return nil
	}
	without, with := f.opts, f.opts
	without.Footer, with.Footer = new(rows), new(0)
	return &loaders.ChoiceError{
		Cause:   fmt.Sprintf("line %d (%s) looks like a total or a note below the table", b.Line(b.Rows()-rows), f.excerpt(first)),
		Option:  "footer",
		Choices: []loaders.Choice{{Value: strconv.Itoa(rows), Detail: "leave it out", Options: without}, {Value: "0", Detail: "it is data", Options: with}},
	}
}

var totals = []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "totaal", "totale", "total général", "итого", "合計", "合计"}

func (f *File) isFooter(fields []string) bool {
	if len(fields) == 1 {
		return len(f.Names) > 2 || len(f.Names) == 2 && strings.Contains(fields[0], " ")
	}
	label := fields[max(0, slices.IndexFunc(fields, func(field string) bool { return cells.Classify(field) == cells.Word }))]
	if !slices.Contains(totals, strings.ToLower(strings.TrimRight(label, ":"))) {
		return false
	}
	// A word that other rows have too is a category.
	uses := 0
	for _, row := range f.Sample {
		if slices.Contains(row, label) {
			uses++
		}
	}
	return uses <= 1
}
