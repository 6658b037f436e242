package cluster

import (
	"image"
	"slices"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/particles"
	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/panels/kit/colorbar"
	"vitrine/panels/kit/orbit"
	"vitrine/theme"
)

// picture is the live view and what lies over it.
type picture struct {
	screen   orbit.Screen
	wanted   link.View // at rest
	movedAt  time.Time
	sent     link.View
	sentTo   *attempt
	area     theme.Area
	gizmo    orbit.Gizmo
	colorBar colorbar.Bar
	menu     theme.Menu

	restart, start theme.Button
}

func (p *panel) camera() view.Camera {
	switch {
	case p.now.Camera != nil:
		return *p.now.Camera
	case p.about != nil:
		return p.about.Camera(p.picture.screen.Aspect())
	}
	return view.DefaultCamera()
}

func (p *panel) moveCamera(camera view.Camera) {
	if p.about != nil {
		p.own.Change("Move the camera", func(s *State) { s.Camera = &camera })
		p.now = p.own.Get()
	}
}

func (p *panel) fitAction() theme.Action {
	return theme.Action{Name: "Fit the view", Shortcut: "F", Icon: theme.IconFit, Disabled: p.frame == nil || len(p.frame.Boxes) == 0, Do: func() {
		// The first box has the least corner of all, and the last the greatest.
		all := data.Box{Min: p.frame.Boxes[0].Min, Max: p.frame.Boxes[len(p.frame.Boxes)-1].Max}.Transform(p.boxesToWorld())
		p.moveCamera(p.camera().Fit(all.Min, all.Max, p.picture.screen.Aspect()))
	}}
}

func (p *panel) layoutPicture(gtx layout.Context, r image.Rectangle) {
	th, v := p.env.Theme, &p.picture
	if v.screen = (orbit.Screen{Rectangle: r}); r.Empty() {
		return
	}
	for _, g := range th.Gestures(gtx, &v.area) {
		v.menu.OpenOn(g)
		if camera, moved := v.screen.Steer(p.camera(), g); moved {
			p.moveCamera(camera)
		}
	}
	v.area.Add(gtx, r, pointer.CursorDefault, "Simulation viewport")
	p.run.screen.draw(p.env, r)
	if p.run.live() != nil {
		p.ask(gtx)
	}
	if p.run.starting() || p.run.live() != nil && !p.answered() {
		p.env.Unfinished()
	}
	defer clip.Rect(r).Push(gtx.Ops).Pop()
	if p.frame != nil {
		p.layoutOverlays(gtx)
	}
	if notice := p.notice(); notice != nil {
		theme.In(gtx, r, theme.Centre(th.Card(theme.Pad(2*theme.Gap, 2*theme.Gap, theme.Width(320, notice)))))
	}
	if p.run.live() != nil && p.status != nil && p.status.Ended != nil {
		p.layoutFarewell(gtx, r)
	}
	th.ContextMenu(gtx, &v.menu, &v.area, slices.Concat([]theme.Action{p.pauseAction(), p.stepAction(), {}}, p.viewActions()))
}

// ask sends the view if it has changed. While the camera moves, that asks for lighter frames.
func (p *panel) ask(gtx layout.Context) {
	const restFree, restHeld = 150 * time.Millisecond, 400 * time.Millisecond
	v := &p.picture
	want := link.View{Camera: p.camera(), Size: link.Fit(v.screen.Size()), Look: p.now.Look, Grid: p.gridLook(), Tint: p.now.Tint, Alone: p.alone()}
	want.Exposure = mgl64.Clamp(want.Exposure, -link.MostExposure, link.MostExposure)
	dragged := p.env.Theme.Held && want.Grid != v.wanted.Grid
	if (want.Camera != v.wanted.Camera || dragged) && v.sentTo == p.run.attempt && p.env.Interactive() {
		v.movedAt = gtx.Now
	}
	v.wanted = want
	due := v.movedAt.Add(restFree)
	if p.env.Theme.Held {
		due = v.movedAt.Add(restHeld)
	}
	if want.Moving = gtx.Now.Before(due); want.Moving {
		gtx.Execute(op.InvalidateCmd{At: due})
		if p.about.Ranks[0].Software {
			want.Size = link.Fit(want.Size.Div(2))
		}
	}
	if want != v.sent || v.sentTo != p.run.attempt {
		v.sent, v.sentTo = want, p.run.attempt
		p.run.live().Look(want)
	}
}

// answered reports whether the screen shows the view that is wanted, and the measurements that go with it.
func (p *panel) answered() bool {
	if p.frame == nil || p.status == nil || p.frame.View != p.picture.wanted {
		return false
	}
	return !p.status.Paused && p.status.Ended == nil || p.status.Frames >= p.frame.Number && p.status.Step == p.frame.Step
}

func (p *panel) alone() int {
	if p.about == nil || p.now.Alone > len(p.about.Ranks) {
		return 0
	}
	return p.now.Alone
}

func (p *panel) layoutOverlays(gtx layout.Context) {
	th, v, shown := p.env.Theme, &p.picture, p.frame.View
	for rank, box := range p.frame.Boxes {
		if p.now.Boxes && (shown.Alone == 0 || shown.Alone == rank+1) {
			drawBox(gtx, v.screen, shown.Camera, box, p.boxesToWorld(), rank)
		}
	}
	colorMap, span := shown.Coloring.ColorMap(), p.frame.Span
	title := map[particles.Coloring]string{particles.BySpeed: "speed", particles.ByDensity: "density (log)"}[shown.Coloring]
	if grid := p.frame.Grid; grid != nil {
		scene := grid.Scene(shown.Grid)
		if colorMap, span, title = scene.ColorMap, scene.Window, grid.Name; scene.Mode != volume.Maximum {
			colorMap = ""
		}
	}
	if colorMap != "" && !shown.Tint {
		right, top := v.screen.Max.X-gtx.Dp(2*theme.Gap), v.screen.Min.Y+gtx.Dp(theme.BarHeight)
		bar := image.Rect(right-gtx.Dp(colorbar.Width), top, right, min(top+gtx.Dp(180), v.screen.Max.Y))
		th.Label(title).Dim().Size(10).At(gtx, image.Pt((bar.Min.X+bar.Max.X)/2, top), 0.5, 1)
		v.colorBar.Layout(gtx, th, bar, colorMap, span)
	}
	if !p.env.Bare() {
		v.gizmo.Layout(gtx, th, v.screen, p.camera(), p.directions(), p.moveCamera)
	}
}

func drawBox(gtx layout.Context, screen orbit.Screen, camera view.Camera, box data.Box, toWorld mgl64.Mat4, rank int) {
	// Each edge is drawn as far as it can be projected, for an eye that is inside the box.
	const pieces = 16
	var path clip.Path
	path.Begin(gtx.Ops)
	for corner := range 8 {
		for _, axis := range []int{1, 2, 4} {
			if corner&axis != 0 {
				continue
			}
			from, to := mgl64.TransformCoordinate(box.Corner(corner), toWorld), mgl64.TransformCoordinate(box.Corner(corner|axis), toWorld)
			var ends []f32.Point
			for i := range pieces + 1 {
				if at, ok := screen.Project(camera, from.Add(to.Sub(from).Mul(float64(i)/pieces))); ok {
					ends = append(ends, at)
				}
			}
			if len(ends) > 1 {
				path.MoveTo(ends[0])
				path.LineTo(ends[len(ends)-1])
			}
		}
	}
	paint.FillShape(gtx.Ops, theme.Alpha(cluster.RankColor(rank), 0.45), clip.Stroke{Path: path.End(), Width: gtx.Metric.PxPerDp}.Op())
}
