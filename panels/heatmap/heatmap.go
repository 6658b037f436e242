// Package heatmap is the panel that draws a query's groups: two keys as colours, or one as bars.
package heatmap

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/query"
	"vitrine/internal/format"
	"vitrine/internal/plotcanvas"
	"vitrine/panels"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the heatmap.
var Kind = panels.Kind{
	Name: "heatmap", Title: "Heatmap", Icon: theme.NewIcon(icons.ActionViewModule), Shows: tables.Shows,
	Purpose: "The heatmap draws a measure of a table's rows by one or two keys.",
	Mouse: [][2]string{
		{"Click or drag", "Select cells, which filters the table"},
		{"Wheel", "Zoom to the pointer"},
		{"Right drag", "Pan"},
	},
	New: func(env *panels.Env) panels.Panel {
		own := panels.Own(env, func() State { return State{Columns: 1, ColorMap: "ocean"} })
		return &panel{env: env, th: env.Theme, view: tables.Of(env), own: own, area: theme.Area{Scrolls: true}}
	},
}

// State is the panel's own part of the workspace.
type State struct {
	// Rows and Columns are indexes into the query's keys, and Measure into its measures.
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	Measure int `json:"measure"`
	shaping
	Log      bool   `json:"log,omitempty"`
	ColorMap string `json:"color_map"`
}

// shaping is the part of the state that changes the matrix, and not just its colours.
type shaping struct {
	Share     string `json:"share,omitempty"` // of "row" or "column"
	Symmetric bool   `json:"symmetric,omitempty"`
	ByTotal   bool   `json:"by_total,omitempty"`
}

const shareOfRow, shareOfColumn = "row", "column"

type panel struct {
	env  *panels.Env
	th   *theme.Theme
	view *tables.View
	own  state.Value[State]

	reduced  tables.Runner
	matrices panels.Async[matrixKey, *matrix]
	plot     plotcanvas.View[figure]
	figure   figure // on screen
	axes     plotcanvas.Axes
	area     theme.Area
	zoom     zoom
	tools    tools
}

type matrixKey struct {
	result  *query.Result
	columns [3]int // of the result: the keys and the measure
	shaping
}

// choice returns the one or two keys and the measure that show. It has no keys if the query gives nothing to draw.
func (p *panel) choice() (keys []query.Expr, measure query.Expr) {
	own, all, measures := p.own.Get(), tables.Keys(p.view.Query), tables.Measures(p.view.Query)
	if len(all) == 0 || len(measures) == 0 {
		return nil, measure
	}
	within := func(index, count int) int { return min(max(index, 0), count-1) }
	rows, columns := within(own.Rows, len(all)), within(own.Columns, len(all))
	if rows == columns {
		columns = (rows + 1) % len(all)
	}
	return []query.Expr{all[rows], all[columns]}[:min(len(all), 2)], measures[within(own.Measure, len(measures))]
}

func (p *panel) Layout(gtx layout.Context) {
	space := theme.Bounds(gtx)
	if !p.view.Update(gtx, p.env) {
		return
	}
	status := p.env.CutStatus(gtx, &space)
	m, why := p.compute()
	if m == nil || len(m.values) == 0 {
		p.figure = figure{}
		theme.In(gtx, space, p.th.Empty(why))
		p.th.Status(gtx, status, "", "")
		return
	}
	if old := p.figure.matrix; old == nil || old.size() != m.size() {
		p.zoom = zoom{}
	}
	p.figure.matrix = m
	theme.In(gtx, space, theme.Draw(p.layoutFigure))
	hint := "Click or drag to select cells"
	if !p.view.Selection().IsZero() {
		hint = "Esc clears the selection"
	}
	p.th.Status(gtx, status, p.summary(), hint)
}

// groups runs a query that selects the keys and the measure: the user's own, unless that has further keys to sum over.
func (p *panel) groups(keys []query.Expr, measure query.Expr) (query.Query, tables.Result) {
	q := p.view.Query
	hasStar := slices.ContainsFunc(q.Columns, func(e query.Expr) bool { return e.Op == query.OpStar })
	unselected := slices.ContainsFunc(keys, func(e query.Expr) bool { return !slices.Contains(tables.Texts(q.Columns), e.String()) })
	if len(q.Keys) > len(keys) {
		q = p.view.Kept()
	} else if !hasStar && !unselected {
		return q, p.view.Answer()
	}
	q = tables.Regrouped(q, keys, []query.Expr{measure})
	return q, p.view.Run(p.env.Scope, &p.reduced, q)
}

// compute returns the latest matrix, or why there is none.
func (p *panel) compute() (*matrix, string) {
	keys, measure := p.choice()
	if len(keys) == 0 {
		return nil, "Add one or two groups to the query, and they are drawn here."
	}
	q, groups := p.groups(keys, measure)
	if groups.Err != nil && p.figure.matrix == nil {
		return nil, groups.Err.Error()
	} else if !groups.Have || !groups.Input.SameColumns(p.view.Request(q)) {
		return p.figure.matrix, "Running…"
	}
	key := matrixKey{result: groups.Value, shaping: p.own.Get().shaping}
	var names []string
	for i, e := range append(slices.Clone(keys), measure) {
		key.columns[i] = slices.Index(tables.Texts(q.Columns), e.String())
		names = append(names, key.result.Columns[key.columns[i]].Name)
	}
	built := p.matrices.OnCPU(p.env.Scope, key, func(ctx context.Context) (*matrix, error) {
		const mostGroups = 4 << 20
		if key.result.Rows > mostGroups {
			return nil, fmt.Errorf("%s groups are too many to draw; use wider bins, or filter them", format.Count(key.result.Rows))
		}
		table, err := tables.Read(ctx, p.env.GPU(), key.result, 0, key.result.Rows, names)
		if err != nil {
			return nil, err
		}
		return newMatrix(table, keys, measure, key.shaping)
	})
	if built.Err != nil && !built.Pending {
		return nil, built.Err.Error()
	} else if !built.Have {
		return nil, "Running…"
	}
	return built.Value, "No row passes the filters."
}

func (p *panel) layoutFigure(gtx layout.Context) {
	const smallest = 200
	if min(gtx.Constraints.Max.X, 2*gtx.Constraints.Max.Y) < gtx.Dp(smallest) {
		return
	}
	for _, g := range p.th.Gestures(gtx, &p.area) {
		p.handle(g)
	}
	own, m := p.own.Get(), p.figure.matrix
	p.figure = figure{m, p.zoom.window(m.size()), own.Log, own.ColorMap, p.th.PlotStyle(), p.th.Accent}
	p.axes = p.plot.Draw(gtx, p.th.Shaper, p.figure, p.figure.draw)
	p.area.Add(gtx, p.axes.Area, pointer.CursorCrosshair, "Heatmap cells")
	p.drawSelection(gtx)
	p.drawTooltip(gtx)
	p.th.ContextMenu(gtx, &p.tools.contextMenu, &p.area, p.Actions())
}

func (p *panel) summary() string {
	m, size := p.figure.matrix, p.figure.matrix.size()
	text := fmt.Sprintf("%s × %s cells", format.Count(size.Y), format.Count(size.X))
	if m.rows == nil {
		text = format.Plural(size.X, "bar")
	}
	if p.figure.window != (image.Rectangle{Max: size}) {
		text += ", zoomed in"
	}
	if p.figure.logarithmic() && m.least <= 0 {
		text += "  ·  values of 0 and below lie at the scale's end"
	}
	return text
}
