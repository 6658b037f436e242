package dock

import (
	"image"
	"math"
	"slices"
)

// Pane is a set of tabs at its place.
type Pane struct {
	Tabs   []string
	Active string
	Bounds image.Rectangle
}

// Splitter is the gap between two siblings.
type Splitter struct {
	Path    []int // from the root to the sibling before it
	Stacked bool
	Bounds  image.Rectangle
	span    image.Rectangle // of both siblings
}

// Arrange gives the panes their places in bounds, gap pixels apart.
func (t Tree) Arrange(bounds image.Rectangle, gap int) (panes []Pane, splitters []Splitter) {
	var place func(n Node, bounds image.Rectangle, path []int)
	place = func(n Node, bounds image.Rectangle, path []int) {
		if len(n.Tabs) > 0 {
			panes = append(panes, Pane{n.Tabs, n.Active, bounds})
		}
		parts := n.divide(bounds, gap)
		for i, child := range n.Children {
			childPath := append(slices.Clone(path), i)
			place(child, parts[i], childPath)
			if i+1 < len(parts) {
				between := image.Rect(parts[i].Max.X, bounds.Min.Y, parts[i+1].Min.X, bounds.Max.Y)
				if n.Stacked {
					between = image.Rect(bounds.Min.X, parts[i].Max.Y, bounds.Max.X, parts[i+1].Min.Y)
				}
				splitters = append(splitters, Splitter{childPath, n.Stacked, between, parts[i].Union(parts[i+1])})
			}
		}
	}
	place(t.Root.tidy(), bounds, nil)
	for _, pane := range panes {
		if slices.Contains(pane.Tabs, t.Maximized) {
			return []Pane{{pane.Tabs, pane.Active, bounds}}, nil
		}
	}
	return panes, splitters
}

func (n Node) divide(bounds image.Rectangle, gap int) []image.Rectangle {
	start, length := along(bounds.Min, n.Stacked), along(bounds.Size(), n.Stacked)
	room := float64(max(length-gap*(len(n.Children)-1), 0))
	parts := make([]image.Rectangle, len(n.Children))
	var before float64
	for i, child := range n.Children {
		from := start + i*gap + int(math.Round(before*room))
		before += child.Share
		to := start + i*gap + int(math.Round(before*room))
		if parts[i] = image.Rect(from, bounds.Min.Y, to, bounds.Max.Y); n.Stacked {
			parts[i] = image.Rect(bounds.Min.X, from, bounds.Max.X, to)
		}
	}
	return parts
}

func along(p image.Point, stacked bool) int {
	if stacked {
		return p.Y
	}
	return p.X
}

// Drag moves a splitter of t to a point, and leaves both siblings at least least pixels.
func (t Tree) Drag(s Splitter, to image.Point, least int) Tree {
	length := float64(max(along(s.span.Size(), s.Stacked), 1))
	margin := min(float64(least)/length, 0.5)
	fraction := min(max(float64(along(to.Sub(s.span.Min), s.Stacked))/length, margin), 1-margin)
	t.Root = t.Root.tidy() // a copy
	parent, index := &t.Root, s.Path[len(s.Path)-1]
	for _, i := range s.Path[:len(s.Path)-1] {
		parent = &parent.Children[i]
	}
	first, second := &parent.Children[index], &parent.Children[index+1]
	both := first.Share + second.Share
	first.Share, second.Share = both*fraction, both*(1-fraction)
	return t
}

// Landing returns the side of bounds that a point is near, and the part that a tab dropped there would take.
func Landing(bounds image.Rectangle, at image.Point) (Side, image.Rectangle) {
	const edge = 0.3
	x := float64(at.X-bounds.Min.X) / float64(bounds.Dx())
	y := float64(at.Y-bounds.Min.Y) / float64(bounds.Dy())
	distances := []float64{Middle: edge, Left: x, Right: 1 - x, Top: y, Bottom: 1 - y}
	side := Side(max(slices.Index(distances, slices.Min(distances)), 0))
	switch centre := bounds.Min.Add(bounds.Max).Div(2); side {
	case Left:
		bounds.Max.X = centre.X
	case Right:
		bounds.Min.X = centre.X
	case Top:
		bounds.Max.Y = centre.Y
	case Bottom:
		bounds.Min.Y = centre.Y
	}
	return side, bounds
}
