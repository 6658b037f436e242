package tables

import "image"

// Block returns the cells from one to another, both included.
func Block(a, b image.Point) image.Rectangle {
	block := image.Rectangle{Min: a, Max: b}.Canon()
	block.Max = block.Max.Add(image.Pt(1, 1))
	return block
}
