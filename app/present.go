package app

import (
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"time"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// presentation is the way through the workspace's scenes.
type presentation struct {
	on        bool
	wasFull   bool
	before    state.Workspace // whose views to return to
	index     int
	from      map[string]json.RawMessage // nil once the glide has ended
	began     time.Time
	automatic bool // it goes on by itself until the user takes over
	presses   int
	buttons   [3]theme.Button
}

const glideTime, dwellTime = 1500 * time.Millisecond, 4 * time.Second

var (
	iconPresent            = theme.NewIcon(icons.ImageSlideshow)
	iconPrevious, iconNext = theme.NewIcon(icons.NavigationChevronLeft), theme.NewIcon(icons.NavigationChevronRight)
)

// Capture returns the present state as a scene.
func (a *App) Capture() state.Scene {
	a.pinPanels()
	return a.store.Workspace().Capture(a.tree())
}

// pinPanels has the panels store what they have left implicit.
func (a *App) pinPanels() {
	for tab, panel := range a.instances {
		if pinner, ok := panel.Panel.(panels.Pinner); ok && panel.env.Dataset == a.datasetFor(kindOf(tab)) {
			pinner.Pin()
		}
	}
}

// SceneActions returns the commands that add a scene, and that present all.
func (a *App) SceneActions() (capture, present theme.Action) {
	workspace := a.store.Workspace()
	capture = theme.Action{Name: "Capture a scene", Shortcut: "Ctrl+Enter", Icon: theme.IconAdd, Disabled: len(workspace.Datasets) == 0, Do: func() {
		scene := a.Capture()
		scene.Name = fmt.Sprint("Scene ", len(workspace.Scenes)+1)
		a.store.Do(state.Command{Label: "Capture a scene", Apply: func(w *state.Workspace) { w.Scenes = append(w.Scenes, scene) }})
		if !a.tree().Has(scenesTab) {
			a.togglePanel(scenesTab)
		}
	}}
	return capture, theme.Action{Name: "Present", Shortcut: "F5", Icon: iconPresent, Disabled: len(workspace.Scenes) == 0, Do: func() { a.Present(false) }}
}

// Present shows the scenes on the full screen, from the first.
func (a *App) Present(automatic bool) {
	if len(a.store.Workspace().Scenes) == 0 || a.presentation.on {
		return
	}
	a.pinPanels()
	a.presentation = presentation{on: true, wasFull: a.fullScreen, before: a.store.Workspace(), automatic: automatic, presses: a.theme.Presses}
	a.fullScreen = true
	a.goToScene(0)
}

func (a *App) goToScene(index int) {
	p := &a.presentation
	p.index = min(max(index, 0), len(a.store.Workspace().Scenes)-1)
	p.from, p.began = a.Capture().Values, time.Now()
}

func (a *App) endPresentation() {
	before := a.presentation.before
	a.store.Do(state.Command{Apply: func(w *state.Workspace) {
		w.Show(before.Capture(treeOf(before)))
		w.Layouts = before.Layouts // of the other kinds of work too
	}})
	a.fullScreen, a.presentation = a.presentation.wasFull, presentation{}
}

func (a *App) showScene(scene state.Scene) {
	a.store.Do(state.Command{Apply: func(w *state.Workspace) { w.Show(scene) }})
}

// onStage returns a scene a fraction of the glide's time after some values, without the panels that only manage things.
func onStage(scene state.Scene, from map[string]json.RawMessage, elapsed float64) state.Scene {
	for _, tab := range scene.Layout.Tabs() {
		if len(kindOf(tab).Shows) == 0 {
			scene.Layout = scene.Layout.Close(tab)
		}
	}
	t := min(max(elapsed, 0), 1)
	return scene.Between(from, t*t*(3-2*t))
}

// advance moves the glide on, before the panels are laid out.
func (a *App) advance(gtx layout.Context) {
	p, scenes := &a.presentation, a.store.Workspace().Scenes
	if p.index >= len(scenes) {
		a.endPresentation()
		return
	}
	p.automatic = p.automatic && p.presses == a.theme.Presses
	switch due := p.began.Add(glideTime + dwellTime); {
	case p.from != nil:
		elapsed := float64(gtx.Now.Sub(p.began)) / float64(glideTime)
		if a.showScene(onStage(scenes[p.index], p.from, elapsed)); elapsed >= 1 {
			p.from = nil
		}
		a.Unfinished()
		theme.Redraw(gtx)
	case !p.automatic:
	case gtx.Now.Before(due):
		theme.RedrawAt(gtx, due)
	default:
		a.goToScene((p.index + 1) % len(scenes))
		theme.Redraw(gtx)
	}
}

func (a *App) presentationActions() []theme.Action {
	p := &a.presentation
	step := func(name, shortcut string, by int) theme.Action {
		return theme.Action{Name: name, Shortcut: shortcut, Do: func() {
			p.automatic = false
			a.goToScene(p.index + by)
		}}
	}
	previous, next := step("Previous scene", "Left", -1), step("Next scene", "Right", 1)
	previous.Icon, next.Icon = iconPrevious, iconNext
	return []theme.Action{
		previous, next, {Name: "End the presentation", Shortcut: "Esc", Icon: theme.IconClose, Do: a.endPresentation},
		step("Previous scene", "PageUp", -1), step("Next scene", "PageDown", 1),
	}
}

func (a *App) layoutPresentation(gtx layout.Context) {
	const captionHeight = 64
	space := theme.Bounds(gtx)
	caption := theme.CutBottom(&space, gtx.Dp(captionHeight))
	a.layoutDock(gtx, space)
	a.layoutCaption(gtx, caption)
	a.layoutOverlays(gtx, space)
	a.theme.Shortcuts(gtx, slices.Concat(a.presentationActions(), a.shortcuts()))
}

func (a *App) layoutCaption(gtx layout.Context, r image.Rectangle) {
	th, p, scenes := a.theme, &a.presentation, a.store.Workspace().Scenes
	scene := scenes[p.index]
	controls := []layout.Widget{th.Label(fmt.Sprintf("%d / %d", p.index+1, len(scenes))).Faint().Layout}
	for i := 0; a.Interactive() && i < len(p.buttons); i++ {
		controls = append(controls, th.IconButton(&p.buttons[i], a.presentationActions()[i]))
	}
	theme.Strip(gtx, r, th.Bar, theme.Pad(1.5*theme.Gap, 0, theme.Spread(nil, theme.Column(2,
		th.Label(scene.Name).Strong().Size(18).Layout,
		theme.If(scene.Caption != "", th.Label(scene.Caption).Dim().Size(14).Layout)), controls...)))
}
