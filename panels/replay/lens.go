package replay

import (
	"image"
	"math"

	"gioui.org/f32"
)

// lens ties a viewport's pixels to the canvas.
type lens struct {
	bounds image.Rectangle
	centre [2]float64
	scale  float64 // screen pixels to one of the canvas
}

func middleOf(r image.Rectangle) [2]float64 {
	return [2]float64{float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2}
}

func (l lens) place(at f32.Point) [2]float64 {
	middle := middleOf(l.bounds)
	return [2]float64{l.centre[0] + (float64(at.X)-middle[0])/l.scale, l.centre[1] + (float64(at.Y)-middle[1])/l.scale}
}

func (l lens) pixel(at f32.Point) image.Point {
	place := l.place(at)
	return image.Pt(int(math.Floor(place[0])), int(math.Floor(place[1])))
}

func (l lens) onScreen(r image.Rectangle) image.Rectangle {
	middle := middleOf(l.bounds)
	along := func(axis, value int) int {
		return int(math.Round(middle[axis] + (float64(value)-l.centre[axis])*l.scale))
	}
	return image.Rect(along(0, r.Min.X), along(1, r.Min.Y), along(0, r.Max.X), along(1, r.Max.Y))
}
