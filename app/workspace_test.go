package app_test

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/engine/data"
	"vitrine/panels/iso"
	"vitrine/panels/state"
)

func level(u *apptest.User) float64 { return apptest.Stored[state.Volume](u, "volume").Level }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestUndoAndRedo(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Enter("Level value", "2")
	u.Drag(u.At("Level", 0.3, 0.5), u.At("Level", 0.9, 0.5))
	dragged := level(u)
	u.Click("Panels", "YZ slice")
	u.Press("Ctrl+W")
	u.Expect("Drop files")
	u.Press("Ctrl+Z")
	u.Press("Ctrl+Z")
	u.Expect("triangles", "YZ slice")
	if u.Press("Ctrl+Z"); level(u) != 2 {
		t.Errorf("undoing the drag left the level at %g", level(u))
	}
	if u.Click("Edit", "Redo"); level(u) != dragged {
		t.Errorf("redoing it left the level at %g, not %g", level(u), dragged)
	}
}

func TestSavingAfterAnUndoGoesToTheLatestFile(t *testing.T) {
	u, folder := apptest.StartOnBall(t), t.TempDir()
	saveAs := func(name string) {
		u.Press("Ctrl+Shift+S")
		u.Enter("File name", filepath.Join(folder, name))
	}
	expectAfter := func(keys, name string) {
		if u.Press(keys); u.Store().Workspace().File != filepath.Join(folder, name) {
			t.Errorf("after %s it would save to %q, not %s", keys, u.Store().Workspace().File, name)
		}
	}
	saveAs("kept")
	u.Enter("Level value", "2")
	saveAs("draft")
	expectAfter("Ctrl+Z", "draft.vitrine")
	u.Drop(filepath.Join(folder, "kept.vitrine"))
	saveAs("other")
	expectAfter("Ctrl+Z", "draft.vitrine")
	expectAfter("Ctrl+Shift+Z", "other.vitrine")
}

func TestAWorkspaceMovesWithItsDataAndFindsWhatIsLost(t *testing.T) {
	root := t.TempDir()
	first, second := filepath.Join(root, "first"), filepath.Join(root, "second")
	must(t, os.MkdirAll(filepath.Join(first, "data"), 0o700))
	apptest.WriteBall(t, filepath.Join(first, "data", "ball.npy"), 16)
	u := apptest.Start(t, filepath.Join(first, "data"))
	u.Enter("Level value", "3.25")
	u.Click("3D viewport")
	u.Press("Ctrl+D")
	u.Press("Ctrl+S")
	u.Enter("File name", filepath.Join(first, "study"))
	u.Press("Ctrl+N")

	must(t, os.Rename(first, second))
	u.Drop(filepath.Join(second, "study.vitrine"))
	if u.Expect("3D view 2", "triangles"); level(u) != 3.25 {
		t.Errorf("the level came back as %g", level(u))
	}

	u.Press("Ctrl+N")
	must(t, os.Rename(filepath.Join(second, "data"), filepath.Join(root, "elsewhere")))
	u.ExpectErrors = true
	u.Drop(filepath.Join(second, "study.vitrine"))
	u.Look("missing")
	u.Click("Dismiss", "Locate…")
	u.Enter("Path", filepath.Join(root, "elsewhere"))
	u.Click("Open this folder")
	if u.Expect("3D view 2", "triangles"); level(u) != 3.25 {
		t.Errorf("after locating, the level is %g", level(u))
	}
}

func TestWorkspacesThatCannotBeOpenedChangeNothing(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.ExpectErrors = true
	for want, content := range map[string]string{
		"newer Vitrine": `{"format": "vitrine-workspace", "version": 2, "datasets": 7}`,
		"damaged":       `{"format": "vitrine-workspace", "version": 1, "datasets": [`,
		"no path":       `{"format": "vitrine-workspace", "version": 1, "datasets": [{"id": "d1"}]}`,
	} {
		path := filepath.Join(t.TempDir(), "bad.vitrine")
		must(t, os.WriteFile(path, []byte(content), 0o600))
		u.Drop(path)
		u.Expect(want, "ball.npy")
		if now, _ := os.ReadFile(path); string(now) != content {
			t.Errorf("the file now holds %s", now)
		}
	}
	u.Click("Help", "Messages")
	u.Look("log")
}

func TestTheLastStateComesBackAfterAKill(t *testing.T) {
	home, survivor := t.TempDir(), t.TempDir()
	ball := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, ball, 16)
	t.Run("first", func(t *testing.T) {
		u := apptest.StartWith(t, app.Config{Interactive: true, Home: home})
		u.KeepSession(true)
		u.Drop(ball)
		u.Enter("Level value", "1.75")
		// What is on the disk while the workbench still runs is what a kill would leave.
		u.WaitUntil("the session is on disk", func() bool {
			stored, _ := os.ReadFile(filepath.Join(home, "session.vitrine"))
			return bytes.Contains(stored, []byte("1.75")) && os.WriteFile(filepath.Join(survivor, "session.vitrine"), stored, 0o600) == nil
		})
	})
	for _, resume := range []bool{true, false} {
		t.Run("next", func(t *testing.T) {
			u := apptest.StartWith(t, app.Config{Interactive: true, Home: survivor})
			u.KeepSession(resume)
			if u.Wait(); !resume {
				u.Expect("Drop files")
				u.Click("File", "Reopen the earlier session")
			} else {
				u.Press("Ctrl+N")
				u.Click("File", "Reopen the earlier session")
			}
			if u.Expect("triangles"); level(u) != 1.75 {
				t.Errorf("the level came back as %g", level(u))
			}
		})
	}
}

func TestAFileThatChangesIsReloadedInItsView(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, path, 16)
	u := apptest.Start(t, path)
	u.Enter("Level value", "2.5")
	apptest.WriteBall(t, path, 20)
	u.WaitUntil("the new array shows", func() bool { return u.Sees("20 × 20 × 20") && u.Settled() })
	if u.Expect("triangles"); level(u) != 2.5 {
		t.Errorf("the level is %g", level(u))
	}
}

func TestAFileThatChangesInsideAFolderIsNoticed(t *testing.T) {
	folder := filepath.Dir(apptest.WriteFile(t, ".zarray", `{"shape": [2, 2, 2], "chunks": [2, 2, 2], "dtype": "|u1"}`))
	chunk := filepath.Join(folder, "0.0.0")
	must(t, os.WriteFile(chunk, []byte("abcdefgh"), 0o600))
	u := apptest.Start(t, folder)
	must(t, os.WriteFile(chunk, []byte("abcdefgz"), 0o600))
	u.WaitUntil("the new value shows", func() bool { return u.Datasets()[0].Data.(*data.Volume).At(0, 1, 1, 1) == 'z' })
}

func TestTheDataOfADetachedHeaderIsWatched(t *testing.T) {
	header := apptest.WriteFile(t, "a.nhdr", "NRRD0004\ntype: uchar\nsizes: 2 2 2\nencoding: raw\ndata file: samples\n")
	samples := filepath.Join(filepath.Dir(header), "samples")
	must(t, os.WriteFile(samples, []byte("abcdefgh"), 0o600))
	u := apptest.Start(t, header)
	must(t, os.WriteFile(samples, []byte("abcdefgz"), 0o600))
	u.WaitUntil("the new value shows", func() bool { return u.Datasets()[0].Data.(*data.Volume).At(0, 1, 1, 1) == 'z' })
}

func TestAPresentationGlidesAndGivesTheWorkBack(t *testing.T) {
	u := apptest.StartOnBall(t)
	for i, at := range []string{"8", "2"} {
		u.Enter("Level value", at)
		u.Click([]string{"Look from x", "Look from z"}[i])
		u.Press("Ctrl+Enter")
	}
	u.Click("Move scene 2 up")
	u.Enter("Caption of scene 1", "The wide shell, 東京")
	u.Enter("Level value", "5")
	u.Look("scenes")
	u.Press("F5")
	if u.Expect("The wide shell", "1 / 2"); level(u) != 2 || !u.Screen.Frame().FullScreen || u.Sees("Datasets") {
		t.Errorf("the first scene has the level %g, and shows %q", level(u), u.Texts())
	}
	u.Look("presenting")
	u.Screen.Key("→", 0)
	u.WaitUntil("the glide is under way", func() bool { return level(u) > 2 })
	if camera := apptest.Stored[iso.State](u, "iso").Camera; level(u) < 8 && (camera.Elevation <= 0 || camera.Elevation >= 1.5708) {
		t.Errorf("at the level %g, the camera is at %+v", level(u), camera)
	}
	if u.Wait(); level(u) != 8 {
		t.Errorf("the second scene has the level %g", level(u))
	}
	if u.Press("Esc"); level(u) != 5 || u.Screen.Frame().FullScreen {
		t.Errorf("afterwards the level is %g", level(u))
	}
}

func TestPaletteThemeZoomAndPictureExport(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Press("Ctrl+K")
	u.Look("palette")
	u.Screen.Type("light th")
	u.Press("Enter")
	if corner := u.Look("light").RGBAAt(600, 100); corner.R < 250 {
		t.Errorf("in the light theme the viewport is %v", corner)
	}
	before := u.Find("File").Dy()
	u.Press("Ctrl+=")
	u.Press("Ctrl+=")
	if after := u.Find("File").Dy(); after*4 != before*5 {
		t.Errorf("zooming by a quarter took a button from %d to %d pixels", before, after)
	}

	path := filepath.Join(t.TempDir(), "figure.png")
	u.Press("Ctrl+P")
	u.Enter("Width", "900")
	u.Enter("Height", "500")
	u.Look("picture-dialog")
	u.Click("Export…")
	u.Enter("File name", strings.TrimSuffix(path, ".png"))
	if picture := apptest.ReadPNG(t, path); picture.Bounds() != image.Rect(0, 0, 900, 500) || picture.At(450, 250) == picture.At(890, 10) || picture.At(890, 490) != picture.At(890, 10) {
		t.Errorf("the picture of %v is not a bare ball of that size", picture.Bounds())
	}
}

func TestTheTourGoesThroughEveryKindOfPanel(t *testing.T) {
	u := apptest.StartWith(t, app.Config{})
	u.StartTour()
	var seen []string
	for i := range u.Store().Workspace().Scenes {
		u.Wait()
		u.Look(fmt.Sprint("tour-", i))
		seen = append(seen, u.Texts()...)
		u.Press("Right")
	}
	for _, panel := range []string{"3D viewport", "slice-axial viewport", "SQL text", "Cells", "Heatmap cells", "Replay tab", "Monitor tab"} {
		if !slices.Contains(seen, panel) {
			t.Errorf("the tour never shows %q", panel)
		}
	}
	if u.Press("Esc"); len(u.Store().Workspace().Layouts) > 0 {
		t.Errorf("the tour left its layouts behind: %v", u.Store().Workspace().Layouts)
	}
}

func TestTheTourTakesThePlaceOfOtherDataAndGivesItBack(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "mine.csv", "a,b\n1,2\n"))
	u.Click("Present", "Take the tour")
	u.Expect("A scan, live on the GPU")
	u.Press("Esc")
	u.Press("Ctrl+Z")
	u.Expect("1 row")
}
