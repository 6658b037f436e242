package cluster

import (
	"errors"
	"image"
	"strings"

	"gioui.org/layout"
	"gioui.org/text"

	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/theme"
)

func sentence(err error) string {
	if strings.HasPrefix(err.Error(), data.SimulationPrefix) {
		return err.Error() + "."
	}
	return format.Sentence(err.Error())
}

// layoutFarewell says why a user's simulation has gone, above its last state.
func (p *panel) layoutFarewell(gtx layout.Context, r image.Rectangle) {
	th := p.env.Theme
	words := th.Label(sentence(p.status.Ended) + " This is the last step that arrived.").Lines(0).Align(text.Middle)
	if p.status.Ended.Failed {
		words = words.Color(th.Danger)
	}
	theme.In(gtx, theme.CutTop(&r, gtx.Dp(72)), theme.Centre(th.Card(theme.Pad(theme.Gap, theme.Gap, theme.Width(400, words.Layout)))))
}

// notice returns what there is to say in place of a live picture, or nil.
func (p *panel) notice() layout.Widget {
	th, a := p.env.Theme, p.run.attempt
	say := func(words string) theme.Label { return th.Label(words).Lines(0).Align(text.Middle) }
	start := th.Primary(&p.picture.start, p.startAction())
	switch {
	case a == nil:
		return theme.Column(theme.Gap, say("Not attached to the "+p.env.Dataset.Data.Summary()+".").Layout, theme.Centre(start))
	case a.ended == nil && p.frame != nil:
		return nil
	case a.ended == nil && a.session == nil && p.simulation() != nil:
		return say("Waiting for the next step of the " + p.simulation().Summary() + "…").Dim().Layout
	case a.ended == nil && p.attaches():
		return say("Attaching…").Dim().Layout
	case a.ended == nil:
		return say("Starting the simulation…").Dim().Layout
	}
	reason := a.ended
	if p.about != nil {
		reason = p.about.Explain(reason)
	}
	why, steps := say(sentence(reason)), theme.Widgets(start)
	if errors.Is(a.ended, errStopped) && (!a.owned() && p.connection() != nil || p.simulation() != nil) {
		return theme.Column(theme.Gap, say("Detached. The run goes on.").Layout, theme.Centre(start))
	}
	if end, told := errors.AsType[*link.EndError](a.ended); !told || end.Failed {
		why = why.Color(th.Danger)
	}
	if restart, possible := p.restartAction(); possible {
		steps = theme.Widgets(th.Primary(&p.picture.restart, restart), theme.If(p.connection() != nil, th.Button(&p.picture.start, p.startAction())))
	}
	return theme.Column(1.5*theme.Gap, why.Layout, theme.Centre(theme.Row(steps...)))
}
