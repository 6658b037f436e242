package plotcanvas_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os/exec"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"vitrine/internal/plotcanvas"
)

func TestImagesStandUprightInEveryFormat(t *testing.T) {
	// Only the top left quarter of the image is black, and the image fills the upper half of the sheet.
	img := image.NewNRGBA(image.Rect(0, 0, 20, 20))
	for i := range 100 {
		img.Set(i%10, i/10, color.Black)
	}
	sheet := plotcanvas.Sheet{Width: 80, Height: 80, Draw: func(c draw.Canvas) {
		c.DrawImage(vg.Rectangle{Min: vg.Point{Y: 40}, Max: vg.Point{X: 80, Y: 80}}, img)
	}}
	for extension, viewer := range map[string][]string{".png": {"cat"}, ".pdf": {"pdftoppm", "-png"}, ".svg": {"rsvg-convert"}} {
		t.Run(extension, func(t *testing.T) {
			if _, err := exec.LookPath(viewer[0]); err != nil {
				t.Skip(viewer[0], "is not installed; `make test` installs it")
			}
			var file bytes.Buffer
			if err := sheet.Encode(&file, extension); err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), viewer[0], viewer[1:]...)
			cmd.Stdin = &file
			drawn, _ := cmd.Output()
			picture, err := png.Decode(bytes.NewReader(drawn))
			if err != nil {
				t.Fatal(err)
			}
			for i, size := 0, picture.Bounds().Size(); i < 8; i++ {
				if red, _, _, _ := picture.At((i%2*2+1)*size.X/4, (i/2*2+1)*size.Y/8).RGBA(); (red < 0x8000) != (i == 0) {
					t.Errorf("part %d of the sheet has the brightness %#x", i, red)
				}
			}
		})
	}
}

func TestAPDFKeepsAccents(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	sheet := plotcanvas.Sheet{Width: 200, Height: 200, Draw: func(c draw.Canvas) {
		c.SetColor(color.Black)
		c.FillString(font.DefaultCache.Lookup(plot.DefaultFont, 12), vg.Point{X: 10, Y: 20}, "Zürich × 5 µm €")
		c.FillString(font.DefaultCache.Lookup(plot.DefaultFont, 12), vg.Point{X: 10, Y: 40}, "Zürich βα Жук −1")
	}}
	var file bytes.Buffer
	if err := sheet.Encode(&file, ".pdf"); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "pdftotext", "-", "-")
	cmd.Stdin = &file
	if text, err := cmd.Output(); string(bytes.TrimSpace(text)) != "Zürich × 5 µm €" {
		t.Errorf("it reads %q, %v", text, err)
	}
}
