package cells

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/loaders"
	"vitrine/loaders/internal/columns"
)

// Column gathers blocks of cells from several goroutines. Each block is converted by the best reading that no cell
// has ruled out so far, so no text is kept; should a later block rule that reading out, the column is Stale.
type Column struct {
	Name     string
	nulls    []string
	tidy     func(string) string
	possible atomic.Uint32
	unit     atomic.Int32
	texts    func() *columns.Dictionary // made on first use
	slab     memory.Slab

	lock   sync.Mutex
	blocks []*block
}

// block is some rows, converted.
type block struct {
	number  int
	rows    int
	reading int
	values  []byte
	nulls   []bool
	whole   bool   // values holds int64, as it may under a reading of floats: 1,234
	typed   bool   // some cell has a value under the reading
	twofold string // a cell that the reading's rival takes for another value
}

// NewColumn returns a column without rows.
func NewColumn(name string, opts loaders.Options) (*Column, error) {
	possible, err := allowed(opts)
	column := &Column{Name: name, nulls: opts.Null, tidy: norm.NFC.String, texts: sync.OnceValue(func() *columns.Dictionary { return &columns.Dictionary{} })}
	column.possible.Store(possible)
	return column, err
}

// Add converts a block of cells, and keeps none of their memory. The numbers give the blocks' order.
func (c *Column) Add(number int, texts []string) (err error) {
	b := &block{number: number, rows: len(texts), reading: asNothing}
	for slices.ContainsFunc(texts, func(text string) bool { return !c.isNull(text) }) {
		if b.reading = c.best(); b.reading == asText {
			err = c.code(b, texts)
			break
		}
		if c.convert(b, texts) {
			b.whole = b.reading == asInt64 || readings[b.reading].typ.IsFloat() && b.keepWhole(texts)
			break
		}
		c.ruleOut(b.reading)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.blocks = append(c.blocks, b)
	return err
}

func (c *Column) best() int { return first(c.possible.Load()) }

func (c *Column) isPossible(place int) bool {
	return place != asText && c.possible.Load()>>place&1 != 0
}

func (c *Column) ruleOut(place int) { c.possible.And(^(set(1) << place)) }

func (c *Column) isNull(text string) bool {
	return text == "" || len(c.nulls) > 0 && slices.Contains(c.nulls, text)
}

func (b *block) setNull(row int) {
	if b.nulls == nil {
		b.nulls = make([]bool, b.rows)
	}
	b.nulls[row] = true
}

func (c *Column) convert(b *block, texts []string) bool {
	r, rival := readings[b.reading], rivalOf(b.reading)
	size, contested := r.typ.Size(), c.isPossible(rival)
	b.values, b.nulls, b.typed, b.twofold = c.slab.Take(size*b.rows), nil, false, ""
	for row, text := range texts {
		if c.isNull(text) {
			b.setNull(row)
			continue
		}
		value, ok := r.read(text)
		if !ok && r.typ.IsFloat() {
			text = c.withoutUnit(text)
			value, ok = r.read(text)
		}
		if !ok {
			// NaN is a value where there can be floats.
			if !IsMissing(text) || r.typ.IsInteger() && strings.EqualFold(text, "nan") {
				return false
			}
			b.setNull(row)
			continue
		}
		switch size {
		case 8:
			binary.LittleEndian.PutUint64(b.values[8*row:], value.Lo)
		case 4:
			binary.LittleEndian.PutUint32(b.values[4*row:], uint32(value.Lo))
		default:
			copy(b.values[row*size:], unsafe.Slice((*byte)(unsafe.Pointer(&value)), size))
		}
		b.typed = true
		if contested {
			other, ok := readings[rival].read(text)
			if contested = ok; !ok {
				c.ruleOut(rival)
			} else if other != value && b.twofold == "" {
				b.twofold = strings.Clone(text)
			}
		}
	}
	return true
}

// keepWhole replaces the block's floats by exact integers, if none is written with a fraction, an exponent or a unit.
func (b *block) keepWhole(texts []string) bool {
	decimal, group := byte('.'), byte(',')
	if b.reading == asComma {
		decimal, group = group, decimal
	}
	var numbers []int64
	for row, text := range texts {
		n, ok := Integer(text)
		if !ok && (b.nulls == nil || !b.nulls[row]) {
			if n, ok = Integer(undress(text, decimal, group)); !ok {
				return false
			}
		}
		numbers = append(numbers, n)
	}
	copy(b.values, data.Bytes(numbers))
	return true
}

// withoutUnit drops a currency or percent sign if it is the column's only one.
func (c *Column) withoutUnit(text string) string {
	number, unit := cutUnit(text)
	if unit != 0 && (c.unit.CompareAndSwap(0, unit) || c.unit.Load() == unit) {
		return number
	}
	return text
}

func (c *Column) code(b *block, texts []string) error {
	b.values, b.nulls = c.slab.Take(4*b.rows), nil
	for row, text := range texts {
		if c.isNull(text) {
			b.setNull(row)
		}
	}
	return c.texts().Code(data.View[uint32](b.values), columns.Cells{Texts: texts, Null: b.nulls}, c.tidy)
}

// Pad adds rows of nulls for the blocks that have not been added, given the rows of all by their numbers, and counts them.
func (c *Column) Pad(sizes map[int]int) (rows int64) {
	missing := maps.Clone(sizes)
	for _, b := range c.blocks {
		delete(missing, b.number)
	}
	for number, size := range missing {
		c.blocks, rows = append(c.blocks, &block{number: number, rows: size, reading: asNothing}), rows+int64(size)
	}
	return rows
}

// HasBlocks is false for a column that is new or stale.
func (c *Column) HasBlocks() bool { return len(c.blocks) > 0 }

// IsEmpty reports whether every cell is empty.
func (c *Column) IsEmpty() bool {
	return !slices.ContainsFunc(c.blocks, func(b *block) bool { return b.reading != asNothing })
}

// Stale reports whether the column has dropped its blocks and must be given all of them again.
func (c *Column) Stale() bool {
	if c.best() != asText && !slices.ContainsFunc(c.blocks, func(b *block) bool { return b.typed }) {
		c.possible.Store(1 << asText) // among no numbers or dates, NA is a word
	}
	best := c.best()
	for _, b := range c.blocks {
		widens := b.reading == asInt64 && best != asText && readings[best].typ.IsFloat()
		if b.reading != best && b.reading != asNothing && !widens {
			c.blocks = nil
			return true
		}
	}
	return false
}

// twofold returns the first cell that two possible readings disagree on.
func (c *Column) twofold() string {
	if best := c.best(); best == asText || !c.isPossible(rivalOf(best)) {
		return ""
	}
	for _, b := range c.sorted() {
		if b.twofold != "" {
			return b.twofold
		}
	}
	return ""
}

func (c *Column) sorted() []*block {
	slices.SortFunc(c.blocks, func(a, b *block) int { return cmp.Compare(a.number, b.number) })
	return c.blocks
}

// Build joins the blocks of a column that is not stale.
func (c *Column) Build() *columns.Builder {
	typ, rows := data.ColumnType{Base: data.ColText}, 0
	if best := c.best(); best != asText {
		typ = readings[best].typ
	}
	if typ.IsFloat() && !slices.ContainsFunc(c.blocks, func(b *block) bool { return !b.whole && b.reading != asNothing }) {
		typ = readings[asInt64].typ
	}
	for _, b := range c.blocks {
		rows += b.rows
	}
	builder, start := columns.NewBuilder(c.Name, typ, rows), 0
	if typ.Base == data.ColText {
		builder.Texts = c.texts()
	}
	for _, b := range c.sorted() {
		if b.whole && typ.IsFloat() {
			words := data.View[uint64](b.values)
			for i, n := range words {
				words[i] = math.Float64bits(float64(int64(n)))
			}
		}
		copy(builder.Column.Data[start*typ.Size():], b.values)
		if b.reading == asNothing {
			b.nulls = slices.Repeat([]bool{true}, b.rows)
		}
		if b.nulls != nil {
			copy(builder.Nulls()[start:], b.nulls)
		}
		size := len(b.values)
		start, b.values = start+b.rows, nil
		memory.Dropped(size)
	}
	c.blocks, c.slab = nil, memory.Slab{}
	return builder
}
