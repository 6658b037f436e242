package theme

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"
)

// Fill paints a rectangle.
func Fill(gtx layout.Context, r image.Rectangle, c color.NRGBA) {
	paint.FillShape(gtx.Ops, c, clip.Rect(r).Op())
}

// Round paints a rectangle with rounded corners.
func Round(gtx layout.Context, r image.Rectangle, radius unit.Dp, c color.NRGBA) {
	reach := min(gtx.Dp(radius), r.Dx()/2, r.Dy()/2)
	// Without a GPU, a pixel of a path costs several of a rectangle, so a large shape has paths only for its ends.
	const large = 3000
	if r.Dx()*(r.Dy()-2*reach) < large {
		paint.FillShape(gtx.Ops, c, clip.UniformRRect(r, reach).Op(gtx.Ops))
		return
	}
	paint.FillShape(gtx.Ops, c, clip.RRect{Rect: CutTop(&r, reach), NW: reach, NE: reach}.Op(gtx.Ops))
	paint.FillShape(gtx.Ops, c, clip.RRect{Rect: CutBottom(&r, reach), SW: reach, SE: reach}.Op(gtx.Ops))
	Fill(gtx, r, c)
}

// Outline paints the inner edge of a rectangle.
func Outline(gtx layout.Context, r image.Rectangle, c color.NRGBA) {
	w := max(gtx.Dp(1), 1)
	Fill(gtx, image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+w), c)
	Fill(gtx, image.Rect(r.Min.X, r.Max.Y-w, r.Max.X, r.Max.Y), c)
	Fill(gtx, image.Rect(r.Min.X, r.Min.Y+w, r.Min.X+w, r.Max.Y-w), c)
	Fill(gtx, image.Rect(r.Max.X-w, r.Min.Y+w, r.Max.X, r.Max.Y-w), c)
}

// Disc paints a circle.
func Disc(gtx layout.Context, centre image.Point, radius unit.Dp, c color.NRGBA) {
	paint.FillShape(gtx.Ops, c, clip.Ellipse(Around(centre, gtx.Dp(radius))).Op(gtx.Ops))
}

// Around returns the square that reaches so far from a point.
func Around(centre image.Point, reach int) image.Rectangle {
	return image.Rectangle{Min: centre, Max: centre}.Inset(-reach)
}

// Stroke paints a line through points.
func Stroke(gtx layout.Context, width unit.Dp, c color.NRGBA, points ...f32.Point) {
	var path clip.Path
	path.Begin(gtx.Ops)
	path.MoveTo(points[0])
	for _, point := range points[1:] {
		path.LineTo(point)
	}
	paint.FillShape(gtx.Ops, c, clip.Stroke{Path: path.End(), Width: float32(width) * gtx.Metric.PxPerDp}.Op())
}

// Picture stretches a small image over a rectangle.
func Picture(gtx layout.Context, r image.Rectangle, picture paint.ImageOp) {
	size := picture.Size()
	if size.X == 0 || size.Y == 0 || r.Empty() {
		return
	}
	defer clip.Rect(r).Push(gtx.Ops).Pop()
	scale := f32.Pt(float32(r.Dx())/float32(size.X), float32(r.Dy())/float32(size.Y))
	defer transform(gtx, f32.AffineId().Scale(f32.Point{}, scale).Offset(layout.FPt(r.Min))).Pop()
	picture.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}

// crisp is a picture whose pixels are not blended where it is stretched.
func crisp(pixels *image.RGBA) paint.ImageOp {
	picture := paint.NewImageOp(pixels)
	picture.Filter = paint.FilterNearest
	return picture
}

// framed paints a rounded rectangle with an edge.
func framed(gtx layout.Context, r image.Rectangle, fill, edge color.NRGBA) {
	Round(gtx, r, Corner+1, edge)
	Round(gtx, r.Inset(max(gtx.Dp(1), 1)), Corner, fill)
}
