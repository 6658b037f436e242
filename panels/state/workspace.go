// Package state is the plain data that panels meet in, and the commands that change it.
package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/dock"
)

// Workspace is all that the user has set up.
type Workspace struct {
	Datasets []Dataset `json:"datasets"`
	// Recent lists the datasets' IDs by their last use. The first is the active one.
	Recent []string `json:"recent"`
	// Values holds the state of each panel, and what panels share, by Key.
	Values map[string]json.RawMessage `json:"values"`
	// Layouts holds the user's arrangement for each kind of work, and Work says which is shown.
	Layouts map[data.Kind]dock.Tree `json:"layouts"`
	Work    data.Kind               `json:"work"`
	Scenes  []Scene                 `json:"scenes,omitempty"`
	// File is where the workspace was last opened from or saved to, if anywhere.
	File string `json:"-"`
}

// Dataset says where a dataset comes from.
type Dataset struct {
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Kind    data.Kind       `json:"kind"`
	Paths   []string        `json:"paths"`
	Options json.RawMessage `json:"options,omitempty"`
}

// Key names a value that belongs to a dataset, and goes when that is closed.
func Key(datasetID, name string) string { return datasetID + "/" + name }

func belongsTo(key, datasetID string) bool { return strings.HasPrefix(key, Key(datasetID, "")) }

// Dataset returns the dataset with an ID.
func (w Workspace) Dataset(id string) (Dataset, bool) {
	i := slices.IndexFunc(w.Datasets, func(d Dataset) bool { return d.ID == id })
	if i < 0 {
		return Dataset{}, false
	}
	return w.Datasets[i], true
}

// Active returns the last used dataset of a kind or, for "", of any.
func (w Workspace) Active(kind data.Kind) (Dataset, bool) {
	for _, id := range w.Recent {
		if d, ok := w.Dataset(id); ok && (kind == "" || d.Kind == kind) {
			return d, true
		}
	}
	return Dataset{}, false
}

// Add opens a dataset under a new ID, which it returns.
func (w *Workspace) Add(d Dataset) string {
	for n, taken := 1, true; taken; n++ {
		d.ID = fmt.Sprint("d", n)
		taken = w.mentions(d.ID)
	}
	w.Datasets = append(w.Datasets, d)
	w.Use(d.ID)
	return d.ID
}

// mentions reports whether an ID is that of an open dataset, or of a closed one that a scene or a view, such as an overlay, still names.
func (w Workspace) mentions(id string) bool {
	for _, value := range w.Values {
		if bytes.Contains(value, strconv.AppendQuote(nil, id)) {
			return true
		}
	}
	_, open := w.Dataset(id)
	return open || slices.ContainsFunc(w.Scenes, func(s Scene) bool { return slices.Contains(s.Recent, id) })
}

// Use makes a dataset the active one.
func (w *Workspace) Use(id string) {
	w.Recent = slices.Insert(slices.DeleteFunc(w.Recent, func(other string) bool { return other == id }), 0, id)
}

// Remove closes a dataset, and forgets its values.
func (w *Workspace) Remove(id string) {
	w.Datasets = slices.DeleteFunc(w.Datasets, func(d Dataset) bool { return d.ID == id })
	w.Recent = slices.DeleteFunc(w.Recent, func(other string) bool { return other == id })
	maps.DeleteFunc(w.Values, func(key string, _ json.RawMessage) bool { return belongsTo(key, id) })
}

// Replace makes w a copy of another workspace, which may be as a person wrote it.
func (w *Workspace) Replace(with Workspace) {
	*w = with.clone()
	for _, d := range w.Datasets {
		if !slices.Contains(w.Recent, d.ID) {
			w.Recent = append(w.Recent, d.ID)
		}
	}
	if active, ok := w.Active(""); ok && w.Work == "" {
		w.Work = active.Kind
	}
}

// clone returns a copy whose lists and maps may be changed. What they hold is never changed in place.
func (w Workspace) clone() Workspace {
	c := w
	c.Datasets, c.Recent, c.Scenes = slices.Clone(w.Datasets), slices.Clone(w.Recent), slices.Clone(w.Scenes)
	c.Values, c.Layouts = map[string]json.RawMessage{}, map[data.Kind]dock.Tree{}
	maps.Copy(c.Values, w.Values)
	maps.Copy(c.Layouts, w.Layouts)
	return c
}
