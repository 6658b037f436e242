package iso

import (
	"fmt"
	"math"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/data"
	"vitrine/engine/view"
	"vitrine/panels/kit/volumes"
	"vitrine/panels/state"
	"vitrine/theme"
)

type regionControls struct {
	toggle  theme.Button
	sliders [3]theme.Slider
	handles [3][2]theme.Area
	taken   float64 // the index of the dragged face when it was pressed
}

var iconRegion = theme.NewIcon(icons.ImageCrop)

func (p *panel) regionAction() theme.Action {
	return theme.Action{Name: "Region box", Shortcut: "B", Icon: iconRegion, Checked: p.volume.Now.UseRegion, Do: func() {
		p.volume.Shared.Change("Switch the region box", func(s *state.Volume) { s.UseRegion = !s.UseRegion })
	}}
}

// setSpan moves the region's faces along a voxel axis. They keep to the volume, and a voxel apart.
func (p *panel) setSpan(axis int, span [2]float64) {
	last := float64(p.volume.Data.Dims[axis] - 1)
	p.volume.Shared.Change("Set the region", func(s *state.Volume) {
		s.Region.Min[axis] = max(min(math.Round(span[0]), last-1), 0)
		s.Region.Max[axis] = min(max(math.Round(span[1]), s.Region.Min[axis]+1), last)
	})
}

// axisName names a voxel axis by the world's directions at its two ends.
func (p *panel) axisName(axis int) (name string, worldAxis int) {
	step := p.volume.Axes().Col(axis)
	worldAxis = volumes.Dominant(step)
	if !p.volume.Data.Oriented {
		return p.volume.DirectionName(axis, true), worldAxis
	}
	rising := step[worldAxis] > 0
	return p.volume.DirectionName(worldAxis, !rising) + "–" + p.volume.DirectionName(worldAxis, rising), worldAxis
}

func (p *panel) regionSliders() (rows []layout.Widget) {
	th, region := p.env.Theme, p.volume.Now.Region
	for axis, length := range p.volume.Data.Dims {
		name, worldAxis := p.axisName(axis)
		scale := theme.Scale{Label: "Region " + name, Max: float64(length - 1), Step: 1, Color: th.Axes[worldAxis]}
		rows = append(rows, th.Labelled(name, nameWidth, th.RangeSlider(&p.region.sliders[axis], scale,
			[2]float64{region.Min[axis], region.Max[axis]}, func(span [2]float64) { p.setSpan(axis, span) })))
	}
	return rows
}

func (p *panel) layoutRegionBox(gtx layout.Context, camera view.Camera) {
	region := p.volume.Now.Region
	project := func(index mgl64.Vec3) (f32.Point, bool) { return p.screen.Project(camera, p.volume.World(index)) }
	for corner := range 8 {
		for axis := range 3 {
			from, fromSeen := project(region.Corner(corner))
			to, toSeen := project(region.Corner(corner | 1<<axis))
			if fromSeen && toSeen && from != to {
				theme.Stroke(gtx, 1, theme.Alpha(p.env.Theme.Accent, 0.6), from, to)
			}
		}
	}
	for face := range 6 {
		p.layoutHandle(gtx, region, face/2, face%2, project)
	}
}

// layoutHandle puts a knob on the middle of a face, which drags it along its axis.
func (p *panel) layoutHandle(gtx layout.Context, region data.Box, axis, end int, project func(mgl64.Vec3) (f32.Point, bool)) {
	th, area := p.env.Theme, &p.region.handles[axis][end]
	span := [2]float64{region.Min[axis], region.Max[axis]}
	centre := region.Corner(0).Add(region.Corner(7)).Mul(0.5)
	centre[axis] = span[end]
	at, seen := project(centre)
	centre[axis]++
	next, _ := project(centre)
	step := next.Sub(at) // one voxel, on screen
	for _, g := range th.Gestures(gtx, area) {
		if moved := g.Position.Sub(g.Start); g.Kind == theme.Press {
			p.region.taken = span[end]
		} else if g.Kind == theme.Drag && step != (f32.Point{}) {
			span[end] = p.region.taken + float64((moved.X*step.X+moved.Y*step.Y)/(step.X*step.X+step.Y*step.Y))
			span[0] = min(span[0], region.Max[axis]-1)
			p.setSpan(axis, span)
		}
	}
	if !seen {
		return
	}
	name, worldAxis := p.axisName(axis)
	ink := th.Axes[worldAxis]
	if area.Hovered || area.Pressed {
		ink = th.Text
	}
	theme.Disc(gtx, at.Round(), 6, th.Viewport)
	theme.Disc(gtx, at.Round(), 5, ink)
	area.Add(gtx, theme.Around(at.Round(), gtx.Dp(8)), pointer.CursorGrab, fmt.Sprintf("Region face %s %d", name, end+1))
}
