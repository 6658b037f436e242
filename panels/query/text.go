package query

import (
	"errors"
	"image"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/query"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

type textControls struct{ sql, explanation theme.Field }

var iconTaller, iconShorter = theme.NewIcon(icons.NavigationExpandLess), theme.NewIcon(icons.NavigationExpandMore)

// layoutText shows the SQL to edit, or how the engine ran it.
func (p *panel) layoutText(gtx layout.Context, r image.Rectangle, answer tables.Result) {
	th, own := p.th, p.own.Get()
	var tabs []layout.Widget
	for _, tab := range []struct{ name, text string }{{"SQL", ""}, {"Plan", "Plan"}, {"GLSL", "GLSL"}} {
		tabs = append(tabs, th.Flat(p.buttons.Of(tab.name), theme.Action{Name: tab.name, Checked: own.Text == tab.text, Do: func() {
			p.own.Change("Show the "+tab.name, func(s *State) { s.Text = tab.text })
		}}))
	}
	resize := theme.Action{Name: "More room for the text", Icon: iconTaller, Do: func() {
		p.own.Change("Resize the text", func(s *State) { s.Tall = !s.Tall })
	}}
	if own.Tall {
		resize.Name, resize.Icon = "Less room for the text", iconShorter
	}
	theme.Fill(gtx, theme.CutTop(&r, gtx.Dp(1)), th.Line)
	theme.Strip(gtx, theme.CutTop(&r, gtx.Dp(theme.BarHeight)), th.Panel, theme.Spread(tabs, theme.Blank, th.IconButton(p.buttons.Of("resize"), resize)))

	fault := p.fault(answer)
	if fault != "" {
		message, size := theme.Measure(gtx, theme.Pad(theme.Gap, theme.SmallGap, th.Label(fault).Color(th.Danger).Size(11).Lines(5).Layout))
		theme.Place(gtx, theme.CutBottom(&r, size.Y).Min, message)
	}
	field, text := &p.text.explanation, theme.Text{Label: own.Text + " text", Multiline: true, Mono: true, ReadOnly: true}
	switch {
	case own.Text == "":
		field, text = &p.text.sql, theme.Text{Label: "SQL text", Value: p.view.Now.SQL, Multiline: true, Mono: true, Invalid: fault != "", Changed: p.typed}
	case !answer.Have:
	case own.Text == "Plan":
		text.Value = answer.Value.Plan.String()
	default:
		text.Value = answer.Value.Plan.GLSL()
	}
	theme.In(gtx, r, theme.Pad(theme.Gap-2, 0, th.TextField(field, text)))
}

// typed takes SQL from the user, who then expects its own result in the table.
func (p *panel) typed(text string) {
	p.view.Change("Edit the SQL", func(s *state.Query) { s.SQL, s.Rows = text, false })
}

// fault words what is wrong with the SQL, and quotes the place.
func (p *panel) fault(answer tables.Result) string {
	err := p.view.Fault
	if err == nil && !answer.Pending {
		err = answer.Err
	}
	if err == nil {
		return ""
	}
	text := p.view.Now.SQL
	if placed, ok := errors.AsType[*query.Error](err); ok && placed.Span.Start < placed.Span.End && placed.Span.End <= len(text) {
		return "At “" + text[placed.Span.Start:placed.Span.End] + "”: " + err.Error()
	}
	return err.Error()
}
