// Package scenes is the panel in which a presentation is put together.
package scenes

import (
	"fmt"
	"slices"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the list of scenes.
var Kind = panels.Kind{
	Name: "scenes", Title: "Scenes", Icon: theme.NewIcon(icons.AVMovie),
	New: func(env *panels.Env) panels.Panel { return &panel{env: env, th: env.Theme} },
}

type panel struct {
	env                     *panels.Env
	th                      *theme.Theme
	list                    theme.List
	cards                   theme.States[int, card]
	capture, present, first theme.Button
}

type card struct {
	name, caption theme.Field
	buttons       [5]theme.Button
}

var (
	iconShow, iconUpdate = theme.NewIcon(icons.ActionVisibility), theme.NewIcon(icons.NavigationRefresh)
	iconUp, iconDown     = theme.NewIcon(icons.NavigationArrowUpward), theme.NewIcon(icons.NavigationArrowDownward)
)

func (p *panel) Actions() []theme.Action { return nil }

func (p *panel) Tools() layout.Widget {
	capture, present := p.env.SceneActions()
	return theme.Spread(nil, theme.Blank, p.th.IconButton(&p.capture, capture), p.th.IconButton(&p.present, present))
}

func (p *panel) Layout(gtx layout.Context) {
	theme.Fill(gtx, theme.Bounds(gtx), p.th.Panel)
	scenes := p.env.Store().Workspace().Scenes
	if len(scenes) == 0 {
		capture, _ := p.env.SceneActions()
		p.th.Empty("A scene keeps the views as they are now. Several make a presentation.", p.th.Button(&p.first, capture))(gtx)
		return
	}
	theme.Pad(theme.Gap-2, theme.SmallGap, p.th.List(&p.list, len(scenes), func(i int) layout.Widget { return p.card(scenes, i) }))(gtx)
}

func (p *panel) card(scenes []state.Scene, i int) layout.Widget {
	th, c, scene := p.th, p.cards.Of(i), scenes[i]
	// A field may commit after its scene has gone, as when the click that leaves it is on Remove.
	change := func(label string, edit func(*state.Workspace)) {
		p.env.Store().Do(state.Command{Label: label, Apply: func(w *state.Workspace) {
			if len(w.Scenes) == len(scenes) {
				edit(w)
			}
		}})
	}
	swap := func(with int) func(*state.Workspace) {
		return func(w *state.Workspace) { w.Scenes[i], w.Scenes[with] = w.Scenes[with], w.Scenes[i] }
	}
	number := fmt.Sprint("scene ", i+1)
	actions := []theme.Action{
		{Name: "Show " + number, Icon: iconShow, Do: func() {
			scene.Layout = scene.Layout.Reopen(p.env.ID, p.env.Capture().Layout)
			change("Show a scene", func(w *state.Workspace) { w.Show(scene) })
		}},
		{Name: "Replace " + number + " by the present views", Icon: iconUpdate, Do: func() {
			now := p.env.Capture()
			now.Name, now.Caption = scene.Name, scene.Caption
			change("Replace a scene", func(w *state.Workspace) { w.Scenes[i] = now })
		}},
		{Name: "Move " + number + " up", Icon: iconUp, Disabled: i == 0, Do: func() { change("Move a scene", swap(i-1)) }},
		{Name: "Move " + number + " down", Icon: iconDown, Disabled: i == len(scenes)-1, Do: func() { change("Move a scene", swap(i+1)) }},
		{Name: "Remove " + number, Icon: theme.IconClose, Do: func() {
			change("Remove a scene", func(w *state.Workspace) { w.Scenes = slices.Delete(w.Scenes, i, i+1) })
		}},
	}
	var buttons []layout.Widget
	for j, action := range actions {
		buttons = append(buttons, th.IconButton(&c.buttons[j], action))
	}
	return theme.Pad(0, 2, theme.Ground(th.Bar, theme.Pad(theme.Gap-2, theme.Gap-2, theme.Column(theme.SmallGap,
		theme.Spread(nil, th.Label(fmt.Sprint(i+1)).Strong().Dim().Layout, buttons...),
		th.TextField(&c.name, theme.Text{Label: "Name of " + number, Value: scene.Name, Hint: "Name", Changed: func(name string) {
			change("Name a scene", func(w *state.Workspace) { w.Scenes[i].Name = name })
		}}),
		th.TextField(&c.caption, theme.Text{Label: "Caption of " + number, Value: scene.Caption, Hint: "Caption", Changed: func(caption string) {
			change("Caption a scene", func(w *state.Workspace) { w.Scenes[i].Caption = caption })
		}})))))
}
