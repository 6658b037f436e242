package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"vitrine/panels/state"
	"vitrine/theme"
)

// session keeps the workspace on disk as it changes, so that it comes back even after a kill.
type session struct {
	slot     slot
	path     string // "" where nothing is kept
	revision int    // the last that was handed to the writer
	earlier  string // the session before this one, if it was not resumed

	mu      sync.Mutex
	waiting *state.Workspace
	writing sync.Mutex
	failing atomic.Bool // the user has been told
}

const autosaveDelay = time.Second

// KeepSession starts saving the state as it changes. With resume it brings back the last one;
// without, it sets that aside, where the File menu offers it.
func (a *App) KeepSession(resume bool) {
	if a.config.Home == "" {
		return
	}
	var err error
	if a.session.slot, err = claimSlot(a.config.Home); err != nil {
		a.Fail(fmt.Errorf("no session is kept: %w", err))
		return
	}
	path, earlier := a.session.slot.last, a.session.slot.earlier
	last, err := readWorkspace(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	case err == nil && resume:
		last.File = last.SavedAs
		a.replaceWorkspace("", last.Workspace)
	case err == nil && len(last.Datasets) > 0:
		err = os.Rename(path, earlier)
	}
	if err != nil {
		a.Fail(fmt.Errorf("%w; no session is kept until that is mended, or the file moved away", err))
		return
	}
	a.session.path, a.session.revision = path, a.store.Revision()
	if _, there := sumOf(earlier); there {
		a.session.earlier = earlier
	}
}

// setSessionAside keeps a workspace that is about to be replaced beyond the end of the undo history.
func (a *App) setSessionAside() {
	if workspace := a.store.Workspace(); a.session.path != "" && len(workspace.Datasets) > 0 {
		a.session.earlier = a.session.slot.earlier
		a.writeSession(a.session.earlier, workspace)
	}
}

func (a *App) earlierSessionAction() theme.Action {
	return theme.Action{Name: "Reopen the earlier session", Disabled: a.session.earlier == "", Do: func() {
		if earlier, err := readWorkspace(a.session.earlier); err != nil {
			a.Fail(err)
		} else {
			earlier.File = earlier.SavedAs
			a.replaceWorkspace("Reopen the earlier session", earlier.Workspace)
		}
	}}
}

func (a *App) autosave() {
	s := &a.session
	if s.path == "" || s.revision == a.store.Revision() {
		return
	}
	s.revision = a.store.Revision()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		time.AfterFunc(autosaveDelay, a.flushSession)
	}
	s.waiting = new(a.store.Workspace())
}

// flushSession may run on any goroutine.
func (a *App) flushSession() {
	s := &a.session
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	workspace := s.waiting
	s.waiting = nil
	s.mu.Unlock()
	if workspace != nil {
		a.writeSession(s.path, *workspace)
	}
}

func (a *App) writeSession(path string, workspace state.Workspace) {
	file := workspaceFile{Format: workspaceFormat, Version: workspaceVersion, SavedAs: workspace.File, Workspace: workspace}
	err := writeJSON(path, file)
	if told := a.session.failing.Swap(err != nil); err != nil && !told {
		a.Post(func() { a.Fail(fmt.Errorf("the session is not kept: %w", err)) })
	}
}
