// Package layer holds the part of a picture that one rank draws, and blends such parts. It needs no OpenGL.
package layer

import (
	"image"
	"math"
	"slices"
	"sort"
)

// Half is an IEEE 754 half-precision number that is not negative.
type Half uint16

// HalfOf rounds a number into the range of Half.
func HalfOf(v float32) Half {
	const rebias, largest = 0x1p-112, 65504
	return Half((math.Float32bits(min(max(v, 0), largest)*rebias) + 1<<12) >> 13)
}

// Float returns the value.
func (h Half) Float() float32 { return math.Float32frombits(uint32(h&0x7fff)<<13) * 0x1p112 }

// Pixel is the light that a layer gives, in linear units, and the fraction that it lets through from behind.
// That is kept in place of its complement, alpha, as a Half is finest near zero.
type Pixel struct{ R, G, B, Through Half }

// Run is a stretch of covered pixels in a row, which a layer holds from index First on.
type Run struct{ X, Y, Count, First int32 }

// Layer is a picture that holds only what it covers. Runs are in reading order from the top left, and so are Pixels.
type Layer struct {
	Size   image.Point
	Runs   []Run
	Pixels []Pixel
}

// Reset empties the layer, and keeps its memory.
func (l *Layer) Reset(size image.Point) { l.Size, l.Runs, l.Pixels = size, l.Runs[:0], l.Pixels[:0] }

// Cover adds a run after all others, and returns its pixels to be filled in.
func (l *Layer) Cover(x, y, count int) []Pixel {
	first := len(l.Pixels)
	l.Runs = append(l.Runs, Run{int32(x), int32(y), int32(count), int32(first)})
	l.Pixels = slices.Grow(l.Pixels, count)[:first+count]
	return l.Pixels[first:]
}

// Rows returns the part of the layer from row top up to row bottom, sharing its memory.
func (l *Layer) Rows(top, bottom int) Layer {
	find := func(y int) int { return sort.Search(len(l.Runs), func(i int) bool { return int(l.Runs[i].Y) >= y }) }
	part := Layer{Size: l.Size, Runs: l.Runs[find(top):find(bottom)]}
	if len(part.Runs) > 0 {
		first, last := part.Runs[0], part.Runs[len(part.Runs)-1]
		part.Pixels = l.Pixels[first.First-l.Runs[0].First : last.First+last.Count-l.Runs[0].First]
	}
	return part
}
