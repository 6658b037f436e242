package app

import (
	"slices"

	"gioui.org/layout"

	"vitrine/theme"
)

type help struct {
	popup theme.Popup
	list  theme.List
}

// layoutHelp shows the shortcuts of the command table, and the keys and gestures of the panels in sight.
func (a *App) layoutHelp(gtx layout.Context) {
	if !a.help.popup.Open {
		return
	}
	th := a.theme
	var rows []layout.Widget
	table := func(title string, lines [][2]string) (rows []layout.Widget) {
		rows = append(rows, theme.If(len(lines) > 0, theme.Pad(0, theme.SmallGap, th.Heading(title))))
		for _, line := range lines {
			rows = append(rows, theme.Pad(0, 2, theme.Spread(theme.Widgets(theme.Width(190, th.Label(line[0]).Color(th.Accent).Layout)), th.Label(line[1]).Layout)))
		}
		return rows
	}
	general := [][2]string{{"Drag a tab", "Move the panel to any side of another"}, {"Double-click a tab", "Maximise the panel, or restore it"}}
	for _, group := range a.commands(false) {
		general = append(general, keyLines(group.actions)...)
	}
	var listed [][][2]string
	for _, pane := range a.dock.visible {
		lines := append(slices.Clone(kindOf(pane.Active).Mouse), keyLines(a.actionsOf(pane.Active))...)
		if !slices.ContainsFunc(listed, func(other [][2]string) bool { return slices.Equal(other, lines) }) {
			listed = append(listed, lines)
			rows = append(rows, table(a.titleOf(pane.Active), lines)...)
		}
	}
	rows = append(table("Workbench", slices.DeleteFunc(general, func(line [2]string) bool { return slices.Contains(slices.Concat(listed...), line) })), rows...)
	th.Dialog(gtx, &a.help.popup, 520, "Mouse and keys", th.Scrolled(&a.help.list, rows...))
}

func keyLines(actions []theme.Action) (lines [][2]string) {
	for _, action := range actions {
		if action.Shortcut != "" {
			lines = append(lines, [2]string{action.Shortcut, action.Name})
		}
	}
	return lines
}
