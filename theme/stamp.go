package theme

import (
	"image"
	"image/color"
	"math"
	"strings"
	"unicode"

	giofont "gioui.org/font"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// stamp is a line of text as a picture. Gio fills every glyph's outline anew in each frame,
// which without a GPU is a third of drawing the window.
type stamp struct {
	dims   layout.Dimensions
	place  image.Rectangle
	sheet  *sheet      // nil for text that needs Gio: to be shaped, or set in the system's fonts
	corner image.Point // on the sheet
	frame  int         // the last that showed it
}

type stampLook struct {
	text   string
	font   giofont.Font
	pixels int
	color  color.NRGBA
}

// stamped draws a label as a stamp, if it can be one and fits whole.
func (l Label) stamped(gtx layout.Context) (layout.Dimensions, bool) {
	look := stampLook{l.text, l.font, gtx.Sp(l.size), l.color}
	s := l.th.stamps[look]
	if s == nil {
		width := min(gtx.Dp(512), 4096) // an export may have any scale
		s = l.th.newStamp(look, image.Rect(0, 0, width, width/2))
		l.th.stamps[look] = s
	}
	if s.sheet != nil && s.frame != l.th.frame {
		s.sheet.shown += area(s.place)
	}
	if s.frame = l.th.frame; s.sheet == nil || gtx.Constraints.Max.X < s.dims.Size.X {
		return layout.Dimensions{}, false
	}
	size, place := gtx.Constraints.Constrain(s.dims.Size), s.place
	spare := size.Sub(s.dims.Size)
	if l.align == text.End {
		place = place.Add(image.Pt(spare.X, 0))
	}
	defer clip.Rect{Min: place.Min, Max: image.Pt(place.Max.X, max(min(place.Max.Y, gtx.Constraints.Max.Y), place.Min.Y))}.Push(gtx.Ops).Pop()
	semantic.LabelOp(l.text).Add(gtx.Ops)
	defer op.Offset(place.Min.Sub(s.corner)).Push(gtx.Ops).Pop()
	s.sheet.picture.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
	return layout.Dimensions{Size: size, Baseline: s.dims.Baseline + spare.Y}, true
}

func (th *Theme) newStamp(look stampLook, sheetBounds image.Rectangle) *stamp {
	const longest = 120 // bytes; more would seldom fit
	face, err := opentype.NewFace(outlines()[look.font], &opentype.FaceOptions{Size: float64(look.pixels), DPI: 72})
	if err != nil || len(look.text) > longest || strings.ContainsFunc(look.text, func(r rune) bool {
		_, has := face.GlyphAdvance(r)
		return !has || !unicode.IsPrint(r) || unicode.IsMark(r)
	}) {
		return &stamp{}
	}
	ascent, descent := face.Metrics().Ascent.Ceil(), face.Metrics().Descent.Ceil()
	pen := font.Drawer{Face: kerned{face, outlines()[look.font], look.pixels}, Src: image.Opaque, Dot: fixed.P(0, ascent)}
	ink, advance := pen.BoundString(look.text)
	dims := layout.Dimensions{Size: image.Pt(advance.Ceil(), ascent+descent), Baseline: descent}
	cover := image.NewAlpha(image.Rect(ink.Min.X.Floor(), ink.Min.Y.Floor(), ink.Max.X.Ceil(), ink.Max.Y.Ceil()))
	if cover.Rect.Empty() || !cover.Rect.Size().In(sheetBounds) {
		return &stamp{}
	}
	pen.Dst = cover
	pen.DrawString(look.text)
	picture := inked(cover, look.color)
	corner, fits := th.sheet.add(picture, th.frame)
	if !fits {
		th.sheet = &sheet{pixels: image.NewRGBA(sheetBounds)}
		corner, _ = th.sheet.add(picture, th.frame)
	}
	return &stamp{dims: dims, place: cover.Rect, sheet: th.sheet, corner: corner}
}

// kerned makes up for opentype's faces, which kern at every size by the distances of one.
type kerned struct {
	font.Face
	outlines *opentype.Font
	pixels   int
}

func (k kerned) Kern(left, right rune) fixed.Int26_6 {
	return k.Face.Kern(left, right) * fixed.I(k.pixels) / fixed.Int26_6(k.outlines.UnitsPerEm())
}

// inked colours a coverage. Gio takes pictures as multiplied by their alpha in linear light.
func inked(cover *image.Alpha, c color.NRGBA) *image.RGBA {
	const gamma = 2.2
	picture, shades := image.NewRGBA(image.Rectangle{Max: cover.Rect.Size()}), [256]color.RGBA{}
	for i, covered := range cover.Pix {
		alpha := uint8(int(covered) * int(c.A) / 255)
		if shades[alpha].A != alpha {
			shades[alpha] = color.RGBA(Mix(color.NRGBA{}, c, float32(math.Pow(float64(alpha)/255, 1/gamma))))
			shades[alpha].A = alpha
		}
		picture.SetRGBA(i%cover.Stride, i/cover.Stride, shades[alpha])
	}
	return picture
}
