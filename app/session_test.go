package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
)

// window opens a workbench that keeps its session, and runs a test in it.
func window(t *testing.T, home string, use func(*testing.T, *apptest.User)) {
	t.Run("window", func(t *testing.T) {
		u := apptest.StartWith(t, app.Config{Interactive: true, Home: home})
		u.KeepSession(true)
		u.Wait()
		use(t, u)
	})
}

func TestTwoWindowsKeepTheirOwnSessionsAndShareTheSettings(t *testing.T) {
	home := t.TempDir()
	one, two := apptest.WriteFile(t, "one.csv", "a\n1\n"), apptest.WriteFile(t, "two.csv", "a\n2\n")
	window(t, home, func(t *testing.T, first *apptest.User) {
		window(t, home, func(_ *testing.T, second *apptest.User) {
			second.Drop(two)
			second.Click("View", "Light theme")
		})
		first.Drop(one)
	})
	stored, err := os.ReadFile(filepath.Join(home, "settings.json"))
	for _, part := range []string{one, two, `"light": true`} {
		if !strings.Contains(string(stored), part) {
			t.Errorf("the settings lack %s: %s, %v", part, stored, err)
		}
	}
	expect := func(t *testing.T, u *apptest.User, path string) {
		if open := u.Store().Workspace().Datasets; len(open) != 1 || open[0].Paths[0] != path {
			t.Errorf("%v came back, not %s", open, path)
		}
	}
	window(t, home, func(t *testing.T, first *apptest.User) {
		expect(t, first, one)
		window(t, home, func(t *testing.T, second *apptest.User) { expect(t, second, two) })
	})
}
