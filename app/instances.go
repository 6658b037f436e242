package app

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"gioui.org/layout"

	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// instance is a panel at work on a dataset.
type instance struct {
	panels.Panel
	env *panels.Env
}

// kindOf returns the kind of a tab, which is named "KIND" or "KIND#2".
func kindOf(tab string) panels.Kind {
	name, _, _ := strings.Cut(tab, "#")
	for _, list := range [][]panels.Kind{kinds, unlisted} {
		if i := slices.IndexFunc(list, func(kind panels.Kind) bool { return kind.Name == name }); i >= 0 {
			return list[i]
		}
	}
	return panels.Kind{Name: name, Title: name, Purpose: "This version of Vitrine has no such panel."}
}

// FindPanel returns the name of the panel that a user means: "slice" stands for the first of the slices.
func FindPanel(name string) (string, error) {
	var names []string
	for _, kind := range kinds {
		if kind.Name == name || strings.HasPrefix(kind.Name, name+"-") {
			return kind.Name, nil
		}
		names = append(names, kind.Name)
	}
	return "", fmt.Errorf("there is no panel %q; choose from %s", name, strings.Join(names, ", "))
}

// entryFor returns the last used dataset that a kind of panel shows. It has no ID if there is none.
func (a *App) entryFor(kind panels.Kind) state.Dataset {
	workspace := a.store.Workspace()
	for _, id := range workspace.Recent {
		if entry, _ := workspace.Dataset(id); slices.Contains(kind.Shows, entry.Kind) {
			return entry
		}
	}
	return state.Dataset{}
}

// datasetFor returns that dataset, if it is loaded.
func (a *App) datasetFor(kind panels.Kind) *panels.Dataset { return a.contentOf(a.entryFor(kind)) }

// contentOf returns an entry's dataset, if it is loaded. Until the frame ends, its ID may still hold that of another workspace.
func (a *App) contentOf(entry state.Dataset) *panels.Dataset {
	if dataset := a.loaded[entry.ID]; dataset != nil && dataset.Kind == entry.Kind && slices.Equal(dataset.Paths, entry.Paths) {
		return dataset
	}
	return nil
}

func (a *App) titleOf(tab string) string {
	kind := kindOf(tab)
	title := kind.Title
	if dataset := a.datasetFor(kind); dataset != nil && kind.Retitle != nil {
		title = kind.Retitle(dataset.Data)
	}
	if _, number, ok := strings.Cut(tab, "#"); ok {
		title += " " + number
	}
	return title
}

// panelOf returns the panel of a tab, or nil while it has nothing to show.
func (a *App) panelOf(tab string) *instance {
	if existing := a.instances[tab]; existing != nil {
		return existing
	}
	kind := kindOf(tab)
	dataset, parent := a.datasetFor(kind), a.lifetime
	if dataset != nil {
		parent = dataset.Scope
	} else if len(kind.Shows) > 0 || kind.New == nil {
		return nil
	}
	env := &panels.Env{Scope: panels.NewScope(parent.Ctx, a), Theme: a.theme, ID: tab, Dataset: dataset}
	a.instances[tab] = &instance{kind.New(env), env}
	return a.instances[tab]
}

func (a *App) layoutPanel(gtx layout.Context, tab string, bounds image.Rectangle) {
	panel := a.panelOf(tab)
	if panel == nil {
		theme.Fill(gtx, bounds, a.theme.Panel)
		theme.In(gtx, bounds, a.emptyPanel(tab))
		return
	}
	panel.env.Origin = bounds.Min
	theme.In(gtx, bounds, theme.Draw(panel.Layout))
}

// endStalePanels frees the panels that are closed, or whose dataset is no longer the one to show.
// It runs between frames, so that nothing is freed that a frame shows.
func (a *App) endStalePanels() {
	tree := a.tree()
	for tab, panel := range a.instances {
		if !tree.Has(tab) && tab != a.config.Only || panel.env.Dataset != a.datasetFor(kindOf(tab)) {
			panel.env.End()
			delete(a.instances, tab)
		}
	}
}
