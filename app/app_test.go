package app_test

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/assets/examples"
	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/panels/state"
)

func TestFirstScreenOpensAnExample(t *testing.T) {
	u := apptest.Start(t)
	u.Look("welcome")
	head := examples.All()[slices.IndexFunc(examples.All(), func(e examples.Example) bool { return e.Name == "head" })]
	u.Click(head.Title)
	u.Expect("3D view", "Axial", "Coronal", "Sagittal", "triangles")
	if title := u.Screen.Frame().Title; title != "head — Vitrine" {
		t.Errorf("the title is %q", title)
	}
	u.Click("File")
	u.Look("menu")
	u.Press("Esc")
	u.Press("F1")
	u.Expect("Ctrl+O", "Orbit")
	u.Look("help")
}

func TestSwitchingAndClosingFreesTheGPU(t *testing.T) {
	folder := t.TempDir()
	apptest.WriteBall(t, filepath.Join(folder, "first.npy"), 20)
	apptest.WriteBall(t, filepath.Join(folder, "second.npy"), 24)
	u := apptest.Start(t, folder)
	var kept int // what the device keeps for good, such as look-up tables
	for round := range 2 {
		u.Click("first.npy")
		if title := u.Screen.Frame().Title; title != "first.npy — Vitrine" {
			t.Errorf("the title is %q", title)
		}
		before := u.GPU().Usage().Bytes
		u.Click("Close first.npy", "Close second.npy")
		u.WaitUntil("the engine is idle", u.GPU().Idle)
		u.Expect("Drop files", "Recent", "second.npy")
		after := u.GPU().Usage()
		if after.Bytes > before/100 || round > 0 && after.Objects != kept {
			t.Errorf("round %d: %+v are left of %d bytes", round, after, before)
		}
		kept = after.Objects
		u.Drop(folder)
	}
}

func TestABadFileLeavesTheRestOpen(t *testing.T) {
	good, bad := filepath.Join(t.TempDir(), "good.npy"), filepath.Join(t.TempDir(), "cut.npy")
	apptest.WriteBall(t, good, 16)
	apptest.WriteBall(t, bad, 16)
	if err := os.Truncate(bad, 500); err != nil {
		t.Fatal(err)
	}
	u := apptest.Start(t, good)
	u.ExpectErrors = true
	u.Drop(bad)
	u.Expect(bad+": ", "good.npy", "triangles")
	u.Look("bad-file")
	u.WaitUntil("working on has folded the error away", func() bool {
		u.ClickAt(image.Pt(500, 790))
		return !u.Sees(bad)
	})
	u.Look("error-folded")
	u.Click("1 error")
	if u.Click("Dismiss"); u.Sees(bad) || len(u.Datasets()) != 1 {
		t.Errorf("the screen shows %q", u.Texts())
	}
}

func TestFileDialogAndRecentFiles(t *testing.T) {
	folder, config := t.TempDir(), app.Config{Interactive: true, Home: t.TempDir()}
	apptest.WriteBall(t, filepath.Join(folder, "größe 1.npy"), 16)
	t.Run("dialog", func(t *testing.T) {
		u := apptest.StartWith(t, config)
		u.Press("Ctrl+O")
		u.Enter("Path", folder)
		u.Click("größe 1.npy")
		u.Look("file-dialog")
		u.Click("Open")
		u.Expect("triangles")
	})
	t.Run("next start", func(t *testing.T) {
		u := apptest.StartWith(t, config)
		u.Click("größe 1.npy")
		u.Expect("triangles")
	})
}

func TestNewerSettingsAreLeftAlone(t *testing.T) {
	home := t.TempDir()
	path, newer := filepath.Join(home, "settings.json"), `{"version": 999, "recent": 3}`
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	workbench, err := app.StartHeadless(image.Pt(640, 400), 1, app.Config{Home: home})
	if err != nil {
		t.Fatal(err)
	}
	defer workbench.Close()
	ball := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, ball, 8)
	workbench.Drop([]string{ball})
	if err := workbench.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	if now, _ := os.ReadFile(path); string(now) != newer || len(workbench.Errors()) != 1 || len(workbench.Datasets()) != 1 {
		t.Errorf("the file holds %s; errors: %v", now, workbench.Errors())
	}
}

func TestDocking(t *testing.T) {
	u := apptest.StartOnBall(t)
	first := u.Find("slice-axial viewport")

	u.Screen.Move(u.At("XY slice tab", 0.3, 0.5), 0)
	u.Hold(u.At("3D viewport", 0.05, 0.5))
	u.Look("dock-preview")
	u.Release()
	if slice, view := u.Find("slice-axial viewport"), u.Find("3D viewport"); slice.Max.X > view.Min.X || slice.Dy() < view.Dy() {
		t.Errorf("the slice at %v is not left of the 3D view at %v", slice, view)
	}

	u.Drag(u.At("XY slice tab", 0.3, 0.5), u.At("3D viewport", 0.5, 0.5))
	if len(u.FindAll("3D viewport")) != 0 {
		t.Error("the 3D view is not behind the tab dropped on it")
	}
	u.ClickAt(u.At("3D view tab", 0.3, 0.5))
	u.Press("Ctrl+M")
	if view := u.Find("3D viewport"); view.Dx() != 1280 || u.Sees("YZ slice") {
		t.Errorf("maximised, the view is at %v", view)
	}
	u.Click("Restore the panels")

	u.Screen.Move(u.At("YZ slice tab", 0.3, 0.5), 0)
	if u.Click("Close YZ slice"); u.Sees("YZ slice") {
		t.Error("the closed panel still shows")
	}
	u.Click("Panels", "YZ slice")
	u.Find("slice-sagittal viewport")

	u.Click("Panels", "Reset the layout")
	if got := u.Find("slice-axial viewport"); got != first {
		t.Errorf("after a reset the slice is at %v, not %v", got, first)
	}
	edge := image.Pt(first.Min.X-1, first.Min.Y+30)
	u.Drag(edge, edge.Sub(image.Pt(100, 0)))
	if moved := first.Min.X - u.Find("slice-axial viewport").Min.X; moved < 98 || moved > 102 {
		t.Errorf("the splitter moved %d pixels", moved)
	}
}

func TestTheWorkspaceSurvivesJSON(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Drag(u.At("3D viewport", 0.5, 0.5), u.At("3D viewport", 0.6, 0.4))
	u.Click("Region box")
	u.Enter("Region x to", "12")
	u.Enter("Level value", "3.5")
	u.ClickAt(u.At("slice-axial viewport", 0.4, 0.4))
	u.Press("=")
	u.Press("C")
	u.Screen.Move(image.Point{}, 0)
	u.Wait()
	set, shown := u.Store().Workspace(), u.Look("round-trip")
	stored, err := json.Marshal(set)
	var restored state.Workspace
	if err != nil || json.Unmarshal(stored, &restored) != nil || !reflect.DeepEqual(restored, set) || len(set.Values) != 3 {
		t.Fatalf("%v: %s came back as %+v", err, stored, restored)
	}
	views := []image.Rectangle{u.Find("3D viewport"), u.Find("slice-axial viewport")}
	for values, same := range map[*state.Workspace]bool{{}: false, &restored: true} {
		u.Store().Do(state.Command{Apply: func(w *state.Workspace) { w.Values = values.Values }})
		u.Wait()
		for _, view := range views {
			if (apptest.Changed(shown, u.Look("restored"), view) == 0) != same {
				t.Errorf("with values %s, the picture at %v should be the same: %v", values.Values, view, same)
			}
		}
	}
}

func TestBareSamplesAskForTheirShapeAndTakeAGeometry(t *testing.T) {
	samples := make([]byte, 8*6*4)
	samples[8*6+8+3] = 200
	u := apptest.Start(t, apptest.WriteFile(t, "block.raw", string(samples)))
	u.Expect("192 bytes do not say")
	u.Screen.Type("8 x 6 x 4")
	u.Look("raw-form")
	u.Enter("type", "uint8")
	u.Expect("8 × 6 × 4, uint8", "1 is assumed", "XY slice")
	u.Enter("Level value", "50")
	u.Click("Load options…", "spacing")
	u.Screen.Type("0.5,0.5,2")
	u.Enter("orientation", "LPS")
	u.Expect("0.5 × 0.5 × 2", "Axial", "triangles")
	if len(u.Datasets()) != 1 || level(u) != 50 {
		t.Errorf("%d datasets are open, at the level %g", len(u.Datasets()), level(u))
	}
}

func TestTheOptionsFormKeepsSpellingsOfNull(t *testing.T) {
	u, nulls := apptest.Start(t), []string{"<none>", `\N`, "n, a"}
	u.Open(loaders.Options{Null: nulls}, apptest.WriteFile(t, "t.csv", "a,b\n1,<none>\n2,x\n"))
	u.Wait()
	u.Click("File", "Load options…")
	u.Enter("footer", "0")
	var stored loaders.Options
	must(t, json.Unmarshal(u.Datasets()[0].Options, &stored))
	if stored.Footer == nil || !slices.Equal(stored.Null, nulls) {
		t.Errorf("%+v is stored", stored)
	}
}

func TestAMenuByKeyboardAlone(t *testing.T) {
	u := apptest.Start(t)
	// Past the first screen's buttons, Tab reaches the menu bar; Shift+Tab does so from its end.
	for _, keys := range []string{"Shift+Tab", "Enter", "Down", "Enter"} {
		u.Press(keys)
	}
	u.Expect("Drag a tab")
}

func TestAQuestionIsAnsweredWithTheKeyboardAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "days.csv")
	if err := os.WriteFile(path, []byte("day,n\n01/02/2024,1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	// The stops of Tab are the two choices, Cancel and the dialog itself, and nothing behind it.
	for keys, want := range map[string]string{"Down Down": "2024-01-02", "Tab": "2024-02-01", "Tab Tab Tab Tab Tab Tab": "2024-01-02", "Shift+Tab Tab": "2024-02-01"} {
		t.Run(keys, func(t *testing.T) {
			u := apptest.StartWith(t, app.Config{Interactive: true})
			u.Drop(path)
			for name := range strings.FieldsSeq(keys + " Enter") {
				u.Press(name)
			}
			if len(u.Datasets()) != 1 || u.Datasets()[0].Data.(*data.Table).Columns[0].Text(0) != want {
				t.Errorf("the screen shows %q", u.Texts())
			}
		})
	}
}
