package content

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"vitrine/internal/parallel"
)

// LongestRecord is the most bytes that one row of text may have.
const LongestRecord = 64 << 20

// BlockBytes is the usual size of a block. It is a variable for tests to lower.
var BlockBytes = 1 << 20

// Block is some whole records of a text. Its memory is reused once the function that got it returns.
type Block struct {
	// Text is UTF-8.
	Text string
	// Number counts the blocks from 0.
	Number int
	// Last marks the final block, which has at least the usual size if the text does, and so holds any footer.
	Last bool
	// Reached is the fraction of the text that has been read, to a little past the block.
	Reached float64

	raw  []byte
	line int // the lines before it
}

// LineAt returns the line of the file that a place in Text is on.
func (b *Block) LineAt(offset int) int { return b.line + CountLines(b.Text[:offset]) + 1 }

// CountLines counts the ends of lines.
func CountLines(text string) int {
	if lines := strings.Count(text, "\n"); lines > 0 {
		return lines
	}
	return strings.Count(text, "\r")
}

// Records is a text that is made of records.
type Records struct {
	// Open streams the text, and reports its progress.
	Open func(context.Context) (io.ReadCloser, error)
	// Whole returns the length of some complete records at the start of what is yet to be cut, or 0.
	Whole func(text string, first bool) int
	// LeastBlock asks for larger blocks than the usual.
	LeastBlock int

	western atomic.Bool
}

// Notes tell the user what Scan had to assume.
func (r *Records) Notes() []string {
	if !r.western.Load() {
		return nil
	}
	return []string{"The text is not UTF-8, and is read as Windows-1252. If its letters look wrong, set the encoding."}
}

var blocks = sync.Pool{New: func() any { return &Block{} }}

// Scan hands all blocks to use, on all cores and in no set order. Of several failures it returns the first in the text.
func (r *Records) Scan(ctx context.Context, use func(*Block) error) error {
	watched, read := Watch(ctx)
	text, err := r.Open(watched)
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
	err = r.cut(running, text, func(b *Block) {
		b.Reached = *read
		crew.Go(func() {
			defer blocks.Put(b)
			decoded, assumed := ToUTF8(b.raw)
			if b.Text = AsString(decoded); assumed {
				r.western.Store(true)
			}
			err := use(b)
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
	return Unreadable(err)
}

// AsString shares the memory of raw.
func AsString(raw []byte) string { return unsafe.String(unsafe.SliceData(raw), len(raw)) }

// cut reads the blocks. The last one takes in the one before it.
func (r *Records) cut(ctx context.Context, text io.Reader, emit func(*Block)) error {
	var held *Block
	var rest []byte
	for number, line := 0, 0; ctx.Err() == nil; {
		b := blocks.Get().(*Block)
		size := max(BlockBytes, 2*len(rest), r.LeastBlock)
		b.raw = append(slices.Grow(b.raw[:0], size), rest...)
		var err error
		for n := 0; len(b.raw) < size && err == nil; b.raw = b.raw[:len(b.raw)+n] {
			n, err = text.Read(b.raw[len(b.raw):size])
		}
		b.Number, b.line, b.Last = number, line, false
		if errors.Is(err, io.EOF) {
			if held != nil {
				held.raw = append(held.raw, b.raw...)
				b = held
			}
			b.Last = true
			emit(b)
			return nil
		} else if err != nil {
			return err
		}
		end := r.Whole(AsString(b.raw), number == 0)
		rest, b.raw = append(rest[:0], b.raw[end:]...), b.raw[:end]
		if len(rest) > LongestRecord {
			return fmt.Errorf("line %d starts a row of over %d MB; look there for a quote that is never closed", line+1, LongestRecord>>20)
		}
		if end > 0 {
			number, line = number+1, line+CountLines(AsString(b.raw))
			if held != nil {
				emit(held)
			}
			held = b
		}
	}
	return ctx.Err()
}
