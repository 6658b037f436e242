package theme

import (
	"image"

	"gioui.org/layout"
	"gioui.org/text"
	"gioui.org/unit"

	"vitrine/internal/plotcanvas"
)

// Rule is a thin line across the space.
func (th *Theme) Rule(gtx layout.Context) layout.Dimensions {
	size := image.Pt(gtx.Constraints.Max.X, max(gtx.Dp(1), 1))
	Fill(gtx, image.Rectangle{Max: size}, th.Line)
	return layout.Dimensions{Size: size}
}

// Progress is a bar that is filled to a fraction.
func (th *Theme) Progress(fraction float64) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Constraints.Min.X, gtx.Dp(4))
		Fill(gtx, image.Rectangle{Max: size}, th.Hover)
		Fill(gtx, image.Rect(0, 0, int(fraction*float64(size.X)), size.Y), th.Accent)
		return layout.Dimensions{Size: size}
	}
}

// Heading starts a section of a panel.
func (th *Theme) Heading(title string) layout.Widget {
	return line(th.Label(title).Strong().Dim().Layout)
}

// Labelled is a row of a form: a name in a column of a width, and a control in the rest.
func (th *Theme) Labelled(name string, width unit.Dp, control layout.Widget) layout.Widget {
	return Spread(Widgets(Width(width, th.Label(name).Dim().Layout)), control)
}

// Empty fills a view that has nothing to show with a sentence on why, and the next steps if there are any.
func (th *Theme) Empty(why string, steps ...layout.Widget) layout.Widget {
	const widest = 300
	sentence := th.Label(why).Dim().Lines(0).Align(text.Middle).Layout
	return Centre(Pad(Gap, Gap, Width(widest, Column(1.5*Gap, sentence, Centre(Row(steps...))))))
}

// Status fills r with a quiet line of text at its left and one at its right.
func (th *Theme) Status(gtx layout.Context, r image.Rectangle, left, right string) {
	Strip(gtx, r, th.Panel, Spread(nil, th.Label(left).Dim().Size(11).Layout, th.Label(right).Faint().Size(11).Layout))
}

// PlotStyle returns the look of a plot in a panel.
func (th *Theme) PlotStyle() plotcanvas.Style { return plotcanvas.Style{Text: th.Dim, Line: th.Faint} }
