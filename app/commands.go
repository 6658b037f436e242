package app

import (
	"fmt"
	"slices"
	"strings"

	"vitrine/app/open"
	"vitrine/assets/examples"
	"vitrine/theme"
)

// commandGroup is one menu of the command table.
type commandGroup struct {
	title   string
	actions []theme.Action
}

var separator = []theme.Action{{}}

func section(heading string, actions []theme.Action) []theme.Action {
	if len(actions) == 0 {
		return nil
	}
	return slices.Concat(separator, []theme.Action{{Name: heading}}, actions)
}

// commands is the one table behind the menus, the palette, the shortcuts and the help.
// The View menu also lists the commands of the focused panel.
func (a *App) commands(forMenus bool) []commandGroup {
	view := a.viewCommands()
	if tab := a.dock.focusedTab(); forMenus {
		view = append(view, section(a.titleOf(tab), a.actionsOf(tab))...)
	}
	capture, present := a.SceneActions()
	return []commandGroup{
		{"File", a.fileCommands()},
		{"Edit", a.editCommands()},
		{"View", view},
		{"Panels", a.panelCommands()},
		{"Present", slices.Concat([]theme.Action{capture, present}, separator, []theme.Action{a.tourAction()})},
		{"Help", []theme.Action{
			{Name: "Mouse and keys", Shortcut: "F1", Icon: theme.IconHelp, Do: func() { a.help.popup.Open = true }},
			{Name: "Messages", Do: func() { a.notices.popup.Open = true }},
		}},
	}
}

func (a *App) fileCommands() []theme.Action {
	active, anyOpen := a.store.Workspace().Active("")
	var offered []theme.Action
	for _, example := range examples.All() {
		offered = append(offered, a.exampleAction(example))
	}
	return slices.Concat(
		[]theme.Action{a.OpenAction(), a.OptionsAction(active.ID), {Name: "Close the dataset", Shortcut: "Ctrl+W", Disabled: !anyOpen, Do: func() { a.CloseDataset(active.ID) }}},
		separator, a.saveActions(), []theme.Action{a.earlierSessionAction()},
		separator, a.pictureActions(),
		section("Recent", a.recentActions()), section("Examples", offered),
		separator, []theme.Action{{Name: "Quit", Shortcut: "Ctrl+Q", Do: func() { a.frame.Quit = true }}})
}

func (a *App) recentActions() (actions []theme.Action) {
	for _, r := range a.settings.Recent {
		actions = append(actions, theme.Action{Name: open.Name(r.Paths), Icon: theme.IconFile, Do: func() { a.Open(r.Options, r.Paths...) }})
	}
	return actions
}

func (a *App) exampleAction(example examples.Example) theme.Action {
	return theme.Action{Name: example.Title, Icon: theme.KindIcon(string(example.Kind)), Do: func() { a.Drop([]string{example.Path()}) }}
}

func (a *App) editCommands() []theme.Action {
	undo, redo := a.store.Steps()
	return slices.Concat([]theme.Action{
		{Name: "Undo", Detail: strings.ToLower(undo), Shortcut: "Ctrl+Z", Disabled: undo == "", Do: a.store.Undo},
		{Name: "Redo", Detail: strings.ToLower(redo), Shortcut: "Ctrl+Shift+Z", Disabled: redo == "", Do: a.store.Redo},
	}, separator, []theme.Action{{Name: "Find a command…", Shortcut: "Ctrl+K", Do: a.palette.Show}})
}

func (a *App) viewCommands() []theme.Action {
	const zoomStep = 0.125
	zoom := func(name, shortcut string, to float32) theme.Action {
		return theme.Action{Name: name, Shortcut: shortcut, Disabled: to < leastZoom || to > mostZoom, Do: func() {
			a.changeSettings(func(s *settings) { s.Zoom = to })
		}}
	}
	return []theme.Action{
		{Name: "Full screen", Shortcut: "F11", Checked: a.fullScreen, Do: func() { a.fullScreen = !a.fullScreen }},
		{Name: "Light theme", Checked: a.settings.Light, Do: func() {
			light := !a.settings.Light
			a.changeSettings(func(s *settings) { s.Light = light })
		}},
		zoom("Larger interface", "Ctrl+=", a.settings.Zoom+zoomStep),
		zoom("Smaller interface", "Ctrl+-", a.settings.Zoom-zoomStep),
		zoom(fmt.Sprintf("Interface at 100%% (now %.0f%%)", 100*a.settings.Zoom), "Ctrl+0", 1),
	}
}

func (a *App) panelCommands() (actions []theme.Action) {
	tree, empty := a.tree(), len(a.store.Workspace().Datasets) == 0
	for _, kind := range kinds {
		actions = append(actions, theme.Action{
			Name: a.titleOf(kind.Name), Icon: kind.Icon, Checked: !empty && tree.Has(kind.Name), Disabled: empty,
			Do: func() { a.togglePanel(kind.Name) },
		})
	}
	return slices.Concat(actions, separator, []theme.Action{
		a.maximizeAction(a.pointedTab()), a.duplicateAction(a.pointedTab()), {Name: "Reset the layout", Disabled: empty, Do: a.resetLayout},
	}, section("Layouts", a.presetActions()))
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
	for _, group := range a.commands(false) {
		actions = append(actions, group.actions...)
	}
	for _, pane := range a.dock.visible {
		actions = append(actions, a.actionsOf(pane.Active)...)
	}
	return actions
}
