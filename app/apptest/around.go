package apptest

import (
	"image"
	"image/color"
)

// Around returns the least box that holds the pixels of a rectangle whose colours match.
func Around(picture *image.RGBA, r image.Rectangle, match func(color.RGBA) bool) (box image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if match(picture.RGBAAt(x, y)) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}
