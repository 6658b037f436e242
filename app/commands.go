package app

import (
	"image"
	"slices"

	"gioui.org/layout"

	"vitrine/app/open"
	"vitrine/assets/examples"
	"vitrine/theme"
)

// commandGroup is one menu of the command table.
type commandGroup struct {
	title   string
	actions []theme.Action
}

var separator theme.Action

// commands is the one table behind the menus, the shortcuts and the help.
func (a *App) commands() []commandGroup {
	return []commandGroup{
		{"File", a.fileCommands()},
		{"View", a.viewCommands()},
		{"Panels", a.panelCommands()},
		{"Help", []theme.Action{{Name: "Mouse and keys", Shortcut: "F1", Icon: theme.IconHelp, Do: func() { a.help.popup.Open = true }}}},
	}
}

func (a *App) fileCommands() []theme.Action {
	active, anyOpen := a.store.Workspace().Active("")
	actions := []theme.Action{
		a.OpenAction(),
		{Name: "Close the dataset", Shortcut: "Ctrl+W", Disabled: !anyOpen, Do: func() { a.CloseDataset(active.ID) }},
	}
	if recents := a.recentActions(); len(recents) > 0 {
		actions = slices.Concat(actions, []theme.Action{separator, {Name: "Recent"}}, recents)
	}
	actions = append(actions, separator, theme.Action{Name: "Examples"})
	for _, example := range examples.All() {
		actions = append(actions, a.exampleAction(example))
	}
	return append(actions, separator, theme.Action{Name: "Quit", Shortcut: "Ctrl+Q", Do: func() { a.frame.Quit = true }})
}

func (a *App) recentActions() (actions []theme.Action) {
	for _, r := range a.settings.Recent {
		if len(r.Paths) > 0 {
			actions = append(actions, theme.Action{Name: open.Name(r.Paths), Icon: theme.IconFile, Do: func() { a.Open(r.Options, r.Paths...) }})
		}
	}
	return actions
}

func (a *App) exampleAction(example examples.Example) theme.Action {
	return theme.Action{Name: example.Title, Icon: theme.KindIcon(string(example.Kind)), Do: func() { a.Drop([]string{example.Path()}) }}
}

func (a *App) viewCommands() []theme.Action {
	actions := []theme.Action{{
		Name: "Full screen", Shortcut: "F11", Checked: a.frame.FullScreen,
		Do: func() { a.frame.FullScreen = !a.frame.FullScreen },
	}}
	if tab := a.dock.focusedTab(); len(a.actionsOf(tab)) > 0 {
		actions = slices.Concat(actions, []theme.Action{separator, {Name: a.titleOf(tab)}}, a.actionsOf(tab))
	}
	return actions
}

func (a *App) panelCommands() (actions []theme.Action) {
	tree, empty := a.tree(), len(a.store.Workspace().Datasets) == 0
	for _, kind := range kinds {
		actions = append(actions, theme.Action{
			Name: a.titleOf(kind.Name), Icon: kind.Icon, Checked: !empty && tree.Has(kind.Name), Disabled: empty,
			Do: func() { a.togglePanel(kind.Name) },
		})
	}
	return append(actions, separator, a.maximizeAction(a.pointedTab()),
		theme.Action{Name: "Reset the layout", Disabled: empty, Do: a.resetLayout})
}

func (a *App) actionsOf(tab string) []theme.Action {
	if panel := a.instances[tab]; panel != nil {
		return panel.Actions()
	}
	return nil
}

// shortcuts lists the actions that keys can reach. Where panels share a key, the one under the pointer gets it.
func (a *App) shortcuts() []theme.Action {
	actions := a.actionsOf(a.pointedTab())
	for _, group := range a.commands() {
		actions = append(actions, group.actions...)
	}
	for _, pane := range a.dock.visible {
		actions = append(actions, a.actionsOf(pane.Active)...)
	}
	return actions
}

type menuBar struct {
	menus theme.States[string, theme.Menu]
	open  string
}

func (a *App) layoutMenuBar(gtx layout.Context, bounds image.Rectangle) {
	bar, th, groups := &a.menuBar, a.theme, a.commands()
	// While one menu is open, pointing at another's title opens that instead.
	current := bar.menus.Of(bar.open)
	var titles []layout.Widget
	for _, group := range groups {
		menu := bar.menus.Of(group.title)
		if menu.InBar = true; current.Open && menu.Hovered && menu != current {
			current.Open, menu.Open = false, true
		}
		if menu.Open {
			bar.open = group.title
		}
		titles = append(titles, th.Menu(menu, th.Flat(&menu.Button, theme.Action{Name: group.title, Checked: menu.Open, Do: menu.Toggle}), group.actions))
	}
	theme.Strip(gtx, bounds, th.Bar, theme.Row(titles...))
	theme.Fill(gtx, theme.CutBottom(&bounds, gtx.Dp(1)), th.Viewport)
}
