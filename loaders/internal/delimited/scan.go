package delimited

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"vitrine/internal/parallel"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/internal/content"
)

// Block is a run of rows. Its memory is reused once the function that got it returns.
type Block struct {
	// Number counts the blocks from 0.
	Number int
	// Columns holds the cells, column by column; it is nil for the columns that are not wanted.
	Columns [][]string
	// Reached is the fraction of the file that has been read, to a little past the block.
	Reached float64

	raw    []byte
	text   string
	line   int   // the lines before it
	starts []int // of the rows in text
	last   bool
}

// Rows returns the number of rows.
func (b *Block) Rows() int { return len(b.starts) }

// Line returns the line of the file that a row starts on.
func (b *Block) Line(row int) int { return b.lineAt(b.starts[row]) }

func (b *Block) lineAt(offset int) int { return b.line + countLines(b.text[:offset]) + 1 }

const longestRecord = 64 << 20

// blockBytes is a variable for tests to lower.
var blockBytes = 1 << 20

var blocks = sync.Pool{New: func() any { return &Block{} }}

// Scan hands all rows to use, in blocks, on all cores and in no set order.
func (f *File) Scan(ctx context.Context, wanted []bool, use func(*Block) error) error {
	watched, read := content.Watch(ctx)
	text, err := content.OpenText(watched, f.src, f.opts.Encoding)
	if err != nil {
		return err
	}
	defer text.Close()
	running, stop := context.WithCancel(ctx)
	defer stop()
	var crew parallel.Crew
	var lock sync.Mutex
	var failure error
	earliest := 0
	err = f.cut(running, text, func(b *Block) {
		b.Reached = *read
		crew.Go(func() {
			defer blocks.Put(b)
			err := f.fill(b, wanted)
			if err == nil {
				err = use(b)
			}
			lock.Lock()
			defer lock.Unlock()
			if err != nil && (failure == nil || b.Number < earliest) {
				failure, earliest = err, b.Number
				stop()
			}
		})
	})
	if crew.Wait(); failure != nil {
		return failure
	}
	return content.Unreadable(err)
}

func asString(raw []byte) string { return unsafe.String(unsafe.SliceData(raw), len(raw)) }

// cut reads blocks of whole records. The last one takes in the one before it, so that it holds any footer.
func (f *File) cut(ctx context.Context, text io.Reader, emit func(*Block)) error {
	var held *Block
	var rest []byte
	for number, line := 0, 0; ctx.Err() == nil; {
		b := blocks.Get().(*Block)
		size := max(blockBytes, 2*len(rest), min(len(f.Names)*blockBytes>>9, longestRecord/4))
		b.raw = append(slices.Grow(b.raw[:0], size), rest...)
		var err error
		for n := 0; len(b.raw) < size && err == nil; b.raw = b.raw[:len(b.raw)+n] {
			n, err = text.Read(b.raw[len(b.raw):size])
		}
		b.Number, b.line, b.last = number, line, false
		if errors.Is(err, io.EOF) {
			if held != nil {
				held.raw = append(held.raw, b.raw...)
				b = held
			}
			b.last = true
			emit(b)
			return nil
		} else if err != nil {
			return err
		}
		end := f.wholeRecords(asString(b.raw))
		if number == 0 && !f.passesHeader(asString(b.raw[:end])) {
			end = 0
		}
		rest, b.raw = append(rest[:0], b.raw[end:]...), b.raw[:end]
		if len(rest) > longestRecord {
			return fmt.Errorf("line %d starts a row of over %d MB; look there for a quote that is never closed", line+1, longestRecord>>20)
		}
		if end > 0 {
			number, line = number+1, line+countLines(asString(b.raw))
			if held != nil {
				emit(held)
			}
			held = b
		}
	}
	return ctx.Err()
}

func (f *File) passesHeader(text string) bool {
	s := f.split(text)
	for range f.skip {
		if !s.next() {
			return false
		}
	}
	return true
}

// fill splits a block's text into its columns.
func (f *File) fill(b *Block, wanted []bool) error {
	decoded, assumed := content.ToUTF8(b.raw)
	if assumed {
		f.western.Store(true)
	}
	b.text, b.starts = asString(decoded), b.starts[:0]
	b.Columns = slices.Grow(b.Columns[:0], len(wanted))[:len(wanted)]
	for column := range wanted {
		if b.Columns[column] = b.Columns[column][:0]; !wanted[column] {
			b.Columns[column] = nil
		}
	}
	s := f.split(b.text)
	for i := 0; b.Number == 0 && i < f.skip; i++ {
		s.next()
	}
	for s.next() {
		fields := s.fields
		if s.open {
			return fmt.Errorf("line %d has a quote that is never closed; mend it", b.lineAt(s.start))
		}
		if s.blank || isFence(fields) || f.isHeader(fields) {
			continue
		}
		if len(fields) > len(wanted) && strings.Join(fields[len(wanted):], "") != "" {
			return fmt.Errorf("line %d has %d fields and the header %d; quote values that hold %q, or set --delimiter or --skip",
				b.lineAt(s.start), len(fields), len(wanted), f.delimiter)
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
	if b.last {
		return f.dropFooter(b)
	}
	return nil
}

// isHeader spots the header of a file that was joined to this one. In one column of words it may as well be a value.
func (f *File) isHeader(fields []string) bool {
	return len(f.header) > 1 && len(fields) == len(f.header) && fields[1] == f.header[1] &&
		strings.TrimPrefix(fields[0], "\ufeff") == f.header[0] && slices.Equal(fields[1:], f.header[1:])
}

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
		s := f.split(b.text[b.starts[b.Rows()-1-rows]:])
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
