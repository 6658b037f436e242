package columns

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
)

// shardCount splits a dictionary by hash, so that all cores build it.
const shardCount = 32

// Dictionary gathers the distinct texts of a column from several goroutines. The zero value is empty.
type Dictionary struct {
	shards [shardCount]struct {
		sync.Mutex
		words
	}
	supply supply
	turn   atomic.Uint32
	bytes  atomic.Int64
}

// batch is the working memory of one call of Code.
type batch struct {
	texts   []string // to look up
	codes   []uint32 // of those; at first, their hashes
	recent  [1 << 13]struct{ key, place uint32 }
	members [shardCount][]uint32
	ahead   []uint64
}

var batches = sync.Pool{New: func() any { return &batch{} }}

// Cells are some rows of a text column.
type Cells struct {
	Texts []string
	Null  []bool // may be nil
	// Shared says that equal texts mostly lie at one address, as those from a file's own dictionary do.
	Shared bool
}

// Code gives provisional codes to the texts that are not null, after tidy has had its say on those that are not ASCII.
// It keeps copies of them.
func (d *Dictionary) Code(codes []uint32, cells Cells, tidy func(string) string) error {
	b := batches.Get().(*batch)
	defer batches.Put(b)
	b.gather(codes, cells)
	defer clear(b.texts) // they may lie in a large buffer
	if len(b.texts) == 0 {
		return nil
	}
	for home := range b.members {
		b.members[home] = b.members[home][:0]
	}
	for i, text := range b.texts {
		if !isASCII(text) {
			b.texts[i] = tidy(text)
		}
		if cells.Shared || b.texts[i] != text {
			b.codes[i] = hashOf(b.texts[i])
		}
		b.members[b.codes[i]%shardCount] = append(b.members[b.codes[i]%shardCount], uint32(i))
	}
	grown := d.lookUp(b)
	for row, place := range codes {
		codes[row] = b.codes[place]
	}
	const step = 8 << 20 // asking the system takes longer than a batch does
	if total := d.bytes.Add(grown); total/step != (total-grown)/step {
		if err := memory.Check(float64(total) / 2); err != nil { // its tables grow by steps
			return fmt.Errorf("%w; save fewer rows or columns of text", err)
		}
	}
	return nil
}

func isASCII(text string) bool {
	var all uint64
	rest := unsafe.Slice(unsafe.StringData(text), len(text))
	for ; len(rest) >= 8; rest = rest[8:] {
		all |= binary.LittleEndian.Uint64(rest)
	}
	for _, b := range rest {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

// gather lists the texts, and gives each row its place in the list. It leaves out most repeats,
// by a cache whose entries are checked, and so need no clearing.
func (b *batch) gather(places []uint32, cells Cells) {
	listed, keys := b.texts[:0], b.codes[:0]
	for row, text := range cells.Texts {
		if cells.Null != nil && cells.Null[row] {
			places[row] = 0
			continue
		}
		// Texts at one address compare equal without being read.
		key := uint32(uint64(uintptr(unsafe.Pointer(unsafe.StringData(text)))) * 0x9E3779B97F4A7C15 >> 32)
		if !cells.Shared {
			key = hashOf(text)
		}
		recent := &b.recent[key%uint32(len(b.recent))]
		if recent.key != key || int(recent.place) >= len(listed) || listed[recent.place] != text {
			recent.key, recent.place = key, uint32(len(listed))
			listed, keys = append(listed, text), append(keys, key)
		}
		places[row] = recent.place
	}
	b.texts, b.codes = listed, keys
}

// lookUp visits the shards, at first passing over those that are taken, and returns by how many bytes they grew.
func (d *Dictionary) lookUp(b *batch) (grown int64) {
	first := d.turn.Add(shardCount/2 - 3) // goroutines start apart
	for step := range uint32(2 * shardCount) {
		home := (first + step) % shardCount
		s, members := &d.shards[home], b.members[home]
		if len(members) == 0 || step < shardCount && !s.TryLock() {
			continue
		} else if step >= shardCount {
			s.Lock()
		}
		b.ahead = s.prefetch(members, b.codes, b.ahead)
		for _, i := range members {
			known := s.count
			if b.codes[i] = s.code(b.texts[i], b.codes[i], &d.supply)*shardCount + home; s.count > known {
				const overhead = 48
				grown += int64(len(b.texts[i])) + overhead
			}
		}
		s.Unlock()
		b.members[home] = members[:0]
	}
	return grown
}

// finish gives a column of provisional codes its texts and final codes.
func (d *Dictionary) finish(ctx context.Context, column *data.Column) error {
	var starts [shardCount + 1]uint32
	for i := range d.shards {
		memory.Discard(d.shards[i].slots)
		starts[i+1] = starts[i] + d.shards[i].count
	}
	column.Dict = make([]string, starts[shardCount])
	parallel.Each(shardCount, func(i int) { d.shards[i].list(column.Dict[starts[i]:]) })
	// The order of arrival differs from run to run, and groups are listed in the dictionary's.
	const worthSorting = 1 << 16
	var ranks []uint32
	if len(column.Dict) <= worthSorting {
		sorted := slices.Sorted(slices.Values(column.Dict))
		for _, word := range column.Dict {
			rank, _ := slices.BinarySearch(sorted, word)
			ranks = append(ranks, uint32(rank))
		}
		column.Dict = sorted
	}
	parts := slices.Collect(slices.Chunk(data.View[uint32](column.Data), 1<<20))
	return parallel.For(ctx, len(parts), func(i int) error {
		for row, code := range parts[i] {
			if code = starts[code%shardCount] + code/shardCount; ranks != nil {
				code = ranks[code]
			}
			parts[i][row] = code
		}
		return nil
	})
}
