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

// Run is a stretch of covered pixels in a row, which the whole layer holds from index First on.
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

// RunsIn returns the runs from row top up to row bottom, and which of the layer's pixels are theirs.
func RunsIn(runs []Run, top, bottom int) (within []Run, firstPixel, pixels int32) {
	find := func(y int) int { return sort.Search(len(runs), func(i int) bool { return int(runs[i].Y) >= y }) }
	if within = runs[find(top):find(bottom)]; len(within) == 0 {
		return nil, 0, 0
	}
	first, last := within[0], within[len(within)-1]
	return within, first.First - runs[0].First, last.First + last.Count - first.First
}

// Rows returns the part of the layer from row top up to row bottom, sharing its memory.
func (l *Layer) Rows(top, bottom int) Layer {
	runs, first, count := RunsIn(l.Runs, top, bottom)
	return Layer{l.Size, runs, l.Pixels[first:][:count]}
}
