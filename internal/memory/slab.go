package memory

import (
	"sync"
	"syscall"
	"unsafe"
)

// Slab hands out many small blocks to any goroutine. Once they add up, it cuts them from huge pages, and
// those that lie together are then freed together. The zero value is ready.
type Slab struct {
	lock  sync.Mutex
	spare []byte
	taken int
}

// Take returns zeros that are aligned for any number.
func (s *Slab) Take(size int) []byte {
	const long, alignment = 16 << 20, 16
	s.lock.Lock()
	defer s.lock.Unlock()
	padded := (size + alignment - 1) &^ (alignment - 1)
	if s.taken += size; len(s.spare) < padded {
		s.spare = Allocate(int64(max(padded, min(s.taken/(long/4), 1)*long)))
	}
	block := s.spare[:size:size]
	s.spare = s.spare[padded:]
	return block
}

// Discard gives the system back the whole pages among values that hold no pointers and will not be read again.
// The collector would free them only with the rest of their block.
func Discard[T any](values []T) {
	var one T
	block := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
	page := syscall.Getpagesize()
	if lead := int(-uintptr(unsafe.Pointer(unsafe.SliceData(block))) % uintptr(page)); len(block) >= lead+page {
		_ = syscall.Madvise(block[lead:][:(len(block)-lead)/page*page], syscall.MADV_DONTNEED) // Failing, it only keeps them.
	}
}
