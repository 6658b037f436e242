package app

import (
	"image"

	"gioui.org/layout"

	"vitrine/theme"
)

type menuBar struct {
	menus theme.States[string, theme.Menu]
	open  string
}

func (a *App) layoutMenuBar(gtx layout.Context, bounds image.Rectangle) {
	bar, th := &a.menuBar, a.theme
	var titles []layout.Widget
	var keys []theme.Action
	for _, group := range a.commands(true) {
		menu, current := bar.menus.Of(group.title), bar.menus.Of(bar.open)
		show := func() { current.Open, menu.Open = false, true }
		// While one menu is open, pointing at another's title opens that instead.
		if menu.InBar = true; current.Open && menu.Hovered && menu != current {
			show()
		}
		if menu.Open {
			bar.open = group.title
		}
		keys = append(keys, theme.Action{Shortcut: "Alt+" + mnemonic(group.title), Do: show})
		titles = append(titles, th.Menu(menu, th.Flat(&menu.Button, theme.Action{Name: group.title, Checked: menu.Open, Do: menu.Toggle}), group.actions))
	}
	theme.Strip(gtx, bounds, th.Bar, theme.Row(titles...))
	theme.Fill(gtx, theme.CutBottom(&bounds, gtx.Dp(1)), th.Line)
	th.Shortcuts(gtx, keys)
}

func mnemonic(title string) string {
	if title == "Present" {
		return "R" // P is for Panels
	}
	return title[:1]
}
