package columns

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Words numbers the distinct texts of some rows. The zero value is empty.
type Words struct {
	List  []string
	codes map[string]uint32
}

// Code returns the place of text in List, where it adds a copy if need be.
func (w *Words) Code(text string) uint32 {
	code, known := w.codes[text]
	if !known {
		code = w.add(strings.Clone(text))
	}
	return code
}

func (w *Words) add(text string) uint32 {
	if w.codes == nil {
		w.codes = map[string]uint32{}
	}
	w.codes[text] = uint32(len(w.List))
	w.List = append(w.List, text)
	return uint32(len(w.List) - 1)
}

// textPart is a run of rows whose codes index words of their own.
type textPart struct {
	first, rows int
	words       []string
	shards      []uint8
	merged      []uint32
}

// AddWords says that the codes in a run of rows index words, which may repeat.
func (b *Builder) AddWords(first, rows int, words []string) {
	part := textPart{first: first, rows: rows, words: words, shards: make([]uint8, len(words)), merged: make([]uint32, len(words))}
	for i, word := range words {
		part.shards[i] = uint8(xxh3.HashString(word) % shardCount)
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	b.texts = append(b.texts, part)
}

// shardCount splits the dictionary by hash, so that all cores build it.
const shardCount = 32

// mergeTexts makes one dictionary of the parts' words, and recodes the rows.
func (b *Builder) mergeTexts(ctx context.Context) error {
	slices.SortFunc(b.texts, func(p, q textPart) int { return cmp.Compare(p.first, q.first) })
	var lists [shardCount][]string
	err := parallel.For(ctx, shardCount, func(shard int) error {
		var words Words
		for _, part := range b.texts {
			for i, home := range part.shards {
				if int(home) == shard {
					code, known := words.codes[part.words[i]]
					if !known {
						code = words.add(part.words[i])
					}
					part.merged[i] = code
				}
			}
		}
		lists[shard] = words.List
		return nil
	})
	if err != nil {
		return err
	}
	var starts [shardCount]uint32
	for shard := 1; shard < shardCount; shard++ {
		starts[shard] = starts[shard-1] + uint32(len(lists[shard-1]))
	}
	b.Column.Dict = slices.Concat(lists[:]...)
	return parallel.For(ctx, len(b.texts), func(i int) error {
		part := b.texts[i]
		if len(part.words) > 0 {
			codes := data.View[uint32](b.Column.Data)[part.first:][:part.rows]
			for row, code := range codes {
				codes[row] = starts[part.shards[code]] + part.merged[code]
			}
		}
		return nil
	})
}
