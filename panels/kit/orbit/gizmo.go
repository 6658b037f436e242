package orbit

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/view"
	"vitrine/theme"
)

// Namer says what lies toward one end of a world axis.
type Namer func(axis int, positive bool) string

// XYZ names the axes of a world with no anatomy.
func XYZ(axis int, positive bool) string {
	if positive {
		return "xyz"[axis : axis+1]
	}
	return "−" + "xyz"[axis:axis+1]
}

// StandardViews returns the six actions that look along the axes: from +x, -x, +y and so on.
func StandardViews(camera view.Camera, name Namer, move func(view.Camera)) []theme.Action {
	actions := make([]theme.Action, 6)
	for end := range actions {
		actions[end] = theme.Action{
			Name: "Look from " + name(end/2, end%2 == 0), Shortcut: fmt.Sprint(end + 1),
			Do: func() { move(camera.LookFrom(direction(end))) },
		}
	}
	return actions
}

func direction(end int) (d mgl64.Vec3) {
	d[end/2] = float64(1 - 2*(end%2))
	return d
}

// Gizmo shows the world's axes in a viewport's corner. A click on an end looks from there.
type Gizmo struct{ ends [6]theme.Area }

// Layout draws the gizmo for a camera.
func (z *Gizmo) Layout(gtx layout.Context, th *theme.Theme, screen Screen, camera view.Camera, name Namer, move func(view.Camera)) {
	const arm, knob, margin = 28, 9, 46
	centre := image.Pt(screen.Min.X+gtx.Dp(margin), screen.Max.Y-gtx.Dp(margin))
	right, up, toward := camera.Basis()
	views, farToNear := StandardViews(camera, name, move), []int{0, 1, 2, 3, 4, 5}
	slices.SortFunc(farToNear, func(a, b int) int { return cmp.Compare(direction(a).Dot(toward), direction(b).Dot(toward)) })
	for _, end := range farToNear {
		area, positive := &z.ends[end], end%2 == 0
		for _, g := range th.Gestures(gtx, area) {
			if g.Kind == theme.Click {
				views[end].Do()
			}
		}
		offset := f32.Pt(float32(direction(end).Dot(right)), -float32(direction(end).Dot(up)))
		tip := centre.Add(offset.Mul(float32(gtx.Dp(arm))).Round())
		fill, ink := th.Axes[end/2], th.OnAccent
		if positive && tip != centre {
			theme.Stroke(gtx, 1.5, fill, layout.FPt(centre), layout.FPt(tip))
		} else if !positive {
			fill, ink = theme.Mix(th.Viewport, fill, 0.22), fill
		}
		if area.Hovered {
			fill, ink = th.Text, th.Viewport
		}
		theme.Disc(gtx, tip, knob, fill)
		th.Label(name(end/2, positive)).Strong().Size(10).Color(ink).At(gtx, tip, 0.5, 0.5)
		bounds := theme.Around(tip, gtx.Dp(knob))
		area.Add(gtx, bounds, pointer.CursorPointer, views[end].Name)
		th.Tooltip(gtx, area, bounds, views[end].Tip())
	}
}
