// Package slice is the view of one plane through a volume.
package slice

import (
	"context"
	"image"
	"math"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/marks"
	"vitrine/engine/volume"
	"vitrine/panels"
	"vitrine/panels/kit/colorbar"
	"vitrine/panels/kit/tables"
	"vitrine/panels/kit/volumes"
	"vitrine/panels/state"
	"vitrine/theme"
)

// The three slices, across the world's z, y and x.
var (
	Axial    = kind("slice-axial", "Axial", "XY slice", 2)
	Coronal  = kind("slice-coronal", "Coronal", "XZ slice", 1)
	Sagittal = kind("slice-sagittal", "Sagittal", "YZ slice", 0)
)

func kind(name, title, plainTitle string, worldAxis int) panels.Kind {
	return panels.Kind{
		Name: name, Title: title, Icon: theme.NewIcon(icons.ImageCropPortrait), Shows: volumes.Shows,
		Retitle: func(dataset data.Dataset) string {
			if dataset.(*data.Volume).Oriented {
				return title
			}
			return plainTitle
		},
		Purpose: "A slice shows one plane through a volume.",
		Mouse: [][2]string{
			{"Click or drag", "Move the crosshair"},
			{"Wheel", "Step through the slices"},
			{"Ctrl+wheel", "Zoom to the pointer"},
			{"Middle drag, or Shift+drag", "Pan"},
			{"Right drag, or Ctrl+drag", "Window (sideways) and level (up and down)"},
		},
		New: func(env *panels.Env) panels.Panel { return newPanel(env, worldAxis) },
	}
}

// State is the panel's own part of the workspace.
type State struct {
	Zoom    float64    `json:"zoom"` // 1 fits the slice
	Pan     [2]float64 `json:"pan"`  // of the picture's centre from the slice's, rightward and upward in world units
	Smooth  bool       `json:"smooth"`
	Contour bool       `json:"contour"`
}

func (p *panel) initialState() State {
	first := p.volume.Typical()
	return State{Zoom: 1, Smooth: first == nil || !first.Labels, Contour: true}
}

type scene struct {
	volume, detail, second *volume.Volume // the last two may be nil
	slice                  volume.Slice
	overlay                volume.Overlay
	lit                    *marks.Mask
}

type panel struct {
	env       *panels.Env
	volume    *volumes.View
	own       state.Value[State]
	worldAxis int
	plane     plane
	renderer  *volume.Renderer // belongs to the engine's thread
	viewport  panels.Viewport[scene, struct{}]
	bounds    image.Rectangle // of the viewport

	area     theme.Area
	notches  float64 // scrolled, but not yet a whole slice
	colorBar colorbar.Bar
	tools    tools
	second   second
}

func newPanel(env *panels.Env, worldAxis int) *panel {
	p := &panel{env: env, volume: volumes.Of(env), worldAxis: worldAxis, area: theme.Area{Scrolls: true}}
	p.own, p.plane = panels.Own(env, p.initialState), planeAcross(p.volume.Data, worldAxis)
	p.viewport.Exact = func(ctx context.Context, dev *engine.Device, target *engine.Target, s scene) (struct{}, error) {
		if p.renderer == nil {
			p.renderer = volume.NewRenderer(dev)
		}
		if err := s.draw(ctx, p.renderer, target); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, p.volume.Light(ctx, target, s.lit, s.slice)
	}
	env.OnEnd(func() { p.renderer.Release() })
	return p
}

func (s scene) draw(ctx context.Context, r *volume.Renderer, target *engine.Target) error {
	var parts []*volume.Volume
	if s.detail != nil {
		parts = append(parts, s.detail)
	}
	if err := r.DrawSlice(ctx, target, s.volume, s.slice, parts...); err != nil || s.second == nil {
		return err
	}
	return r.DrawOverlay(ctx, target, s.second, s.slice, s.overlay)
}

func (p *panel) Layout(gtx layout.Context) {
	if !p.volume.Update(gtx) {
		return
	}
	th, space := p.env.Theme, theme.Bounds(gtx)
	status, bar := p.env.CutStatus(gtx, &space), theme.CutRight(&space, gtx.Dp(colorbar.Width))
	if p.bounds = space; space.Empty() {
		return
	}
	for _, g := range th.Gestures(gtx, &p.area) {
		p.handle(g)
		p.volume.Now = p.volume.Shared.Get()
	}
	own, shared, m := p.own.Get(), p.volume.Now, p.mapping()
	second, overlay := p.updateSecond()
	shown := p.viewport.Layout(gtx, p.env, space, scene{volume: p.volume.GPU, detail: p.volume.Detail, second: second, overlay: overlay, slice: volume.Slice{
		Origin: m.origin, Right: m.right, Up: m.up, Window: shared.Window, ColorMap: shared.ColorMap,
		Smooth: own.Smooth, Contour: own.Contour, Level: shared.Level, ContourWidth: float64(gtx.Metric.PxPerDp), Background: th.Viewport,
	}, lit: tables.Lit(p.env)})
	p.area.Add(gtx, space, pointer.CursorCrosshair, p.env.ID+" viewport")
	if s := shown.Scene.slice; shown.Have {
		if !p.env.Bare() {
			p.drawCrosshair(gtx, mapping{space, s.Origin, s.Right, s.Up})
		}
		p.drawDirections(gtx)
		p.drawMeasures(gtx, mapping{space, s.Origin, s.Right, s.Up})
	}
	p.colorBar.Layout(gtx, th, bar, shared.ColorMap, shared.Window)
	th.ContextMenu(gtx, &p.tools.contextMenu, &p.area, p.Actions())
	p.drawProbe(gtx, status, m)
}

// Pin stores the fitted zoom and the first window.
func (p *panel) Pin() {
	if p.volume.GPU != nil {
		p.own.Pin()
		p.volume.Shared.Pin()
	}
}

// index returns the number of the slice that the crosshair is in.
func (p *panel) index() float64 {
	return mgl64.Clamp(math.Round(p.volume.Index(p.volume.Now.Crosshair)[p.plane.axis]), 0, p.lastIndex())
}

func (p *panel) lastIndex() float64 { return float64(p.volume.Data.Dims[p.plane.axis] - 1) }

func (p *panel) mapping() mapping {
	own, extent := p.own.Get(), p.volume.Data.Extent()
	centre := mgl64.Vec3(extent.Max).Mul(0.5)
	centre[p.plane.axis] = p.index()
	aspect := float64(p.bounds.Dx()) / float64(p.bounds.Dy())
	height := p.plane.fittingHeight(p.volume.Data, aspect) / max(own.Zoom, leastZoom)
	origin := p.volume.World(centre).Add(p.plane.right.Mul(own.Pan[0])).Add(p.plane.up.Mul(own.Pan[1]))
	return mapping{p.bounds, origin, p.plane.right.Mul(height * aspect), p.plane.up.Mul(height)}
}

func (p *panel) handle(g theme.Gesture) {
	const zoomPerNotch = 1.2
	p.tools.contextMenu.OpenOn(g)
	m, primary := p.mapping(), g.Buttons == pointer.ButtonPrimary
	shift, ctrl := g.Modifiers.Contain(key.ModShift), g.Modifiers.Contain(key.ModCtrl)
	switch {
	case g.Kind == theme.Scroll && ctrl:
		p.zoom(math.Pow(zoomPerNotch, -float64(g.Delta.Y)), m.world(g.Position).Sub(m.origin))
	case g.Kind == theme.Scroll:
		var whole float64
		if whole, p.notches = math.Modf(p.notches - float64(g.Delta.Y)); whole != 0 {
			p.goTo(p.index() + whole)
		}
	case (g.Kind == theme.Press || g.Kind == theme.Drag) && primary && !shift && !ctrl && p.volume.Now.UseRuler:
		p.volume.Shared.Change("Measure", func(s *state.Volume) { s.Ruler = []mgl64.Vec3{m.world(g.Start), m.world(g.Position)} })
	case (g.Kind == theme.Press || g.Kind == theme.Drag) && primary && !shift && !ctrl:
		p.moveCrosshair(p.volume.Index(m.world(g.Position)))
	case g.Kind == theme.Drag && (g.Buttons == pointer.ButtonTertiary || primary && shift):
		moved := m.world(g.Position).Sub(m.world(g.Position.Sub(g.Delta)))
		p.own.Change("Pan a slice", func(s *State) { s.Pan = p.panned(s.Pan, moved.Mul(-1)) })
	case g.Kind == theme.Drag:
		p.adjustWindow(float64(g.Delta.X)/float64(p.bounds.Dy()), float64(g.Delta.Y)/float64(p.bounds.Dy()))
	}
}

func (p *panel) panned(pan [2]float64, by mgl64.Vec3) [2]float64 {
	return [2]float64{pan[0] + by.Dot(p.plane.right), pan[1] + by.Dot(p.plane.up)}
}

const leastZoom, mostZoom = 0.25, 1000

// zoom magnifies about a point at an offset from the picture's centre.
func (p *panel) zoom(factor float64, offset mgl64.Vec3) {
	p.own.Change("Zoom a slice", func(s *State) {
		zoom := mgl64.Clamp(s.Zoom*factor, leastZoom, mostZoom)
		s.Zoom, s.Pan = zoom, p.panned(s.Pan, offset.Mul(1-s.Zoom/zoom))
	})
}

func (p *panel) goTo(slice float64) {
	index := p.volume.Index(p.volume.Now.Crosshair)
	index[p.plane.axis] = math.Round(slice)
	p.moveCrosshair(index)
}

func (p *panel) moveCrosshair(index mgl64.Vec3) {
	for axis, length := range p.volume.Data.Dims {
		index[axis] = mgl64.Clamp(index[axis], 0, float64(length-1))
	}
	p.volume.Shared.Change("Move the crosshair", func(s *state.Volume) { s.Crosshair = p.volume.World(index) })
}

// adjustWindow widens the window with a drag to the right, and brightens the picture with one upward.
func (p *panel) adjustWindow(right, down float64) {
	p.volume.Shared.Change("Set the window", func(s *state.Volume) {
		width := max(s.Window[1]-s.Window[0], (p.volume.GPU.Max-p.volume.GPU.Min)*1e-6)
		level := (s.Window[0]+s.Window[1])/2 + down*width
		width *= math.Exp(1.5 * right)
		s.Window = [2]float64{level - width/2, level + width/2}
	})
}
