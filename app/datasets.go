package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"vitrine/app/open"
	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/panels"
	"vitrine/panels/state"
)

// Drop opens what was dropped on the window.
func (a *App) Drop(paths []string) { a.Open(loaders.Options{}, paths...) }

// Open loads files, folders, examples and workspaces in the background.
func (a *App) Open(opts loaders.Options, paths ...string) {
	if len(paths) == 0 {
		return
	}
	paths = absolute(paths)
	a.Start(a.lifetime.Ctx, "Looking at "+open.Name(paths), func(context.Context) (func(), error) {
		if i := slices.IndexFunc(paths, IsWorkspace); i >= 0 {
			file, err := readWorkspace(paths[i])
			return func() {
				a.openWorkspace(paths[i], file)
				a.Open(opts, slices.Concat(paths[:i], paths[i+1:])...)
			}, err
		}
		lists := open.Split(opts, paths...)
		if len(paths) == 1 && len(lists) == 1 && len(lists[0]) > 2 {
			lists[0] = paths // a folder stands for its many files
		}
		return func() { a.openSome(opts, lists) }, nil
	})
}

func absolute(paths []string) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if whole, err := filepath.Abs(path); err == nil && open.IsFile(path) {
			paths[i] = whole
		}
	}
	return paths
}

// openSome asks first where there are so many datasets that loading all could fill the memory.
func (a *App) openSome(opts loaders.Options, lists [][]string) {
	const many = 8
	if len(lists) <= many || !a.Interactive() {
		a.openAll(opts, lists, "")
		return
	}
	choices := []choice{{name: "Open all of them", choose: func() { a.openAll(opts, lists, "") }}}
	for _, paths := range lists {
		choices = append(choices, choice{open.Name(paths), filepath.Dir(paths[0]), func() { a.openAll(opts, [][]string{paths}, "") }})
	}
	a.chooser.ask(fmt.Sprintf("There are %d datasets here", len(lists)), "", choices)
}

// openAll loads datasets one after another, so that they come in order. One that fails stops no other.
// A single one may replace the dataset with an ID.
func (a *App) openAll(opts loaders.Options, lists [][]string, replaced string) {
	title := fmt.Sprintf("Opening %d datasets", len(lists))
	if len(lists) == 1 {
		title = "Opening " + open.Name(lists[0])
	}
	a.Start(a.lifetime.Ctx, title, func(ctx context.Context) (func(), error) {
		var shown []func()
		var front func() // the longest table is the one to query; the others describe its rows
		longest := 0
		for i, paths := range lists {
			part := progress.Span(ctx, float64(i)/float64(len(lists)), float64(i+1)/float64(len(lists)))
			content, stamp, err := openStamped(part, opts, paths)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err != nil {
				a.Post(func() { a.failToOpen(paths, opts, err) })
				continue
			}
			var id string
			shown = append(shown, func() { id = a.add(opts, paths, content, stamp, replaced) })
			if table, ok := content.(*data.Table); ok && table.Rows > longest {
				longest, front = table.Rows, func() { a.Activate(id) }
			}
		}
		if front != nil {
			shown = append(shown, front)
		}
		// They appear together, as a panel may make more of several tables than of the first.
		return func() {
			for _, show := range shown {
				show()
			}
		}, nil
	})
}

func (a *App) failToOpen(paths []string, opts loaders.Options, err error) {
	ambiguous, ok := errors.AsType[*loaders.ChoiceError](err)
	if offer, needed := a.optionsFor(paths, opts, err); needed && a.Interactive() {
		offer.Do()
		return
	} else if !ok || !a.Interactive() {
		a.notices.add(&notice{text: err.Error(), err: err, offer: offer})
		return
	}
	var choices []choice
	for _, c := range ambiguous.Choices {
		choices = append(choices, choice{c.Value, c.Detail, func() { a.openAll(c.Options, [][]string{paths}, "") }})
	}
	a.chooser.ask("Open "+open.Name(paths), format.Sentence(ambiguous.Cause)+" Choose one:", choices)
}

// add shows a loaded dataset. One that is open already gets the new content, and keeps its views.
func (a *App) add(opts loaders.Options, paths []string, content data.Dataset, stamp stamp, replaced string) (id string) {
	options, _ := json.Marshal(opts) // plain strings and numbers
	entry := state.Dataset{Name: open.Name(paths), Kind: content.Kind(), Paths: paths, Options: options}
	if opts.Array+opts.Series != "" {
		entry.Name += " · " + opts.Array + opts.Series
	}
	a.store.Do(state.Command{Label: "Open " + entry.Name, Apply: func(w *state.Workspace) {
		supersede(w, replaced, entry)
		i := slices.IndexFunc(w.Datasets, func(d state.Dataset) bool { return sameSource(d, entry) })
		if i < 0 {
			entry.ID = w.Add(entry)
		} else {
			entry = w.Datasets[i]
			w.Use(entry.ID)
		}
		showActive(w)
	}})
	a.setContent(entry, content, stamp, false)
	a.remember(paths, opts)
	return entry.ID
}

// Datasets lists those that are loaded, in the order of opening.
func (a *App) Datasets() (list []*panels.Dataset) {
	for _, entry := range a.store.Workspace().Datasets {
		if dataset := a.contentOf(entry); dataset != nil {
			list = append(list, dataset)
		}
	}
	return list
}

// Activate shows a dataset.
func (a *App) Activate(id string) {
	a.store.Do(state.Command{Label: "Switch the dataset", Apply: func(w *state.Workspace) {
		w.Use(id)
		showActive(w)
	}})
}

// Substitute has a dataset come from another file from now on, and keeps its views.
func (a *App) Substitute(id, path string) {
	if _, open := a.store.Workspace().Dataset(id); open {
		a.openAll(loaders.Options{}, [][]string{{path}}, id)
	}
}

// CloseDataset closes a dataset, and frees its memory.
func (a *App) CloseDataset(id string) {
	a.store.Do(state.Command{Label: "Close a dataset", Apply: func(w *state.Workspace) {
		w.Remove(id)
		showActive(w)
	}})
}
