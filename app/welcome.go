package app

import (
	"slices"

	"gioui.org/layout"

	"vitrine/app/open"
	"vitrine/assets/examples"
	"vitrine/theme"
)

// welcome is the state of what stands in for data: the first screen, and empty panels.
type welcome struct {
	list    theme.List
	buttons theme.States[[2]string, theme.Button]
}

func (a *App) welcomeScreen() layout.Widget {
	const width = 600
	th, w := a.theme, &a.welcome
	rows := []layout.Widget{
		th.Label("Vitrine").Strong().Size(30).Layout,
		theme.Pad(0, theme.SmallGap, th.Label("Drop files or a folder anywhere on this window.").Dim().Size(14).Layout),
		theme.Pad(0, 1.5*theme.Gap, theme.Row(th.Primary(w.buttons.Of([2]string{"", "open"}), a.OpenAction()), th.Button(w.buttons.Of([2]string{"", "tour"}), a.tourAction()))),
		theme.Pad(0, theme.SmallGap, th.Heading("Examples")),
	}
	for pair := range slices.Chunk(examples.All(), 2) {
		var cards []layout.Widget
		for _, example := range pair {
			cards = append(cards, theme.Width((width-theme.SmallGap)/2, a.exampleCard(example)))
		}
		rows = append(rows, theme.Pad(0, 2, theme.Row(cards...)))
	}
	for i, action := range a.recentActions() {
		path := a.settings.Recent[i].Paths[0]
		rows = append(rows, theme.If(i == 0, func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Top: 2 * theme.Gap, Bottom: theme.SmallGap}.Layout(gtx, th.Heading("Recent"))
		}), th.Item(w.buttons.Of([2]string{"recent", path}), action, theme.Pad(0, 3, theme.Spread(
			theme.Widgets(th.Icon(action.Icon, th.Faint), th.Label(action.Name).Layout),
			theme.Pad(theme.SmallGap, 0, th.Label(open.Folder(path)).Faint().Layout)))))
	}
	return theme.Centre(theme.Width(width, th.Scrolled(&w.list, rows...)))
}

func (a *App) exampleCard(example examples.Example) layout.Widget {
	th, action := a.theme, a.exampleAction(example)
	about := func(gtx layout.Context) layout.Dimensions {
		dims := th.Label(example.About).Dim().Lines(2).Layout(gtx)
		dims.Size.Y = max(dims.Size.Y, gtx.Sp(30)) // cards keep one height
		return dims
	}
	return th.Clickable(a.welcome.buttons.Of([2]string{"example", example.Name}), action, theme.Look{Rest: th.Bar, Hover: th.Control},
		theme.Pad(theme.Gap, 1.5*theme.Gap, theme.Spread(
			theme.Widgets(theme.Pad(theme.Gap, 0, th.SizedIcon(action.Icon, 28, th.Accent))),
			theme.Column(2, th.Label(example.Title).Strong().Size(13).Layout, about))))
}

// emptyPanel says what a panel is for, and offers something to show in it.
func (a *App) emptyPanel(tab string) layout.Widget {
	th, kind := a.theme, kindOf(tab)
	if entry := a.entryFor(kind); a.Missing(entry.ID) != nil {
		return th.Empty(a.Missing(entry.ID).Error(), th.Button(a.welcome.buttons.Of([2]string{tab, "locate"}), a.LocateAction(entry.ID)))
	} else if entry.ID != "" {
		return th.Empty("Opening " + entry.Name + "…")
	}
	steps := []layout.Widget{th.Button(a.welcome.buttons.Of([2]string{tab, "open"}), a.OpenAction())}
	for _, example := range examples.All() {
		if len(kind.Shows) > 0 && example.Kind == kind.Shows[0] {
			steps = append(steps, th.Button(a.welcome.buttons.Of([2]string{tab, example.Name}), a.exampleAction(example)))
		}
	}
	return th.Empty(kind.Purpose, steps...)
}
