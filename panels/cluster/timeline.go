package cluster

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"time"

	"gioui.org/io/pointer"
	"gioui.org/layout"

	"vitrine/engine/cluster/link"
	"vitrine/internal/format"
	"vitrine/theme"
)

var stageColors = [link.StageCount]color.NRGBA{
	{0x4c, 0x94, 0xff, 0xff}, {0xb7, 0x8c, 0xff, 0xff}, {0x4f, 0xc9, 0x9a, 0xff}, {0xf2, 0xb8, 0x4b, 0xff}, {0xff, 0x7f, 0x8f, 0xff},
}

// timeline shows the last few frames: a lane for each stage of each rank.
type timeline struct {
	area   theme.Area
	status *link.Status // stays while the pointer is over the lanes, so that they can be read
}

// window is the stretch of a run that the timeline shows.
type window struct {
	end, length time.Duration
	spans       []link.Span
	ranks       []int
	slowest     int // the rank that was busy longest
}

func windowOf(status *link.Status, mostRanks int) (w window) {
	const passes = 4 // of the slowest stage
	var latest [link.StageCount]link.Span
	for _, span := range status.Spans {
		if w.end = max(w.end, span.End); span.End > latest[span.Stage].End {
			latest[span.Stage] = span
		}
	}
	if !status.Paused {
		w.end = min(w.end, status.Known)
	}
	var longest, sum time.Duration
	for _, span := range latest {
		if took := span.End - span.Start; w.end-span.End < time.Second+passes*took { // not from before a pause
			longest, sum = max(longest, took), sum+took
		}
	}
	w.length = time.Duration(roundUp(float64(max(passes*longest, 3*sum/2, time.Millisecond))))
	w.end = max(w.end, w.length)
	busy := make([]time.Duration, len(status.Loads))
	for _, span := range status.Spans {
		if span.End > w.end-w.length && span.Start < w.end {
			w.spans = append(w.spans, span)
			if span.Stage != link.Display { // only rank 0 has that, and nobody waits for it
				busy[span.Rank] += max(min(span.End, w.end)-max(span.Start, w.end-w.length)-span.Waited, 0)
			}
		}
	}
	w.slowest = slices.Index(busy, slices.Max(busy))
	for rank := range min(len(busy), mostRanks) {
		w.ranks = append(w.ranks, rank)
	}
	w.ranks[len(w.ranks)-1] = max(w.ranks[len(w.ranks)-1], w.slowest)
	return w
}

func (t *timeline) layout(gtx layout.Context, th *theme.Theme, r image.Rectangle, status *link.Status) {
	const mostRanks, namesWidth, scaleHeight, ticks = 8, 50, 18, 5
	if th.Gestures(gtx, &t.area); !t.area.Hovered || t.status == nil {
		t.status = status
	}
	w := windowOf(t.status, mostRanks)
	legend := theme.Widgets(th.Heading("Timeline"))
	var keys []layout.Widget
	for stage := range link.StageCount {
		keys = append(keys, swatch(th, stage.String(), stageColors[stage]))
	}
	theme.In(gtx, theme.CutTop(&r, gtx.Dp(theme.RowHeight)), theme.Spread(legend, theme.Blank, keys...))
	theme.CutTop(&r, gtx.Dp(theme.SmallGap))
	names := theme.CutLeft(&r, gtx.Dp(namesWidth))
	scale := theme.CutBottom(&r, gtx.Dp(scaleHeight))
	theme.Fill(gtx, r, th.Viewport)
	for tick := range ticks + 1 {
		x, ms := r.Min.X+tick*r.Dx()/ticks, w.length.Seconds()*1e3*float64(tick)/ticks
		theme.Fill(gtx, image.Rect(x, r.Min.Y, x+1, r.Max.Y), th.Bar)
		label, anchor := format.Number(ms), float32(0.5)
		if tick == ticks {
			label, anchor = label+" ms", 1
		}
		th.Label(label).Dim().Size(10).At(gtx, image.Pt(x, scale.Min.Y+gtx.Dp(3)), anchor, 0)
	}
	hovered := t.drawLanes(gtx, th, r, names, w)
	t.area.Add(gtx, r, pointer.CursorDefault, "Timeline of stages")
	if hovered != nil {
		th.Callout(gtx, &t.area, theme.Around(t.area.Position.Round(), gtx.Dp(theme.Gap)), th.Label(describe(*hovered)).Layout)
	}
}

// drawLanes returns the span under the pointer, if any. A span's faint part is the time that it waited for other ranks.
func (t *timeline) drawLanes(gtx layout.Context, th *theme.Theme, r, names image.Rectangle, w window) (hovered *link.Span) {
	const lanesARank = int(link.StageCount) // the last is rank 0's display, and a gap for the others
	lanes := len(w.ranks) * lanesARank
	if len(w.ranks) > 1 {
		lanes++ // a gap below rank 0 too
	}
	laneTop := func(row, stage int) int {
		return r.Min.Y + (2*(row*lanesARank+min(row, 1)+stage)+1)*r.Dy()/(2*lanes+2)
	}
	for row, rank := range w.ranks {
		top, label := laneTop(row, 0), th.Label(fmt.Sprint("Rank ", rank)).Size(11).Dim()
		middle := image.Pt(names.Min.X, (top+laneTop(row, lanesARank-min(row, 1)))/2)
		switch slowest := rank == w.slowest && len(w.ranks) > 1; {
		case slowest && r.Dy()/len(w.ranks) >= gtx.Dp(24):
			label.Color(th.Warning).At(gtx, middle, 0, 0.9)
			th.Label("slowest").Size(10).Color(th.Warning).At(gtx, middle, 0, 0.05)
		case slowest:
			th.Label(fmt.Sprint(rank, " slowest")).Size(10).Color(th.Warning).At(gtx, middle, 0, 0.5)
		default:
			label.At(gtx, middle, 0, 0.5)
		}
		if row > 0 {
			y := (laneTop(row, -1) + top) / 2
			theme.Fill(gtx, image.Rect(r.Min.X, y, r.Max.X, y+1), th.Line)
		}
	}
	x := func(at time.Duration) int { return r.Max.X - int(float64(w.end-at)/float64(w.length)*float64(r.Dx())) }
	for i, span := range w.spans {
		row := slices.Index(w.ranks, span.Rank)
		if row < 0 {
			continue
		}
		top, bottom := laneTop(row, int(span.Stage)), laneTop(row, int(span.Stage)+1)
		bar := image.Rect(x(span.Start), top, max(x(span.End)-1, x(span.Start)+1), bottom-min((bottom-top)/4, gtx.Dp(5)))
		busy := bar
		busy.Min.X = min(x(span.Start+span.Waited), bar.Max.X-1)
		if busy != bar {
			theme.Fill(gtx, bar.Intersect(r), theme.Mix(th.Viewport, stageColors[span.Stage], 0.3))
		}
		theme.Fill(gtx, busy.Intersect(r), stageColors[span.Stage])
		if t.area.Hovered && t.area.Position.Round().In(bar.Inset(-1)) {
			hovered = &w.spans[i]
		}
	}
	return hovered
}

func describe(span link.Span) string {
	text := fmt.Sprintf("Rank %d, %s: %s", span.Rank, span.Stage, format.Duration(span.End-span.Start))
	if span.Waited > 0 {
		text += ", of which " + format.Duration(span.Waited) + " waiting"
	}
	if span.Sent > 0 {
		text += "; sent " + format.Bytes(span.Sent)
	}
	return text
}

func swatch(th *theme.Theme, name string, c color.NRGBA) layout.Widget {
	square := func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Dp(7), gtx.Dp(7))
		theme.Fill(gtx, image.Rectangle{Max: size}, c)
		return layout.Dimensions{Size: size}
	}
	return theme.Pad(2, 0, theme.Row(square, th.Label(name).Dim().Size(10).Layout))
}
