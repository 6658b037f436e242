// Package colorbar draws the key to a colour map.
package colorbar

import (
	"image"

	"gioui.org/layout"
	"gioui.org/op/paint"
	"gioui.org/unit"

	"vitrine/engine/view"
	"vitrine/internal/format"
	"vitrine/theme"
)

// Width is the room that a bar and its numbers take.
const Width unit.Dp = 46

// Bar is an upright colour bar.
type Bar struct {
	colorMap string
	picture  paint.ImageOp
}

// Layout draws a colour map in r, with the values at its two ends.
func (b *Bar) Layout(gtx layout.Context, th *theme.Theme, r image.Rectangle, colorMap string, span [2]float64) {
	b.LayoutLabelled(gtx, th, r, colorMap, format.Number(span[0]), format.Number(span[1]))
}

// LayoutLabelled is Layout with texts for the two ends.
func (b *Bar) LayoutLabelled(gtx layout.Context, th *theme.Theme, r image.Rectangle, colorMap, low, high string) {
	if b.colorMap != colorMap {
		colors := view.ColorMap(colorMap)
		strip := image.NewNRGBA(image.Rect(0, 0, 1, len(colors)))
		for i, c := range colors {
			strip.SetNRGBA(0, len(colors)-1-i, c)
		}
		b.colorMap, b.picture = colorMap, paint.NewImageOp(strip)
	}
	middle, half, end := (r.Min.X+r.Max.X)/2, gtx.Dp(4), gtx.Dp(22)
	bar := image.Rectangle{Min: image.Pt(middle-half, r.Min.Y+end), Max: image.Pt(middle+half, r.Max.Y-end)}
	if bar.Empty() {
		return
	}
	theme.Fill(gtx, bar.Inset(-gtx.Dp(1)), th.Line)
	theme.Picture(gtx, bar, b.picture)
	th.Label(high).Dim().Size(10).At(gtx, image.Pt(middle, r.Min.Y+end/2), 0.5, 0.5)
	th.Label(low).Dim().Size(10).At(gtx, image.Pt(middle, r.Max.Y-end/2), 0.5, 0.5)
}
