package engine

import (
	"context"
	"errors"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"

	"vitrine/internal/parallel"
	"vitrine/internal/progress"
)

// StreamPiece is the size of every piece that Stream asks for but the last.
const StreamPiece = 16 << 20

// staging is host memory that the GPU copies from or to by itself, several times as fast as Write and Read.
type staging struct {
	*Buffer
	memory []byte
}

type stagingKey struct {
	access uint32
	number int
}

// staging returns one of the device's pieces of it, or nil where there is nothing to gain, or no ARB_buffer_storage.
func (d *Device) staging(access uint32, number int) (*staging, error) {
	if d.Info.Software || !d.Has("GL_ARB_buffer_storage") {
		return nil, nil
	}
	return Once(d, stagingKey{access, number}, func() (*staging, error) {
		flags := access | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT
		buffer, err := d.newBuffer(0, func(int) { gl.BufferStorage(gl.COPY_WRITE_BUFFER, StreamPiece, nil, flags|gl.CLIENT_STORAGE_BIT) })
		if err != nil {
			return nil, err
		}
		d.freed(0) // it is not the GPU's memory, and lives as long as the device
		buffer.size = StreamPiece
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
	return r.buffer.dev.stream(ctx, r.size, StreamPiece, fill,
		func(offset int, from Range) error { return from.CopyTo(r.Slice(offset, from.size)) },
		func(offset, size int) error {
			return r.Slice(offset, size).fillMapped(func(piece []byte) { fill(offset, piece) })
		})
}

// Send is Write for much data: it streams, and copies on all cores.
func (r Range) Send(ctx context.Context, raw []byte) error {
	return r.Slice(0, len(raw)).Stream(ctx, func(offset int, piece []byte) {
		copyAtOnce(piece, raw[offset:])
		progress.Report(ctx, float64(offset+len(piece))/float64(len(raw)))
	})
}

// Stream writes a 3D texture as Range.Stream does a range. Each piece is of whole layers.
func (t *Texture) Stream(ctx context.Context, fill func(firstLayer int, layers []byte)) error {
	layerBytes := t.Width * t.Height * t.Format.Bytes()
	piece := min(max(StreamPiece/layerBytes, 1), t.Depth) * layerBytes
	if err := t.settle(); err != nil {
		return err
	}
	var memory []byte
	return t.dev.stream(ctx, t.Depth*layerBytes, piece, func(offset int, piece []byte) { fill(offset/layerBytes, piece) },
		func(offset int, from Range) error {
			f := formats[t.Format]
			gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, from.buffer.id)
			defer gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
			gl.BindTexture(t.target, t.id)
			gl.TexSubImage3D(t.target, 0, 0, 0, int32(offset/layerBytes), int32(t.Width), int32(t.Height), int32(from.size/layerBytes),
				f.channels, f.scalar, nil)
			return check("writing a texture")
		},
		func(offset, size int) error {
			if memory == nil {
				memory = make([]byte, piece)
			}
			fill(offset/layerBytes, memory[:size])
			return t.WriteBox([3]int{0, 0, offset / layerBytes}, [3]int{t.Width, t.Height, size / layerBytes}, memory[:size])
		})
}

// stream has pieces filled in the staging memory and sent on from there or, where that cannot be, written directly.
func (d *Device) stream(ctx context.Context, total, piece int, fill func(offset int, piece []byte),
	send func(offset int, from Range) error, write func(offset, size int) error,
) error {
	for offset := 0; offset < total; offset += piece {
		if err := d.Yield(ctx); err != nil {
			return err
		}
		stage, err := d.staging(gl.MAP_WRITE_BIT, offset/piece%2) // one is filled while the GPU empties the other
		if err != nil {
			return err
		}
		if size := min(piece, total-offset); stage == nil || piece > StreamPiece {
			err = write(offset, size)
		} else {
			if offset == 0 {
				gl.Finish() // another stream may have yielded to this one
			}
			fill(offset, stage.memory[:size])
			gl.Finish()
			err = send(offset, stage.Slice(0, size))
			d.Flush()
		}
		if err != nil {
			return err
		}
	}
	return d.Finish()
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
	stage, err := d.staging(gl.MAP_READ_BIT, 0)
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
