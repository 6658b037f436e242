// Package columns assembles the columns of a table from parts that are decoded in parallel.
package columns

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"vitrine/engine/data"
)

// Builder is a column that several goroutines fill, each its own rows.
type Builder struct {
	Column *data.Column
	rows   int

	lock     sync.Mutex
	texts    []textPart
	listType string // set for a list of numbers, which is a vector while all lists are equally long
}

// NewBuilder returns a column of zeros.
func NewBuilder(name string, typ data.ColumnType, rows int) *Builder {
	return &Builder{Column: data.NewColumn(name, typ, rows), rows: rows}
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
	taken := map[string]bool{}
	for i, b := range builders {
		if b.Column.Type.Base == data.ColText {
			if err := b.mergeTexts(ctx); err != nil {
				return nil, err
			}
		}
		if b.Column.Type.Base == data.ColUnsupported {
			b.Column.Data, b.Column.Null = nil, nil
		}
		stem := b.Column.Name
		if stem == "" {
			stem = fmt.Sprintf("column%d", i+1)
		}
		name := stem
		for n := 1; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s_%d", stem, n)
		}
		taken[strings.ToLower(name)], b.Column.Name = true, name
		table.Columns = append(table.Columns, b.Column)
	}
	return table, nil
}

// CheckFits refuses a table that this computer's memory cannot hold, before anything is allocated.
func CheckFits(rows int64, rowSize int) error {
	var system unix.Sysinfo_t
	if err := unix.Sysinfo(&system); err != nil {
		return err
	}
	total := (system.Totalram + system.Totalswap) * uint64(system.Unit)
	if need := float64(rows) * float64(rowSize); rows < 0 || need > float64(total) {
		return fmt.Errorf("its %d rows need more than this computer's %s of memory; save fewer rows or columns", rows, humanize.IBytes(total))
	}
	return nil
}

// Allocator is Arrow's, but panics at a size that no memory could hold, as a damaged file may ask for.
// That can be recovered from, and running out of memory cannot.
var Allocator memory.Allocator = boundedAllocator{memory.NewGoAllocator()}

type boundedAllocator struct{ *memory.GoAllocator }

func (a boundedAllocator) Allocate(size int) []byte { return a.Reallocate(size, nil) }

func (a boundedAllocator) Reallocate(size int, old []byte) []byte {
	const surelyFits = 1 << 28
	if size > surelyFits && CheckFits(int64(size), 1) != nil {
		panic(fmt.Sprintf("it asks for %s at once", humanize.IBytes(uint64(size))))
	}
	if old == nil {
		return a.GoAllocator.Allocate(size)
	}
	return a.GoAllocator.Reallocate(size, old)
}
