package plotcanvas

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"strings"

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
func (s Sheet) Encode(w io.Writer, extension string) (err error) {
	defer func() { // vgpdf panics if it cannot prepare its fonts in the temporary folder
		if cause := recover(); strings.HasPrefix(fmt.Sprint(cause), "vgpdf: could not generate font data") {
			err = fmt.Errorf("cannot be written: a PDF needs room in %s; make some, or write an SVG", os.TempDir())
		} else if cause != nil {
			panic(cause)
		}
	}()
	const dotsPerInch = 216
	var file vg.CanvasWriterTo
	switch extension {
	case ".png":
		file = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(s.Width, s.Height), vgimg.UseDPI(dotsPerInch))}
	case ".svg":
		file = mendedSVG{vgsvg.New(s.Width, s.Height)}
	case ".pdf":
		file = uprightPDF{vgpdf.New(s.Width, s.Height)}
	default:
		return fmt.Errorf("a figure cannot be written as %q; use .png, .svg or .pdf", extension)
	}
	c := draw.New(file)
	c.SetColor(color.White)
	c.Fill(c.Path())
	s.Draw(c)
	_, err = file.WriteTo(w)
	return err
}

// uprightPDF makes up for vgpdf, which draws images upside down.
type uprightPDF struct{ *vgpdf.Canvas }

func (c uprightPDF) DrawImage(place vg.Rectangle, img image.Image) {
	bounds := img.Bounds()
	flipped := image.NewNRGBA(bounds)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			flipped.Set(x, bounds.Min.Y+bounds.Max.Y-1-y, img.At(x, y))
		}
	}
	c.Canvas.DrawImage(place, flipped)
}

// mendedSVG makes up for vgsvg, whose images are not stretched to their place and are PNG labelled as JPEG.
type mendedSVG struct{ *vgsvg.Canvas }

func (c mendedSVG) WriteTo(w io.Writer) (int64, error) {
	var text strings.Builder
	if _, err := c.Canvas.WriteTo(&text); err != nil {
		return 0, err
	}
	// Labels are escaped, so none can hold either.
	n, err := strings.NewReplacer(
		`<image `, `<image preserveAspectRatio="none" style="image-rendering:pixelated" `,
		`href="data:image/jpg;`, `href="data:image/png;`,
	).WriteString(w, text.String())
	return int64(n), err
}
