package engine

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"

	"vitrine/engine/data"
)

// Buffer is memory on the GPU. As a Range, it stands for all of itself.
type Buffer struct {
	Range
	dev   *Device
	id    uint32
	words *Texture // made on demand
}

// Range is a part of a buffer.
type Range struct {
	buffer       *Buffer
	offset, size int
}

// NewBuffer makes a buffer of size bytes whose content is undefined.
func (d *Device) NewBuffer(size int) (*Buffer, error) {
	b, err := d.newBuffer(size, func(bytes int) { gl.BufferData(gl.COPY_WRITE_BUFFER, bytes, nil, gl.STATIC_DRAW) })
	if err == nil && b.isLarge() {
		if err := b.settle(); err != nil {
			b.Release()
			return nil, err
		}
	}
	return b, err
}

// newBuffer makes a buffer, and has store give it its memory while it is bound for writing.
func (d *Device) newBuffer(size int, store func(bytes int)) (*Buffer, error) {
	b := &Buffer{dev: d}
	b.Range = Range{buffer: b, size: size}
	err := d.allocate(size, func() {
		gl.GenBuffers(1, &b.id)
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.id)
		store(padded(size))
	})
	if err != nil {
		gl.DeleteBuffers(1, &b.id)
		return nil, err
	}
	return b, nil
}

// padded lets a shader read the last word of a buffer of bytes, and an empty buffer be bound.
func padded(size int) int { return max((size+3)&^3, 4) }

// NewBufferOf makes a buffer that holds values.
func NewBufferOf[T any](d *Device, values []T) (*Buffer, error) {
	raw := data.Bytes(values)
	b, err := d.NewBuffer(len(raw))
	if err != nil {
		return nil, err
	}
	if err := b.Write(raw); err != nil {
		b.Release()
		return nil, err
	}
	return b, nil
}

// Reserve makes *b a buffer of at least size bytes. One that is nil or too small is replaced, and its content lost.
func (d *Device) Reserve(b **Buffer, size int) (err error) {
	if *b == nil || (*b).size < size {
		(*b).Release()
		*b, err = d.NewBuffer(size)
	}
	return err
}

// Release frees the buffer. It does nothing to one that is nil or already released.
func (b *Buffer) Release() {
	if b != nil && b.id != 0 {
		b.words.Release()
		gl.DeleteBuffers(1, &b.id)
		b.dev.freed(b.size)
		b.id = 0
	}
}

// asWords shows the buffer as a texture.
func (b *Buffer) asWords() (_ *Texture, err error) {
	if b.words == nil {
		b.words, err = b.dev.NewBufferTexture(b, b.size/4, R32UI)
	}
	return b.words, err
}

// Size returns the length in bytes.
func (r Range) Size() int { return r.size }

// Slice returns size bytes from offset on. Like slicing, it panics past the end.
func (r Range) Slice(offset, size int) Range {
	if offset < 0 || size < 0 || offset+size > r.size {
		panic(fmt.Sprintf("engine: bytes %d to %d are outside a range of %d", offset, offset+size, r.size))
	}
	return Range{r.buffer, r.offset + offset, size}
}

// Write copies raw to the start of the range.
func (r Range) Write(raw []byte) error {
	r = r.Slice(0, len(raw))
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, r.buffer.id)
	gl.BufferSubData(gl.COPY_WRITE_BUFFER, r.offset, r.size, pointer(raw))
	return check("writing a buffer")
}

// Read waits for the GPU, and fills raw from the start of the range.
func (r Range) Read(raw []byte) error {
	r = r.Slice(0, len(raw))
	gl.BindBuffer(gl.COPY_READ_BUFFER, r.buffer.id)
	gl.GetBufferSubData(gl.COPY_READ_BUFFER, r.offset, r.size, pointer(raw))
	return check("reading a buffer")
}

// ReadAs returns the content of a range as values of type T.
func ReadAs[T any](r Range) ([]T, error) {
	var one T
	values := make([]T, r.size/int(unsafe.Sizeof(one)))
	return values, r.Read(data.Bytes(values))
}

// Fill sets every 32-bit word of the range, whose offset is a multiple of four.
func (r Range) Fill(word uint32) error {
	// NVIDIA's driver lets a later Write overtake glClearBufferSubData, which then wipes it out.
	if dev := r.buffer.dev; !dev.Info.Software && r.buffer.size <= dev.Limits.BufferBytes {
		return r.buffer.fillByShader(r.offset/4, Groups(r.size, 4), word)
	}
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, r.buffer.id)
	gl.ClearBufferSubData(gl.COPY_WRITE_BUFFER, gl.R32UI, r.offset, (r.size+3)&^3, gl.RED_INTEGER, gl.UNSIGNED_INT, gl.Ptr(&word))
	return r.buffer.dev.Finish()
}

// CopyTo copies the range to the start of another, on the GPU.
func (r Range) CopyTo(to Range) error {
	to = to.Slice(0, r.size)
	gl.BindBuffer(gl.COPY_READ_BUFFER, r.buffer.id)
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, to.buffer.id)
	gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, r.offset, to.offset, r.size)
	return check("copying a buffer")
}

func (r Range) bind(target, index uint32) {
	gl.BindBufferRange(target, index, r.buffer.id, r.offset, padded(r.size))
}

func pointer(raw []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(raw)) }
