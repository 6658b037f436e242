package tiff

import (
	"fmt"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/loaders/internal/grid"
)

// sampleSize returns the bytes that a sample is widened to.
func (s shape) sampleSize() int {
	size := 1
	for 8*size < s.bits {
		size *= 2
	}
	return size
}

func (s shape) layout() (layout grid.Layout, err error) {
	const signed, realNumbers = 2, 3
	layout = grid.Layout{Dims: [3]int{s.width, s.height, 1}, Frames: 1, Channels: s.components}
	switch {
	case s.format == realNumbers && s.bits == 16:
		layout.Type, layout.Packing = data.SampleFloat32, grid.Half
	case s.format == realNumbers:
		layout.Type, err = grid.TypeNamed(fmt.Sprint("float", s.bits))
	case s.format > realNumbers+1 || s.bits < 1 || s.bits != 8*s.sampleSize() && (s.bits > 16 || s.format == signed):
		err = fmt.Errorf("its samples of %d bits in the format %d cannot be read; save them as integers or real numbers", s.bits, s.format)
	default:
		layout.Type, err = grid.Integers(s.sampleSize(), s.format == signed)
	}
	return layout, err
}

// block is a strip or a tile of a page, with all its components or one.
type block struct {
	shape                     shape
	x, y, component           int
	width, height, components int
}

func (b block) rowBytes() int { return (b.width*b.components*b.shape.bits + 7) / 8 }

// target returns where to decode the block: its very place, if it is stored as the page is.
func (b block) target(pixels []byte, tiled bool, scratch *[]byte) (into []byte, direct bool) {
	size := b.rowBytes() * b.height
	if !tiled {
		size = b.rowBytes() * min(b.height, b.shape.height-b.y)
	}
	if !tiled && b.components == b.shape.components && b.shape.bits == 8*b.shape.sampleSize() {
		return pixels[b.y*b.rowBytes():][:size], true
	}
	if len(*scratch) < size {
		*scratch = memory.Allocate(int64(size))
	}
	return (*scratch)[:size], false
}

func (b block) scatter(pixels, stored []byte) {
	s, size := b.shape, b.shape.sampleSize()
	count, step := min(b.width, s.width-b.x)*b.components, s.components/b.components*size
	for y := range min(b.height, s.height-b.y) {
		from, to := stored[y*b.rowBytes():], pixels[(((b.y+y)*s.width+b.x)*s.components+b.component)*size:]
		if s.bits == 8*size && step == size {
			copy(to[:count*size], from)
			continue
		}
		for i := range count {
			if s.bits == 8*size {
				copy(to[i*step:][:size], from[i*size:])
				continue
			}
			var value uint16
			for bit := i * s.bits; bit < (i+1)*s.bits; bit++ {
				value = value<<1 | uint16(from[bit/8]>>(7-bit%8)&1)
			}
			copy(to[i*step:][:size], []byte{byte(value), byte(value >> 8)})
		}
	}
}
