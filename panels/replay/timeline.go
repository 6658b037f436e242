package replay

import (
	"image"
	"image/color"
	"math"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"vitrine/engine/data"
	"vitrine/internal/host"
	"vitrine/internal/plotcanvas"
	"vitrine/theme"
)

type timeline struct {
	area theme.Area
	plot plotcanvas.View[plotKey]
	axes plotcanvas.Axes // in the panel's coordinates, x in Unix milliseconds
}

type plotKey struct {
	from, to int64
	ink      color.NRGBA
}

// shortestSpan is the fewest milliseconds that the timeline zooms in to.
const shortestSpan = 100

func (p *panel) layoutTimeline(gtx layout.Context, r image.Rectangle) {
	th, t := p.env.Theme, &p.timeline
	for _, g := range th.Gestures(gtx, &t.area) {
		p.scrub(g)
	}
	inner := image.Rectangle{Min: r.Min.Add(image.Pt(gtx.Dp(theme.Gap), gtx.Dp(theme.SmallGap))), Max: r.Max.Sub(image.Pt(gtx.Dp(theme.Gap), gtx.Dp(2)))}
	if inner.Dx() < gtx.Dp(100) || inner.Dy() < gtx.Dp(40) {
		theme.Fill(gtx, r, th.Panel)
		return
	}
	from, to := p.orWhole(p.now.Span)
	theme.In(gtx, inner, theme.Draw(func(gtx layout.Context) {
		t.axes = t.plot.Draw(gtx, th.Shaper, plotKey{from, to, th.Text}, func(c draw.Canvas) (*plot.Plot, draw.Canvas) {
			return drawActivity(c, th, p.events, from, max(to, from+1))
		})
	}))
	t.axes.Area = t.axes.Area.Add(inner.Min)
	t.area.Add(gtx, r, pointer.CursorColResize, "Timeline")
	p.drawMarks(gtx)
	frame := p.env.Frame()
	frame.Tracks = append(frame.Tracks, host.Track{Place: r.Add(p.env.Origin), Ground: th.Panel, Ink: th.Text, Pin: p.head(gtx.Dp(1))})
}

// head gives the place of the time's pin in the window. The host draws it, so that it moves without a layout.
func (p *panel) head(dp int) func(time.Time) image.Rectangle {
	axes := p.timeline.axes
	return func(now time.Time) image.Rectangle {
		_, ms := p.course(now)
		if float64(ms) < axes.XMin || float64(ms) > axes.XMax {
			return image.Rectangle{}
		}
		x := axes.Pixel(float64(ms), 0).X
		return image.Rect(x-dp, axes.Area.Min.Y, x+dp, axes.Area.Max.Y).Add(p.env.Origin)
	}
}

func (p *panel) drawMarks(gtx layout.Context) {
	th, t := p.env.Theme, &p.timeline
	area := t.axes.Area
	column := func(from, to int64) image.Rectangle {
		x := func(ms int64) int { return t.axes.Pixel(min(max(float64(ms), t.axes.XMin-1), t.axes.XMax+1), 0).X }
		return image.Rect(x(from), area.Min.Y, x(to), area.Max.Y)
	}
	defer clip.Rect(area.Inset(-gtx.Dp(4))).Push(gtx.Ops).Pop()
	if p.hasRange() {
		chosen := column(p.now.Range[0], p.now.Range[1])
		theme.Fill(gtx, chosen, theme.Alpha(th.Warning, 0.04))
		theme.Outline(gtx, chosen, th.Warning)
	}
	if t.area.Hovered && !t.area.Pressed {
		ms := p.timeAt(t.area.Position.X)
		line := column(ms, ms)
		line.Max.X += gtx.Dp(1)
		theme.Fill(gtx, line, th.Faint)
		label, size := theme.Measure(gtx, theme.Ground(th.Control, theme.Pad(theme.SmallGap, 1, th.Label(data.TimeText(ms)[:19]).Size(11).Layout)))
		if line.Max.X+size.X+gtx.Dp(4) > area.Max.X {
			line.Max.X -= size.X + gtx.Dp(9)
		}
		theme.Place(gtx, image.Pt(line.Max.X+gtx.Dp(4), area.Min.Y), label)
	}
}

func (p *panel) timeAt(x float32) int64 {
	ms, _ := p.timeline.axes.Data(x, 0)
	return int64(math.Round(p.clampTime(min(max(ms, p.timeline.axes.XMin), p.timeline.axes.XMax))))
}

func (p *panel) scrub(g theme.Gesture) {
	const zoomPerNotch = 1.4
	if p.timeline.axes.Area.Empty() {
		return
	}
	from, to := p.orWhole(p.now.Span)
	length, at := float64(to-from), p.timeAt(g.Position.X)
	primary, shift := g.Buttons == pointer.ButtonPrimary, g.Modifiers.Contain(key.ModShift)
	switch {
	case g.Kind == theme.Scroll:
		factor := max(math.Pow(zoomPerNotch, float64(g.Delta.Y)), min(shortestSpan/max(length, 1), 1))
		p.setSpan(float64(at)-float64(at-from)*factor+float64(g.Delta.X)*length/10, length*factor)
	case g.Kind == theme.Drag && !primary:
		p.setSpan(float64(from)-float64(g.Delta.X)*length/float64(p.timeline.axes.Area.Dx()), length)
	case !primary:
	case g.Kind == theme.Drag && shift:
		p.setRange(p.timeAt(g.Start.X), at)
	case g.Kind == theme.Click && shift:
		p.setRange(0, 0)
	case g.Kind == theme.Press && g.Double && p.now.Span != [2]int64{}:
		p.setSpan(0, math.Inf(1))
	case (g.Kind == theme.Press || g.Kind == theme.Drag) && !shift:
		p.store("Scrub", at)
	}
}

// setSpan moves a span of a length to lie within the log.
func (p *panel) setSpan(from, length float64) {
	var span [2]int64
	if whole := p.events.End() - p.events.Start; length < float64(whole) {
		span[0] = min(max(int64(math.Round(from)), p.events.Start), p.events.End()-int64(math.Round(length)))
		span[1] = span[0] + int64(math.Round(length))
	}
	p.change("", func(s *State) { s.Span = span })
}

// revealTime turns the timeline's page when the time leaves it.
func (p *panel) revealTime() {
	const lead = 0.05
	switch from, to := p.orWhole(p.now.Span); {
	case p.time() > to:
		p.setSpan(float64(p.time())-lead*float64(to-from), float64(to-from))
	case p.time() < from:
		p.setSpan(float64(p.time())-(1-lead)*float64(to-from), float64(to-from))
	}
}

func (p *panel) hasRange() bool { return p.now.Range[0] < p.now.Range[1] }

// setRange also turns looping on, or off with an empty range.
func (p *panel) setRange(one, other int64) {
	p.change("Set the range", func(s *State) { s.Range, s.Loop = [2]int64{min(one, other), max(one, other)}, one != other })
}

func (p *panel) rangeActions() []theme.Action {
	from, to := p.orWhole(p.now.Range)
	return []theme.Action{
		{Name: "Start the range here", Shortcut: "I", Do: func() {
			if to <= p.time() {
				to = p.events.End()
			}
			p.setRange(p.time(), to)
		}},
		{Name: "End the range here", Shortcut: "O", Do: func() {
			if from >= p.time() {
				from = p.events.Start
			}
			p.setRange(from, p.time())
		}},
		{Name: "Clear the range", Shortcut: "X", Disabled: !p.hasRange(), Do: func() { p.setRange(0, 0) }},
		{Name: "Show the whole timeline", Shortcut: "0", Disabled: p.now.Span == [2]int64{}, Do: func() { p.setSpan(0, math.Inf(1)) }},
	}
}
