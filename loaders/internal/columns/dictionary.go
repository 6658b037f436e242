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
	Words
	arena
}

// Recode replaces codes that index words, which may repeat, by provisional ones of the dictionary. It keeps copies of the words.
func (d *Dictionary) Recode(codes []uint32, words []string) error {
	if len(words) == 0 {
		return nil
	}
	var members [shardCount][]uint32
	recoded := make([]uint32, len(words)) // at first, the hashes
	for i, word := range words {
		recoded[i] = hashOf(word)
		members[recoded[i]%shardCount] = append(members[recoded[i]%shardCount], uint32(i))
	}
	grown, first := int64(0), d.turn.Add(shardCount/2-3) // goroutines start apart, and seldom wait
	for step := range uint32(shardCount) {
		home := (first + step) % shardCount
		s := &d.shards[home]
		s.Lock()
		for _, i := range members[home] {
			code, added := s.code(words[i], recoded[i])
			if recoded[i] = code*shardCount + home; added {
				const overhead = 48
				s.List[code], grown = s.clone(words[i]), grown+int64(len(words[i]))+overhead
			}
		}
		s.Unlock()
	}
	for row, code := range codes {
		codes[row] = recoded[code]
	}
	if err := memory.Check(float64(d.bytes.Add(grown)) / 2); err != nil { // its tables grow by steps
		return fmt.Errorf("%w; save fewer rows or columns of text", err)
	}
	return nil
}

// finish gives a column of provisional codes its texts and final codes.
func (d *Dictionary) finish(ctx context.Context, column *data.Column) error {
	var lists [shardCount][]string
	var starts [shardCount + 1]uint32
	for i := range d.shards {
		lists[i], d.shards[i].Words = d.shards[i].List, Words{}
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
