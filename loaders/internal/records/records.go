// Package records reads runs of fixed-size binary records, as particle snapshots hold them.
package records

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/loaders"
)

// Orders are the byte orders that a file may have.
var Orders = []binary.ByteOrder{binary.LittleEndian, binary.BigEndian}

// ErrCutShort says that a file ends before its header says it does.
var ErrCutShort = errors.New("the file is cut short; copy or write it again")

// Read calls visit on each of count records of a size.
func Read(r io.Reader, count, size int, visit func(index int, record []byte)) error {
	const batch = 1 << 14
	room := make([]byte, min(count, batch)*size)
	for first := 0; first < count; first += batch {
		n := min(batch, count-first)
		if _, err := io.ReadFull(r, room[:n*size]); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return ErrCutShort
		} else if err != nil {
			return err
		}
		for i := range n {
			visit(first+i, room[i*size:][:size])
		}
	}
	return nil
}

// Afford fails unless the sources could hold count particles of a least size, and the memory too, so that a wrong header allocates nothing.
func Afford(count, leastSize int, sources ...*loaders.Source) error {
	const bestPacking = 64 // far more than gzip makes of coordinates
	var room int64
	for _, src := range sources {
		if src.Gzipped {
			room += src.Size * bestPacking
		} else {
			room += src.Size
		}
	}
	if int64(count)*int64(leastSize) > room {
		return ErrCutShort
	}
	if count > data.MostParticles {
		return fmt.Errorf("it holds %d particles, and Vitrine takes up to %d; thin it out", count, data.MostParticles)
	}
	const idSize = 8
	if err := memory.Check(float64(count) * float64(unsafe.Sizeof(data.Particle{})+idSize)); err != nil {
		return fmt.Errorf("%w; thin it out", err)
	}
	return nil
}

// Floats decodes numbers of a byte order and a width of 4 or 8.
type Floats struct {
	Order binary.ByteOrder
	Width int
}

// One returns the number that raw starts with.
func (f Floats) One(raw []byte) float32 {
	if f.Width == 8 {
		return float32(math.Float64frombits(f.Order.Uint64(raw)))
	}
	return math.Float32frombits(f.Order.Uint32(raw))
}

// Three returns the vector that raw starts with.
func (f Floats) Three(raw []byte) mgl32.Vec3 {
	return mgl32.Vec3{f.One(raw), f.One(raw[f.Width:]), f.One(raw[2*f.Width:])}
}

// Append appends single-precision numbers to raw.
func Append(raw []byte, order binary.AppendByteOrder, values ...float32) []byte {
	for _, value := range values {
		raw = order.AppendUint32(raw, math.Float32bits(value))
	}
	return raw
}
