// Package cluster is the monitor of a running simulation: its picture, its steering and its measurements.
package cluster

import (
	"cmp"
	"fmt"
	"image"
	"runtime"
	"strings"
	"time"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/particles"
	"vitrine/engine/view"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/kit/orbit"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the monitor.
var Kind = panels.Kind{
	Name: "cluster", Title: "Monitor", Icon: theme.NewIcon(icons.ImageGrain), Shows: []data.Kind{data.KindParticles},
	Purpose: "The monitor shows and steers a simulation. Open a Tipsy or Gadget snapshot, a run's connection file, or your own simulation:NAME.",
	Mouse:   orbit.Mouse,
	New:     newPanel,
}

// State is the panel's own part of the workspace. What steers the simulation is the run's, as all its viewers share that.
type State struct {
	// Camera is nil while the view stays fitted to the start of the run.
	Camera *view.Camera `json:"camera,omitempty"`
	particles.Look
	Grid  GridState `json:"grid,omitzero"`
	Boxes bool      `json:"boxes,omitempty"`
	Tint  bool      `json:"tint,omitempty"`
	// Alone is one more than the only rank that is shown; 0 shows all.
	Alone int `json:"alone,omitempty"`
	// Ranks is how many the Start button launches.
	Ranks        int  `json:"ranks"`
	Measurements bool `json:"measurements"`
}

type panel struct {
	env     *panels.Env
	run     *run
	own     state.Value[State]
	lacking error // what keeps this machine to one rank

	// These are of the frame being laid out. The last three stay when a run ends, and are nil before one.
	now    State
	about  *link.About
	status *link.Status
	frame  *link.Frame

	picture  picture
	sidebar  sidebar
	timeline timeline
	plots    plots
	grid     gridControls

	pause, step, fit, measurements theme.Button
	exports                        theme.Menu
}

func newPanel(env *panels.Env) panels.Panel {
	p := &panel{env: env, run: runOf(env.Dataset), lacking: session.CanLaunch()}
	p.own = panels.Own(env, func() State { return State{Ranks: min(max(runtime.NumCPU(), 2), 4), Measurements: true} })
	p.picture.area.Scrolls = true
	if p.run.attempt == nil {
		p.run.begin()
	}
	return p
}

func (p *panel) update(now time.Time) {
	p.now, p.about, p.status = p.own.Get(), nil, nil
	if a := p.run.attempt; a != nil && a.session != nil {
		if p.about, p.status = &a.session.About, a.session.Status(); p.status != nil {
			a.history.note(p.status, a.session.Received(), now)
		}
	}
}

func (p *panel) Layout(gtx layout.Context) {
	const sidebarWidth, leastWidth, measurementsHeight, leastHeight = 244, 560, 188, 440
	th, space := p.env.Theme, theme.Bounds(gtx)
	if !p.run.enter(p) {
		theme.Fill(gtx, space, th.Panel)
		theme.In(gtx, space, th.Empty("Another monitor shows this run."))
		return
	}
	p.update(gtx.Now)
	status := p.env.CutStatus(gtx, &space)
	var side, below image.Rectangle
	if !p.env.Bare() && p.now.Measurements && space.Dy() >= gtx.Dp(leastHeight) {
		below = theme.CutBottom(&space, gtx.Dp(measurementsHeight))
	}
	if !p.env.Bare() && space.Dx() >= gtx.Dp(leastWidth) {
		side = theme.CutRight(&space, gtx.Dp(sidebarWidth))
	}
	if p.frame = p.run.screen.frameOf(p.run.attempt); p.shownGrid() != nil && !p.env.Bare() {
		p.env.CutControls(gtx, &space, p.gridRows())
	}
	p.layoutPicture(gtx, space)
	if !side.Empty() {
		theme.Fill(gtx, side, th.Panel)
		theme.In(gtx, side, p.controls())
	}
	if !below.Empty() {
		p.layoutMeasurements(gtx, below)
	}
	if !status.Empty() {
		th.Status(gtx, status, p.progressLine(), p.rateLine())
	}
}

func (p *panel) layoutMeasurements(gtx layout.Context, r image.Rectangle) {
	const roomForPlots = 760
	th := p.env.Theme
	theme.Fill(gtx, r, th.Panel)
	theme.Fill(gtx, theme.CutTop(&r, max(gtx.Dp(1), 1)), th.Line)
	if p.status == nil {
		theme.In(gtx, r, th.Empty("Measurements show here while a simulation runs."))
		return
	}
	r = r.Inset(gtx.Dp(theme.Gap))
	r.Min.Y -= gtx.Dp(theme.SmallGap)
	r.Max.Y += gtx.Dp(theme.Gap)
	if r.Dx() >= gtx.Dp(roomForPlots) {
		p.plots.layout(gtx, th, theme.CutRight(&r, r.Dx()*57/100), &p.run.attempt.history, p.origin())
	}
	p.timeline.layout(gtx, th, r, p.status)
}

const separator = "  ·  "

func (p *panel) progressLine() string {
	if p.status == nil {
		return ""
	}
	parts := []string{p.contentWords() + " on " + format.Plural(len(p.about.Ranks), "rank")}
	if p.about.Origin != link.Still {
		parts = append(parts, "step "+format.Count(p.status.Step), "time "+format.Number(p.status.Time))
	}
	if p.status.Step > 1 && p.about.Origin == link.Stepped {
		parts = append(parts, fmt.Sprintf("energy %+.3f%%", 100*p.status.EnergyDrift))
	}
	return strings.Join(parts, separator)
}

func (p *panel) contentWords() string {
	if grid := cmp.Or(p.shownGrid(), p.about.Grid); grid != nil {
		return fmt.Sprintf("%d × %d × %d %s", grid.Dims[0], grid.Dims[1], grid.Dims[2], cmp.Or(grid.Name, "voxels"))
	}
	count := p.about.Particles
	if p.about.Origin == link.Attached && p.frame != nil { // they may come and go
		count = 0
		for _, load := range p.status.Loads {
			count += load.Simulated
		}
	}
	return format.Count(count) + " particles"
}

func (p *panel) rateLine() string {
	if p.run.live() == nil || p.status == nil || p.frame == nil {
		return ""
	}
	size, kind := p.frame.View.Size, "light"
	if p.frame.Lossless {
		kind = "lossless"
	}
	picture := fmt.Sprintf("%d × %d, %s, %s", size.X, size.Y, kind, format.Bytes(p.frame.Bytes))
	samples := p.run.attempt.history.samples
	switch {
	case p.about.Origin == link.Still || p.status.Ended != nil:
		return picture
	case p.status.Paused && p.about.Origin == link.Attached:
		return "held; the simulation goes on" + separator + picture
	case p.status.Paused:
		return "paused" + separator + picture
	case len(samples) == 0:
		return picture
	}
	last := samples[len(samples)-1]
	return fmt.Sprintf("%.1f frames/s%s%.1f steps/s%[2]s%[4]s", last.frames, separator, last.steps, picture)
}

func (p *panel) Tools() layout.Widget {
	th := p.env.Theme
	var playing []layout.Widget
	if p.origin() != link.Still {
		playing = theme.Widgets(th.IconButton(&p.pause, p.pauseAction()), th.IconButton(&p.step, p.stepAction()))
	}
	modes, clip := p.gridTools()
	return theme.Spread(playing, theme.Blank, modes, clip,
		th.IconButton(&p.fit, p.fitAction()),
		th.IconButton(&p.measurements, p.measurementsAction()),
		th.IconMenu(&p.exports, theme.Action{Name: "Save", Icon: theme.IconExport}, p.saveActions()))
}

// Pin stores the fitted camera, so that a scene can glide from it.
func (p *panel) Pin() {
	if p.about != nil {
		p.moveCamera(p.camera())
	}
}
