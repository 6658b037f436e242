package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"vitrine/app/open"
	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// absence is a dataset of the workspace that is not loaded: it is on its way or, with an error, missing.
type absence struct {
	entry  state.Dataset
	cancel context.CancelFunc
	err    error
}

func optionsOf(entry state.Dataset) (opts loaders.Options) {
	_ = json.Unmarshal(entry.Options, &opts) // there may be none
	return opts
}

func sameSource(a, b state.Dataset) bool {
	spelling := func(d state.Dataset) string { encoded, _ := json.Marshal(optionsOf(d)); return string(encoded) }
	return a.Kind == b.Kind && slices.Equal(a.Paths, b.Paths) && spelling(a) == spelling(b)
}

// followWorkspace loads and frees datasets until those loaded are those that the workspace lists,
// which is all that restoring a workspace or undoing a step needs.
func (a *App) followWorkspace() {
	workspace := a.store.Workspace()
	listed := func(entry state.Dataset) bool {
		now, open := workspace.Dataset(entry.ID)
		return open && sameSource(now, entry)
	}
	var closed []*panels.Dataset
	for id, dataset := range a.loaded {
		if !listed(dataset.Dataset) {
			closed = append(closed, dataset)
			delete(a.loaded, id)
		}
	}
	a.endStalePanels()
	for _, dataset := range closed {
		dataset.End()
	}
	for id, absent := range a.absent {
		if !listed(absent.entry) || a.loaded[id] != nil {
			absent.cancel()
			delete(a.absent, id)
		}
	}
	for _, entry := range workspace.Datasets {
		if a.loaded[entry.ID] == nil && a.absent[entry.ID] == nil {
			a.restore(entry)
		}
	}
}

var errNotLoaded = errors.New("loading it was cancelled")

func (a *App) restore(entry state.Dataset) {
	ctx, cancel := context.WithCancel(a.lifetime.Ctx)
	absent := &absence{entry: entry, cancel: cancel}
	a.absent[entry.ID] = absent
	a.Start(ctx, "Opening "+entry.Name, func(ctx context.Context) (func(), error) {
		content, stamp, err := read(ctx, entry)
		if cause := err; err != nil || ctx.Err() != nil {
			if ctx.Err() != nil {
				cause = errNotLoaded
			}
			a.Post(func() { absent.err = cause })
			return nil, err
		}
		// Whoever presents an example wants it alive.
		return func() { a.setContent(entry, content, stamp, !a.presentation.on || !open.IsExample(entry.Paths[0])) }, nil
	})
}

func read(ctx context.Context, entry state.Dataset) (content data.Dataset, stamp stamp, err error) {
	if content, stamp, err = openStamped(ctx, optionsOf(entry), entry.Paths); err == nil && content.Kind() != entry.Kind {
		err = fmt.Errorf("%s: it holds data of the kind %q, and no longer %q", entry.Paths[0], content.Kind(), entry.Kind)
	}
	return content, stamp, err
}

func (a *App) setContent(entry state.Dataset, content data.Dataset, stamp stamp, restored bool) {
	old := a.loaded[entry.ID]
	dataset := &panels.Dataset{Dataset: entry, Scope: panels.NewScope(a.lifetime.Ctx, a), Data: content, Restored: restored}
	if a.loaded[entry.ID] = dataset; old != nil {
		a.endStalePanels() // they go before their data
		old.End()
	}
	if a.Interactive() && open.IsFile(entry.Paths[0]) {
		go a.watch(dataset, stamp)
	}
}

// Missing returns why a dataset of the workspace could not be loaded, or nil.
func (a *App) Missing(id string) error {
	if absent := a.absent[id]; absent != nil {
		return absent.err
	}
	return nil
}

// LocateAction asks where a dataset is now, and keeps all its settings.
func (a *App) LocateAction(id string) theme.Action {
	entry, _ := a.store.Workspace().Dataset(id)
	return theme.Action{Name: "Locate…", Icon: theme.IconFolder, Do: func() {
		a.browser.AskToOpen("Where is "+entry.Name+"?", a.lastFolder(), func(paths []string) {
			a.Start(a.lifetime.Ctx, "Looking for "+entry.Name, func(context.Context) (func(), error) {
				lists := open.Split(optionsOf(entry), paths...)
				named := slices.IndexFunc(lists, func(list []string) bool { return open.Name(list) == open.Name(entry.Paths) })
				if named < 0 && len(lists) != 1 {
					return nil, fmt.Errorf("none of the %d datasets there is called %s; choose its file", len(lists), entry.Name)
				}
				return func() { a.relocate(id, lists[max(named, 0)]) }, nil
			})
		})
	}}
}

func (a *App) relocate(id string, paths []string) {
	delete(a.absent, id) // so that the same place is tried again
	a.store.Do(state.Command{Label: "Locate a dataset", Apply: func(w *state.Workspace) {
		for i := range w.Datasets {
			if w.Datasets[i].ID == id {
				w.Datasets[i].Paths = paths
			}
		}
	}})
}
