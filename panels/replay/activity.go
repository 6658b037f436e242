package replay

import (
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/theme"
)

// activity returns the events per second in equal bins between two times, as the corners of a stepped line.
func activity(events *data.Events, from, to int64, bins int) (corners plotter.XYs, peak float64) {
	bins = int(min(int64(bins), to-from))
	start, before := from, events.CountAt(from-1)
	for bin := 1; bin <= bins; bin++ {
		end := from + (to+1-from)*int64(bin)/int64(bins)
		count := events.CountAt(end - 1)
		rate := float64(count-before) * 1000 / float64(end-start)
		corners = append(corners, plotter.XY{X: float64(start), Y: rate}, plotter.XY{X: float64(min(end, to)), Y: rate})
		start, before, peak = end, count, max(peak, rate)
	}
	return corners, peak
}

func rateText(perSecond float64) string {
	if perSecond < 100 {
		perSecond, _ = strconv.ParseFloat(strconv.FormatFloat(perSecond, 'g', 2, 64), 64)
	}
	return format.Short(perSecond)
}

func drawActivity(c draw.Canvas, th *theme.Theme, events *data.Events, from, to int64) (*plot.Plot, draw.Canvas) {
	const binWidth, tickWidth, labelWidth = 3, 96, 44
	width := float64(c.Max.X - c.Min.X)
	corners, peak := activity(events, from, to, int(width/binWidth))
	p := th.PlotStyle().NewPlot()
	p.Add(&plotter.Line{XYs: corners, FillColor: theme.Alpha(th.Accent, 0.35)}) // the head shows through
	if peak == 0 {
		peak = 1
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = float64(from), float64(to), 0, peak*1.05
	p.X.Tick.Marker = plot.ConstantTicks(dateTicks(from, to, width/tickWidth))
	p.HideY()
	// The scale is drawn apart, so that the plot stays put as its numbers change.
	part := draw.Crop(c, labelWidth, 0, 0, 0)
	p.Draw(part)
	area, style := p.DataCanvas(part), th.PlotStyle().TextStyle(10)
	style.XAlign, style.YAlign = draw.XRight, draw.YTop
	c.FillText(style, vg.Point{X: part.Min.X - 4, Y: area.Y(p.Y.Norm(peak)) + 3}, rateText(peak)+"\nevents/s")
	return p, part
}

// dateTicks returns at most about so many ticks at round times, and none too near an end for its label.
func dateTicks(from, to int64, most float64) (ticks []plot.Tick) {
	const second, minute, hour, day = 1000, 60_000, 3600_000, 86400_000
	steps := []int64{10, 20, 50, 100, 200, 500, second, 2 * second, 5 * second, 10 * second, 30 * second, minute, 2 * minute, 5 * minute,
		10 * minute, 30 * minute, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day}
	least := float64(to-from) / most
	add := func(at time.Time, layout string) {
		if ms := float64(at.UnixMilli()); ms > float64(from)+least/2 && ms < float64(to)-least/2 {
			ticks = append(ticks, plot.Tick{Value: ms, Label: at.Format(layout)})
		}
	}
	place, _ := slices.BinarySearch(steps, int64(least))
	if place == len(steps) {
		months := int(least/(30*day)) + 1
		for at := time.Date(time.UnixMilli(from).UTC().Year(), 1, 1, 0, 0, 0, 0, time.UTC); at.UnixMilli() < to; at = at.AddDate(0, months, 0) {
			add(at, "Jan 2006")
		}
		return ticks
	}
	step, layout := steps[place], "2 Jan 15:04"
	switch {
	case step < second:
		layout = "15:04:05.000"
	case step < minute:
		layout = time.TimeOnly
	case step >= day:
		layout = "2 Jan 2006"
	}
	for ms := from / step * step; ms < to; ms += step {
		add(time.UnixMilli(ms).UTC(), layout)
	}
	return ticks
}
