package state_test

import (
	"encoding/json"
	"math"
	"testing"

	"vitrine/engine/view"
	"vitrine/panels/state"
)

func TestADragIsOneStep(t *testing.T) {
	var store state.Store
	value := state.Value[int]{Store: &store, Key: "n"}
	set := func(label string, to int) { value.Change(label, func(n *int) { *n = to }) }
	for press, numbers := range [][]int{{1, 2, 3}, {4, 5}} {
		store.Presses, store.Held = press+1, true
		for _, n := range numbers {
			set("Drag", n)
		}
	}
	store.Held = false
	set("Type", 6)
	set("", 7)
	for i, move := range []func(){store.Undo, store.Undo, store.Undo, store.Undo, store.Redo, store.Redo, store.Redo} {
		if move(); value.Get() != []int{5, 3, 0, 0, 3, 5, 7}[i] {
			t.Fatalf("move %d gave %d", i, value.Get())
		}
	}
	store.Undo()
	if set("Type", 8); func() string { _, redo := store.Steps(); return redo }() != "" {
		t.Error("a new step left the old future")
	}
}

func TestScenesGlide(t *testing.T) {
	type panel struct {
		Camera view.Camera `json:"camera"`
		Level  float64     `json:"level"`
		Time   int64       `json:"time"`
		Frame  int64       `json:"frame"`
	}
	values := func(p panel) map[string]json.RawMessage {
		encoded, _ := json.Marshal(p)
		return map[string]json.RawMessage{"d1/p": encoded}
	}
	from := values(panel{view.Camera{Azimuth: 3, Distance: 1}, 10, 1648817164779, 0})
	to := state.Scene{Values: values(panel{view.Camera{Azimuth: -3, Distance: 100}, 20, 1648817164800, math.MaxInt64})}
	var half panel
	if err := json.Unmarshal(to.Between(from, 0.5).Values["d1/p"], &half); err != nil {
		t.Fatal(err)
	}
	// The camera takes the short way round.
	if math.Abs(half.Camera.Azimuth+math.Pi) > 1e-9 || half.Camera.Distance != 10 || half.Level != 15 || half.Time != 1648817164790 || half.Frame != math.MaxInt64 {
		t.Errorf("half way: %+v", half)
	}
}

func TestANewDatasetDoesNotBecomeTheOverlayOfAClosedOne(t *testing.T) {
	var w state.Workspace
	w.Replace(state.Workspace{})
	scan, labels := w.Add(state.Dataset{}), w.Add(state.Dataset{})
	w.Values[state.Key(scan, "volume")], _ = json.Marshal(state.Volume{Overlay: state.Overlay{Dataset: labels}})
	if w.Remove(labels); w.Add(state.Dataset{}) == labels {
		t.Error("it got the ID that the overlay names")
	}
}
