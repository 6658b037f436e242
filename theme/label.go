package theme

import (
	"image"
	"image/color"

	"gioui.org/font"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"
)

// Label is styled text: one line, cut short with an ellipsis where it does not fit.
type Label struct {
	th    *Theme
	text  string
	color color.NRGBA
	font  font.Font
	size  unit.Sp
	lines int
	align text.Alignment
}

// Label starts a label in the main text colour.
func (th *Theme) Label(s string) Label {
	return Label{th: th, text: s, color: th.Text, font: regular, size: TextSize, lines: 1}
}

// Dim gives the label the second level of text.
func (l Label) Dim() Label { return l.Color(l.th.Dim) }

// Faint gives the label the third level of text.
func (l Label) Faint() Label { return l.Color(l.th.Faint) }

// Color gives the label a colour.
func (l Label) Color(c color.NRGBA) Label { l.color = c; return l }

// Strong gives the label a heavier face.
func (l Label) Strong() Label { l.font = medium; return l }

// Mono gives the label a face for code.
func (l Label) Mono() Label { l.font = mono; return l }

// Size gives the label a size.
func (l Label) Size(size unit.Sp) Label { l.size = size; return l }

// Lines lets the label wrap over so many lines; 0 is any number.
func (l Label) Lines(lines int) Label { l.lines = lines; return l }

// Align places the text within the least width of its constraints.
func (l Label) Align(align text.Alignment) Label { l.align = align; return l }

// Layout draws the label.
func (l Label) Layout(gtx layout.Context) layout.Dimensions {
	if gtx.Constraints.Min.Y = 0; l.lines == 1 && l.align != text.Middle {
		if dims, drawn := l.stamped(gtx); drawn {
			return dims
		}
	}
	return l.outlined(gtx)
}

func (l Label) outlined(gtx layout.Context) layout.Dimensions {
	label := widget.Label{MaxLines: l.lines, Alignment: l.align}
	if l.lines == 1 {
		label.WrapPolicy = text.WrapGraphemes
	}
	return label.Layout(gtx, l.th.Shaper, l.font, l.size, l.text, material(gtx, l.color))
}

// At draws the label by a point: the anchor is the fraction of its size that lies left of and above the point.
func (l Label) At(gtx layout.Context, point image.Point, anchorX, anchorY float32) {
	drawing, size := Measure(gtx, l.Layout)
	Place(gtx, point.Sub(image.Pt(int(anchorX*float32(size.X)), int(anchorY*float32(size.Y)))), drawing)
}

func material(gtx layout.Context, c color.NRGBA) op.CallOp {
	recording := op.Record(gtx.Ops)
	paint.ColorOp{Color: c}.Add(gtx.Ops)
	return recording.Stop()
}
