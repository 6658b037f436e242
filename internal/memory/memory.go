// Package memory allocates the large blocks that files are read into.
package memory

import (
	"syscall"
	"unsafe"
)

// Allocate returns zeros that are aligned for any number. It asks for huge pages,
// as faulting in small ones takes longer than reading a file does.
func Allocate(size int64) []byte {
	const hugePage = 2 << 20
	words := make([]uint64, (size+7)/8)
	block := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)
	if size >= 4*hugePage {
		aligned := block[-uintptr(unsafe.Pointer(&block[0]))%hugePage:]
		_ = syscall.Madvise(aligned[:len(aligned)/hugePage*hugePage], syscall.MADV_HUGEPAGE) // a mere hint
	}
	return block
}
