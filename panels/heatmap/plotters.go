package heatmap

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"vitrine/internal/format"
)

func fillBox(c draw.Canvas, ink color.Color, x0, y0, x1, y1 vg.Length) {
	c.SetColor(ink)
	c.Fill(vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}.Path())
}

// pooled returns the value of greatest size in each of a grid of blocks, so that a lone cell still shows when many share a pixel.
func (f figure) pooled(blocks image.Point) []float64 {
	values, size := slices.Repeat([]float64{math.NaN()}, blocks.X*blocks.Y), f.window.Size()
	for y := range size.Y {
		for x := range size.X {
			value, block := f.matrix.at(f.window.Min.Add(image.Pt(x, y))), &values[y*blocks.Y/size.Y*blocks.X+x*blocks.X/size.X]
			if math.IsNaN(*block) || math.Abs(value) > math.Abs(*block) {
				*block = value
			}
		}
	}
	return values
}

// cells plots the matrix as colours.
type cells struct{ figure }

func (f cells) Plot(c draw.Canvas, _ *plot.Plot) {
	const mostShapes, mostWritten = 20_000, 100
	size, colorOf := f.window.Size(), f.colors()
	width, height := c.Size().X/vg.Length(size.X), c.Size().Y/vg.Length(size.Y)
	shapes := f.style.Paper && size.X*size.Y <= mostShapes // they stay sharp in any viewer
	if !shapes {
		c.DrawImage(c.Rectangle, f.picture(c.Size(), colorOf))
	}
	written := size.X*size.Y <= mostWritten && width >= 3.8*tickSize && height >= 1.5*tickSize
	for i := 0; (shapes || written) && i < size.X*size.Y; i++ {
		value := f.matrix.at(f.window.Min.Add(image.Pt(i%size.X, i/size.X)))
		x, y, ink := c.Min.X+vg.Length(i%size.X)*width, c.Max.Y-vg.Length(i/size.X+1)*height, colorOf(value)
		if shapes && ink.A > 0 {
			fillBox(c, ink, x, y, x+width, y+height)
		}
		if written && ink.A > 0 {
			style := f.style.TextStyle(tickSize)
			if style.XAlign, style.YAlign, style.Color = text.XCenter, text.YCenter, (color.Gray{Y: 215}); color.GrayModel.Convert(ink).(color.Gray).Y > 130 {
				style.Color = color.Black
			}
			c.FillText(style, vg.Point{X: x + width/2, Y: y + height/2}, format.Short(value))
		}
	}
}

func (f cells) picture(room vg.Point, colorOf func(float64) color.NRGBA) image.Image {
	size := f.window.Size()
	if !f.style.Paper {
		size = image.Pt(min(size.X, max(int(room.X), 1)), min(size.Y, max(int(room.Y), 1)))
	}
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	for i, value := range f.pooled(size) {
		picture.SetNRGBA(i%size.X, i/size.X, colorOf(value))
	}
	return picture
}

// bars plots a matrix of one row.
type bars struct{ figure }

func (f bars) Plot(c draw.Canvas, p *plot.Plot) {
	_, y := p.Transforms(&c)
	count := min(f.window.Dx(), max(int(c.Size().X), 1))
	width, base := c.Size().X/vg.Length(count), max(p.Y.Min, 0)
	gap := vg.Length(math.Floor(float64(width) / 10))
	if f.matrix.columns.binned {
		gap = min(gap, 0.5)
	}
	for i, value := range f.pooled(image.Pt(count, 1)) {
		if left := c.Min.X + vg.Length(i)*width; !math.IsNaN(value) {
			fillBox(c, f.bar, left+gap, y(base), left+width-gap, y(min(max(value, p.Y.Min), p.Y.Max)))
		}
	}
}

// ramp plots the colours of the key.
type ramp struct{ figure }

func (f ramp) Plot(c draw.Canvas, p *plot.Plot) {
	const steps, width = 256, 12
	strip, colorOf := image.NewNRGBA(image.Rect(0, 0, 1, steps)), f.colors()
	for i := range steps {
		along := 1 - (float64(i)+0.5)/steps
		value := p.Y.Min + along*(p.Y.Max-p.Y.Min)
		if f.logarithmic() {
			value = p.Y.Min * math.Pow(p.Y.Max/p.Y.Min, along)
		}
		strip.SetNRGBA(0, i, colorOf(value))
	}
	c.DrawImage(vg.Rectangle{Min: c.Min, Max: vg.Point{X: c.Min.X + width, Y: c.Max.Y}}, strip)
}
