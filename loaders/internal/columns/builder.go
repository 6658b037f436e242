// Package columns assembles the columns of a table from parts that are decoded in parallel.
package columns

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"vitrine/engine/data"
	"vitrine/internal/memory"
)

// Builder is a column that several goroutines fill, each its own rows.
type Builder struct {
	Column *data.Column
	// Texts holds the words of a text column, whose codes are provisional until Finish.
	Texts *Dictionary
	rows  int

	lock     sync.Mutex
	listType string // set for a list of numbers, which is a vector while all lists are equally long

	entries struct {
		sync.Mutex
		source arrow.ArrayData
		cells  []byte
	}
}

// NewBuilder returns a column of zeros.
func NewBuilder(name string, typ data.ColumnType, rows int) *Builder {
	b := &Builder{Column: data.NewColumn(name, typ, rows), rows: rows}
	if typ.Base == data.ColText {
		b.Texts = &Dictionary{}
	}
	return b
}

// Nulls returns the column's null marks, making them on first use.
func (b *Builder) Nulls() []bool {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.Column.Null == nil {
		b.Column.Null = make([]bool, b.rows)
	}
	return b.Column.Null
}

// Finish returns the table of the builders' columns, with names that are distinct and not empty.
func Finish(ctx context.Context, format string, rows int, builders []*Builder) (*data.Table, error) {
	table := &data.Table{Format: format, Rows: rows}
	var names namer
	for _, b := range builders {
		b.Column.Name = names.next(b.Column.Name)
		if b.Column.Type.Base == data.ColText {
			if err := b.Texts.finish(ctx, b.Column); err != nil {
				return nil, err
			}
		}
		if b.Column.Type.Base == data.ColUnsupported {
			b.Column.Data, b.Column.Null = nil, nil
		}
		table.Columns = append(table.Columns, b.Column)
	}
	return table, nil
}

// Damaged explains a library's failure to decode a file, unless that was cancelled or short of memory.
func Damaged(ctx context.Context, format string, err error) error {
	if err == nil || ctx.Err() != nil || errors.Is(err, memory.ErrNoRoom) {
		return cmp.Or(ctx.Err(), err)
	}
	return fmt.Errorf("this %s file is damaged or cut short (%w); copy or export it again", format, err)
}

// ErrRewritten says that two looks at a file disagree.
var ErrRewritten = errors.New("it changed while it was read; open it again")

// CheckFits refuses rows that the memory has no room for, before anything is allocated.
func CheckFits(rows int64, rowSize int) error {
	if rows < 0 {
		return errors.New("it is damaged: its number of rows is negative")
	}
	if err := memory.Check(float64(rows) * float64(rowSize)); err != nil {
		return fmt.Errorf("%w; save fewer rows or columns", err)
	}
	return nil
}

// Allocator is Arrow's, but panics at a size that the memory has no room for, as a damaged file may ask for.
// That can be recovered from, and running out of memory cannot.
var Allocator arrowmemory.Allocator = boundedAllocator{arrowmemory.NewGoAllocator()}

type boundedAllocator struct{ *arrowmemory.GoAllocator }

func (a boundedAllocator) Allocate(size int) []byte { return a.Reallocate(size, nil) }

func (a boundedAllocator) Reallocate(size int, old []byte) []byte {
	if err := CheckFits(int64(size), 1); err != nil {
		panic(err)
	}
	const large = 16 << 20
	if size > large && size > cap(old) { // so that a size that is not true takes no memory
		block := memory.Allocate(int64(size))
		copy(block, old)
		return block
	} else if old == nil {
		return a.GoAllocator.Allocate(size)
	}
	return a.GoAllocator.Reallocate(size, old)
}
