package app_test

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"vitrine/app/apptest"
	"vitrine/panels/heatmap"
	"vitrine/panels/iso"
	"vitrine/panels/points"
	"vitrine/panels/query"
	"vitrine/panels/replay"
	"vitrine/panels/slice"
	"vitrine/panels/state"
	"vitrine/panels/table"
)

var editedRounds = flag.Int("edited.rounds", 9, "how many workspaces of odd values to open")

// odd returns JSON of a type's shape, with some of its fields, whose values no control would set.
func odd(random *rand.Rand, typ reflect.Type) any {
	pick := func(values ...any) any { return values[random.IntN(len(values))] }
	switch typ.Kind() {
	case reflect.Pointer:
		return odd(random, typ.Elem())
	case reflect.Struct:
		fields := map[string]any{}
		for _, field := range reflect.VisibleFields(typ) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && random.IntN(3) == 0 {
				fields[name] = odd(random, field.Type)
			}
		}
		return fields
	case reflect.Slice, reflect.Array:
		items := make([]any, pick(0, 1, 2, 3, 20).(int))
		for i := range items {
			items[i] = odd(random, typ.Elem())
		}
		return items
	case reflect.Map:
		return map[string]any{pick("a", "x", "").(string): odd(random, typ.Elem())}
	case reflect.String:
		return pick("", "a", "x", "none such", "SELECT a, y, count(*) FROM t GROUP BY ALL", "SELECT * FROM t")
	case reflect.Bool:
		return pick(true, false)
	case reflect.Int, reflect.Int32, reflect.Int64:
		return pick(-1, 0, 1, 2, 5, 1000000)
	case reflect.Float32, reflect.Float64:
		return pick(-1, 0, 0.5, 3, 1e-30, 1e30, -1e30)
	}
	return pick(0, 1, 200)
}

func TestWorkspacesThatWereEditedByHandBreakNothing(t *testing.T) {
	ball := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, ball, 8)
	tab := func(names ...string) (panes []any) {
		for _, name := range names {
			panes = append(panes, map[string]any{"tabs": []string{name}})
		}
		return panes
	}
	works := []struct {
		kind, path string
		panes      []any
		values     map[string]any
	}{
		{"volume", ball, tab("iso", "slice-axial"), map[string]any{"volume": state.Volume{}, "iso": iso.State{}, "slice-axial": slice.State{}}},
		{"table", apptest.WriteFile(t, "t.csv", "a,x,y,z\np,1,2,3\nq,2,0.5,1\n"), tab("query", "table", "heatmap", "points"),
			map[string]any{"query": struct {
				state.Query
				query.State
			}{}, "table": table.State{}, "heatmap": heatmap.State{}, "points": points.State{}}},
		{"events", apptest.WriteFile(t, "log.csv", "time,x,y,color\n1,0,0,1\n2,31,31,2\n"), tab("replay"), map[string]any{"replay": replay.State{}}},
	}
	u := apptest.Start(t)
	u.ExpectErrors = true
	for round := range *editedRounds {
		work, values := works[round%len(works)], map[string]any{}
		for name, value := range work.values {
			values[state.Key("d1", name)] = odd(rand.New(rand.NewPCG(uint64(round), uint64(len(name)))), reflect.TypeOf(value))
		}
		stored, err := json.Marshal(map[string]any{
			"format": "vitrine-workspace", "version": 1, "values": values,
			"datasets": []any{map[string]any{"id": "d1", "name": "t", "kind": work.kind, "paths": []string{work.path}, "options": map[string]any{"as": work.kind}}},
			"layouts":  map[string]any{work.kind: map[string]any{"root": map[string]any{"children": work.panes}}},
		})
		must(t, err)
		t.Logf("%d: %s", round, stored)
		u.Drop(apptest.WriteFile(t, "edited.vitrine", string(stored)))
		if open := u.Datasets(); len(open) != 1 || string(open[0].Kind) != work.kind {
			t.Fatalf("it did not open: %v", u.Errors())
		}
	}
	for _, err := range u.Errors() {
		if regexp.MustCompile(`OpenGL|shader|released|fault in|runtime error`).MatchString(err.Error()) {
			t.Error(err)
		}
	}
}
