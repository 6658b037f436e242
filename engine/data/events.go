package data

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"sort"
	"time"

	"vitrine/internal/format"
)

// The limits of Events.
const (
	MostStrokes      = math.MaxUint32 - 1<<16
	MostCanvasPixels = 1 << 26
	MostColors       = 1 << 16
)

// Events is the history of a canvas that starts white: strokes, each of which paints one pixel, in order of time.
// A row of the source that paints a rectangle or a circle makes a stroke for each of its pixels.
type Events struct {
	Format  string
	Bounds  image.Rectangle // of all strokes
	Palette []color.RGBA

	// Pixels holds the place of each stroke, counted along the rows of Bounds, and Colors its index in Palette.
	Pixels []uint32
	Colors []uint16
	// Start is the first stroke's time in Unix milliseconds. Offsets holds the low 32 bits of each stroke's
	// milliseconds since then, and Wraps the first stroke at or after each further multiple of 2³².
	Start   int64
	Offsets []uint32
	Wraps   []int

	Source EventSource
	// ImportTime is how long the source took to parse and sort; it is 0 for a packed log.
	ImportTime time.Duration
}

// EventSource counts the rows that a history was made from.
type EventSource struct {
	Rows int64 `json:"rows"`
	// Blank rows lack a time, a place or a colour, and Skipped rows have one that cannot be read. Neither paint.
	Blank        int64  `json:"blank_rows"`
	Skipped      int64  `json:"skipped_rows"`
	FirstSkipped string `json:"first_skipped,omitempty"` // where and why
}

// Warning says which rows paint nothing, or is empty.
func (s EventSource) Warning() string {
	switch left := format.Count(s.Blank+s.Skipped) + " of " + format.Count(s.Rows) + " rows left out"; {
	case s.Skipped > 0:
		return fmt.Sprintf("%s: %s blank, %s unreadable (first: %s)", left, format.Count(s.Blank), format.Count(s.Skipped), s.FirstSkipped)
	case s.Blank > 0:
		return left + " as blank"
	}
	return ""
}

// Kind implements Dataset.
func (*Events) Kind() Kind { return KindEvents }

// Summary implements Dataset.
func (e *Events) Summary() string {
	return fmt.Sprintf("%s events, %d × %d", format.Count(e.Source.Rows), e.Bounds.Dx(), e.Bounds.Dy())
}

// Info implements Dataset.
func (e *Events) Info() []Field {
	return []Field{
		{"format", e.Format}, {"events", e.Source.Rows}, {"blank_rows", e.Source.Blank}, {"skipped_rows", e.Source.Skipped},
		{"bounds", [4]int{e.Bounds.Min.X, e.Bounds.Min.Y, e.Bounds.Max.X - 1, e.Bounds.Max.Y - 1}},
		{"first_ms", e.Start}, {"last_ms", e.End()}, {"colors", len(e.Palette)},
	}
}

// Len returns the number of strokes.
func (e *Events) Len() int { return len(e.Pixels) }

// Time returns when a stroke was made, in Unix milliseconds.
func (e *Events) Time(stroke int) int64 {
	wraps, _ := slices.BinarySearch(e.Wraps, stroke+1)
	return e.Start + int64(wraps)<<32 + int64(e.Offsets[stroke])
}

// End returns the last stroke's time.
func (e *Events) End() int64 { return e.Time(e.Len() - 1) }

// CountAt returns how many strokes were made up to and including a time.
func (e *Events) CountAt(ms int64) int {
	return sort.Search(e.Len(), func(stroke int) bool { return e.Time(stroke) > ms })
}

// Pixel returns the number that Pixels has for a point within Bounds.
func (e *Events) Pixel(at image.Point) uint32 {
	return uint32((at.Y-e.Bounds.Min.Y)*e.Bounds.Dx() + at.X - e.Bounds.Min.X)
}

// Point returns where a stroke was made.
func (e *Events) Point(stroke int) image.Point {
	pixel, width := e.Pixels[stroke], uint32(e.Bounds.Dx())
	return e.Bounds.Min.Add(image.Pt(int(pixel%width), int(pixel/width)))
}

// Append adds a stroke within Bounds, no earlier than the last.
func (e *Events) Append(ms int64, at image.Point, colorIndex int) {
	if e.Len() == 0 {
		e.Start = ms
	}
	for int64(len(e.Wraps)) < (ms-e.Start)>>32 {
		e.Wraps = append(e.Wraps, e.Len())
	}
	e.Pixels, e.Colors, e.Offsets = append(e.Pixels, e.Pixel(at)), append(e.Colors, uint16(colorIndex)), append(e.Offsets, uint32(ms-e.Start))
	e.Source.Rows++
}

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func palette(hexes ...uint32) []color.RGBA {
	colors := make([]color.RGBA, len(hexes))
	for i, hex := range hexes {
		colors[i] = RGB(hex)
	}
	return colors
}

// The colours of r/place in 2017, and from 2022 on.
var (
	Palette16 = palette(0xFFFFFF, 0xE4E4E4, 0x888888, 0x222222, 0xFFA7D1, 0xE50000, 0xE59500, 0xA06A42,
		0xE5D900, 0x94E044, 0x02BE01, 0x00D3DD, 0x0083C7, 0x0000EA, 0xCF6EE4, 0x820080)
	Palette32 = palette(0x6D001A, 0xBE0039, 0xFF4500, 0xFFA800, 0xFFD635, 0xFFF8B8, 0x00A368, 0x00CC78,
		0x7EED56, 0x00756F, 0x009EAA, 0x00CCC0, 0x2450A4, 0x3690EA, 0x51E9F4, 0x493AC1,
		0x6A5CFF, 0x94B3FF, 0x811E9F, 0xB44AC0, 0xE4ABFF, 0xDE107F, 0xFF3881, 0xFF99AA,
		0x6D482F, 0x9C6926, 0xFFB470, 0x000000, 0x515252, 0x898D90, 0xD4D7D9, 0xFFFFFF)
)
