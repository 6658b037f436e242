package theme

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"
)

// Bounds returns the whole space that a widget is given.
func Bounds(gtx layout.Context) image.Rectangle { return image.Rectangle{Max: gtx.Constraints.Max} }

// CutTop takes a strip off the top of r, and returns it.
func CutTop(r *image.Rectangle, height int) image.Rectangle {
	strip := *r
	r.Min.Y = min(r.Min.Y+height, r.Max.Y)
	strip.Max.Y = r.Min.Y
	return strip
}

// CutBottom takes a strip off the bottom of r, and returns it.
func CutBottom(r *image.Rectangle, height int) image.Rectangle {
	strip := *r
	r.Max.Y = max(r.Max.Y-height, r.Min.Y)
	strip.Min.Y = r.Max.Y
	return strip
}

// CutLeft takes a strip off the left of r, and returns it.
func CutLeft(r *image.Rectangle, width int) image.Rectangle {
	strip := *r
	r.Min.X = min(r.Min.X+width, r.Max.X)
	strip.Max.X = r.Min.X
	return strip
}

// CutRight takes a strip off the right of r, and returns it.
func CutRight(r *image.Rectangle, width int) image.Rectangle {
	strip := *r
	r.Max.X = max(r.Max.X-width, r.Min.X)
	strip.Min.X = r.Max.X
	return strip
}

// In lays a widget out in exactly r, and clips it there.
func In(gtx layout.Context, r image.Rectangle, w layout.Widget) {
	defer clip.Rect(r).Push(gtx.Ops).Pop()
	defer op.Offset(r.Min).Push(gtx.Ops).Pop()
	gtx.Constraints = layout.Exact(r.Size())
	w(gtx)
}

// Draw makes a widget of a function that fills the space it is given.
func Draw(draw func(layout.Context)) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		draw(gtx)
		return layout.Dimensions{Size: gtx.Constraints.Max}
	}
}

// Measure lays a widget out at its own size, for Place to draw.
func Measure(gtx layout.Context, w layout.Widget) (op.CallOp, image.Point) {
	gtx.Constraints.Min = image.Point{}
	return record(gtx, w)
}

// record is Measure within the constraints as they are.
func record(gtx layout.Context, w layout.Widget) (op.CallOp, image.Point) {
	recording := op.Record(gtx.Ops)
	size := w(gtx).Size
	return recording.Stop(), size
}

// Place draws what Measure laid out.
func Place(gtx layout.Context, at image.Point, drawing op.CallOp) {
	defer op.Offset(at).Push(gtx.Ops).Pop()
	drawing.Add(gtx.Ops)
}

func transform(gtx layout.Context, affine f32.Affine2D) op.TransformStack {
	return op.Affine(affine).Push(gtx.Ops)
}

// Row puts widgets side by side, centred in height. Nil ones are left out.
func Row(widgets ...layout.Widget) layout.Widget { return Spread(widgets, nil) }

// Spread is a Row in which one widget, between the leading and the trailing ones, takes the spare width.
func Spread(leading []layout.Widget, stretched layout.Widget, trailing ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		children := rigid(leading)
		if stretched != nil {
			children = append(children, layout.Flexed(1, stretched))
		}
		gtx.Constraints.Min.Y = 0
		row := layout.Flex{Alignment: layout.Middle, Gap: gtx.Dp(SmallGap)}
		return row.Layout(gtx, append(children, rigid(trailing)...)...)
	}
}

// Widgets spells the leading list of Spread.
func Widgets(widgets ...layout.Widget) []layout.Widget { return widgets }

// Column puts widgets one below the other, a gap apart. Nil ones are left out.
func Column(gap unit.Dp, widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = 0
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(gap)}.Layout(gtx, rigid(widgets)...)
	}
}

func rigid(widgets []layout.Widget) (children []layout.FlexChild) {
	for _, w := range widgets {
		if w != nil {
			children = append(children, layout.Rigid(w))
		}
	}
	return children
}

// If returns a widget or, for Row and Column to leave out, nil.
func If(shown bool, w layout.Widget) layout.Widget {
	if shown {
		return w
	}
	return nil
}

// Blank takes the least space that it is given, and draws nothing.
func Blank(gtx layout.Context) layout.Dimensions { return layout.Dimensions{Size: gtx.Constraints.Min} }

// Width gives a widget a fixed width, or what there is.
func Width(width unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Dp(width), gtx.Constraints.Max.X)
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		return w(gtx)
	}
}

// Pad leaves a margin around a widget.
func Pad(x, y unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Inset{Left: x, Right: x, Top: y, Bottom: y}.Layout(gtx, w)
	}
}

// Ground paints a rounded rectangle behind a widget.
func Ground(c color.NRGBA, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := record(gtx, w)
		Round(gtx, image.Rectangle{Max: size}, Corner, c)
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Centre puts a widget in the middle of the space that it is given.
func Centre(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return layout.Center.Layout(gtx, w) }
}

// Strip fills r with a colour, and lays a widget across it, centred in height.
func Strip(gtx layout.Context, r image.Rectangle, background color.NRGBA, w layout.Widget) {
	Fill(gtx, r, background)
	In(gtx, r, Pad(Gap-2, 0, across(w)))
}

// across gives a widget the least width, and centres it in the least height.
func across(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		least := gtx.Constraints.Min.X
		return layout.W.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min.X = least
			return w(gtx)
		})
	}
}
