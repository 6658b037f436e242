package state

import (
	"reflect"
	"time"
)

// Command is one change to the workspace.
type Command struct {
	// Label says what it does, such as "Set the level". A command without one is no step of the undo history.
	Label string
	Apply func(*Workspace)
	// Replaces says that another workspace takes the place of this one.
	Replaces bool
}

// Store holds the workspace, and is the one place where it changes. It belongs to the interface's goroutine.
type Store struct {
	// Presses counts the mouse's presses, and Held is set during one. All commands of one drag make one step.
	Presses int
	Held    bool

	now          Workspace
	revision     int
	past, future []step
	last         cause
}

// step is a state to return to, and the command that lies between it and the present.
type step struct {
	label     string
	replaces  bool
	workspace Workspace
}

type cause struct {
	label   string
	presses int
	held    bool
	at      time.Time
}

const (
	stepsKept = 500
	// burst is the longest pause within one step of typing or of turning the wheel.
	burst = time.Second
)

func (c cause) continues(last cause) bool {
	return c.presses == last.presses && (c.held && last.held || c.label == last.label && c.at.Sub(last.at) < burst)
}

// Workspace returns the present state, which later commands leave as it is.
func (s *Store) Workspace() Workspace { return s.now }

// Revision grows with each change.
func (s *Store) Revision() int { return s.revision }

// Do applies a command.
func (s *Store) Do(command Command) {
	next := s.now.clone()
	if command.Apply(&next); reflect.DeepEqual(next, s.now) {
		return
	}
	if now := (cause{command.Label, s.Presses, s.Held, time.Now()}); command.Label != "" {
		if !now.continues(s.last) {
			s.past = append(s.past[max(len(s.past)-stepsKept, 0):], step{label: command.Label, workspace: s.now})
		}
		if command.Replaces {
			s.past[len(s.past)-1].replaces = true
		}
		s.last, s.future = now, nil
	}
	s.now = next
	s.revision++
}

// SetFile gives the workspace its file, also in the history: after an undo, saving must not go to the one before.
func (s *Store) SetFile(path string) {
	s.Do(Command{Apply: func(w *Workspace) { w.File = path }})
	for _, steps := range [][]step{s.past, s.future} {
		for i := len(steps) - 1; i >= 0 && !steps[i].replaces; i-- {
			steps[i].workspace.File = path
		}
	}
}

// Undo takes back the last step, if there is one.
func (s *Store) Undo() { s.travel(&s.past, &s.future) }

// Redo does again what Undo took back.
func (s *Store) Redo() { s.travel(&s.future, &s.past) }

func (s *Store) travel(from, to *[]step) {
	if last := len(*from) - 1; last >= 0 {
		target := (*from)[last]
		*from, *to = (*from)[:last], append(*to, step{target.label, target.replaces, s.now})
		s.now, s.last = target.workspace, cause{}
		s.revision++
	}
}

// Steps returns the labels of what Undo and Redo would do, or "" where there is nothing.
func (s *Store) Steps() (undo, redo string) {
	label := func(steps []step) string {
		if len(steps) == 0 {
			return ""
		}
		return steps[len(steps)-1].label
	}
	return label(s.past), label(s.future)
}
