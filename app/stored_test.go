package app

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/assets"
	"vitrine/panels/state"
)

// FuzzStoredFiles reads any bytes as a workspace and as settings. What can be read can be arranged, saved and read again.
func FuzzStoredFiles(f *testing.F) {
	f.Add(assets.Tour)
	f.Add([]byte("\ufeff" + `{"format": "vitrine-workspace", "version": 1, "work": "table", "layouts": {"table": {"root": {"children": [{"share": -1, "tabs": ["a"]}, {}]}}}}`))
	f.Add([]byte(`{"version": 1, "recent": [{"paths": ["a.csv"], "options": {"skip": 1}}, {}], "light": true, "zoom": 1e9}`))
	path := filepath.Join(f.TempDir(), "stored")
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if s, err := readSettings(path); err == nil && !(s.Zoom >= leastZoom && s.Zoom <= mostZoom) {
			t.Errorf("the zoom is %v", s.Zoom)
		}
		file, err := readWorkspace(path)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) {
				t.Error(err)
			}
			return
		}
		var w state.Workspace
		w.Replace(file.Workspace)
		treeOf(w).Arrange(image.Rect(0, 0, 800, 600), 2)
		if err := writeWorkspace(path, w); err != nil {
			t.Fatal(err)
		}
		if again, err := readWorkspace(path); err != nil || len(again.Datasets) != len(w.Datasets) || len(again.Scenes) != len(w.Scenes) {
			t.Errorf("it comes back as %+v, %v", again, err)
		}
	})
}
