package table

import (
	"image"
	"io"
	"maps"
	"slices"
	"strings"

	"gioui.org/io/clipboard"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"vitrine/panels/kit/tables"
	"vitrine/theme"
)

// selection is a block of cells between two corners, each a column and a row.
type selection struct {
	anchor, cursor image.Point
	any            bool
	unvisited      bool   // the other views have yet to go to the cursor's row
	copied         string // on its way to the clipboard
}

func (s selection) selected() image.Rectangle {
	if !s.any {
		return image.Rectangle{}
	}
	return tables.Block(s.anchor, s.cursor)
}

func (p *panel) lastCell() image.Point {
	return image.Pt(len(p.page.result.Columns)-1, p.page.result.Rows-1)
}

func (p *panel) selectAll() {
	p.selection = selection{cursor: p.lastCell(), any: p.page.result.Rows > 0}
}

// moveTo puts the cursor on a cell, and scrolls that into sight.
func (p *panel) moveTo(cell image.Point, extend bool) {
	last := p.lastCell()
	if last.Y < 0 {
		return
	}
	p.cursor = image.Pt(min(max(cell.X, 0), last.X), min(max(cell.Y, 0), last.Y))
	if !extend || !p.any {
		p.anchor, p.any = p.cursor, true
		p.unvisited = true
	}
	row := float64(p.cursor.Y)
	p.top = min(max(p.top, row+1-float64(p.cells.Dy())/float64(p.rowHeight)), row)
	p.left = min(max(p.left, p.edges[p.cursor.X+1]-p.cells.Dx()), p.edges[p.cursor.X])
}

func (p *panel) handleInput(gtx layout.Context) {
	for _, g := range p.th.Gestures(gtx, &p.body) {
		p.contextMenu.OpenOn(g)
		switch cell := p.cellAt(g.Position.Round()); {
		case g.Kind == theme.Scroll:
			p.scroll(g)
		case g.Kind == theme.Press && (g.Buttons == pointer.ButtonPrimary || !cell.In(p.selected())):
			gtx.Execute(key.FocusCmd{Tag: &p.body})
			p.moveTo(cell, g.Modifiers.Contain(key.ModShift))
		case g.Kind == theme.Drag && g.Buttons == pointer.ButtonPrimary:
			p.moveTo(cell, true)
		}
	}
	screen, all := max(p.cells.Dy()/p.rowHeight-1, 1), p.page.result.Rows
	steps := map[key.Name]image.Point{
		key.NameLeftArrow: {-1, 0}, key.NameRightArrow: {1, 0}, key.NameUpArrow: {0, -1}, key.NameDownArrow: {0, 1},
		key.NamePageUp: {0, -screen}, key.NamePageDown: {0, screen}, key.NameHome: {0, -all}, key.NameEnd: {0, all},
	}
	if p.th.KeysTaken() {
		steps = nil
	}
	for _, e := range theme.Keys(gtx, &p.body, slices.Collect(maps.Keys(steps))...) {
		p.moveTo(p.cursor.Add(steps[e.Name]), e.Modifiers.Contain(key.ModShift))
	}
	if column, row := p.page.cell(image.Pt(p.page.firstColumn, p.cursor.Y)); p.unvisited && column != nil {
		p.unvisited = false
		p.view.Visit(p.page.cells, row)
	}
	if p.copied != "" {
		gtx.Execute(clipboard.WriteCmd{Type: "application/text", Data: io.NopCloser(strings.NewReader(p.copied))})
		p.copied = ""
	}
}
