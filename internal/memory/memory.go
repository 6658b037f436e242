// Package memory allocates the large blocks that files are read into, and knows how much room is left for them.
package memory

import (
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 << 20
	large    = 4 * hugePage
)

// Allocate returns zeros that are aligned for any number. A large block takes memory only as it is written, and in
// huge pages, as faulting in small ones takes longer than reading a file does.
func Allocate(size int64) []byte {
	if size < large {
		words := make([]uint64, (size+7)/8)
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)
	}
	block := uncleared(size)
	lead := -uintptr(unsafe.Pointer(&block[0])) % hugePage
	pages := block[lead:][:(uintptr(size)-lead)/hugePage*hugePage]
	clear(block[:lead])
	clear(block[lead:][len(pages):])
	if syscall.Madvise(pages, syscall.MADV_DONTNEED) != nil { // after which they read as zeros
		clear(pages)
	}
	_ = syscall.Madvise(pages, syscall.MADV_HUGEPAGE) // a mere hint
	return block
}

// ToFill is Allocate for a block of which every byte will be written, so that it need not be zeros.
func ToFill(size int64) []byte {
	if size >= large {
		return Allocate(size)
	}
	return uncleared(size)
}

// uncleared avoids make, which clears all of a block that the heap has used before, on one core and in small pages.
func uncleared(size int64) []byte {
	var block strings.Builder
	block.Grow(int(size+8) &^ 7)
	block.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(block.String()), size)
}

// Make is Allocate for values that hold no pointers.
func Make[T any](count int) []T {
	var one T
	block := Allocate(int64(count) * int64(unsafe.Sizeof(one)))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(block))), count)
}

var dropped atomic.Int64

// Dropped says that so many bytes have just become garbage, and hands memory back once that adds up.
// Filling a block from Allocate takes memory without allocating, so nothing else would start the collector.
func Dropped(bytes int) {
	const worthwhile = 192 << 20
	if dropped.Add(int64(bytes)) > worthwhile && dropped.Swap(0) > worthwhile {
		debug.FreeOSMemory()
	}
}

var frugal struct {
	sync.Mutex
	holders, usual int
}

// Frugal has garbage collected early until done is called. It would otherwise grow as large as all that is loaded.
func Frugal() (done func()) {
	const percent = 40
	frugal.Lock()
	defer frugal.Unlock()
	if frugal.holders++; frugal.holders == 1 {
		frugal.usual = debug.SetGCPercent(percent)
	}
	return func() {
		frugal.Lock()
		defer frugal.Unlock()
		if frugal.holders--; frugal.holders == 0 {
			debug.SetGCPercent(frugal.usual)
		}
	}
}
