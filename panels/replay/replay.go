// Package replay is the view of a canvas through time, and the screensaver made of it.
package replay

import (
	"image"
	"slices"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/data"
	"vitrine/engine/replay"
	"vitrine/panels"
	"vitrine/panels/kit/colorbar"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the scrubber.
var Kind = panels.Kind{
	Name: "replay", Title: "Replay", Icon: theme.NewIcon(icons.AVMovie), Shows: []data.Kind{data.KindEvents},
	Purpose: "The replay shows a canvas at any time of its history.",
	Mouse: [][2]string{
		{"Drag, wheel", "Pan, and zoom to the pointer"},
		{"Click", "List a pixel's history"},
		{"Shift+drag", "Choose the region to export"},
		{"Drag on the timeline", "Scrub"},
		{"Shift+drag on the timeline", "Choose the range to loop and export"},
		{"Wheel, right drag, double click on the timeline", "Zoom, pan, show all"},
	},
	New: func(env *panels.Env) panels.Panel {
		p := &panel{env: env, screen: newScreen(env), area: theme.Area{Scrolls: true}}
		p.events, p.own, p.timeline.area.Scrolls = p.screen.events, panels.Own(env, p.initial), true
		return p
	},
}

// State is the panel's own part of the workspace. Times are Unix milliseconds, and places are the log's own.
type State struct {
	Time     float64     `json:"time"`
	Speed    float64     `json:"speed"` // 0 fits the range into fitSeconds
	Backward bool        `json:"backward"`
	Loop     bool        `json:"loop"`
	Range    [2]int64    `json:"range"` // to play and export; equal ends stand for the whole log
	Span     [2]int64    `json:"span"`  // that the timeline shows, likewise
	Zoom     float64     `json:"zoom"`  // 1 fits the canvas
	Centre   [2]float64  `json:"centre"`
	View     replay.View `json:"view"`
	Pixel    *[2]int     `json:"pixel"`  // whose history is listed
	Region   [4]int      `json:"region"` // to export: the least x and y, the width and the height
	Seconds  float64     `json:"export_seconds"`
	Scale    int         `json:"export_scale"`
}

type panel struct {
	env    *panels.Env
	events *data.Events
	own    state.Value[State]
	now    State // as of this frame
	screen *screen
	player player

	bounds      image.Rectangle // of the viewport
	area        theme.Area
	contextMenu theme.Menu
	colorBar    colorbar.Bar
	timeline    timeline
	transport   transport
	history     history
	export      exportForm
	viewMenu    theme.Menu
	fit         theme.Button
}

func (p *panel) initial() State {
	return State{Time: float64(p.screen.fullest), Zoom: 1, Centre: middleOf(p.events.Bounds), View: replay.Colors, Seconds: fitSeconds, Scale: 1}
}

func (p *panel) change(label string, edit func(*State)) {
	p.own.Change(label, edit)
	p.now = p.own.Get()
}

func (p *panel) Layout(gtx layout.Context) {
	if !p.screen.ready(gtx) {
		return
	}
	const timelineHeight, historyWidth = 84, 236
	p.now = p.own.Get()
	p.advance(gtx)
	space := theme.Bounds(gtx)
	status := p.env.CutStatus(gtx, &space)
	if !p.env.Bare() {
		p.layoutOffer(gtx, &space)
		p.layoutTimeline(gtx, theme.CutBottom(&space, gtx.Dp(timelineHeight)))
		p.layoutTransport(gtx, theme.CutBottom(&space, gtx.Dp(theme.BarHeight+theme.SmallGap)))
		if p.history.width = min(gtx.Dp(historyWidth), space.Dx()/2); p.now.Pixel != nil {
			p.layoutHistory(gtx, theme.CutRight(&space, p.history.width))
		}
	}
	if p.now.View != replay.Colors {
		p.layoutKey(gtx, theme.CutRight(&space, gtx.Dp(colorbar.Width+theme.Gap)))
	}
	if p.bounds = space; !space.Empty() {
		p.layoutCanvas(gtx)
	}
	p.layoutStatus(gtx, status)
}

func (p *panel) Tools() layout.Widget {
	if p.screen.log == nil {
		return nil
	}
	th := p.env.Theme
	return theme.Spread(theme.Widgets(th.Select(&p.viewMenu, "What the colours show", viewNames[p.now.View], p.viewActions())), theme.Blank,
		th.IconButton(&p.fit, p.fitAction()),
		th.Popover(&p.export.dropdown, theme.Action{Name: "Export", Icon: theme.IconExport}, 320, p.layoutExport))
}

func (p *panel) Actions() []theme.Action {
	if p.screen.log == nil {
		return nil
	}
	gap := []theme.Action{{}}
	return slices.Concat(p.transportActions(), gap, p.rangeActions(), gap, p.viewActions(), gap, p.zoomActions(), gap, p.exportActions())
}

var viewNames = map[replay.View]string{replay.Colors: "Colour", replay.Heat: "Heat: changes per pixel", replay.Age: "Age: time since a change"}

func (p *panel) viewActions() (actions []theme.Action) {
	for _, view := range replay.Views {
		actions = append(actions, theme.Action{Name: viewNames[view], Shortcut: viewNames[view][:1], Checked: p.now.View == view, Do: func() {
			p.change("Switch the view", func(s *State) { s.View = view })
		}})
	}
	return actions
}
