package events

import (
	"image"
	"strings"

	"vitrine/loaders/internal/cells"
)

// shape is the pixels that one row paints: a box, or the circle within it.
type shape struct {
	box    image.Rectangle
	radius int
}

func point(x, y int64) (shape, bool) {
	return shape{box: image.Rectangle{Min: image.Pt(int(x), int(y)), Max: image.Pt(int(x)+1, int(y)+1)}}, inRange(x) && inRange(y)
}

// covers leaves out the rim of a circle, as the published readers of the 2023 dump do.
func (s shape) covers(x, y int) bool {
	dx, dy := x-s.box.Min.X-s.radius+1, y-s.box.Min.Y-s.radius+1
	return s.radius == 0 || dx*dx+dy*dy < s.radius*s.radius
}

// parseShape reads "x,y", a rectangle "x1,y1,x2,y2" with both corners, or a circle "{X: 1, Y: 2, R: 3}".
func parseShape(text string) (shape, bool) {
	if first, second, found := strings.Cut(text, ","); found {
		x, okX := cells.Integer(first)
		if y, okY := cells.Integer(second); okX && okY {
			return point(x, y)
		}
	}
	var n []int
	parts := strings.Split(strings.Trim(text, "{}()[]"), ",")
	for i, part := range parts {
		if len(parts) == 3 {
			label, rest, _ := strings.Cut(part, ":")
			if part = rest; !strings.EqualFold(strings.TrimSpace(label), "XYR"[i:i+1]) {
				return shape{}, false
			}
		}
		value, ok := cells.Integer(strings.TrimSpace(part))
		if !ok || !inRange(value) || !inRange(2*value) {
			return shape{}, false
		}
		n = append(n, int(value))
	}
	switch {
	case len(n) == 2:
		return point(int64(n[0]), int64(n[1]))
	case len(n) == 3 && n[2] >= 0:
		return shape{image.Rectangle{Min: image.Pt(n[0]-n[2]+1, n[1]-n[2]+1), Max: image.Pt(n[0]+max(n[2], 1), n[1]+max(n[2], 1))}, n[2]}, true
	case len(n) == 4:
		box := image.Rect(n[0], n[1], n[2], n[3])
		box.Max = box.Max.Add(image.Pt(1, 1))
		return shape{box: box}, true
	}
	return shape{}, false
}
