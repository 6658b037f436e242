package app

import (
	"gioui.org/layout"

	"vitrine/theme"
)

// layoutPalette offers every command of the table, and of the panels in sight, by name.
func (a *App) layoutPalette(gtx layout.Context) {
	if !a.palette.Open {
		return
	}
	var all []theme.Action
	offer := func(where string, actions []theme.Action) {
		for _, action := range actions {
			if action.Detail = where; action.Do != nil && !action.Disabled {
				all = append(all, action)
			}
		}
	}
	for _, group := range a.commands(false) {
		offer(group.title, group.actions)
	}
	for _, pane := range a.dock.visible {
		offer(a.titleOf(pane.Active), a.actionsOf(pane.Active))
	}
	a.theme.Dialog(gtx, &a.palette.Popup, 560, "", func(gtx layout.Context) layout.Dimensions {
		const height = 400 // fixed, so that the field stays put while the list shrinks
		gtx.Constraints.Max.Y = min(gtx.Dp(height), gtx.Constraints.Max.Y)
		a.theme.PickerItems(&a.palette, "Type a command", all)(gtx)
		return layout.Dimensions{Size: gtx.Constraints.Max}
	})
}
