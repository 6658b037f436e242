package dock_test

import (
	"encoding/json"
	"image"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"vitrine/internal/dock"
)

var (
	screen = image.Rect(0, 0, 1000, 600)
	model  = dock.Tree{Root: dock.Node{Children: []dock.Node{
		{Tabs: []string{"a"}},
		{Stacked: true, Children: []dock.Node{{Tabs: []string{"b"}}, {Tabs: []string{"c", "d"}}}},
	}}}
)

func boundsOf(tree dock.Tree, tab string) image.Rectangle {
	panes, _ := tree.Arrange(screen, 0)
	for _, pane := range panes {
		if slices.Contains(pane.Tabs, tab) {
			return pane.Bounds
		}
	}
	return image.Rectangle{}
}

func TestATabLandsWhereThePreviewShows(t *testing.T) {
	for _, at := range []image.Point{{10, 300}, {490, 300}, {250, 10}, {250, 590}, {250, 300}} {
		side, preview := dock.Landing(boundsOf(model, "a"), at)
		if got := boundsOf(model.Place("d", "a", side), "d"); got != preview || !at.In(got) {
			t.Errorf("dropped at %v: landed on %v, previewed %v", at, got, preview)
		}
	}
}

func TestReopenReturnsATabToItsPlace(t *testing.T) {
	for _, tab := range []string{"b", "c", "d"} {
		if got, want := boundsOf(model.Close(tab).Reopen(tab, model), tab), boundsOf(model, tab); got != want {
			t.Errorf("%s: got %v, want %v", tab, got, want)
		}
	}
}

func TestSplitterFollowsThePointerWithinBounds(t *testing.T) {
	_, splitters := model.Arrange(screen, 0)
	for x, want := range map[int]int{300: 300, -50: 80, 5000: 920} {
		if got := boundsOf(model.Drag(splitters[0], image.Pt(x, 0), 80), "a").Max.X; got != want {
			t.Errorf("dragged to %d: at %d, want %d", x, got, want)
		}
	}
}

func TestRandomEditsKeepEveryTabAndTileTheScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return string(rune('a' + random.IntN(7))) }
	tree, open := model, map[string]bool{"a": true, "b": true, "c": true, "d": true}
	for step := range 3000 {
		previous := tree
		stored, _ := json.Marshal(previous)
		switch tab := pick(); random.IntN(6) {
		case 0:
			tree = tree.Close(tab)
			delete(open, tab)
		case 1:
			tree, open[tab] = tree.Reopen(tab, model), true
		case 2:
			tree = tree.ToggleMaximized(tab)
		case 3:
			if _, splitters := tree.Arrange(screen, 0); len(splitters) > 0 {
				tree = tree.Drag(splitters[random.IntN(len(splitters))], image.Pt(random.IntN(1000), random.IntN(600)), 20)
			}
		default:
			tree, open[tab] = tree.Place(tab, pick(), dock.Side(random.IntN(5))), true
		}
		var restored dock.Tree
		if err := json.Unmarshal(stored, &restored); err != nil || !reflect.DeepEqual(restored, previous) {
			t.Fatalf("step %d: the tree before it changed, or does not survive JSON: %s", step, stored)
		}
		if got, want := slices.Sorted(slices.Values(tree.Tabs())), slices.Sorted(maps.Keys(open)); !slices.Equal(got, want) {
			t.Fatalf("step %d: tabs %v, want %v", step, got, want)
		}
		panes, _ := tree.Arrange(screen, 0)
		area := 0
		for _, pane := range panes {
			area += pane.Bounds.Dx() * pane.Bounds.Dy()
			if !pane.Bounds.In(screen) || !slices.Contains(pane.Tabs, pane.Active) {
				t.Fatalf("step %d: pane %+v", step, pane)
			}
		}
		if len(open) > 0 && area != screen.Dx()*screen.Dy() {
			t.Fatalf("step %d: panes cover %d pixels", step, area)
		}
	}
}
