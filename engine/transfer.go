package engine

import (
	"context"
	"errors"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"

	"vitrine/internal/parallel"
)

// StreamPiece is the size of every piece that Stream asks for but the last.
const StreamPiece = 16 << 20

// staging is host memory that the GPU copies from or to by itself, several times as fast as Write and Read.
type staging struct {
	*Buffer
	memory []byte
}

type stagingKey struct{ access uint32 }

// staging returns nil where there is nothing to gain, or no ARB_buffer_storage.
func (d *Device) staging(access uint32, size int) (*staging, error) {
	if d.Info.Software || !d.Has("GL_ARB_buffer_storage") {
		return nil, nil
	}
	return Once(d, stagingKey{access}, func() (*staging, error) {
		flags := access | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT
		buffer, err := d.newBuffer(0, func(int) { gl.BufferStorage(gl.COPY_WRITE_BUFFER, size, nil, flags|gl.CLIENT_STORAGE_BIT) })
		if err != nil {
			return nil, err
		}
		d.freed(0) // it is not the GPU's memory, and lives as long as the device
		buffer.size = size
		memory, err := buffer.mapped(flags)
		return &staging{buffer, memory}, err
	})
}

func (r Range) mapped(flags uint32) ([]byte, error) {
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, r.buffer.id)
	start := gl.MapBufferRange(gl.COPY_WRITE_BUFFER, r.offset, r.size, flags)
	if err := check("mapping a buffer"); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(start), r.size), nil
}

// Stream writes the range piece by piece, and yields between them. Fill sets the bytes that begin at offset;
// it may share the work among goroutines, and must not read the piece or use the device.
func (r Range) Stream(ctx context.Context, fill func(offset int, piece []byte)) error {
	dev := r.buffer.dev
	stage, err := dev.staging(gl.MAP_WRITE_BIT, 2*StreamPiece)
	if err != nil {
		return err
	}
	for offset := 0; offset < r.size; offset += StreamPiece {
		if err := dev.Yield(ctx); err != nil {
			return err
		}
		to := r.Slice(offset, min(StreamPiece, r.size-offset))
		if stage == nil {
			err = to.fillMapped(func(piece []byte) { fill(offset, piece) })
		} else {
			// One half is filled while the GPU empties the other.
			half := offset % (2 * StreamPiece)
			if offset == 0 {
				gl.Finish() // another stream may have yielded to this one
			}
			fill(offset, stage.memory[half:][:to.size])
			gl.Finish()
			err = stage.Slice(half, to.size).CopyTo(to)
			dev.Flush()
		}
		if err != nil {
			return err
		}
	}
	return dev.Finish()
}

func (r Range) fillMapped(fill func([]byte)) error {
	memory, err := r.mapped(gl.MAP_WRITE_BIT | gl.MAP_INVALIDATE_RANGE_BIT)
	if err != nil {
		return err
	}
	fill(memory)
	if !gl.UnmapBuffer(gl.COPY_WRITE_BUFFER) {
		return errors.New("the GPU lost its memory while a buffer was written")
	}
	return nil
}

// Flush has the GPU start on what was submitted, and does not wait for it.
func (d *Device) Flush() { gl.Flush() }

// Download is one part of Device.Download: it fills Into from the start of From.
type Download struct {
	From Range
	Into []byte
}

// Download reads many ranges, and waits for the GPU as seldom as it can.
func (d *Device) Download(downloads ...Download) error {
	stage, err := d.staging(gl.MAP_READ_BIT, StreamPiece)
	if err != nil {
		return err
	}
	var pending [][]byte
	used := 0
	drain := func() {
		gl.Finish()
		memory := stage.memory
		for _, into := range pending {
			copyAtOnce(into, memory)
			memory = memory[len(into):]
		}
		pending, used = pending[:0], 0
	}
	for _, download := range downloads {
		if stage == nil {
			err = download.From.Read(download.Into)
		}
		for done := 0; stage != nil && err == nil && done < len(download.Into); {
			size := min(len(download.Into)-done, StreamPiece-used)
			err = download.From.Slice(done, size).CopyTo(stage.Slice(used, size))
			pending = append(pending, download.Into[done:][:size])
			if done, used = done+size, used+size; used == StreamPiece {
				drain()
			}
		}
		if err != nil {
			return err
		}
	}
	if used > 0 {
		drain()
	}
	return nil
}

// copyAtOnce shares a large copy among the cores, as one is slower than the bus.
func copyAtOnce(into, from []byte) {
	const share = 2 << 20
	if len(into) <= share {
		copy(into, from)
		return
	}
	parallel.Runs(len(into), share, func(first, end int) { copy(into[first:end], from[first:]) })
}
