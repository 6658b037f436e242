package columns

import (
	"encoding/binary"
	"math/bits"
	"runtime"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"vitrine/engine/data"
	"vitrine/internal/memory"
)

// words numbers copies of distinct texts. Unlike a map, it holds nothing for the collector to follow,
// and hashes no text again as it grows. The zero value is empty.
type words struct {
	count uint32
	slots []uint64 // a text's hash << 32 | the number of its page + 1 << 16 | its offset there / entryAlignment; or 0
	pages [][]byte // of entries: a code, a length and a text
}

const (
	entryHead, entryAlignment = 8, 4
	largestPage, mostPages    = entryAlignment << 16, 1<<16 - 1
)

// supply is where words get memory. Tables are dropped and pages kept, so they lie apart.
type supply struct{ tables, pages memory.Slab }

func hashOf(text string) uint32 { return uint32(xxh3.HashString(text)) }

// code returns the number of a text, which is the count so far if it is new.
func (w *words) code(text string, hash uint32, from *supply) uint32 {
	if 3*int(w.count) >= 2*len(w.slots) {
		w.grow(from)
	}
	for at := w.home(hash); ; at = (at + 1) & (len(w.slots) - 1) {
		if slot := w.slots[at]; slot == 0 {
			w.slots[at] = uint64(hash)<<32 | w.add(text, from)
			return w.count - 1
		} else if uint32(slot>>32) == hash {
			if code, known := readEntry(w.entry(slot)); known == text {
				return code
			}
		}
	}
}

// home goes by the hash's upper bits, as the lower ones choose the dictionary's shard.
func (w *words) home(hash uint32) int {
	return int(hash >> (32 - bits.TrailingZeros(uint(len(w.slots)))))
}

func (w *words) entry(slot uint64) []byte {
	return w.pages[uint16(slot>>16)-1][int(uint16(slot))*entryAlignment:]
}

func readEntry(entry []byte) (code uint32, text string) {
	head := binary.LittleEndian.Uint64(entry)
	return uint32(head), unsafe.String(unsafe.SliceData(entry[entryHead:]), head>>32)
}

func entrySize(text string) int {
	return (entryHead + len(text) + entryAlignment - 1) &^ (entryAlignment - 1)
}

// add returns the lower half of the new entry's slot.
func (w *words) add(text string, from *supply) uint64 {
	last, size := len(w.pages)-1, entrySize(text)
	if last < 0 || cap(w.pages[last])-len(w.pages[last]) < size {
		if last++; last == mostPages {
			panic(memory.ErrNoRoom) // a column of over 256 GB
		}
		w.pages = append(w.pages, from.pages.Take(max(size, min(256<<min(last, 16), largestPage)))[:0])
	}
	offset := len(w.pages[last])
	w.pages[last] = w.pages[last][:offset+size]
	binary.LittleEndian.PutUint64(w.pages[last][offset:], uint64(len(text))<<32|uint64(w.count))
	copy(w.pages[last][offset+entryHead:], text)
	w.count++
	return uint64(last+1)<<16 | uint64(offset/entryAlignment)
}

// list puts the texts in the order of their codes.
func (w *words) list(texts []string) {
	for _, page := range w.pages {
		for len(page) > 0 {
			code, text := readEntry(page)
			texts[code], page = text, page[entrySize(text):]
		}
	}
}

// prefetch touches most of what looking up some hashes will read, a step for all at a time, so that the waits for memory overlap.
// The loops that wait have no branch that is hard to foresee. It returns its working memory.
func (w *words) prefetch(some, hashes []uint32, slots []uint64) []uint64 {
	const cached = 1 << 10
	if w.count < cached {
		return slots
	}
	slots = slices.Grow(slots[:0], len(some))[:len(some)]
	for n, i := range some {
		at := w.home(hashes[i])
		slot, next := w.slots[at], w.slots[(at+1)&(len(w.slots)-1)]
		if uint32(next>>32) == hashes[i] {
			slot = next
		}
		slots[n] = slot
	}
	found := 0
	for n, slot := range slots {
		if slots[found] = slot; uint32(slot>>32) == hashes[some[n]] && slot != 0 {
			found++
		}
	}
	var sum byte
	for _, slot := range slots[:found] {
		entry := w.entry(slot)
		sum += entry[0] + entry[min(len(entry)-1, 31)]
	}
	runtime.KeepAlive(sum)
	return slots
}

func (w *words) grow(from *supply) {
	old := w.slots
	w.slots = data.View[uint64](from.tables.Take(8 * max(2*len(old), 64)))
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
