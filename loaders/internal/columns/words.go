package columns

import (
	"math/bits"
	"runtime"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// words numbers distinct texts. The zero value is empty.
// It is no map, as that would read and hash every text again each time it grows.
type words struct {
	list  []string
	slots []uint64 // a text's hash << 32 | its code + 1, or 0
}

func hashOf(text string) uint32 { return uint32(xxh3.HashString(text)) }

// code returns the place of text in the list, where it adds it if need be, without copying it.
func (w *words) code(text string, hash uint32) (code uint32, added bool) {
	if 3*len(w.list) >= 2*len(w.slots) {
		w.grow()
	}
	for at := w.home(hash); ; at = (at + 1) & (len(w.slots) - 1) {
		if slot := w.slots[at]; slot == 0 {
			w.list = append(w.list, text)
			w.slots[at] = uint64(hash)<<32 | uint64(len(w.list))
			return uint32(len(w.list) - 1), true
		} else if uint32(slot>>32) == hash && w.list[uint32(slot)-1] == text {
			return uint32(slot) - 1, false
		}
	}
}

// home goes by the hash's upper bits, as the lower ones choose the dictionary's shard.
func (w *words) home(hash uint32) int {
	return int(hash >> (32 - bits.TrailingZeros(uint(len(w.slots)))))
}

// prefetch touches what looking up some hashes will read, a step for all at a time, so that the waits for memory overlap.
// The loops that wait have no branch that is hard to foresee. It returns its working memory.
func (w *words) prefetch(some, hashes, found []uint32) []uint32 {
	const cached = 1 << 10
	if len(w.list) < cached {
		return found
	}
	sum := 0
	for _, i := range some {
		sum += int(w.slots[w.home(hashes[i])])
	}
	for _, i := range some {
		for at := w.home(hashes[i]); w.slots[at] != 0; at = (at + 1) & (len(w.slots) - 1) {
			if uint32(w.slots[at]>>32) == hashes[i] {
				found = append(found, uint32(w.slots[at])-1)
				break
			}
		}
	}
	for _, code := range found {
		sum += len(w.list[code])
	}
	for _, code := range found {
		if text := w.list[code]; text != "" {
			sum += int(text[0] + text[len(text)-1])
		}
	}
	runtime.KeepAlive(sum)
	return found
}

func (w *words) grow() {
	old := w.slots
	w.slots = make([]uint64, max(2*len(old), 256))
	w.list = slices.Grow(w.list, len(w.slots)*2/3+1-len(w.list)) // append would copy it three times as often
	for _, slot := range old {
		if slot != 0 {
			at := w.home(uint32(slot >> 32))
			for w.slots[at] != 0 {
				at = (at + 1) & (len(w.slots) - 1)
			}
			w.slots[at] = slot
		}
	}
}

// arena copies texts into blocks, which the collector goes through much faster than single ones.
type arena struct{ block strings.Builder }

func (a *arena) clone(text string) string {
	if a.block.Cap()-a.block.Len() < len(text) {
		size := max(len(text), min(2*a.block.Cap(), 32<<10))
		a.block.Reset()
		a.block.Grow(size)
	}
	a.block.WriteString(text)
	return a.block.String()[a.block.Len()-len(text):]
}
