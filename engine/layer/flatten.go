package layer

// Outline adds to a layer the runs that others cover in a row, for Flatten to fill in.
func (b *Blender) Outline(layers []Layer, y int, into *Layer) {
	b.begin(layers, y)
	width, start := int32(into.Size.X), int32(0)
	for x := int32(0); x < width; {
		end := b.findStretch(x, width)
		if len(b.stack) == 0 {
			start = end
		}
		if b.findStretch(end, width); len(b.stack) == 0 && start < end {
			into.Cover(int(start), y, int(end-start))
		}
		x = end
	}
}

// Flatten fills in an outlined row, so that the one layer looks like the others, the nearest first, over whatever lies behind.
func (b *Blender) Flatten(layers []Layer, y int, into *Layer) {
	b.begin(layers, y)
	t, width, pixels := lookUp(), int32(into.Size.X), into.Rows(y, y+1).Pixels
	for x := int32(0); x < width; {
		end := b.findStretch(x, width)
		switch stretch := end - x; len(b.stack) {
		case 0:
		case 1:
			pixels = pixels[copy(pixels, b.stack[0][:stretch]):]
		default:
			t.flatten(pixels[:stretch], b.stack)
			pixels = pixels[stretch:]
		}
		x = end
	}
}

func (t *tables) flatten(into []Pixel, stack [][]Pixel) {
	for i := range into {
		sum, through := light{}, float32(1)
		for _, pixels := range stack {
			sum, through = t.over(sum, &pixels[i]), through*t.floats[pixels[i].Through]
		}
		into[i] = Pixel{HalfOf(sum.r), HalfOf(sum.g), HalfOf(sum.b), HalfOf(through)}
	}
}
