package query

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"vitrine/engine"
)

// Making a buffer can take longer than a whole query, so the last few are used again.
const spareBuffers = 32

// spareBytes bounds them, by the memory that is free as a session starts.
func spareBytes(dev *engine.Device) int {
	const least, most = 256 << 20, 4 << 30
	if free := dev.FreeMemory(); !dev.Info.Software && free != math.MaxInt {
		return min(max(free/16, least), most)
	}
	return least
}

// scatterBytes bounds the memory that one pass reads or writes at random. Over much more than that, a GPU's address
// translation misses its cache at every access, which costs more than a further pass.
const scatterBytes = 256 << 20

// take returns a buffer of at least size bytes, whose content is undefined.
func (s *Session) take(size int) (*engine.Buffer, error) {
	if size <= s.spareBytes {
		step := 1 << max(bits.Len(uint(size))-3, 8)
		size = min(max(engine.Groups(size, step), 1)*step, s.bufferBytes())
	}
	for i, buffer := range slices.Backward(s.spare) {
		if buffer.Size() == size {
			s.spare = slices.Delete(s.spare, i, i+1)
			return buffer, nil
		}
	}
	buffer, err := s.dev.NewBuffer(size)
	if errors.Is(err, engine.ErrOutOfMemory) {
		s.trim()
		return s.dev.NewBuffer(size)
	}
	return buffer, err
}

// giveBack ends the use of a buffer from take.
func (s *Session) giveBack(buffer *engine.Buffer) {
	if buffer.Size() > s.spareBytes {
		buffer.Release()
		return
	}
	s.spare = append(s.spare, buffer)
	total := 0
	for _, spare := range s.spare {
		total += spare.Size()
	}
	for ; total > s.spareBytes || len(s.spare) > spareBuffers; s.spare = s.spare[1:] {
		total -= s.spare[0].Size()
		s.spare[0].Release()
	}
}

// trim frees all that is only kept for speed.
func (s *Session) trim() {
	s.forget(func(*keptLookups) bool { return true })
	for _, buffer := range s.spare {
		buffer.Release()
	}
	s.spare = nil
}

// bufferBytes bounds every buffer. Shaders count bytes in signed 32-bit numbers on some drivers.
func (s *Session) bufferBytes() int { return min(s.dev.Limits.BufferBytes, 1<<31-1) &^ 3 }
