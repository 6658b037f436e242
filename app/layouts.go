package app

import (
	"encoding/json"
	"slices"

	"vitrine/assets"
	"vitrine/engine/data"
	"vitrine/internal/dock"
	"vitrine/panels/state"
)

// preset returns the first arrangement for a kind of work. A kind without a file gets all panels that show it.
func preset(work data.Kind) (tree dock.Tree) {
	if stored, err := assets.Layouts.ReadFile("layouts/" + string(work) + ".json"); err == nil && json.Unmarshal(stored, &tree) == nil {
		return tree
	}
	for _, kind := range kinds {
		if len(kind.Shows) == 0 || slices.Contains(kind.Shows, work) {
			tree = tree.Place(kind.Name, "", dock.Right)
		}
	}
	return tree
}

func treeOf(w state.Workspace) dock.Tree {
	if tree, arranged := w.Layouts[w.Work]; arranged {
		return tree
	}
	return preset(w.Work)
}

func (a *App) tree() dock.Tree { return treeOf(a.store.Workspace()) }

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
		return len(shows) > 0 && shows[0] == active.Kind && !preset(w.Work).Has(tab)
	})
	if w.Work == "" || !stillUsed || !docked {
		w.Work = active.Kind
	}
}
