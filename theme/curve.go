package theme

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
)

// Curve is the state of an editor of points over a histogram.
type Curve struct {
	Selected int

	area Area
	held bool
}

// Knot is a point of a curve: a value of the scale, and a height from 0 to 1.
type Knot struct {
	Value, Height float64
	Color         color.NRGBA
}

// CurveEdits are what the mouse asks of a curve. Add returns the new knot's index, or -1 for none.
type CurveEdits struct {
	Move   func(index int, value, height float64)
	Add    func(value, height float64) int
	Remove func(index int)
}

// Curve shows knots in rising order. A drag moves one, a press beside them adds one, and a right click removes one.
func (th *Theme) Curve(c *Curve, scale Scale, knots []Knot, edits CurveEdits) layout.Widget {
	const margin, height, reach = 6, 68, 9
	return func(gtx layout.Context) layout.Dimensions {
		bounds := image.Rect(0, 0, gtx.Constraints.Max.X, gtx.Dp(height))
		plot := bounds.Inset(gtx.Dp(margin))
		if plot.Empty() {
			return layout.Dimensions{Size: bounds.Max}
		}
		points := make([]f32.Point, len(knots))
		for i, k := range knots {
			points[i] = f32.Pt(float32(plot.Min.X)+float32(scale.fraction(k.Value))*float32(plot.Dx()), float32(plot.Max.Y)-float32(k.Height)*float32(plot.Dy()))
		}
		for _, g := range th.Gestures(gtx, &c.area) {
			value := scale.at(float64(g.Position.X-float32(plot.Min.X))/float64(plot.Dx()), plot.Dx())
			rise := math.Round(100*min(max(float64(float32(plot.Max.Y)-g.Position.Y)/float64(plot.Dy()), 0), 1)) / 100
			switch near := nearestPoint(points, g.Position, float32(gtx.Dp(reach))); {
			case g.Kind == Click && g.Buttons == pointer.ButtonSecondary && near >= 0:
				edits.Remove(near)
			case g.Kind == Press && g.Buttons == pointer.ButtonPrimary:
				if near < 0 {
					near = edits.Add(value, rise)
				}
				c.Selected, c.held = max(near, 0), near >= 0
			case g.Kind == Drag && g.Buttons == pointer.ButtonPrimary && c.held:
				edits.Move(c.Selected, value, rise)
			}
			Redraw(gtx)
		}
		c.area.Add(gtx, bounds, pointer.CursorDefault, scale.Label)
		th.drawBars(gtx, scale, plot, []int{0, 0})
		th.drawCurve(gtx, plot, knots, points, c.Selected)
		return layout.Dimensions{Size: bounds.Max}
	}
}

func nearestPoint(points []f32.Point, to f32.Point, reach float32) int {
	nearest := -1
	for i, p := range points {
		if distance := Distance(p, to); distance <= reach {
			nearest, reach = i, distance
		}
	}
	return nearest
}

func (th *Theme) drawCurve(gtx layout.Context, plot image.Rectangle, knots []Knot, points []f32.Point, selected int) {
	if len(points) == 0 {
		return
	}
	floor := float32(plot.Max.Y)
	line := slices.Concat(points, []f32.Point{{X: float32(plot.Max.X), Y: points[len(points)-1].Y}})
	for i, knot := range knots {
		from, to := line[i], line[i+1]
		var path clip.Path
		path.Begin(gtx.Ops)
		path.MoveTo(f32.Pt(from.X, floor))
		path.LineTo(from)
		path.LineTo(to)
		path.LineTo(f32.Pt(to.X, floor))
		path.Close()
		under := clip.Outline{Path: path.End()}.Op().Push(gtx.Ops)
		paint.LinearGradientOp{
			Stop1: f32.Pt(from.X, 0), Color1: Alpha(knot.Color, 0.1),
			Stop2: f32.Pt(to.X+1, 0), Color2: Alpha(knots[min(i+1, len(knots)-1)].Color, 0.1),
		}.Add(gtx.Ops)
		paint.PaintOp{}.Add(gtx.Ops)
		under.Pop()
	}
	Stroke(gtx, 1, th.Dim, line...)
	for i, at := range points {
		if i == selected {
			Disc(gtx, at.Round(), 6, th.Accent)
		} else {
			Disc(gtx, at.Round(), 5, th.Faint)
		}
		Disc(gtx, at.Round(), 4, knots[i].Color)
	}
}
