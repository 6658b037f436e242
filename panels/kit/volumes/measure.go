package volumes

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"gioui.org/f32"
	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/internal/format"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Measure spells a length, an area or a volume in the file's unit, to the power 1, 2 or 3.
func (v *View) Measure(amount float64, power int) string {
	unit := cmp.Or(v.Data.Unit, "units") + []string{"", "²", "³"}[power-1]
	if v.Data.Unspaced {
		unit = []string{"voxels", "voxel faces", "voxels"}[power-1]
	}
	if amount >= 1e4 && amount < 1e15 {
		return format.Count(int64(math.Round(amount))) + " " + unit
	}
	return format.Number(amount) + " " + unit
}

var iconRuler = theme.NewIcon(icons.ImageStraighten)

// RulerAction switches the ruler in all views.
func (v *View) RulerAction() theme.Action {
	return theme.Action{Name: "Ruler", Shortcut: "R", Icon: iconRuler, Checked: v.Now.UseRuler, Do: func() {
		v.Shared.Change("Switch the ruler", func(s *state.Volume) { s.UseRuler, s.Ruler = !s.UseRuler, nil })
	}}
}

// DrawRuler draws the ruler if a view can show all of its ends.
func (v *View) DrawRuler(gtx layout.Context, project func(mgl64.Vec3) (f32.Point, bool)) {
	th, ends := v.env.Theme, v.Now.Ruler
	var points []f32.Point
	for _, end := range ends {
		at, seen := project(end)
		if points = append(points, at); !seen || !v.Now.UseRuler {
			return
		}
	}
	if len(points) == 2 && points[0] != points[1] {
		theme.Stroke(gtx, 3.5, theme.Alpha(th.Viewport, 0.6), points...)
		theme.Stroke(gtx, 1.5, th.Accent, points...)
	}
	for _, at := range points {
		theme.Disc(gtx, at.Round(), 4, th.Viewport)
		theme.Disc(gtx, at.Round(), 3, th.Accent)
	}
	if len(points) == 2 {
		above := points[0].Add(points[1]).Mul(0.5).Round().Sub(image.Pt(0, gtx.Dp(6)))
		v.Tag(gtx, v.Measure(ends[1].Sub(ends[0]).Len(), 1), th.Text, above, 0.5, 1)
	}
}

// DrawScaleBar draws a round length in the bottom right corner of a picture, given the world's length of a pixel.
func (v *View) DrawScaleBar(gtx layout.Context, picture image.Rectangle, pixel float64) {
	th, longest := v.env.Theme, pixel*float64(min(gtx.Dp(100), picture.Dx()/4))
	if !(longest > 0) {
		return
	}
	length := math.Pow10(int(math.Floor(math.Log10(longest))))
	for _, factor := range []float64{5, 2} {
		if factor*length <= longest {
			length *= factor
			break
		}
	}
	end := picture.Max.Sub(image.Pt(gtx.Dp(8), gtx.Dp(6)))
	bar := image.Rectangle{Min: end.Sub(image.Pt(int(math.Round(length/pixel)), gtx.Dp(2))), Max: end}
	theme.Fill(gtx, bar.Inset(-1), th.Viewport)
	theme.Fill(gtx, bar, th.Dim)
	v.Tag(gtx, v.Measure(length, 1), th.Dim, image.Pt(end.X+gtx.Dp(3), bar.Min.Y-gtx.Dp(2)), 1, 1)
}

// DrawResolution states in a picture's top left corner that it is reduced, if it is.
func (v *View) DrawResolution(gtx layout.Context, picture image.Rectangle) {
	if text := v.Resolution(); text != "" {
		v.Tag(gtx, text, v.env.Theme.Warning, picture.Min.Add(image.Pt(gtx.Dp(4), gtx.Dp(18))), 0, 0)
	}
}

// Tag writes over a picture. The anchor is as in theme.Label.At.
func (v *View) Tag(gtx layout.Context, text string, ink color.NRGBA, at image.Point, anchorX, anchorY float32) {
	th := v.env.Theme
	gtx.Constraints.Min = image.Point{}
	tag, size := theme.Measure(gtx, theme.Ground(theme.Alpha(th.Viewport, 0.8), theme.Pad(3, 0, th.Label(text).Size(11).Color(ink).Layout)))
	theme.Place(gtx, at.Sub(f32.Pt(anchorX*float32(size.X), anchorY*float32(size.Y)).Round()), tag)
}
