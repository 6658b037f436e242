package plotcanvas

import (
	"fmt"
	"image/color"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Sheet is a figure for a file, with its size in points.
type Sheet struct {
	Width, Height vg.Length
	Draw          func(draw.Canvas)
}

// Encode writes the sheet in the format of an extension: .png, .svg or .pdf.
func (s Sheet) Encode(w io.Writer, extension string) error {
	const dotsPerInch = 216
	var file vg.CanvasWriterTo
	switch extension {
	case ".png":
		file = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(s.Width, s.Height), vgimg.UseDPI(dotsPerInch))}
	case ".svg":
		file = vgsvg.New(s.Width, s.Height)
	case ".pdf":
		file = vgpdf.New(s.Width, s.Height)
	default:
		return fmt.Errorf("a figure cannot be written as %q; use .png, .svg or .pdf", extension)
	}
	c := draw.New(file)
	c.SetColor(color.White)
	c.Fill(c.Path())
	s.Draw(c)
	_, err := file.WriteTo(w)
	return err
}
