package slice

import (
	"fmt"
	"image"
	"math"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/internal/format"
	"vitrine/panels/kit/volumes"
	"vitrine/theme"
)

// drawCrosshair leaves the point itself open. Each line has the colour of the axis that it runs along.
func (p *panel) drawCrosshair(gtx layout.Context, m mapping) {
	th, r := p.env.Theme, p.bounds
	at, gap, width := m.screen(p.volume.Now.Crosshair), gtx.Dp(7), gtx.Dp(1)
	line := func(along mgl64.Vec3, part image.Rectangle) {
		theme.Fill(gtx, part.Intersect(r), theme.Alpha(th.Axes[volumes.Dominant(along)], 0.45))
	}
	line(m.right, image.Rectangle{Min: image.Pt(r.Min.X, at.Y), Max: image.Pt(at.X-gap, at.Y+width)})
	line(m.right, image.Rectangle{Min: image.Pt(at.X+gap+width, at.Y), Max: image.Pt(r.Max.X, at.Y+width)})
	line(m.up, image.Rectangle{Min: image.Pt(at.X, r.Min.Y), Max: image.Pt(at.X+width, at.Y-gap)})
	line(m.up, image.Rectangle{Min: image.Pt(at.X, at.Y+gap+width), Max: image.Pt(at.X+width, r.Max.Y)})
}

// drawDirections says at each edge what lies that way. Without anatomy, only the axes' rising ends are named.
func (p *panel) drawDirections(gtx layout.Context) {
	th, inner := p.env.Theme, p.bounds.Inset(gtx.Dp(10))
	middle := inner.Min.Add(inner.Max).Div(2)
	for _, edge := range []struct {
		direction mgl64.Vec3
		at        image.Point
	}{
		{p.plane.right, image.Pt(inner.Max.X, middle.Y)}, {p.plane.right.Mul(-1), image.Pt(inner.Min.X, middle.Y)},
		{p.plane.up, image.Pt(middle.X, inner.Min.Y)}, {p.plane.up.Mul(-1), image.Pt(middle.X, inner.Max.Y)},
	} {
		axis := volumes.Dominant(edge.direction)
		if rising := edge.direction[axis] > 0; rising || p.volume.Data.Oriented {
			theme.Round(gtx, theme.Around(edge.at, gtx.Dp(7)), theme.Corner, th.Viewport)
			th.Label(p.volume.DirectionName(axis, rising)).Strong().Size(11).Color(th.Axes[axis]).At(gtx, edge.at, 0.5, 0.5)
		}
	}
}

// drawMeasures draws the scale bar, and the ruler if it lies in this slice.
func (p *panel) drawMeasures(gtx layout.Context, m mapping) {
	defer clip.Rect(p.bounds).Push(gtx.Ops).Pop()
	p.volume.DrawScaleBar(gtx, p.bounds, 2*m.up.Len()/float64(p.bounds.Dy()))
	p.volume.DrawRuler(gtx, func(world mgl64.Vec3) (f32.Point, bool) {
		return layout.FPt(m.screen(world)), math.Abs(p.volume.Index(world)[p.plane.axis]-p.index()) <= 0.5
	})
	p.volume.DrawResolution(gtx, p.bounds)
}

// drawProbe names the voxel under the pointer, or else the one at the crosshair.
func (p *panel) drawProbe(gtx layout.Context, bounds image.Rectangle, m mapping) {
	v, world := p.volume.Data, p.volume.Now.Crosshair
	if p.area.Hovered {
		world = m.world(p.area.Position)
	}
	voxel, inside := p.volume.Voxel(world)
	// Digits that a tenth of a voxel cannot change would only flicker.
	digits := max(0, int(math.Ceil(1-math.Log10(2*v.Spacing[0]))))
	place, value := fmt.Sprintf("%.*f, %.*f, %.*f %s", digits, world[0], digits, world[1], digits, world[2], v.Unit), "outside"
	if inside {
		place = fmt.Sprintf("voxel %d, %d, %d  ·  %s", voxel[0], voxel[1], voxel[2], place)
		value = "value " + format.Number(v.At(p.volume.GPU.Frame, voxel[0], voxel[1], voxel[2]))
	}
	if other := p.second.view; other != nil {
		if at, within := other.Voxel(world); within {
			value += "  ·  " + format.Number(other.Data.At(other.GPU.Frame, at[0], at[1], at[2]))
		}
	}
	th := p.env.Theme
	theme.Strip(gtx, bounds, th.Panel, theme.Spread(nil, th.Label(place).Dim().Size(11).Layout, th.Label(value).Size(11).Layout))
}
