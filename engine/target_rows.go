package engine

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// ReadRows waits for the GPU, and visits the rows of a rectangle of the colours. Rows count from the bottom or, with fromTop,
// as an image's do, and come in that order. Visit must not keep a row, or use the device.
func (t *Target) ReadRows(r image.Rectangle, fromTop bool, visit func(y int, row []byte)) error {
	const cachedBytes = 1 << 20
	if r = r.Intersect(image.Rectangle{Max: t.Size()}); r.Empty() {
		return nil
	}
	stage, err := t.Color.dev.staging(gl.MAP_READ_BIT, 0)
	if err != nil {
		return err
	}
	f := formats[t.Format]
	rowBytes := r.Dx() * f.bytes
	var memory []byte
	var into unsafe.Pointer // an offset, where there is staging memory
	if stage != nil {
		gl.BindBuffer(gl.PIXEL_PACK_BUFFER, stage.id)
		defer gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
		memory = stage.memory
	} else {
		memory = make([]byte, max(min(cachedBytes, rowBytes*r.Dy()), rowBytes))
		into = pointer(memory)
	}
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.id)
	for first, most := r.Min.Y, len(memory)/rowBytes; first < r.Max.Y; first += most {
		count, bottom := min(most, r.Max.Y-first), first
		if fromTop {
			bottom = t.Height - first - count
		}
		gl.ReadPixels(int32(r.Min.X), int32(bottom), int32(r.Dx()), int32(count), f.channels, f.scalar, into)
		gl.Finish()
		if err := check("reading a target"); err != nil {
			return err
		}
		for i := range count {
			stored := i
			if fromTop {
				stored = count - 1 - i
			}
			visit(first+i, memory[stored*rowBytes:][:rowBytes])
		}
	}
	return nil
}
