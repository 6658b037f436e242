package json

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/internal/content"
)

const mostKeys = 10_000

var errManyKeys = fmt.Errorf("its records have more than %d different keys, which is the limit; save keys that are data as values", mostKeys)

// reader makes a column of each key of a text's records.
type reader struct {
	opts    loaders.Options
	text    content.Records
	isArray bool
	rows    atomic.Int64

	lock   sync.Mutex
	fields map[string]*field
	width  int         // of those that are wanted as they are found
	sizes  map[int]int // the rows of each block
}

// field is a key and its column.
type field struct {
	column *cells.Column
	first  place
	wanted bool // by the latest scan
}

// place is where a key is met: in which block, and after how many others there.
type place struct{ block, order int }

func (p place) compare(q place) int { return cmp.Or(p.block-q.block, p.order-q.order) }

func (r *reader) fieldOf(name string, at place) (*field, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	f := r.fields[name]
	if f == nil {
		if len(r.fields) == mostKeys {
			return nil, errManyKeys
		}
		column, err := cells.NewLiteralColumn(strings.Clone(name), r.opts)
		if err != nil {
			return nil, err
		}
		if f = (&field{column, at, r.opts.Wants(name)}); f.wanted {
			r.width++
		}
		r.fields[column.Name] = f
	} else if at.compare(f.first) < 0 {
		f.first = at
	}
	return f, nil
}

// discover returns the columns in the order of their keys' first use. Those that are wanted by that name are filled on the way.
func (r *reader) discover(ctx context.Context) (all []*cells.Column, err error) {
	if _, err := cells.NewColumn("", r.opts); err != nil { // a fault of the options is none of a line
		return nil, err
	}
	if err := r.scan(ctx); err != nil {
		return nil, err
	} else if len(r.fields) == 0 {
		return nil, errors.New("it holds no record that has a key")
	}
	for _, f := range slices.SortedFunc(maps.Values(r.fields), func(a, b *field) int { return a.first.compare(b.first) }) {
		all = append(all, f.column)
	}
	return all, nil
}

// feed fills those of some columns that are not full yet.
func (r *reader) feed(ctx context.Context, pending []*cells.Column) error {
	for _, f := range r.fields {
		f.wanted = false
	}
	again := false
	for _, column := range pending {
		r.fields[column.Name].wanted = !column.HasBlocks()
		again = again || !column.HasBlocks()
	}
	if !again {
		return nil
	}
	known, rows := len(r.fields), r.rows.Load()
	err := r.scan(ctx)
	if err == nil && (len(r.fields) != known || r.rows.Load() != rows) {
		return columns.ErrRewritten
	}
	return err
}

func (r *reader) scan(ctx context.Context) error {
	r.rows.Store(0)
	r.sizes = map[int]int{}
	err := r.text.Scan(ctx, func(source *content.Block) error {
		b := blocks.Get().(*block)
		defer blocks.Put(b)
		b.reader, b.source = r, source
		if err := b.split(); err != nil {
			return err
		}
		r.lock.Lock()
		r.sizes[source.Number] = b.records
		width := r.width
		r.lock.Unlock()
		rows := r.rows.Add(int64(b.records))
		// Sparse records take far more than their text, and those without a key take room too in the end.
		if err := cmp.Or(cells.CheckGrowth(rows, width, source.Reached), columns.CheckFits(int64(b.records), 9*len(b.keys))); err != nil {
			return err
		}
		for _, k := range b.keys {
			if !k.wanted {
				continue
			} else if err := k.column.Add(source.Number, b.cellsOf(k)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var padded int64
	for _, f := range r.fields {
		if f.wanted {
			padded += f.column.Pad(r.sizes)
		}
	}
	return columns.CheckFits(padded, 9)
}
