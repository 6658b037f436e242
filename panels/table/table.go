// Package table is the panel that lists a query's result, reading only the rows in sight.
package table

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the result table.
var Kind = panels.Kind{
	Name: "table", Title: "Result", Icon: theme.NewIcon(icons.ActionViewList), Shows: tables.Shows,
	Purpose: "The result table lists the rows that a query finds.",
	Mouse: [][2]string{
		{"Click a heading", "Sort, sort the other way, or stop sorting"},
		{"Drag a heading's edge", "Resize the column"},
		{"Click a row", "Move the crosshair to its position, or the replay to its time"},
		{"Drag, or Shift+click", "Select cells"},
		{"Shift+wheel", "Scroll sideways"},
	},
	New: func(env *panels.Env) panels.Panel {
		return &panel{env: env, th: env.Theme, view: tables.Of(env), own: panels.Own[State](env, nil), body: theme.Area{Scrolls: true}}
	},
}

// State is the panel's own part of the workspace.
type State struct {
	// Widths holds the columns that the user resized, in dp by name.
	Widths map[string]float32 `json:"widths,omitempty"`
}

type panel struct {
	env  *panels.Env
	th   *theme.Theme
	view *tables.View
	own  state.Value[State]

	pages panels.Async[pageKey, page]
	page  page // on screen
	grid
	selection

	body                        theme.Area
	headings                    theme.States[int, heading]
	vertical, horizontal        theme.Scrollbar
	contextMenu                 theme.Menu
	rows, groups, clear, export theme.Button
}

// page is the block of a result around what is in sight.
type page struct {
	pageKey
	cells *data.Table
}

type pageKey struct {
	result                *query.Result
	firstRow, firstColumn int
}

// A page starts at a multiple of its step, and is long enough to fill any screen from anywhere in the first step.
const (
	rowStep, pageRows       = 128, 384
	columnStep, pageColumns = 16, 96
)

func (p *panel) Layout(gtx layout.Context) {
	space := theme.Bounds(gtx)
	if !p.view.Update(gtx, p.env) {
		return
	}
	status, listing := p.env.CutStatus(gtx, &space), p.view.Listing(p.env)
	if listing.Err != nil && !listing.Pending && p.view.Now.Sort != "" {
		p.sortBy("", false) // the query may have lost that column
	}
	if listing.Have {
		p.read(listing.Value)
	}
	switch {
	case p.page.result != nil:
		p.layoutGrid(gtx, space)
		if listing.Have {
			p.read(listing.Value) // scrolling may have left the page
		}
	case listing.Err != nil:
		theme.In(gtx, space, p.th.Empty(listing.Err.Error()))
	}
	p.layoutStatus(gtx, status, listing)
}

func (p *panel) read(result *query.Result) {
	key := pageKey{result, min(int(p.top), max(result.Rows-1, 0)) / rowStep * rowStep, min(p.firstShown, len(result.Columns)-1) / columnStep * columnStep}
	read := p.pages.OnCPU(p.env.Scope, key, func(ctx context.Context) (page, error) {
		names := result.Names()[key.firstColumn:]
		cells, err := tables.Read(ctx, p.env.GPU(), result, key.firstRow, pageRows, names[:min(len(names), pageColumns)])
		return page{key, cells}, err
	})
	if !read.Have || read.Value.pageKey == p.page.pageKey {
		return
	}
	if old := p.page.result; old != read.Value.result {
		p.selection = selection{}
		if old == nil || !slices.Equal(old.Names(), read.Value.result.Names()) {
			p.grid = grid{}
		}
	}
	p.page = read.Value
}

// cell returns the column that holds a cell and its row there, or nil while it is not read.
func (g page) cell(at image.Point) (*data.Column, int) {
	if at = at.Sub(image.Pt(g.firstColumn, g.firstRow)); at.In(image.Rect(0, 0, len(g.cells.Columns), g.cells.Rows)) {
		return g.cells.Columns[at.X], at.Y
	}
	return nil, 0
}

func (p *panel) sortBy(column string, descending bool) {
	p.view.Change("Sort the table", func(s *state.Query) { s.Sort, s.Descending = column, descending })
	p.top = 0
}

func (p *panel) layoutStatus(gtx layout.Context, r image.Rectangle, listing tables.Result) {
	left, right := "Running…", ""
	if listing.Have {
		left = fmt.Sprintf("%s in %s", format.Plural(listing.Value.Rows, "row"), format.Duration(listing.Took))
		if omitted := listing.Value.Omitted; len(omitted) > 0 {
			left += fmt.Sprintf("  ·  nested columns left out: %q", omitted)
		}
	}
	if listing.Err != nil && !listing.Have {
		left = "The query has a fault"
	} else if listing.Err != nil || p.view.Fault != nil {
		right = "The query has a fault; this is its last result"
	} else if size := p.selected().Size(); size.X*size.Y > 1 {
		right = fmt.Sprintf("%s × %d cells selected", format.Count(size.Y), size.X)
	}
	p.th.Status(gtx, r, left, right)
}

func (p *panel) Tools() layout.Widget {
	if !p.view.Ready() {
		return nil
	}
	mode := func(button *theme.Button, name string, rows bool) layout.Widget {
		return theme.If(tables.Grouped(p.view.Query), p.th.Flat(button, theme.Action{Name: name, Checked: p.view.Now.Rows == rows, Do: func() {
			p.view.Change("List the "+name, func(s *state.Query) { s.Rows, s.Sort = rows, "" })
		}}))
	}
	clearing := theme.Action{Name: "Selected cells only", Icon: theme.IconClose, Checked: true, Do: p.view.ClearSelection}
	return theme.Spread(
		theme.Widgets(mode(&p.rows, "Rows", true), mode(&p.groups, "Groups", false), theme.If(!p.view.Selection().IsZero(), p.th.Flat(&p.clear, clearing))),
		theme.Blank, p.th.IconButton(&p.export, p.exportAction()))
}

func (p *panel) Actions() []theme.Action {
	if p.page.result == nil {
		return nil
	}
	nothing := p.selected().Empty()
	return []theme.Action{
		{Name: "Copy", Shortcut: "Ctrl+C", Disabled: nothing, Do: func() { p.copy(false) }},
		{Name: "Copy with the headings", Shortcut: "Ctrl+Shift+C", Disabled: nothing, Do: func() { p.copy(true) }},
		{Name: "Select all", Shortcut: "Ctrl+A", Do: p.selectAll},
		{},
		p.exportAction(),
	}
}
