package delimited

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"vitrine/internal/parallel"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/internal/content"
)

// Block is a run of rows. Its memory is reused once the function that got it returns.
type Block struct {
	*content.Block
	// Columns holds the cells, column by column; it is nil for the columns that are not wanted.
	Columns [][]string

	starts []int // of the rows in Text
}

// Rows returns the number of rows.
func (b *Block) Rows() int { return len(b.starts) }

// Line returns the line of the file that a row starts on.
func (b *Block) Line(row int) int { return b.LineAt(b.starts[row]) }

var blocks = sync.Pool{New: func() any { return &Block{} }}

// Scan hands all rows to use, in blocks, on all cores and in no set order.
func (f *File) Scan(ctx context.Context, wanted []bool, use func(*Block) error) error {
	f.text.Whole, f.text.LeastBlock = f.whole, min(len(f.Names)*content.BlockBytes>>9, content.LongestRecord/4)
	return f.text.Scan(ctx, func(text *content.Block) error {
		b := blocks.Get().(*Block)
		defer blocks.Put(b)
		b.Block = text
		if err := f.fill(b, wanted); err != nil {
			return err
		}
		return use(b)
	})
}

// whole keeps the header and what is above it in the first block.
func (f *File) whole(text string, first bool) int {
	end := f.wholeRecords(text)
	for s, i := f.split(text[:end]), 0; first && i < f.skip; i++ {
		if !s.next() {
			return 0
		}
	}
	return end
}

// fill splits a block's text into its columns.
func (f *File) fill(b *Block, wanted []bool) error {
	b.starts = b.starts[:0]
	b.Columns = slices.Grow(b.Columns[:0], len(wanted))[:len(wanted)]
	for column := range wanted {
		if b.Columns[column] = b.Columns[column][:0]; !wanted[column] {
			b.Columns[column] = nil
		}
	}
	s := f.split(b.Text)
	for i := 0; b.Number == 0 && i < f.skip; i++ {
		s.next()
	}
	for s.next() {
		fields := s.fields
		if s.open {
			return fmt.Errorf("line %d has a quote that is never closed, or one inside quotes that is not doubled; mend it", b.LineAt(s.start))
		}
		if s.blank || isFence(fields) || f.isHeader(fields) {
			continue
		}
		if len(fields) > len(wanted) && strings.Join(fields[len(wanted):], "") != "" {
			return fmt.Errorf("line %d has %d fields and the header %d; quote values that hold %q, or set --delimiter or --skip",
				b.LineAt(s.start), len(fields), len(wanted), f.delimiter)
		}
		b.starts = append(b.starts, s.start)
		if rows := len(b.starts); rows&(rows-1) == 0 { // short rows under a wide header take far more than their text
			if err := columns.CheckFits(int64(rows), 2*parallel.Cores*len(wanted)*int(unsafe.Sizeof(""))); err != nil {
				return err
			}
		}
		for column, want := range wanted {
			if want && column < len(fields) {
				b.Columns[column] = append(b.Columns[column], fields[column])
			} else if want {
				b.Columns[column] = append(b.Columns[column], "")
			}
		}
	}
	if b.Last {
		return f.dropFooter(b)
	}
	return nil
}

// isHeader spots the header of a file that was joined to this one. In one column of words it may as well be a value.
func (f *File) isHeader(fields []string) bool {
	return len(f.header) > 1 && len(fields) == len(f.header) && fields[1] == f.header[1] &&
		strings.TrimPrefix(fields[0], "\ufeff") == f.header[0] && slices.Equal(fields[1:], f.header[1:])
}
