package slice

import (
	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/view"
	"vitrine/theme"
)

type tools struct {
	slice, window               theme.Slider
	display                     theme.Dropdown
	colorMap, contextMenu       theme.Menu
	fit, reset, smooth, contour theme.Button
}

var iconContrast = theme.NewIcon(icons.ImageTonality)

func (p *panel) Tools() layout.Widget {
	if p.volume.GPU == nil {
		return nil
	}
	th, t := p.env.Theme, &p.tools
	scale := theme.Scale{Label: p.env.ID + " index", Max: p.lastIndex(), Step: 1, Color: th.Axes[p.worldAxis]}
	return theme.Spread(nil, th.Slider(&t.slice, scale, p.index(), p.goTo),
		th.IconButton(&t.fit, p.fitAction()),
		th.Popover(&t.display, theme.Action{Name: "Window and colours", Icon: iconContrast}, 380, p.displayForm))
}

func (p *panel) displayForm(gtx layout.Context) layout.Dimensions {
	const nameWidth = 56
	th, t, shared := p.env.Theme, &p.tools, p.volume.Now
	colorMaps := theme.Choices(view.ColorMaps(), shared.ColorMap, p.volume.SetColorMap)
	return theme.Column(theme.Gap, append([]layout.Widget{
		th.Labelled("Window", nameWidth, th.RangeSlider(&t.window, p.volume.ValueScale("Window"), shared.Window, p.volume.SetWindow)),
		th.Labelled("Colours", nameWidth, theme.Spread(nil, th.Select(&t.colorMap, "Colour map", shared.ColorMap, colorMaps), th.Button(&t.reset, p.resetAction()))),
		theme.Row(th.Checkbox(&t.contour, p.contourAction()), th.Checkbox(&t.smooth, p.smoothAction())),
	}, p.secondRows(nameWidth)...)...)(gtx)
}

func (p *panel) Actions() []theme.Action {
	if p.volume.GPU == nil {
		return nil
	}
	const zoomStep = 1.5
	return []theme.Action{
		p.fitAction(), p.resetAction(), p.contourAction(), p.smoothAction(), p.volume.RulerAction(), {},
		{Name: "Next slice", Shortcut: "Up", Do: func() { p.goTo(p.index() + 1) }},
		{Name: "Previous slice", Shortcut: "Down", Do: func() { p.goTo(p.index() - 1) }},
		{Name: "Zoom in", Shortcut: "=", Do: func() { p.zoom(zoomStep, mgl64.Vec3{}) }},
		{Name: "Zoom out", Shortcut: "-", Do: func() { p.zoom(1/zoomStep, mgl64.Vec3{}) }},
	}
}

func (p *panel) fitAction() theme.Action {
	return theme.Action{Name: "Fit the slice", Shortcut: "F", Icon: theme.IconFit, Do: func() {
		p.own.Change("Fit a slice", func(s *State) { s.Zoom, s.Pan = 1, [2]float64{} })
	}}
}

func (p *panel) resetAction() theme.Action {
	return theme.Action{Name: "Reset the window", Shortcut: "W", Do: func() { p.volume.SetWindow(p.volume.GPU.DefaultWindow) }}
}

func (p *panel) contourAction() theme.Action {
	return theme.Action{Name: "Contour of the level", Shortcut: "C", Checked: p.own.Get().Contour, Do: func() {
		p.own.Change("Switch the contour", func(s *State) { s.Contour = !s.Contour })
	}}
}

func (p *panel) smoothAction() theme.Action {
	return theme.Action{Name: "Smooth voxels", Shortcut: "S", Checked: p.own.Get().Smooth, Do: func() {
		p.own.Change("Switch smoothing", func(s *State) { s.Smooth = !s.Smooth })
	}}
}
