package plotcanvas

import (
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// FillString makes up for vgpdf, whose fonts are in Windows-1252 while it passes them UTF-8. Other letters are drawn as outlines.
func (c uprightPDF) FillString(face font.Face, at vg.Point, text string) {
	if western, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		c.Canvas.FillString(face, at, western)
		return
	}
	const fine = 1 << 16 // units to the em
	for i, letter := range text {
		glyph, _ := face.Face.GlyphIndex(nil, letter) // one that the font lacks is its box
		segments, _ := face.Face.LoadGlyph(nil, glyph, fine, nil)
		start := at.X + face.Width(text[:i])
		place := func(p fixed.Point26_6) vg.Point {
			return vg.Point{X: start + vg.Length(p.X)*face.Font.Size/fine, Y: at.Y - vg.Length(p.Y)*face.Font.Size/fine}
		}
		var outline vg.Path
		for _, s := range segments {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				outline.Move(place(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				outline.Line(place(s.Args[0]))
			default: // TrueType has no other curves. vgpdf bends a quadratic one wrongly, so it is given as a cubic.
				from, pull, to := outline[len(outline)-1].Pos, place(s.Args[0]).Scale(2.0/3), place(s.Args[1])
				outline.CubeTo(from.Scale(1.0/3).Add(pull), to.Scale(1.0/3).Add(pull), to)
			}
		}
		if len(outline) > 0 {
			c.Fill(outline)
		}
	}
}
