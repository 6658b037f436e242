package apptest

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"testing"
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

// ReadPNG returns the picture in a file.
func ReadPNG(t testing.TB, path string) image.Image {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}
