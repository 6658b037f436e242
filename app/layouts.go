package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"vitrine/assets"
	"vitrine/engine/data"
	"vitrine/internal/dock"
	"vitrine/panels"
	"vitrine/panels/datasets"
	"vitrine/panels/scenes"
	"vitrine/panels/state"
	"vitrine/theme"
)

// presets holds the arrangements of package assets, by their names.
var presets = sync.OnceValue(func() map[string]dock.Tree {
	trees := map[string]dock.Tree{}
	files, _ := assets.Layouts.ReadDir("layouts")
	for _, file := range files {
		var tree dock.Tree
		stored, _ := assets.Layouts.ReadFile("layouts/" + file.Name())
		if err := json.Unmarshal(stored, &tree); err != nil {
			panic(err) // they are compiled in
		}
		trees[strings.TrimSuffix(file.Name(), ".json")] = tree
	}
	return trees
})

// preset returns the first arrangement for a kind of work.
func preset(work data.Kind) dock.Tree { return presets()[string(work)] }

// presetActions offers the arrangements for the kinds of dataset that are open.
func (a *App) presetActions() (actions []theme.Action) {
	for _, name := range slices.Sorted(maps.Keys(presets())) {
		work, variant, _ := strings.Cut(name, "-")
		dataset, open := a.store.Workspace().Active(data.Kind(work))
		if !open {
			continue
		}
		title := strings.ToUpper(work[:1]) + work[1:] + ": " + cmp.Or(strings.ReplaceAll(variant, "-", " "), "standard")
		actions = append(actions, theme.Action{Name: title, Icon: theme.KindIcon(work), Do: func() {
			a.store.Do(state.Command{Label: "Choose a layout", Apply: func(w *state.Workspace) {
				w.Use(dataset.ID)
				w.Work, w.Layouts[dataset.Kind] = dataset.Kind, presets()[name]
			}})
		}})
	}
	return actions
}

// duplicateAction opens a second panel of a tab's kind beside it, which starts from the same state.
func (a *App) duplicateAction(tab string) theme.Action {
	kind := kindOf(tab)
	return theme.Action{Name: "Duplicate the panel", Shortcut: "Ctrl+D", Disabled: len(kind.Shows) == 0, Do: func() {
		tree, twin, id := a.tree(), tab, a.entryFor(kind).ID
		for n := 2; tree.Has(twin); n++ {
			twin = fmt.Sprint(kind.Name, "#", n)
		}
		a.store.Do(state.Command{Label: "Duplicate a panel", Apply: func(w *state.Workspace) {
			if w.Layouts[w.Work] = tree.Place(twin, tab, dock.Right); w.Values[state.Key(id, tab)] != nil {
				w.Values[state.Key(id, twin)] = w.Values[state.Key(id, tab)]
			}
		}})
	}}
}

var scenesTab = scenes.Kind.Name

func treeOf(w state.Workspace) dock.Tree {
	if tree, arranged := w.Layouts[w.Work]; arranged {
		return tree
	}
	return preset(w.Work)
}

func (a *App) tree() dock.Tree {
	w := a.store.Workspace()
	tree := treeOf(w)
	if _, arranged := w.Layouts[w.Work]; !arranged {
		for _, tab := range tree.Tabs() {
			suits := kindOf(tab).Suits
			if suits != nil && !slices.ContainsFunc(a.Datasets(), func(d *panels.Dataset) bool { return suits(d.Data) }) {
				tree = tree.Close(tab)
			}
		}
	}
	return tree
}

// arrange makes tree the layout of the present kind of work.
func (a *App) arrange(label string, tree dock.Tree) {
	a.store.Do(state.Command{Label: label, Apply: func(w *state.Workspace) { w.Layouts[w.Work] = tree }})
}

func (a *App) resetLayout() {
	a.store.Do(state.Command{Label: "Reset the layout", Apply: func(w *state.Workspace) { delete(w.Layouts, w.Work) }})
}

func (a *App) togglePanel(tab string) {
	if tree := a.tree(); tree.Has(tab) {
		a.arrange("Close a panel", tree.Close(tab))
	} else if tab == scenesTab && tree.Has(datasets.Kind.Name) {
		a.arrange("Open a panel", tree.Place(tab, datasets.Kind.Name, dock.Bottom))
	} else {
		a.arrange("Open a panel", tree.Reopen(tab, preset(a.store.Workspace().Work)))
	}
}

// showActive turns to the active dataset's kind of work, unless the user has docked a panel for it into this one.
func showActive(w *state.Workspace) {
	active, ok := w.Active("")
	if !ok {
		return
	}
	_, stillUsed := w.Active(w.Work)
	docked := slices.ContainsFunc(treeOf(*w).Tabs(), func(tab string) bool {
		shows := kindOf(tab).Shows
		return len(shows) > 0 && shows[0] == active.Kind && !slices.Contains(shows, w.Work)
	})
	if w.Work == "" || !stillUsed || !docked {
		w.Work = active.Kind
	}
}
