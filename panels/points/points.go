// Package points is the 3D view of a query: rows with positions as points, and edges as lines between their ends.
package points

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/marks"
	"vitrine/engine/query"
	"vitrine/engine/view"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/kit/orbit"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the 3D view of rows.
var Kind = panels.Kind{
	Name: "points", Title: "3D view of rows", Icon: theme.NewIcon(icons.ImageBlurOn), Shows: tables.Shows,
	Suits: func(dataset data.Dataset) bool {
		table, ok := dataset.(*data.Table)
		return ok && tables.Position(tables.ColumnsOf(table), "") != nil
	},
	Purpose: "This view draws the rows of a query that have positions as points, and edges as lines.",
	Mouse:   orbit.Mouse,
	New:     newPanel,
}

// State is the panel's own part of the workspace.
type State struct {
	// Camera is nil while the view stays fitted to the rows.
	Camera *view.Camera `json:"camera,omitempty"`
}

type panel struct {
	env  *panels.Env
	view *tables.View
	own  state.Value[State]

	rows, lit, landmarks runner
	drawn                layer // the rows, in this frame
	reach                reach
	camera               view.Camera
	screen               orbit.Screen
	viewport             panels.Viewport[marks.Scene, struct{}]
	canvas               marks.Canvas // belongs to the engine's thread

	area        theme.Area
	gizmo       orbit.Gizmo
	contextMenu theme.Menu
	fit         theme.Button
}

// reach is the box around all that was drawn of some columns. It only grows, so the camera rests while a filter moves.
type reach struct {
	data.Box
	of    tables.Request
	known bool
}

func newPanel(env *panels.Env) panels.Panel {
	p := &panel{env: env, view: tables.Of(env), own: panels.Own[State](env, nil), area: theme.Area{Scrolls: true}}
	painter := func(mostSoftware, mostGPU int) panels.Painter[marks.Scene, struct{}] {
		return func(ctx context.Context, dev *engine.Device, target *engine.Target, scene marks.Scene) (struct{}, error) {
			if scene.Most = mostGPU; dev.Info.Software {
				scene.Most = mostSoftware
			}
			// A draft may run within an exact picture, so each has densities of its own.
			canvas := p.canvas
			p.canvas = marks.Canvas{}
			defer func() { p.canvas.Release(); p.canvas = canvas }()
			err := canvas.Draw(ctx, dev, target, scene)
			if errors.Is(err, query.ErrReleased) {
				err = context.Canceled // a newer result has overtaken this picture
			}
			return struct{}{}, err
		}
	}
	p.viewport.Exact, p.viewport.Draft = painter(0, 0), painter(12_000, 500_000)
	env.OnEnd(p.canvas.Release)
	return p
}

func (p *panel) Layout(gtx layout.Context) {
	th, space := p.env.Theme, theme.Bounds(gtx)
	if !p.view.Update(gtx, p.env) {
		return
	}
	status, f := p.env.CutStatus(gtx, &space), figureOf(p.view)
	rows, lit, landmarks := p.rows.get(p.env, p.view, f.rows), p.lit.get(p.env, p.view, f.lit), p.landmarks.get(p.env, p.view, f.landmarks)
	if p.drawn = rows.Value; !rows.Have || space.Empty() {
		why := "Running…"
		if len(f.rows.Columns) == 0 {
			why = "These rows have no x, y and z, and no vector of three. For lines, add a link from each end to a table that has."
		} else if rows.Err != nil {
			why = rows.Err.Error()
		}
		th.Empty(why)(gtx)
		return
	}
	p.screen = orbit.Screen{Rectangle: space}
	if !p.reach.of.SameColumns(rows.Input) {
		p.reach = reach{of: rows.Input}
	}
	p.reach.include(rows.Value)
	if !landmarks.Pending {
		p.reach.include(landmarks.Value)
	}
	p.camera = *cmp.Or(p.own.Get().Camera, new(p.fitted(view.DefaultCamera(), p.reach.Box)))
	for _, g := range th.Gestures(gtx, &p.area) {
		p.contextMenu.OpenOn(g)
		if camera, moved := p.screen.Steer(p.camera, g); moved {
			p.moveCamera(camera)
		}
	}
	shown := p.viewport.Layout(gtx, p.env, space, marks.Scene{
		Rows: rows.Value.table, Landmarks: landmarks.Value.table, Lit: lit.Value.table, Camera: p.camera,
		Ground: th.Viewport, Ink: th.Accent, From: th.Warning, To: th.Danger, Size: layout.FPt(space.Size()).Div(gtx.Metric.PxPerDp).Round(),
	})
	p.area.Add(gtx, space, pointer.CursorDefault, p.env.ID+" viewport")
	if shown.Have && !p.env.Bare() {
		p.gizmo.Layout(gtx, th, p.screen, shown.Scene.Camera, orbit.XYZ, p.moveCamera)
	}
	th.ContextMenu(gtx, &p.contextMenu, &p.area, p.Actions())
	p.layoutStatus(gtx, status, rows.Value, lit.Value)
}

func (r *reach) include(l layer) {
	if l.bounded && !r.known {
		r.Box, r.known = l.box, true
	}
	for axis := 0; axis < 3 && l.bounded; axis++ {
		r.Min[axis], r.Max[axis] = min(r.Min[axis], l.box.Min[axis]), max(r.Max[axis], l.box.Max[axis])
	}
}

func (p *panel) layoutStatus(gtx layout.Context, r image.Rectangle, rows, lit layer) {
	lines := len(rows.table.Columns) == 6
	left, right := format.Plural(rows.rows, "point"), ""
	if lines {
		left = format.Plural(rows.rows, "line")
	}
	if rows.every > 1 {
		left += fmt.Sprintf(", 1 in %s drawn", format.Count(rows.every))
	}
	if lit.table != nil {
		if left += "  ·  " + format.Count(lit.rows) + " selected"; lines {
			right = "from amber to red"
		}
	}
	p.env.Theme.Status(gtx, r, left, right)
}

func (p *panel) fitted(camera view.Camera, box data.Box) view.Camera {
	lo, hi := mgl64.Vec3(box.Min), mgl64.Vec3(box.Max)
	if lo == hi {
		lo, hi = lo.Sub(mgl64.Vec3{1, 1, 1}), hi.Add(mgl64.Vec3{1, 1, 1})
	}
	return camera.Fit(lo, hi, p.screen.Aspect())
}

func (p *panel) moveCamera(camera view.Camera) {
	p.camera = camera
	p.own.Change("Move the camera", func(s *State) { s.Camera = &camera })
}

// Pin stores the fitted camera.
func (p *panel) Pin() {
	if p.drawn.table != nil {
		p.own.Change("", func(s *State) { s.Camera = &p.camera })
	}
}

func (p *panel) fitAction() theme.Action {
	return theme.Action{Name: "Fit the rows", Shortcut: "F", Icon: theme.IconFit, Disabled: !p.drawn.bounded, Do: func() {
		p.moveCamera(p.fitted(p.camera, p.drawn.box))
	}}
}

func (p *panel) Tools() layout.Widget {
	return theme.Spread(nil, theme.Blank, p.env.Theme.IconButton(&p.fit, p.fitAction()))
}

func (p *panel) Actions() []theme.Action {
	if p.drawn.table == nil {
		return nil
	}
	return slices.Concat([]theme.Action{p.fitAction(), {}}, orbit.StandardViews(p.camera, orbit.XYZ, p.moveCamera),
		[]theme.Action{{}}, orbit.Actions(p.camera, p.moveCamera))
}
