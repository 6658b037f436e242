package columns

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
)

// shardCount splits a dictionary by hash, so that all cores build it.
const shardCount = 32

// Dictionary gathers the distinct texts of a column from several goroutines. The zero value is empty.
type Dictionary struct {
	shards [shardCount]shard
	turn   atomic.Uint32
	bytes  atomic.Int64
}

type shard struct {
	sync.Mutex
	words
	arena
}

// batch is the working memory of one call of Code.
type batch struct {
	seen    words
	texts   []string // to look up
	codes   []uint32 // of those; at first, their hashes
	members [shardCount][]uint32
	ahead   []uint32
}

var batches = sync.Pool{New: func() any { return &batch{} }}

// Code gives provisional codes to the texts that are not null, after tidy has had its say. It keeps copies of them.
// Null may be nil.
func (d *Dictionary) Code(codes []uint32, texts []string, null []bool, tidy func(string) string) error {
	b := batches.Get().(*batch)
	defer batches.Put(b)
	b.gather(codes, texts, null)
	defer clear(b.texts) // they may lie in a large buffer
	if len(b.texts) == 0 {
		return nil
	}
	b.codes = slices.Grow(b.codes[:0], len(b.texts))[:len(b.texts)]
	for home := range b.members {
		b.members[home] = b.members[home][:0]
	}
	for i, text := range b.texts {
		b.texts[i] = tidy(text)
		b.codes[i] = hashOf(b.texts[i])
		b.members[b.codes[i]%shardCount] = append(b.members[b.codes[i]%shardCount], uint32(i))
	}
	grown := d.lookUp(b)
	for row, place := range codes {
		codes[row] = b.codes[place]
	}
	if err := memory.Check(float64(d.bytes.Add(grown)) / 2); err != nil { // its tables grow by steps
		return fmt.Errorf("%w; save fewer rows or columns of text", err)
	}
	return nil
}

// gather lists the texts, and gives each row its place in the list. It looks for repeats only while they are common.
func (b *batch) gather(places []uint32, texts []string, null []bool) {
	const trial = 1024
	b.seen.list = b.texts[:0]
	clear(b.seen.slots)
	repeating, counted := true, 0
	for row, text := range texts {
		switch {
		case null != nil && null[row]:
			places[row] = 0
		case repeating:
			places[row], _ = b.seen.code(text, hashOf(text))
			counted++
			repeating = counted < trial || 8*len(b.seen.list) < 7*counted
		default:
			places[row], b.seen.list = uint32(len(b.seen.list)), append(b.seen.list, text)
		}
	}
	b.texts = b.seen.list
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
		b.ahead = s.prefetch(members, b.codes, b.ahead[:0])
		for _, i := range members {
			code, added := s.code(b.texts[i], b.codes[i])
			if b.codes[i] = code*shardCount + home; added {
				const overhead = 48
				s.list[code], grown = s.clone(b.texts[i]), grown+int64(len(b.texts[i]))+overhead
			}
		}
		s.Unlock()
		b.members[home] = members[:0]
	}
	return grown
}

// finish gives a column of provisional codes its texts and final codes.
func (d *Dictionary) finish(ctx context.Context, column *data.Column) error {
	var lists [shardCount][]string
	var starts [shardCount + 1]uint32
	for i := range d.shards {
		lists[i], d.shards[i].words = d.shards[i].list, words{}
		starts[i+1] = starts[i] + uint32(len(lists[i]))
	}
	column.Dict = slices.Concat(lists[:]...)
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
