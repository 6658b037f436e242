package state

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	"vitrine/engine/data"
	"vitrine/internal/dock"
)

// Scene is one step of a presentation: how the datasets were shown at some moment.
type Scene struct {
	Name    string                     `json:"name"`
	Caption string                     `json:"caption,omitempty"`
	Recent  []string                   `json:"recent"`
	Work    data.Kind                  `json:"work"`
	Layout  dock.Tree                  `json:"layout"`
	Values  map[string]json.RawMessage `json:"values,omitempty"`
}

// Capture returns the present state as a scene with a layout.
func (w Workspace) Capture(layout dock.Tree) Scene {
	return Scene{Recent: slices.Clone(w.Recent), Work: w.Work, Layout: layout, Values: maps.Clone(w.Values)}
}

// Show makes a scene the present state. Datasets that it does not know keep their views.
func (w *Workspace) Show(s Scene) {
	for _, id := range slices.Backward(s.Recent) {
		if _, open := w.Dataset(id); open {
			w.Use(id)
			maps.DeleteFunc(w.Values, func(key string, _ json.RawMessage) bool { return belongsTo(key, id) })
			for key, value := range s.Values {
				if belongsTo(key, id) {
					w.Values[key] = value
				}
			}
		}
	}
	w.Work, w.Layouts[s.Work] = s.Work, s.Layout
}

// glides says how each field of a panel's state moves from one scene to the next. All others change at once.
var glides = map[string]func(from, to, along float64) float64{
	"azimuth":  func(from, to, along float64) float64 { return to - math.Remainder(to-from, 2*math.Pi)*(1-along) },
	"distance": geometric, "zoom": geometric, "exposure": linear,
	"elevation": linear, "target": linear, "centre": linear, "pan": linear, "crosshair": linear,
	"level": linear, "window": linear,
	"time": func(from, to, along float64) float64 { return math.Round(linear(from, to, along)) },
}

func linear(from, to, along float64) float64 { return from + (to-from)*along }

func geometric(from, to, along float64) float64 {
	if from <= 0 || to <= 0 {
		return to
	}
	return from * math.Pow(to/from, along)
}

// Between returns the scene a fraction of the way from some values to s.
func (s Scene) Between(from map[string]json.RawMessage, along float64) Scene {
	if along >= 1 {
		return s
	}
	s.Values = maps.Clone(s.Values)
	for key, to := range s.Values {
		s.Values[key] = mix(from[key], to, func(field string, from, to float64) float64 {
			if glide := glides[field]; glide != nil {
				return glide(from, to, along)
			}
			return to
		})
	}
	return s
}

// Turned returns the scene with every camera moved around its axis.
func (s Scene) Turned(radians float64) Scene {
	s.Values = maps.Clone(s.Values)
	for key, value := range s.Values {
		s.Values[key] = mix(value, value, func(field string, number, _ float64) float64 {
			if field == "azimuth" {
				return number + radians
			}
			return number
		})
	}
	return s
}

// mix returns the JSON value to, with each number that from also has passed through blend.
func mix(from, to json.RawMessage, blend func(field string, from, to float64) float64) json.RawMessage {
	mixed, err := json.Marshal(mixTree("", tree(from), tree(to), blend))
	if err != nil {
		return to
	}
	return mixed
}

func tree(raw json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()        // so that what is not blended keeps all its digits
	_ = decoder.Decode(&value) // an absent value is nil
	return value
}

func mixTree(field string, from, to any, blend func(string, float64, float64) float64) any {
	switch to := to.(type) {
	case map[string]any:
		others, _ := from.(map[string]any)
		for name, value := range to {
			to[name] = mixTree(name, others[name], value, blend)
		}
	case []any:
		others, _ := from.([]any)
		for i := range min(len(to), len(others)) {
			to[i] = mixTree(field, others[i], to[i], blend)
		}
	case json.Number:
		other, _ := from.(json.Number)
		start, unknown := other.Float64()
		if end, _ := to.Float64(); unknown == nil && blend(field, start, end) != end {
			return json.Number(strconv.FormatFloat(blend(field, start, end), 'f', -1, 64))
		}
	}
	return to
}

// HasCamera reports whether Turned would move anything.
func (s Scene) HasCamera() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Values)), func(value json.RawMessage) bool {
		return bytes.Contains(value, []byte(`"azimuth"`))
	})
}
