package state

import (
	"encoding/json"
	"reflect"
)

// Command is one change to the workspace.
type Command struct {
	Label string // what it does, such as "Set the level"
	Apply func(*Workspace)
}

// Store holds the workspace, and is the one place where it changes. It belongs to the interface's goroutine.
type Store struct {
	now      Workspace
	revision int
}

// Workspace returns the present state, which later commands leave as it is.
func (s *Store) Workspace() Workspace { return s.now }

// Revision grows with each change.
func (s *Store) Revision() int { return s.revision }

// Do applies a command.
func (s *Store) Do(command Command) {
	next := s.now.clone()
	if command.Apply(&next); !reflect.DeepEqual(next, s.now) {
		s.now = next
		s.revision++
	}
}

// Value is one of the workspace's values, as a type that JSON can hold.
type Value[T any] struct {
	Store *Store
	Key   string
	// Initial, if set, gives the value before any change, and the fields that a stored one lacks.
	Initial func() T
}

// Get returns a copy of the value.
func (v Value[T]) Get() T {
	value := v.initial()
	if stored := v.Store.now.Values[v.Key]; stored != nil && json.Unmarshal(stored, &value) != nil {
		return v.initial()
	}
	return value
}

func (v Value[T]) initial() (value T) {
	if v.Initial != nil {
		return v.Initial()
	}
	return value
}

// Change edits the value through a command. An edit that leaves a NaN or an infinity in it is dropped.
func (v Value[T]) Change(label string, edit func(*T)) {
	value := v.Get()
	edit(&value)
	if encoded, err := json.Marshal(value); err == nil {
		v.Store.Do(Command{Label: label, Apply: func(w *Workspace) { w.Values[v.Key] = encoded }})
	}
}
