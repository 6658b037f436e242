package heatmap

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"vitrine/engine/view"
	"vitrine/internal/format"
	"vitrine/internal/plotcanvas"
	"vitrine/panels/kit/tables"
)

// figure is all that a drawing of a matrix depends on. A cell is one unit, and its rows run down from y = 0.
type figure struct {
	matrix   *matrix
	window   image.Rectangle // the cells that show
	log      bool
	colorMap string
	style    plotcanvas.Style
	bar      color.NRGBA
}

const (
	tickSize     vg.Length = 10
	longestLabel           = 24
	diverging              = "blue-red"
)

// draw fills a canvas, and returns the main plot and its part of that.
func (f figure) draw(c draw.Canvas) (*plot.Plot, draw.Canvas) {
	const margin, keyWidth = 10, 78
	c = draw.Crop(c, margin, -margin, margin/2, -margin)
	p, m := f.style.NewPlot(), f.matrix
	p.X.Label.Text = tables.Title(m.columns.key)
	if m.rows == nil {
		p.Add(bars{f})
		f.valueAxis(&p.Y)
		p.Y.Min, p.Y.Max = f.barSpan()
	} else {
		p.Add(cells{f})
		p.Y.Label.Text, p.Y.Min, p.Y.Max = tables.Title(m.rows.key), -float64(f.window.Max.Y), -float64(f.window.Min.Y)
		c = draw.Crop(c, 0, -keyWidth, 0, 0)
	}
	p.X.Min, p.X.Max = float64(f.window.Min.X), float64(f.window.Max.X)
	f.labelTicks(p, c)
	p.Draw(c)
	if m.rows != nil {
		area, key := p.DataCanvas(c).Rectangle, c
		key.Rectangle = vg.Rectangle{Min: vg.Point{X: c.Max.X + margin, Y: area.Min.Y}, Max: vg.Point{X: c.Max.X + keyWidth, Y: area.Max.Y}}
		f.drawKey(key)
	}
	return p, c
}

// labelTicks names as many ticks as there is room for, and slants those of x if they do not fit side by side.
func (f figure) labelTicks(p *plot.Plot, c draw.Canvas) {
	const pitch, otherAxis = 1.3 * tickSize, 90
	m, room := f.matrix, c.Size().Sub(vg.Point{X: otherAxis, Y: otherAxis})
	ticks := func(a *axis, from, to int, most vg.Length, sign float64) (ticks plot.ConstantTicks, widest vg.Length) {
		for i, step := from, int(math.Ceil(float64(to-from)/max(float64(most), 1))); i < to; i += step {
			label, place := a.ticks[i].label, float64(i)+0.5
			if len([]rune(label)) > longestLabel {
				label = fmt.Sprintf("%.*s…", longestLabel-1, label)
			}
			if a.binned && !a.ticks[i].null {
				place = float64(i)
			}
			ticks, widest = append(ticks, plot.Tick{Value: sign * place, Label: label}), max(widest, p.X.Tick.Label.Width(label))
		}
		return ticks, widest
	}
	across, widest := ticks(m.columns, f.window.Min.X, f.window.Max.X, room.X/(1.4*pitch), 1)
	if level := room.X / (widest + tickSize); m.columns.binned {
		across, _ = ticks(m.columns, f.window.Min.X, f.window.Max.X, level, 1)
	} else if vg.Length(len(across)) > level {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/4, text.XRight, text.YTop
	}
	if p.X.Tick.Marker = across; m.rows != nil {
		p.Y.Tick.Marker, _ = ticks(m.rows, f.window.Min.Y, f.window.Max.Y, room.Y/pitch, -1)
	}
}

// span returns the values at the ends of the colours.
func (f figure) span() (least, greatest float64) {
	least, greatest = f.matrix.least, f.matrix.greatest
	if f.logarithmic() {
		least = f.matrix.leastPositive
	}
	if f.colorMap == diverging && least < 0 {
		greatest = max(greatest, -least)
		least = -greatest
	}
	if least == greatest {
		return least - math.Abs(least)/2, greatest + max(math.Abs(greatest)/2, 1e-9)
	}
	return least, greatest
}

func (f figure) logarithmic() bool { return f.log && f.matrix.greatest > 0 }

func (f figure) barSpan() (least, greatest float64) {
	if f.logarithmic() {
		return f.matrix.leastPositive / 2, f.matrix.greatest * 1.1
	}
	if least, greatest = min(f.matrix.least, 0), max(f.matrix.greatest, 0); least == greatest {
		return 0, 1
	}
	return least * 1.05, greatest * 1.05
}

func (f figure) valueAxis(a *plot.Axis) {
	if a.Label.Text = f.matrix.title; f.logarithmic() {
		a.Scale = plot.LogScale{}
	}
	a.Tick.Marker = plot.TickerFunc(func(least, greatest float64) (ticks []plot.Tick) {
		var marker plot.Ticker = plot.DefaultTicks{}
		if f.logarithmic() && greatest > 20*least {
			marker = plot.LogTicks{}
		}
		for _, t := range marker.Ticks(least, greatest) {
			if !t.IsMinor() && t.Value >= least && t.Value <= greatest {
				ticks = append(ticks, plot.Tick{Value: t.Value, Label: format.Short(t.Value)})
			}
		}
		return ticks
	})
}

// colors returns the function that colours a value. It gives nothing for a cell with no value.
func (f figure) colors() func(float64) color.NRGBA {
	palette, scale := view.ColorMap(f.colorMap), func(value float64) float64 { return value }
	if f.logarithmic() {
		scale = func(value float64) float64 { return math.Log(max(value, f.matrix.leastPositive)) }
	}
	least, greatest := f.span()
	least, greatest = scale(least), scale(greatest)
	first := 16.0 // a map's darkest end would look like an empty cell
	if f.colorMap == diverging {
		first = 0
	}
	return func(value float64) color.NRGBA {
		along := (scale(value) - least) / (greatest - least)
		if math.IsNaN(along) {
			return color.NRGBA{}
		}
		return palette[int(first+(255-first)*min(max(along, 0), 1))]
	}
}

func (f figure) drawKey(c draw.Canvas) {
	key := f.style.NewPlot()
	key.HideX()
	key.Add(ramp{f})
	f.valueAxis(&key.Y)
	key.Y.Min, key.Y.Max = f.span()
	key.X.Min, key.X.Max, key.BackgroundColor = 0, 1, nil
	key.Draw(c)
}
