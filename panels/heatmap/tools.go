package heatmap

import (
	"context"
	"image/color"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"
	"gonum.org/v1/plot/vg/draw"

	"vitrine/engine/query"
	"vitrine/engine/view"
	"vitrine/internal/plotcanvas"
	"vitrine/panels"
	"vitrine/panels/kit/tables"
	"vitrine/theme"
)

type tools struct {
	measure, rows, columns, share, colorMap, contextMenu theme.Menu
	log, swap, export, symmetric, byTotal                theme.Button
	settings                                             theme.Dropdown
}

var iconSwap = theme.NewIcon(icons.ActionSwapHoriz)

func (p *panel) Tools() layout.Widget {
	keys, measure := p.choice()
	if len(keys) == 0 {
		return nil
	}
	th, t, measures := p.th, &p.tools, tables.Measures(p.view.Query)
	return theme.Spread(
		theme.Widgets(theme.If(len(measures) > 1, p.chooser(&t.measure, "Measure", measures, measure, func(s *State, i int) { s.Measure = i }))),
		theme.Blank,
		th.Flat(&t.log, p.logAction()),
		th.IconButton(&t.swap, p.swapAction()),
		th.IconButton(&t.export, p.exportAction()),
		th.Popover(&t.settings, theme.Action{Name: "Heatmap settings", Icon: theme.IconSettings}, 280, p.settings))
}

func (p *panel) chooser(menu *theme.Menu, label string, all []query.Expr, current query.Expr, set func(*State, int)) layout.Widget {
	choices := make([]theme.Action, len(all))
	for i, e := range all {
		choices[i] = theme.Action{Name: tables.Title(e), Checked: e.String() == current.String(), Do: func() {
			p.own.Change("Choose the "+label, func(s *State) { set(s, i) })
		}}
	}
	return p.th.Select(menu, label, tables.Title(current), choices)
}

func (p *panel) settings(gtx layout.Context) layout.Dimensions {
	const nameWidth = 60
	th, t, own, all := p.th, &p.tools, p.own.Get(), tables.Keys(p.view.Query)
	keys, measure := p.choice()
	if len(keys) == 0 {
		return layout.Dimensions{}
	}
	var shares []theme.Action
	names := map[string]string{"": "As they are", shareOfRow: "Share of the row", shareOfColumn: "Share of the column"}
	for _, share := range []string{"", shareOfRow, shareOfColumn} {
		shares = append(shares, theme.Action{Name: names[share], Checked: own.Share == share, Disabled: share != "" && !additive(measure), Do: func() {
			p.own.Change("Choose the shares", func(s *State) { s.Share = share })
		}})
	}
	colorMaps := theme.Choices(view.ColorMaps(), own.ColorMap, func(name string) {
		p.own.Change("Choose a colour map", func(s *State) { s.ColorMap = name })
	})
	several := len(all) > 2
	return theme.Column(theme.SmallGap,
		theme.If(several, th.Labelled("Rows", nameWidth, p.chooser(&t.rows, "Key of the rows", all, keys[0], func(s *State, i int) { s.Rows = i }))),
		theme.If(several, th.Labelled("Columns", nameWidth, p.chooser(&t.columns, "Key of the columns", all, keys[len(keys)-1], func(s *State, i int) { s.Columns = i }))),
		th.Labelled("Values", nameWidth, th.Select(&t.share, "Values", names[own.Share], shares)),
		th.Labelled("Colours", nameWidth, th.Select(&t.colorMap, "Colour map", own.ColorMap, colorMaps)),
		th.Checkbox(&t.byTotal, p.sortAction()),
		th.Checkbox(&t.symmetric, p.symmetricAction()),
	)(gtx)
}

func (p *panel) Actions() []theme.Action {
	if p.figure.matrix == nil {
		return nil
	}
	return []theme.Action{
		{Name: "Clear the selection", Shortcut: "Esc", Disabled: p.view.Selection().IsZero(), Do: p.view.ClearSelection},
		{Name: "Show all cells", Shortcut: "F", Icon: theme.IconFit, Do: func() { p.zoom = zoom{} }},
		{},
		p.logAction(), p.swapAction(), p.sortAction(), p.symmetricAction(), {}, p.exportAction(),
	}
}

func (p *panel) logAction() theme.Action {
	return panels.Toggle(p.own, p.own.Get(), "Log scale", "L", func(s *State) *bool { return &s.Log })
}

func (p *panel) sortAction() theme.Action {
	return panels.Toggle(p.own, p.own.Get(), "Largest totals first", "", func(s *State) *bool { return &s.ByTotal })
}

func (p *panel) symmetricAction() theme.Action {
	keys, measure := p.choice()
	action := panels.Toggle(p.own, p.own.Get(), "Symmetric, for undirected edges", "", func(s *State) *bool { return &s.Symmetric })
	action.Disabled = !action.Checked && (len(keys) < 2 || combiner(measure) == nil)
	return action
}

func (p *panel) swapAction() theme.Action {
	keys, _ := p.choice()
	return theme.Action{Name: "Swap rows and columns", Shortcut: "X", Icon: iconSwap, Disabled: len(keys) < 2, Do: func() {
		p.own.Change("Swap rows and columns", func(s *State) { s.Rows, s.Columns = s.Columns, s.Rows })
		p.zoom = zoom{}
	}}
}

func (p *panel) exportAction() theme.Action {
	return theme.Action{Name: "Export the figure…", Shortcut: "Ctrl+E", Icon: theme.IconExport, Disabled: p.figure.window.Empty(), Do: func() {
		f := p.figure
		f.style, f.bar = plotcanvas.ForFiles, color.NRGBA{R: 0x2f, G: 0x6f, B: 0xd0, A: 0xff}
		sheet := plotcanvas.Sheet{Width: 720, Height: 600, Draw: func(c draw.Canvas) { f.draw(c) }}
		p.env.Export(p.env.Ctx, panels.Export{
			Title: "Export the figure", Name: p.env.Dataset.Stem() + "-heatmap", Extensions: []string{".png", ".svg", ".pdf"},
			Write: func(ctx context.Context, path string) error { return p.env.Write(ctx, path, sheet) },
		})
	}}
}
