package plotcanvas

import (
	"image"
	"image/color"
	"math"

	"gioui.org/f32"
	giofont "gioui.org/font"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// canvas is a vg.Canvas that writes Gio operations. One point is one dp.
type canvas struct {
	gtx    layout.Context
	shaper *text.Shaper
	pen
	saved []pen
}

type pen struct {
	toPixels f32.Affine2D
	color    color.NRGBA
	width    vg.Length
}

func newCanvas(gtx layout.Context, shaper *text.Shaper) *canvas {
	scale := gtx.Metric.PxPerDp
	flip := f32.NewAffine2D(scale, 0, 0, 0, -scale, float32(gtx.Constraints.Max.Y))
	return &canvas{gtx: gtx, shaper: shaper, pen: pen{flip, color.NRGBA{A: 255}, 1}}
}

func (c *canvas) SetLineWidth(width vg.Length) { c.width = width }

// SetLineDash is ignored: Gio strokes solid lines only.
func (c *canvas) SetLineDash([]vg.Length, vg.Length) {}

func (c *canvas) SetColor(to color.Color) {
	if to == nil {
		to = color.Black
	}
	c.color = color.NRGBAModel.Convert(to).(color.NRGBA)
}

func (c *canvas) apply(step f32.Affine2D) { c.toPixels = c.toPixels.Mul(step) }

func (c *canvas) Rotate(radians float64) {
	c.apply(f32.AffineId().Rotate(f32.Point{}, float32(radians)))
}

func (c *canvas) Translate(by vg.Point) { c.apply(f32.AffineId().Offset(point(by))) }

func (c *canvas) Scale(x, y float64) { c.apply(f32.NewAffine2D(float32(x), 0, 0, 0, float32(y), 0)) }

func (c *canvas) Push() { c.saved = append(c.saved, c.pen) }

func (c *canvas) Pop() { c.pen, c.saved = c.saved[len(c.saved)-1], c.saved[:len(c.saved)-1] }

func point(p vg.Point) f32.Point { return f32.Pt(float32(p.X), float32(p.Y)) }

func (c *canvas) pixel(p vg.Point) f32.Point { return c.toPixels.Transform(point(p)) }

func (c *canvas) rectangle(r vg.Rectangle) image.Rectangle {
	return image.Rectangle{Min: c.pixel(r.Min).Round(), Max: c.pixel(r.Max).Round()}.Canon()
}

func (c *canvas) Stroke(path vg.Path) {
	width := float32(c.width) * c.gtx.Metric.PxPerDp
	if width <= 0 || len(path) == 0 {
		return
	}
	// Axes, ticks and grid lines are rectangles on whole pixels: crisp, and far cheaper than paths.
	if len(path) == 2 && path[1].Type == vg.LineComp && (path[0].Pos.X == path[1].Pos.X || path[0].Pos.Y == path[1].Pos.Y) {
		r, thickness := c.rectangle(vg.Rectangle{Min: path[0].Pos, Max: path[1].Pos}), max(int(width+0.5), 1)
		r.Max = r.Min.Add(image.Pt(max(r.Dx(), thickness), max(r.Dy(), thickness)))
		paint.FillShape(c.gtx.Ops, c.color, clip.Rect(r).Op())
		return
	}
	paint.FillShape(c.gtx.Ops, c.color, clip.Stroke{Path: c.trace(path, false), Width: width}.Op())
}

func (c *canvas) Fill(path vg.Path) {
	if c.color.A == 0 || len(path) == 0 {
		return
	}
	if box, ok := asRectangle(path); ok {
		paint.FillShape(c.gtx.Ops, c.color, clip.Rect(c.rectangle(box)).Op())
		return
	}
	paint.FillShape(c.gtx.Ops, c.color, clip.Outline{Path: c.trace(path, true)}.Op())
}

func asRectangle(path vg.Path) (vg.Rectangle, bool) {
	const corners = 4
	if len(path) != corners+1 || path[corners].Type != vg.CloseComp {
		return vg.Rectangle{}, false
	}
	for i := range corners {
		if from, to := path[i].Pos, path[(i+1)%corners].Pos; path[i].Type > vg.LineComp || from.X != to.X && from.Y != to.Y {
			return vg.Rectangle{}, false
		}
	}
	return vg.Rectangle{Min: path[0].Pos, Max: path[2].Pos}, true
}

func (c *canvas) trace(path vg.Path, closed bool) clip.PathSpec {
	var traced clip.Path
	traced.Begin(c.gtx.Ops)
	for i, part := range path {
		switch to := c.pixel(part.Pos); {
		case part.Type == vg.MoveComp:
			if closed && i > 0 {
				traced.Close()
			}
			traced.MoveTo(to)
		case part.Type == vg.LineComp:
			traced.LineTo(to)
		case part.Type == vg.ArcComp:
			const steps = 24
			for step := range steps + 1 {
				sin, cos := math.Sincos(part.Start + part.Angle*float64(step)/steps)
				traced.LineTo(c.pixel(part.Pos.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(part.Radius))))
			}
		case part.Type == vg.CloseComp:
			traced.Close()
		case len(part.Control) == 1:
			traced.QuadTo(c.pixel(part.Control[0]), to)
		default:
			traced.CubeTo(c.pixel(part.Control[0]), c.pixel(part.Control[1]), to)
		}
	}
	if closed {
		traced.Close()
	}
	return traced.End()
}

func (c *canvas) FillString(face font.Face, at vg.Point, s string) {
	gtx, scale := c.gtx, c.gtx.Metric.PxPerDp
	gtx.Constraints = layout.Constraints{Max: image.Pt(math.MaxInt16, math.MaxInt16)}
	recording := op.Record(gtx.Ops)
	paint.ColorOp{Color: c.color}.Add(gtx.Ops)
	ink := recording.Stop()
	recording = op.Record(gtx.Ops)
	dims := widget.Label{MaxLines: 1}.Layout(gtx, c.shaper, giofont.Font{Typeface: typeface}, unit.Sp(face.Font.Size), s, ink)
	label := recording.Stop()

	xx, xy, _, yx, yy, _ := c.toPixels.Elems()
	origin := layout.FPt(c.pixel(at).Round())
	defer op.Affine(f32.NewAffine2D(xx/scale, -xy/scale, origin.X, yx/scale, -yy/scale, origin.Y)).Push(gtx.Ops).Pop()
	defer op.Offset(image.Pt(0, dims.Baseline-dims.Size.Y)).Push(gtx.Ops).Pop()
	label.Add(gtx.Ops)
}

func (c *canvas) DrawImage(place vg.Rectangle, img image.Image) {
	r, picture := c.rectangle(place), paint.NewImageOp(img)
	size := picture.Size()
	if r.Empty() || size.X == 0 || size.Y == 0 {
		return
	}
	if size.X <= r.Dx() && size.Y <= r.Dy() {
		picture.Filter = paint.FilterNearest
	}
	defer clip.Rect(r).Push(c.gtx.Ops).Pop()
	stretch := f32.NewAffine2D(float32(r.Dx())/float32(size.X), 0, float32(r.Min.X), 0, float32(r.Dy())/float32(size.Y), float32(r.Min.Y))
	defer op.Affine(stretch).Push(c.gtx.Ops).Pop()
	picture.Add(c.gtx.Ops)
	paint.PaintOp{}.Add(c.gtx.Ops)
}
