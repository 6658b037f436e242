package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"vitrine/app/open"
	"vitrine/loaders"
	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

const (
	workspaceFormat    = "vitrine-workspace"
	workspaceVersion   = 1
	workspaceExtension = ".vitrine"
)

// workspaceFile is a workspace as it is stored.
type workspaceFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// SavedAs, in the last session only, is the file that its workspace belongs to.
	SavedAs string `json:"saved_as,omitempty"`
	state.Workspace
}

// IsWorkspace reports whether a path holds a workspace.
func IsWorkspace(path string) bool {
	src, err := loaders.Probe(path)
	return err == nil && !src.Dir && (strings.EqualFold(filepath.Ext(path), workspaceExtension) ||
		bytes.Contains(src.Head[:min(len(src.Head), 100)], []byte(`"`+workspaceFormat+`"`)))
}

func readWorkspace(path string) (file workspaceFile, err error) {
	if err := readVersioned(path, workspaceVersion, &file); err != nil {
		return file, err
	}
	if err := file.validate(); err != nil {
		return file, fmt.Errorf("%s: it is no workspace that can be opened: %w", path, err)
	}
	file.Workspace = withPaths(file.Workspace, func(stored string) string {
		if filepath.IsAbs(stored) {
			return stored
		}
		return filepath.Join(filepath.Dir(path), stored)
	})
	return file, nil
}

func (f workspaceFile) validate() error {
	if f.Format != workspaceFormat {
		return fmt.Errorf("its format is %q", f.Format)
	}
	for i, d := range f.Datasets {
		if d.ID == "" || len(d.Paths) == 0 || slices.IndexFunc(f.Datasets, func(other state.Dataset) bool { return other.ID == d.ID }) != i {
			return errors.New("a dataset has no path, or no ID of its own")
		}
	}
	return nil
}

// writeWorkspace stores paths from the file's folder, so that the two can move together.
func writeWorkspace(path string, w state.Workspace) error {
	return writeJSON(path, workspaceFile{Format: workspaceFormat, Version: workspaceVersion, Workspace: withPaths(w, func(whole string) string {
		switch relative, err := filepath.Rel(filepath.Dir(path), whole); {
		case err != nil:
			return whole
		case open.IsName(relative) || open.LooksRemote(relative):
			return "./" + relative
		default:
			return relative
		}
	})})
}

func withPaths(w state.Workspace, change func(string) string) state.Workspace {
	w.Datasets = slices.Clone(w.Datasets)
	for i := range w.Datasets {
		paths := slices.Clone(w.Datasets[i].Paths)
		for j, path := range paths {
			if !open.IsName(path) && !open.LooksRemote(path) {
				paths[j] = change(path)
			}
		}
		w.Datasets[i].Paths = paths
	}
	return w
}

// replaceWorkspace is a step like any other, so that Undo brings back what was open.
func (a *App) replaceWorkspace(label string, with state.Workspace) {
	a.setSessionAside()
	a.store.Do(state.Command{Label: label, Apply: func(w *state.Workspace) { w.Replace(with) }, Replaces: true})
}

func (a *App) openWorkspace(path string, file workspaceFile) {
	file.File = path
	a.replaceWorkspace("Open "+filepath.Base(path), file.Workspace)
	a.remember([]string{path}, loaders.Options{})
}

func (a *App) saveActions() []theme.Action {
	workspace := a.store.Workspace()
	save := func(_ context.Context, path string) error {
		err := writeWorkspace(path, workspace)
		if err == nil {
			a.Post(func() {
				a.store.SetFile(path)
				a.remember([]string{path}, loaders.Options{})
			})
		}
		return err
	}
	saveAs := func() {
		a.Export(a.lifetime.Ctx, panels.Export{Title: "Save the workspace", Name: "workspace", Extensions: []string{workspaceExtension}, Write: save})
	}
	empty := len(workspace.Datasets) == 0
	return []theme.Action{
		{Name: "Save the workspace", Shortcut: "Ctrl+S", Disabled: empty, Do: func() {
			if workspace.File == "" {
				saveAs()
			} else {
				a.write(a.lifetime.Ctx, workspace.File, save)
			}
		}},
		{Name: "Save the workspace as…", Shortcut: "Ctrl+Shift+S", Disabled: empty, Do: saveAs},
		{Name: "New workspace", Shortcut: "Ctrl+N", Disabled: empty, Do: func() { a.replaceWorkspace("Start a new workspace", state.Workspace{}) }},
	}
}
