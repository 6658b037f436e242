package cluster

import (
	"image"
	"image/color"
	"math"

	"gioui.org/layout"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"vitrine/engine/cluster/link"
	"vitrine/internal/format"
	"vitrine/internal/plotcanvas"
	"vitrine/theme"
)

// plots shows the history. The stages have the timeline's colours.
type plots struct {
	views [3]plotcanvas.View[*link.Status]
}

type series struct {
	color color.NRGBA
	value func(*sample) float64
}

func byStage(values func(*sample) *[link.StageCount]float64) (all []series) {
	for stage, c := range stageColors {
		all = append(all, series{c, func(s *sample) float64 { return values(s)[stage] }})
	}
	return all
}

func (p *plots) layout(gtx layout.Context, th *theme.Theme, r image.Rectangle, h *history, origin link.Origin) {
	if len(h.samples) < 2 {
		theme.In(gtx, r, th.Empty("Frame rate, stage times and bytes sent are plotted here while frames are drawn."))
		return
	}
	unit := func(name string) layout.Widget { return th.Label(name).Faint().Size(10).Layout }
	rateKey, rates := swatch(th, "frames/s", th.Text), []series{{th.Text, func(s *sample) float64 { return s.frames }}}
	if origin == link.Stepped { // a user's steps may outnumber the frames a thousandfold
		rateKey = theme.Row(rateKey, swatch(th, "steps/s", stageColors[link.Simulate]))
		rates = append([]series{{stageColors[link.Simulate], func(s *sample) float64 { return s.steps }}}, rates...)
	}
	width := r.Dx() / len(p.views)
	for i, chart := range [len(p.views)]struct {
		title  string
		key    layout.Widget
		series []series
	}{
		{"Rate", rateKey, rates},
		{"Stage times", unit("ms"), byStage(func(s *sample) *[link.StageCount]float64 { return &s.ms })},
		{"Bytes sent", unit("MB/s"), byStage(func(s *sample) *[link.StageCount]float64 { return &s.megabytes })},
	} {
		part := theme.CutLeft(&r, width)
		theme.CutLeft(&part, gtx.Dp(2*theme.Gap))
		theme.In(gtx, theme.CutTop(&part, gtx.Dp(theme.RowHeight)), theme.Spread(theme.Widgets(th.Heading(chart.title)), theme.Blank, chart.key))
		theme.In(gtx, part, theme.Draw(func(gtx layout.Context) {
			p.views[i].Layout(gtx, th.Shaper, h.last, func() *plot.Plot { return lines(th, h.samples, chart.series) })
		}))
	}
}

// lines plots series against the seconds before the last sample.
func lines(th *theme.Theme, samples []sample, all []series) *plot.Plot {
	p, highest := th.PlotStyle().NewPlot(), 0.0
	for _, one := range all {
		var points plotter.XYs
		top := 0.0
		for i := range samples {
			if value := one.value(&samples[i]); !math.IsNaN(value) {
				points, top = append(points, plotter.XY{X: samples[i].clock - samples[len(samples)-1].clock, Y: value}), max(top, value)
			}
		}
		if line, err := plotter.NewLine(points); err == nil && top > 0 {
			line.Color, line.Width, highest = one.color, 1.3, max(highest, top)
			p.Add(line)
		}
	}
	top := roundUp(max(1.05*highest, 1))
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -historyLength, 0, 0, top
	p.X.Tick.Marker = plot.ConstantTicks{{Value: -30, Label: "−30 s"}, {Value: -20, Label: "−20"}, {Value: -10, Label: "−10"}, {Value: 0, Label: "0"}}
	p.Y.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: top / 2, Label: format.Number(top / 2)}, {Value: top, Label: format.Number(top)}}
	return p
}

// roundUp returns the next of 1, 2, 5, 10 and so on, so that a scale seldom changes.
func roundUp(v float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(v))))
	for _, step := range []float64{1, 2, 5} {
		if step*unit >= v {
			return step * unit
		}
	}
	return 10 * unit
}
