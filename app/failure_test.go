package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/engine"
	"vitrine/internal/output/outputtest"
)

// expectOneMore fails unless what is done adds one error, which holds the text.
func expectOneMore(t *testing.T, u *apptest.User, text string, do func()) {
	t.Helper()
	before := len(u.Errors())
	if do(); len(u.Errors()) != before+1 || !strings.Contains(u.Errors()[before].Error(), text) {
		t.Errorf("got %q, want one message with %q", u.Errors()[before:], text)
	}
}

func TestAFullDiskIsOneMessageAndLosesNothing(t *testing.T) {
	if !outputtest.Alone(t) {
		return
	}
	home, ball := t.TempDir(), filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, ball, 12)
	u := apptest.StartWith(t, app.Config{Interactive: true, Home: home})
	u.ExpectErrors = true
	for _, c := range []struct{ input, keys, name string }{
		{ball, "Ctrl+E", "mesh.stl"}, {ball, "Ctrl+Shift+S", "work.vitrine"},
		{apptest.WriteFile(t, "t.csv", "a,b\n1,x\n2,y\n"), "Ctrl+E", "rows.parquet"},
	} {
		u.Drop(c.input)
		folder := t.TempDir()
		expectOneMore(t, u, c.name+": cannot be written", func() {
			u.Press(c.keys)
			outputtest.WithFullDisk(t, func() { u.Enter("File name", filepath.Join(folder, c.name)) })
		})
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("%v is left behind", left)
		}
	}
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
