// Package plotcanvas draws gonum plots in Gio, and styles them alike for the screen and for files.
package plotcanvas

import (
	"image"
	"image/color"
	"sync"

	"eliasnaur.com/font/roboto/robotoregular"
	"gioui.org/layout"
	"gioui.org/op"
	giotext "gioui.org/text"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const typeface = "Roboto"

// screenFonts measures with the face that the interface draws with.
var screenFonts = sync.OnceValue(func() *font.Cache {
	face, err := opentype.Parse(robotoregular.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return font.NewCache(font.Collection{{Font: font.Font{Typeface: typeface}, Face: face}})
})

// Style is the look of a plot.
type Style struct {
	Text, Line color.Color
	// Paper is set for a file, which gets a white ground and a font that its readers have.
	Paper bool
}

// ForFiles is the style of exported plots.
var ForFiles = Style{Text: color.Gray{Y: 30}, Line: color.Gray{Y: 120}, Paper: true}

// TextStyle returns the style of a plot's text in a size.
func (s Style) TextStyle(size vg.Length) text.Style {
	if s.Paper {
		return text.Style{Color: s.Text, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
	}
	return text.Style{Color: s.Text, Font: font.Font{Typeface: typeface, Size: size}, Handler: text.Plain{Fonts: screenFonts()}}
}

// NewPlot returns an empty plot in the style.
func (s Style) NewPlot() *plot.Plot {
	p := plot.New()
	restyle := func(style *text.Style, size vg.Length) {
		own := s.TextStyle(size)
		style.Color, style.Font, style.Handler = own.Color, own.Font, own.Handler
	}
	restyle(&p.Title.TextStyle, 12)
	restyle(&p.Legend.TextStyle, 10)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&axis.Label.TextStyle, 11)
		restyle(&axis.Tick.Label, 10)
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = s.Line, s.Line, 4, 0
	}
	if !s.Paper {
		p.BackgroundColor = nil
	}
	return p
}

// Axes ties the pixels of a drawn plot to its data, on linear scales.
type Axes struct {
	Area       image.Rectangle // where the data is
	XMin, XMax float64
	YMin, YMax float64
}

// Data returns the values at a pixel.
func (a Axes) Data(x, y float32) (float64, float64) {
	across := (float64(x) - float64(a.Area.Min.X)) / float64(a.Area.Dx())
	up := (float64(a.Area.Max.Y) - float64(y)) / float64(a.Area.Dy())
	return a.XMin + across*(a.XMax-a.XMin), a.YMin + up*(a.YMax-a.YMin)
}

// Pixel returns where two values lie.
func (a Axes) Pixel(x, y float64) image.Point {
	return image.Pt(a.Area.Min.X+int((x-a.XMin)/(a.XMax-a.XMin)*float64(a.Area.Dx())+0.5),
		a.Area.Max.Y-int((y-a.YMin)/(a.YMax-a.YMin)*float64(a.Area.Dy())+0.5))
}

// View keeps the drawing of a plot for as long as its key and its size stay the same.
type View[Key comparable] struct {
	key     Key
	size    image.Point
	scale   float32
	drawing op.CallOp
	axes    Axes
}

// Layout fills the space with the plot that build makes.
func (v *View[Key]) Layout(gtx layout.Context, shaper *giotext.Shaper, key Key, build func() *plot.Plot) Axes {
	return v.Draw(gtx, shaper, key, func(c draw.Canvas) (*plot.Plot, draw.Canvas) {
		p := build()
		p.Draw(c)
		return p, c
	})
}

// Draw is Layout for a figure of several plots. Figure draws them, and returns the main one with its part of the canvas.
func (v *View[Key]) Draw(gtx layout.Context, shaper *giotext.Shaper, key Key, figure func(draw.Canvas) (*plot.Plot, draw.Canvas)) Axes {
	size, scale := gtx.Constraints.Max, gtx.Metric.PxPerDp
	if v.key != key || v.size != size || v.scale != scale {
		own := gtx
		own.Ops = new(op.Ops) // not reused, as the frame being shown may still refer to the last
		recording, c := op.Record(own.Ops), newCanvas(own, shaper)
		p, part := figure(draw.NewCanvas(c, vg.Length(float32(size.X)/scale), vg.Length(float32(size.Y)/scale)))
		v.key, v.size, v.scale, v.drawing = key, size, scale, recording.Stop()
		v.axes = Axes{c.rectangle(p.DataCanvas(part).Rectangle), p.X.Min, p.X.Max, p.Y.Min, p.Y.Max}
	}
	v.drawing.Add(gtx.Ops)
	return v.axes
}
