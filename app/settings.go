package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"vitrine/app/open"
	"vitrine/internal/output"
	"vitrine/loaders"
)

const (
	settingsVersion = 1
	recentsKept     = 8

	leastZoom, mostZoom = 0.75, 2.5
)

// settings is what the workbench keeps for a user, apart from any workspace.
type settings struct {
	Version int      `json:"version"`
	Recent  []recent `json:"recent"`
	Light   bool     `json:"light"`
	Zoom    float32  `json:"zoom"`

	path string // "" where they are not to be written
}

type recent struct {
	Paths   []string        `json:"paths"`
	Options loaders.Options `json:"options"`
}

// loadSettings leaves a file that it cannot read as it is, so that nothing in it is lost.
func (a *App) loadSettings() {
	a.settings = settings{Version: settingsVersion, Light: a.config.Light, Zoom: 1}
	if a.config.Home == "" {
		return
	}
	stored := settings{Zoom: 1, path: filepath.Join(a.config.Home, "settings.json")}
	if err := readVersioned(stored.path, settingsVersion, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.Fail(fmt.Errorf("%w; the default settings are used, and not saved", err))
		return
	}
	stored.Version, stored.Zoom = settingsVersion, min(max(stored.Zoom, leastZoom), mostZoom)
	stored.Recent = slices.DeleteFunc(stored.Recent, func(r recent) bool { return len(r.Paths) == 0 })
	a.settings = stored
}

func (a *App) saveSettings() {
	if a.settings.path == "" {
		return
	}
	if err := errors.Join(os.MkdirAll(a.config.Home, 0o700), writeJSON(a.settings.path, a.settings)); err != nil {
		a.settings.path = "" // once is enough to say so
		a.Fail(fmt.Errorf("the settings are not saved: %w", err))
	}
}

// remember puts files first among the recent ones.
func (a *App) remember(paths []string, opts loaders.Options) {
	if open.IsExample(paths[0]) {
		return
	}
	others := slices.DeleteFunc(slices.Clone(a.settings.Recent), func(r recent) bool { return slices.Equal(r.Paths, paths) })
	a.settings.Recent = append([]recent{{paths, opts}}, others[:min(len(others), recentsKept-1)]...)
	a.saveSettings()
}

// readVersioned reads a JSON file whose "version" is at most newest.
func readVersioned(path string, newest int, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var head struct{ Version int }
	if err = json.Unmarshal(content, &head); err == nil && head.Version > newest {
		return fmt.Errorf("%s: it is from a newer Vitrine (format %d; this one reads up to %d); update Vitrine to use it", path, head.Version, newest)
	}
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return fmt.Errorf("%s: it is damaged: %w", path, err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	return output.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}
