package heatmap

import (
	"image"
	"math"
	"slices"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"vitrine/internal/format"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

// zoom is the part of the matrix that shows, in fractions of it. The zero value is all.
type zoom struct {
	corner [2]float64
	hidden float64 // of each side's length
}

func (z zoom) window(size image.Point) image.Rectangle {
	span := func(corner float64, length int) (from, to int) {
		count := max(int(math.Round((1-z.hidden)*float64(length))), 1)
		from = min(int(math.Round(corner*float64(length))), length-count)
		return from, from + count
	}
	left, right := span(z.corner[0], size.X)
	top, bottom := span(z.corner[1], size.Y)
	return image.Rect(left, top, right, bottom)
}

// moved magnifies about a place, and then shifts the cells; both are in fractions of what shows.
func (z zoom) moved(factor float64, about, shift [2]float64, longest int) zoom {
	const fewestCells = 4
	before := 1 - z.hidden
	after := min(max(before/factor, fewestCells/float64(longest)), 1)
	for i := range z.corner {
		z.corner[i] = min(max(z.corner[i]+about[i]*(before-after)-shift[i]*after, 0), 1-after)
	}
	z.hidden = 1 - after
	return z
}

func (p *panel) fractions(offset f32.Point) [2]float64 {
	return [2]float64{float64(offset.X) / float64(p.axes.Area.Dx()), float64(offset.Y) / float64(p.axes.Area.Dy())}
}

func (p *panel) cellAt(at f32.Point) image.Point {
	window, in := p.figure.window, p.fractions(at.Sub(layout.FPt(p.axes.Area.Min)))
	return window.Min.Add(image.Pt(min(max(int(in[0]*float64(window.Dx())), 0), window.Dx()-1), min(max(int(in[1]*float64(window.Dy())), 0), window.Dy()-1)))
}

func (p *panel) pixels(block image.Rectangle) image.Rectangle {
	window, area := p.figure.window, p.axes.Area
	block = block.Intersect(window).Sub(window.Min)
	return image.Rect(block.Min.X*area.Dx()/window.Dx(), block.Min.Y*area.Dy()/window.Dy(),
		block.Max.X*area.Dx()/window.Dx(), block.Max.Y*area.Dy()/window.Dy()).Add(area.Min)
}

func (p *panel) handle(g theme.Gesture) {
	const zoomPerNotch = 1.25
	m := p.figure.matrix
	size := m.size()
	if p.axes.Area.Empty() || p.figure.window.Empty() || !p.figure.window.In(image.Rectangle{Max: size}) {
		return // the matrix changed under the pointer
	}
	p.tools.contextMenu.OpenOn(g)
	switch primary := g.Buttons == pointer.ButtonPrimary; {
	case g.Kind == theme.Scroll:
		about := p.fractions(g.Position.Sub(layout.FPt(p.axes.Area.Min)))
		p.zoom = p.zoom.moved(math.Pow(zoomPerNotch, -float64(g.Delta.Y)), about, [2]float64{}, max(size.X, size.Y))
	case g.Kind == theme.Drag && !primary:
		p.zoom = p.zoom.moved(1, [2]float64{}, p.fractions(g.Delta), max(size.X, size.Y))
	case primary && (g.Kind == theme.Click || g.Kind == theme.Drag):
		chosen := m.selection(tables.Block(p.cellAt(g.Start), p.cellAt(g.Position)))
		if g.Kind == theme.Click && chosen.Predicate == p.view.Now.Selection.Predicate {
			chosen = state.Selection{}
		}
		p.view.Change("Select cells", func(s *state.Query) { s.Selection = chosen })
	}
}

func (p *panel) drawSelection(gtx layout.Context) {
	if p.view.Selection().IsZero() {
		return
	}
	m := p.figure.matrix
	blocks := m.blocks(p.view.Now.Selection)
	if m.symmetric {
		for _, b := range slices.Clone(blocks) {
			blocks = append(blocks, image.Rect(b.Min.Y, b.Min.X, b.Max.Y, b.Max.X))
		}
	}
	for _, block := range blocks {
		if block.Overlaps(p.figure.window) {
			theme.Outline(gtx, p.pixels(block), p.th.Viewport)
			theme.Outline(gtx, p.pixels(block).Inset(-gtx.Dp(1)), p.th.Text)
			theme.Outline(gtx, p.pixels(block).Inset(-gtx.Dp(2)), p.th.Text)
		}
	}
}

func (p *panel) drawTooltip(gtx layout.Context) {
	if !p.area.Hovered || p.area.Dragging || p.tools.contextMenu.Open {
		return
	}
	th, m, cell := p.th, p.figure.matrix, p.cellAt(p.area.Position)
	line := func(name, value string) layout.Widget {
		return theme.Row(th.Label(name).Dim().Layout, th.Label(value).Strong().Layout)
	}
	var lines []layout.Widget
	if m.rows != nil {
		lines = append(lines, line(tables.Title(m.rows.key), m.rows.ticks[cell.Y].label))
	}
	value := "none"
	if !math.IsNaN(m.at(cell)) {
		value = format.Number(m.at(cell))
	}
	lines = append(lines, line(tables.Title(m.columns.key), m.columns.ticks[cell.X].label), line(m.title, value))
	theme.Outline(gtx, p.pixels(tables.Block(cell, cell)), th.Dim)
	th.Callout(gtx, &p.area, theme.Around(p.area.Position.Round().Add(image.Pt(gtx.Dp(24), 0)), gtx.Dp(10)), theme.Column(2, lines...))
}
