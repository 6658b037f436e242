package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/output/outputtest"
	"vitrine/internal/video"
	"vitrine/loaders"
)

// expectOneMore fails unless what is done adds one error, which holds the text.
func expectOneMore(t *testing.T, u *apptest.User, text string, do func()) {
	t.Helper()
	before := len(u.Errors())
	if do(); len(u.Errors()) != before+1 || !strings.Contains(u.Errors()[before].Error(), text) {
		t.Errorf("got %q, want one message with %q", u.Errors()[before:], text)
	}
}

// eachExport opens each kind of data, and has try ask for each file that can be written of it.
func eachExport(t *testing.T, u *apptest.User, try func(name string, ask func())) {
	ball := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, ball, 12)
	offer := func(command string, names ...string) {
		for _, name := range names {
			if filepath.Ext(name) == ".mp4" && video.Extensions()[0] != ".mp4" {
				continue
			}
			try(name, func() {
				u.Press("Ctrl+K")
				u.Screen.Type(command)
				if u.Press("Enter"); len(u.FindAll("Width")) > 0 {
					u.Enter("Width", "32")
					u.Enter("Height", "32")
					u.Click("Export…")
				}
			})
		}
	}
	u.Drop(ball)
	offer("Export the surface", "mesh.stl", "mesh.obj", "mesh.glb")
	offer("Save the workspace as", "work.vitrine")
	offer("Export a picture", "picture.png")
	offer("Export a turntable", "turn.gif", "turn.mp4")
	u.Drop(apptest.WriteFile(t, "t.csv", "a,b\n1,a long text\n2,another\n"))
	offer("Export all rows", "rows.csv", "rows.parquet")
	offer("Export the figure", "plot.png", "plot.svg", "plot.pdf")
	u.Open(loaders.Options{As: data.KindEvents}, apptest.WriteFile(t, "log.csv", "time,x,y,color\n2022-04-01 12:00:00,0,0,#ff0000\n2022-04-01 13:00:00,31,31,#00ff00\n"))
	u.Wait()
	offer("Export the frame", "frame.png")
	offer("Export a time-lapse", "lapse.gif", "lapse.mp4")
	offer("Save as a packed log", "packed.parquet")
	u.Drop(apptest.WriteSnapshot(t, 100))
	offer("Save a snapshot", "step.gadget")
}

func TestAFullDiskIsOneMessageAndLosesNothing(t *testing.T) {
	if !outputtest.Alone(t) {
		return
	}
	home := t.TempDir()
	u := apptest.StartWith(t, app.Config{Interactive: true, Home: home})
	u.ExpectErrors = true
	eachExport(t, u, func(name string, ask func()) {
		path := apptest.WriteFile(t, name, outputtest.Earlier)
		expectOneMore(t, u, name+": cannot be written", func() {
			ask()
			u.Enter("File name", path)
			outputtest.WithFullDisk(t, func() { u.Click("Replace") })
		})
		outputtest.Untouched(t, filepath.Dir(path), name)
	})
	settings, _ := os.ReadFile(filepath.Join(home, "settings.json"))
	expectOneMore(t, u, "the settings are not saved", func() {
		outputtest.WithFullDisk(t, func() { u.Press("Ctrl+="); u.Press("Ctrl+=") })
	})
	if now, _ := os.ReadFile(filepath.Join(home, "settings.json")); len(now) == 0 || string(now) != string(settings) {
		t.Errorf("the settings are now %q", now)
	}
	u.Press("Ctrl+0")
	if now, _ := os.ReadFile(filepath.Join(home, "settings.json")); !strings.Contains(string(now), `"zoom": 1`+"\n") {
		t.Errorf("with room again, the settings are %q", now)
	}
}

func TestASessionOutlastsAFullDisk(t *testing.T) {
	if !outputtest.Alone(t) {
		return
	}
	home := t.TempDir()
	path := filepath.Join(home, "session.vitrine")
	window(t, home, func(_ *testing.T, u *apptest.User) { u.Drop(apptest.WriteFile(t, "one.csv", "a\n1\n")) })
	before, _ := os.ReadFile(path)
	window(t, home, func(t *testing.T, u *apptest.User) {
		u.ExpectErrors = true
		outputtest.WithFullDisk(t, func() {
			u.Press("Ctrl+Enter")
			u.WaitUntil("it says so", func() bool { return u.Sees("the session is not kept") })
		})
		left, _ := filepath.Glob(filepath.Join(home, ".session.vitrine*"))
		if now, _ := os.ReadFile(path); len(now) == 0 || string(now) != string(before) || len(left) > 0 {
			t.Errorf("the session is now %q, beside %v", now, left)
		}
	})
	window(t, home, func(t *testing.T, u *apptest.User) {
		if len(u.Store().Workspace().Scenes) != 1 {
			t.Error("the scene was not kept once there was room")
		}
	})
}

func TestAnExportIntoNoFolderIsOneMessage(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.ExpectErrors = true
	expectOneMore(t, u, "gone/mesh.stl: cannot be written", func() {
		u.Press("Ctrl+E")
		u.Enter("File name", filepath.Join(t.TempDir(), "gone/mesh.stl"))
	})
}

func TestRunningOutOfGPUMemoryIsAMessageAndTheWorkGoesOn(t *testing.T) {
	ball := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, ball, 64)
	for _, path := range []string{ball, "example:connectome", "example:canvas"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			u := apptest.StartWith(t, app.Config{Interactive: true, Limits: engine.Limits{Memory: 256 << 10}})
			u.ExpectErrors = true
			u.Drop(path)
			u.Look("no-memory-" + filepath.Base(path))
			if u.Expect("GPU memory"); len(u.Errors()) > 2 {
				t.Errorf("the messages are %q", u.Errors())
			}
			u.Press("Ctrl+N")
			u.Drop(apptest.WriteFile(t, "t.csv", "a,b\n1,x\n"))
			u.Expect("1 row")
		})
	}
}
