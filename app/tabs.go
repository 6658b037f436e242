package app

import (
	"image"
	"slices"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/internal/dock"
	"vitrine/theme"
)

// tabView is the state of one tab, and of its pane's buttons while it is in front.
type tabView struct {
	area            theme.Area
	grabbed         bool
	right           int // edge, in the window
	menu            theme.Menu
	close, maximize theme.Button
}

var iconMaximize, iconRestore = theme.NewIcon(icons.NavigationFullscreen), theme.NewIcon(icons.NavigationFullscreenExit)

func (a *App) maximizeAction(tab string) theme.Action {
	tree := a.tree()
	action := theme.Action{Name: "Maximise the panel", Shortcut: "Ctrl+M", Icon: iconMaximize, Disabled: tab == ""}
	if tree.Maximized != "" {
		action.Name, action.Icon = "Restore the panels", iconRestore
	}
	label := action.Name
	action.Do = func() { a.arrange(label, tree.ToggleMaximized(tab)) }
	return action
}

func (a *App) closeAction(tab string) theme.Action {
	return theme.Action{Name: "Close " + a.titleOf(tab), Icon: theme.IconClose, Do: func() { a.togglePanel(tab) }}
}

func (a *App) layoutTabBar(gtx layout.Context, pane dock.Pane, bar image.Rectangle) {
	th := a.theme
	theme.Fill(gtx, bar, th.Bar)
	buttons := theme.CutRight(&bar, gtx.Dp(26))
	theme.In(gtx, buttons, theme.Centre(th.IconButton(&a.dock.tabs.Of(pane.Active).maximize, a.maximizeAction(pane.Active))))
	for i, tab := range pane.Tabs {
		a.updateTab(gtx, tab)
		gtx.Constraints.Max.X = bar.Dx() / (len(pane.Tabs) - i)
		drawing, size := theme.Measure(gtx, a.tabContent(tab, tab == pane.Active))
		bounds := theme.CutLeft(&bar, size.X)
		a.layoutTab(gtx, tab, bounds, tab == pane.Active, len(pane.Tabs) > 1)
		theme.Place(gtx, bounds.Min.Add(image.Pt(0, (bounds.Dy()-size.Y)/2)), drawing)
	}
	if panel := a.instances[pane.Active]; panel != nil {
		if tools := panel.Tools(); tools != nil {
			theme.Strip(gtx, bar, th.Bar, tools)
		}
	}
}

func (a *App) tabContent(tab string, active bool) layout.Widget {
	th, view := a.theme, a.dock.tabs.Of(tab)
	title := th.Label(a.titleOf(tab)).Strong()
	if !active {
		title = title.Faint()
	}
	// The close button keeps its room, so that nothing moves when it shows.
	closer := theme.Width(22, theme.Blank)
	if view.area.Hovered || view.close.Hovered || view.close.Pressed {
		closer = th.IconButton(&view.close, a.closeAction(tab))
	}
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Inset{Left: theme.Gap + 2}.Layout(gtx, theme.Row(title.Layout, passing(closer)))
	}
}

// passing lets the tab under a widget see the pointer too.
func passing(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		defer pointer.PassOp{}.Push(gtx.Ops).Pop()
		return w(gtx)
	}
}

func (a *App) updateTab(gtx layout.Context, tab string) {
	view := a.dock.tabs.Of(tab)
	for _, g := range a.theme.Gestures(gtx, &view.area) {
		view.menu.OpenOn(g)
		switch primary := g.Buttons == pointer.ButtonPrimary && !view.close.Hovered; {
		case g.Kind == theme.Press && primary:
			view.grabbed = true
			a.arrange("Select a tab", a.tree().Select(tab))
		case g.Kind == theme.Click && primary && g.Double:
			a.maximizeAction(tab).Do()
		case g.Kind == theme.Click && g.Buttons == pointer.ButtonTertiary:
			a.closeAction(tab).Do()
		case g.Kind == theme.Drag && g.Buttons == pointer.ButtonPrimary && view.grabbed:
			view.grabbed = false // Escape may put it back
			a.dock.dragged = tab
		case g.Kind == theme.Drop:
			a.dropTab(gtx)
		}
	}
}

func (a *App) layoutTab(gtx layout.Context, tab string, bounds image.Rectangle, active, several bool) {
	th, view := a.theme, a.dock.tabs.Of(tab)
	view.right = bounds.Max.X
	view.area.Add(gtx, bounds, pointer.CursorDefault, a.titleOf(tab)+" tab")
	if active && several {
		theme.Fill(gtx, bounds, th.Panel)
	}
	if underline := bounds; active && (several || tab == a.dock.focused) {
		theme.Fill(gtx, theme.CutBottom(&underline, gtx.Dp(2)), th.Accent)
	}
	if view.menu.Open {
		th.ContextMenu(gtx, &view.menu, &view.area, slices.Concat([]theme.Action{a.maximizeAction(tab), a.duplicateAction(tab), a.closeAction(tab), {}}, a.actionsOf(tab)))
	}
}
