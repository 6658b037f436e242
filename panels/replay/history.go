package replay

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"gioui.org/layout"

	"vitrine/engine/data"
	"vitrine/engine/replay"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/theme"
)

// history lists the strokes on one pixel.
type history struct {
	strokes panels.Async[image.Point, []int]
	list    theme.List
	rows    [128]theme.Button // shared by rows so far apart that no two are in sight
	close   theme.Button
	width   int
	current int // the stroke last scrolled to
}

func (p *panel) selectPixel(at image.Point) {
	p.change("Choose a pixel", func(s *State) {
		wider := 0
		if s.Pixel != nil {
			wider = p.history.width
		}
		if s.Pixel = nil; at.In(p.events.Bounds) {
			s.Pixel, wider = &[2]int{at.X, at.Y}, wider-p.history.width
		}
		// An enlarged picture stays put as the list comes and goes.
		if after := p.bounds.Size().Add(image.Pt(wider, 0)); s.Zoom > 1 && wider != 0 && min(after.X, after.Y) > 0 {
			scale := p.lens().scale
			s.Centre[0], s.Zoom = s.Centre[0]+float64(wider)/2/scale, scale/p.fittingScale(after)
		}
	})
}

func (p *panel) layoutHistory(gtx layout.Context, r image.Rectangle) {
	th, h, at := p.env.Theme, &p.history, image.Pt(p.now.Pixel[0], p.now.Pixel[1])
	found := h.strokes.OnCPU(p.env.Scope, at, func(ctx context.Context) ([]int, error) { return replay.History(ctx, p.events, at) })
	strokes, summary := found.Value, format.Plural(len(found.Value), "change")
	if found.Pending {
		strokes, summary = nil, "…"
	}
	theme.Fill(gtx, r, th.Panel)
	theme.Strip(gtx, theme.CutTop(&r, gtx.Dp(theme.BarHeight)), th.Panel, theme.Spread(
		theme.Widgets(th.Label(fmt.Sprintf("Pixel %d, %d", at.X, at.Y)).Strong().Layout), th.Label(summary).Dim().Layout,
		th.IconButton(&h.close, theme.Action{Name: "Close the history", Icon: theme.IconClose, Do: func() { p.selectPixel(p.events.Bounds.Max) }})))
	if !found.Pending && len(strokes) == 0 {
		theme.In(gtx, r, th.Empty("Nobody has painted this pixel."))
		return
	}
	shown, _ := slices.BinarySearch(strokes, p.events.CountAt(p.time()))
	if shown--; shown >= 0 && strokes[shown] != h.current {
		h.current = strokes[shown]
		h.list.Reveal(shown)
	}
	theme.In(gtx, r, th.List(&h.list, len(strokes), func(i int) layout.Widget {
		ms, c := p.events.Time(strokes[i]), p.events.Palette[p.events.Colors[strokes[i]]]
		when := th.Label(data.TimeText(ms)[:19])
		if i > shown {
			when = when.Faint()
		}
		return th.Item(&h.rows[i%len(h.rows)], theme.Action{Name: data.TimeText(ms), Checked: i == shown, Do: func() { p.goTo(ms) }},
			theme.Spread(theme.Widgets(swatch(th, color.NRGBA(c))), when.Layout, th.Label(fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B)).Faint().Mono().Size(11).Layout))
	}))
}

func swatch(th *theme.Theme, c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		square := image.Rect(0, 0, gtx.Dp(12), gtx.Dp(12))
		theme.Fill(gtx, square, c)
		theme.Outline(gtx, square, th.Line)
		return layout.Dimensions{Size: square.Max}
	}
}
