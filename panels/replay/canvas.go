package replay

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"vitrine/engine/replay"
	"vitrine/internal/format"
	"vitrine/panels/kit/logs"
	"vitrine/panels/kit/tables"
	"vitrine/theme"
)

// The zoom is at least leastZoom, and stops where a pixel of the canvas takes mostScale on the screen.
const leastZoom, mostScale = 0.25, 128

func (p *panel) fittingScale(room image.Point) float64 {
	const margin = 0.98
	size := p.events.Bounds.Size()
	return margin * min(float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
}

func (p *panel) lens() lens {
	return lens{p.bounds, p.now.Centre, p.fittingScale(p.bounds.Size()) * max(p.now.Zoom, leastZoom)}
}

func (p *panel) course(now time.Time) (lens, int64) {
	if !p.player.playing {
		return p.lens(), p.time()
	}
	ms, _ := p.timeAfter(p.player.clock.since(now))
	return p.lens(), int64(ms)
}

func (p *panel) layoutCanvas(gtx layout.Context) {
	th := p.env.Theme
	for _, g := range th.Gestures(gtx, &p.area) {
		p.handle(g)
	}
	shown := p.screen.show(gtx, p.course, p.player.playing, p.now.View, th.Viewport)
	from, to := p.orWhole(p.now.Range)
	seen := tables.Block(p.lens().pixel(layout.FPt(p.bounds.Min)), p.lens().pixel(layout.FPt(p.bounds.Max))).Intersect(p.events.Bounds)
	logs.Of(p.env.Dataset).Show(p.env, logs.Sight{View: seen, Time: p.readout(), From: from, To: to, Playing: p.player.playing}, p.goTo)
	if p.env.Bare() {
		return
	}
	p.area.Add(gtx, p.bounds, pointer.CursorCrosshair, p.env.ID+" viewport")
	clipped := clip.Rect(p.bounds).Push(gtx.Ops)
	if region := p.region(); region != p.events.Bounds {
		mark(gtx, shown.onScreen(region), th.Warning)
	}
	if at := p.now.Pixel; at != nil {
		cell := shown.onScreen(image.Rect(at[0], at[1], at[0]+1, at[1]+1))
		mark(gtx, cell.Inset(min(0, (cell.Dx()-gtx.Dp(6))/2)), color.NRGBA{R: 255, G: 255, B: 255, A: 255})
	}
	clipped.Pop()
	if p.contextMenu.Open {
		th.ContextMenu(gtx, &p.contextMenu, &p.area, slices.Concat(p.viewActions(), []theme.Action{{}}, p.zoomActions(), []theme.Action{{}}, p.exportActions()))
	}
}

// mark frames a rectangle so that it shows on any colour.
func mark(gtx layout.Context, r image.Rectangle, c color.NRGBA) {
	for ring, shade := range []color.NRGBA{{A: 255}, c, c, {A: 255}} {
		theme.Outline(gtx, r.Inset(-gtx.Dp(1)*(ring+1)), shade)
	}
}

func (p *panel) handle(g theme.Gesture) {
	const zoomPerNotch = 1.25
	p.contextMenu.OpenOn(g)
	l, primary, shift := p.lens(), g.Buttons == pointer.ButtonPrimary, g.Modifiers.Contain(key.ModShift)
	switch {
	case g.Kind == theme.Scroll:
		p.zoom(math.Pow(zoomPerNotch, -float64(g.Delta.Y)), l.place(g.Position))
	case g.Kind == theme.Drag && primary && shift:
		p.setRegion(tables.Block(l.pixel(g.Start), l.pixel(g.Position)))
	case g.Kind == theme.Click && primary && shift:
		p.setRegion(image.Rectangle{})
	case g.Kind == theme.Drag:
		p.change("Pan the canvas", func(s *State) {
			s.Centre = p.within(l.place(layout.FPt(p.bounds.Min.Add(p.bounds.Max)).Div(2).Sub(g.Delta)))
		})
	case g.Kind == theme.Click && primary:
		p.selectPixel(l.pixel(g.Position))
	}
}

// within keeps the centre on the canvas, so that it cannot be lost.
func (p *panel) within(centre [2]float64) [2]float64 {
	b := p.events.Bounds
	return [2]float64{min(max(centre[0], float64(b.Min.X)), float64(b.Max.X)), min(max(centre[1], float64(b.Min.Y)), float64(b.Max.Y))}
}

func (p *panel) zoom(factor float64, about [2]float64) {
	p.change("Zoom the canvas", func(s *State) {
		zoom := max(min(s.Zoom*factor, max(mostScale/p.fittingScale(p.bounds.Size()), 1)), leastZoom)
		for axis := range s.Centre {
			s.Centre[axis] += (about[axis] - s.Centre[axis]) * (1 - s.Zoom/zoom)
		}
		s.Zoom, s.Centre = zoom, p.within(s.Centre)
	})
}

func (p *panel) fitAction() theme.Action {
	return theme.Action{Name: "Fit the canvas", Shortcut: "F", Icon: theme.IconFit, Do: func() {
		p.change("Fit the canvas", func(s *State) { s.Zoom, s.Centre = 1, middleOf(p.events.Bounds) })
	}}
}

func (p *panel) zoomActions() []theme.Action {
	const step = 2.0
	return []theme.Action{
		p.fitAction(),
		{Name: "Zoom in", Shortcut: "=", Do: func() { p.zoom(step, p.now.Centre) }},
		{Name: "Zoom out", Shortcut: "-", Do: func() { p.zoom(1/step, p.now.Centre) }},
	}
}

// layoutKey draws the colour bar of the heat or the age.
func (p *panel) layoutKey(gtx layout.Context, r image.Rectangle) {
	th, log := p.env.Theme, p.screen.log
	title, dark, bright := "changes", "0", format.Count(log.MostHeat())+"+"
	if p.now.View == replay.Age {
		newest, oldest := log.Ages()
		title, dark, bright = "age", spanText(oldest.Milliseconds()), spanText(newest.Milliseconds())
	}
	for _, line := range []string{"log scale", title} {
		row := theme.CutBottom(&r, gtx.Dp(14))
		th.Label(line).Faint().Size(10).At(gtx, row.Min.Add(image.Pt(row.Dx()/2, 0)), 0.5, 0.2)
	}
	p.colorBar.LayoutLabelled(gtx, th, r, p.now.View.ColorMap(), dark, bright)
}

// spanText spells a length of time in its largest fitting unit.
func spanText(ms int64) string {
	for _, unit := range []struct {
		name string
		ms   int64
	}{{"d", 86400_000}, {"h", 3600_000}, {"min", 60_000}, {"s", 1000}} {
		if ms >= unit.ms*2 || unit.ms == 1000 && ms >= 1000 {
			return format.Number(math.Round(10*float64(ms)/float64(unit.ms))/10) + " " + unit.name
		}
	}
	return fmt.Sprint(ms, " ms")
}

func (p *panel) layoutStatus(gtx layout.Context, r image.Rectangle) {
	if r.Empty() {
		return
	}
	const window = 30_000 // ms either side, over which the rate is taken
	ms, count := p.readout(), p.events.CountAt(p.readout())
	from, to := max(ms-window, p.events.Start), min(ms+window, p.events.End())+1
	rate := float64(p.events.CountAt(to-1)-p.events.CountAt(from-1)) * 1000 / float64(to-from)
	left := fmt.Sprintf("%s of %s changes  ·  %s events/s at the time", format.Count(count), format.Count(p.events.Len()), rateText(rate))
	if p.player.playing {
		left += fmt.Sprintf("  ·  playing %s events/s", rateText(p.player.rate))
	}
	right := ""
	if !p.bounds.Empty() {
		right = format.Number(math.Round(100*p.lens().scale)) + "%"
		if at := p.lens().pixel(p.area.Position); p.area.Hovered && at.In(p.events.Bounds) {
			right = fmt.Sprintf("pixel %d, %d  ·  %s", at.X, at.Y, right)
		}
	}
	p.env.Theme.Status(gtx, r, left, right)
}
