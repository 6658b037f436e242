package state

import "encoding/json"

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

// Pin writes the value into the workspace as it is, defaults and all.
func (v Value[T]) Pin() { v.Change("", func(*T) {}) }
