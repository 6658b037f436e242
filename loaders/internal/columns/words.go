package columns

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// Words numbers distinct texts. The zero value is empty.
// It is no map, as that would read and hash every text again each time it grows.
type Words struct {
	List  []string
	slots []uint64 // a text's hash << 32 | its code + 1, or 0
}

func hashOf(text string) uint32 { return uint32(xxh3.HashString(text)) }

// Code returns the place of text in List, where it adds it if need be, without copying it.
func (w *Words) Code(text string) uint32 {
	code, _ := w.code(text, hashOf(text))
	return code
}

func (w *Words) code(text string, hash uint32) (code uint32, added bool) {
	if 3*len(w.List) >= 2*len(w.slots) {
		w.grow()
	}
	for at := w.home(hash); ; at = (at + 1) & (len(w.slots) - 1) {
		if slot := w.slots[at]; slot == 0 {
			w.List = append(w.List, text)
			w.slots[at] = uint64(hash)<<32 | uint64(len(w.List))
			return uint32(len(w.List) - 1), true
		} else if uint32(slot>>32) == hash && w.List[uint32(slot)-1] == text {
			return uint32(slot) - 1, false
		}
	}
}

// home goes by the hash's upper bits, as the lower ones choose the dictionary's shard.
func (w *Words) home(hash uint32) int {
	return int(hash >> (32 - bits.TrailingZeros(uint(len(w.slots)))))
}

func (w *Words) grow() {
	old := w.slots
	w.slots = make([]uint64, max(2*len(old), 256))
	w.List = slices.Grow(w.List, len(w.slots)*2/3+1-len(w.List)) // append would copy it three times as often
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
