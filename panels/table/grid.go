package table

import (
	"fmt"
	"image"
	"math"
	"strings"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/text"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/panels/kit/tables"
	"vitrine/theme"
)

// grid is where the cells are.
type grid struct {
	top        float64 // the row at the upper edge
	left       int     // pixels scrolled sideways
	firstShown int     // column
	fitted     map[int]unit.Dp
	edges      []int // of the columns, from 0, before scrolling
	cells      image.Rectangle
	rowHeight  int
}

type heading struct {
	sort   theme.Button
	resize theme.Area
}

const (
	narrowest, widestFit unit.Dp = 32, 260
	digitWidth           unit.Dp = 6.8
	cellMargin                   = theme.Gap
)

func (p *panel) layoutGrid(gtx layout.Context, space image.Rectangle) {
	th, result := p.th, p.page.result
	head := theme.CutTop(&space, gtx.Dp(theme.StatusLine+2))
	numbersWidth := gtx.Dp(unit.Dp(len(format.Count(result.Rows)))*digitWidth + 2*cellMargin)
	numbers := theme.CutLeft(&space, numbersWidth)
	p.cells, p.rowHeight = space, gtx.Dp(theme.RowHeight)
	p.measureColumns(gtx)
	p.handleInput(gtx)
	width, height := p.edges[len(p.edges)-1]+gtx.Dp(theme.Gap), float64(space.Dy()-gtx.Dp(theme.Gap))/float64(p.rowHeight)
	p.top, p.left = max(min(p.top, float64(result.Rows)-height), 0), max(min(p.left, width-space.Dx()), 0)

	theme.Fill(gtx, head, th.Panel)
	theme.CutLeft(&head, numbersWidth)
	theme.In(gtx, head, theme.Draw(p.layoutHeadings))
	theme.In(gtx, numbers, theme.Draw(p.drawRowNumbers))
	theme.In(gtx, space, theme.Draw(p.drawCells))
	p.body.Add(gtx, space, pointer.CursorDefault, "Cells")
	th.Scrollbar(gtx, &p.vertical, layout.Vertical, space, p.top/float64(result.Rows), height/float64(result.Rows),
		func(to float64) { p.top = to * float64(result.Rows) })
	th.Scrollbar(gtx, &p.horizontal, layout.Horizontal, space, float64(p.left)/float64(width), float64(space.Dx())/float64(width),
		func(to float64) { p.left = int(to * float64(width)) })
	p.firstShown = p.cellAt(space.Min).X
	th.ContextMenu(gtx, &p.contextMenu, &p.body, p.Actions())
	if result.Rows == 0 {
		theme.In(gtx, space, th.Empty("No row passes the filters."))
	}
}

// measureColumns fits each column to the first cells seen of it, so that none jumps about while scrolling.
func (p *panel) measureColumns(gtx layout.Context) {
	if p.fitted == nil {
		p.fitted = map[int]unit.Dp{}
	}
	resized := p.own.Get().Widths
	p.edges = append(p.edges[:0], 0)
	for i, info := range p.page.result.Columns {
		width, known := p.fitted[i]
		if !known {
			const sortArrow, sampled = 3, 100
			letters := len([]rune(info.Name)) + sortArrow
			column, _ := p.page.cell(image.Pt(i, p.page.firstRow))
			for row := 0; column != nil && row < min(column.Len(), sampled); row++ {
				letters = max(letters, len([]rune(column.Text(row)))+1)
			}
			if width = min(unit.Dp(letters)*digitWidth+2*cellMargin, widestFit); column != nil {
				p.fitted[i] = width
			}
		}
		if chosen, ok := resized[info.Name]; ok {
			width = max(unit.Dp(chosen), narrowest)
		}
		p.edges = append(p.edges, p.edges[i]+gtx.Dp(width))
	}
}

// cellAt returns the column and the row nearest to a point of the panel.
func (p *panel) cellAt(at image.Point) (cell image.Point) {
	at = at.Sub(p.cells.Min)
	for cell.X+2 < len(p.edges) && p.edges[cell.X+1] <= at.X+p.left {
		cell.X++
	}
	cell.Y = max(min(int(math.Floor(p.top+float64(at.Y)/float64(p.rowHeight))), p.page.result.Rows-1), 0)
	return cell
}

// inSight returns the columns and rows that show.
func (p *panel) inSight() image.Rectangle {
	all := image.Rect(0, 0, len(p.edges)-1, p.page.result.Rows)
	return tables.Block(p.cellAt(p.cells.Min), p.cellAt(p.cells.Max)).Intersect(all)
}

// place returns the pixels of a block of cells, from the corner of all cells.
func (p *panel) place(block image.Rectangle) image.Rectangle {
	y := func(row int) int { return int(math.Round((float64(row) - p.top) * float64(p.rowHeight))) }
	return image.Rect(p.edges[block.Min.X]-p.left, y(block.Min.Y), p.edges[block.Max.X]-p.left, y(block.Max.Y))
}

func (p *panel) drawRowNumbers(gtx layout.Context) {
	sight := p.inSight()
	for row := sight.Min.Y; row < sight.Max.Y; row++ {
		at := p.place(image.Rect(0, row, 0, row)).Min.Y + p.rowHeight/2
		p.th.Label(format.Count(row+1)).Faint().Size(11).At(gtx, image.Pt(gtx.Constraints.Max.X-gtx.Dp(cellMargin), at), 1, 0.5)
	}
}

func (p *panel) drawCells(gtx layout.Context) {
	th, sight := p.th, p.inSight()
	for row := sight.Min.Y | 1; row < sight.Max.Y; row += 2 {
		stripe := p.place(image.Rect(0, row, 0, row+1))
		theme.Fill(gtx, image.Rect(0, stripe.Min.Y, gtx.Constraints.Max.X, stripe.Max.Y), theme.Mix(th.Viewport, th.Panel, 0.6))
	}
	if marked := p.selected().Intersect(sight); !marked.Empty() {
		theme.Fill(gtx, p.place(marked), theme.Mix(th.Viewport, th.Accent, 0.25))
	}
	for row := sight.Min.Y; row < sight.Max.Y; row++ {
		for x := sight.Min.X; x < sight.Max.X; x++ {
			if column, inPage := p.page.cell(image.Pt(x, row)); column != nil {
				theme.In(gtx, p.place(image.Rect(x, row, x+1, row+1)), theme.Pad(cellMargin, 3, p.cellLabel(column, inPage).Layout))
			}
		}
	}
}

func (p *panel) cellLabel(column *data.Column, row int) theme.Label {
	const longest = 200 // letters worth shaping
	label := p.th.Label(fmt.Sprintf("%.*s", longest, strings.ReplaceAll(column.Text(row), "\n", " ¶ ")))
	if column.IsNull(row) {
		label = p.th.Label("null").Faint()
	}
	return label.Align(alignment(column.Type))
}

func alignment(typ data.ColumnType) text.Alignment {
	if typ.IsNumber() {
		return text.End
	}
	return text.Start
}

var iconRising = theme.NewIcon(icons.NavigationArrowDropUp)

func (p *panel) layoutHeadings(gtx layout.Context) {
	th, now := p.th, p.view.Now
	first, last, height := p.cellAt(p.cells.Min).X, p.cellAt(p.cells.Max).X, gtx.Constraints.Max.Y
	for i := first; i <= last; i++ {
		info := p.page.result.Columns[i]
		sorted, arrow := now.Sort == info.Name, iconRising
		if now.Descending {
			arrow = theme.IconDropDown
		}
		sort := theme.Action{Name: "Sort by " + info.Name, Do: func() {
			if sorted && now.Descending {
				p.sortBy("", false)
			} else {
				p.sortBy(info.Name, sorted)
			}
		}}
		title := theme.Spread(nil, th.Label(info.Name).Strong().Dim().Align(alignment(info.Type)).Layout, theme.If(sorted, th.Icon(arrow, th.Accent)))
		theme.In(gtx, image.Rect(p.edges[i]-p.left, 0, p.edges[i+1]-p.left, height), th.Clickable(&p.headings.Of(i).sort, sort,
			theme.Look{Hover: th.Control, Tip: info.Name + ": " + info.Type.String()}, theme.Pad(cellMargin, 5, title)))
	}
	for i := first; i <= last; i++ {
		area, name, edge := &p.headings.Of(i).resize, p.page.result.Columns[i].Name, p.edges[i+1]-p.left
		for _, g := range th.Gestures(gtx, area) {
			if g.Kind == theme.Drag {
				p.resize(name, (g.Position.X-float32(p.edges[i]-p.left))/gtx.Metric.PxPerDp)
			}
		}
		theme.Fill(gtx, image.Rect(edge-gtx.Dp(1), height/4, edge, height*3/4), th.Line)
		area.Add(gtx, image.Rect(edge-gtx.Dp(4), 0, edge+gtx.Dp(3), height), pointer.CursorColResize, "Resize "+name)
	}
}

func (p *panel) resize(column string, width float32) {
	p.own.Change("Resize a column", func(s *State) {
		if s.Widths == nil {
			s.Widths = map[string]float32{}
		}
		s.Widths[column] = max(width, float32(narrowest))
	})
}

func (p *panel) scroll(g theme.Gesture) {
	const rowsANotch = 3
	if g.Modifiers.Contain(key.ModShift) {
		g.Delta.X, g.Delta.Y = g.Delta.Y, g.Delta.X
	}
	p.top += float64(g.Delta.Y) * rowsANotch
	p.left += int(g.Delta.X * rowsANotch * float32(p.rowHeight))
}
