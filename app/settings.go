package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"vitrine/app/open"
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

	path    string // "" where they are not to be written
	failing bool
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
	stored, err := readSettings(filepath.Join(a.config.Home, "settings.json"))
	if err != nil {
		a.Fail(fmt.Errorf("%w; the default settings are used, and not saved", err))
		return
	}
	a.settings = stored
}

func readSettings(path string) (settings, error) {
	stored := settings{Zoom: 1, path: path}
	if err := readVersioned(path, settingsVersion, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stored, err
	}
	stored.Version, stored.Zoom = settingsVersion, min(max(stored.Zoom, leastZoom), mostZoom)
	stored.Recent = slices.DeleteFunc(stored.Recent, func(r recent) bool { return len(r.Paths) == 0 })
	return stored, nil
}

// changeSettings makes a change to this window's settings and to those on disk, which other windows change too.
func (a *App) changeSettings(change func(*settings)) {
	if change(&a.settings); a.settings.path == "" {
		return
	}
	stored, err := readSettings(a.settings.path)
	if err == nil {
		change(&stored)
		a.settings.Recent = stored.Recent
		err = cmp.Or(os.MkdirAll(a.config.Home, 0o700), writeJSON(stored.path, stored))
	}
	if err != nil && !a.settings.failing { // once is enough to say so
		a.Fail(fmt.Errorf("the settings are not saved: %w", err))
	}
	a.settings.failing = err != nil
}

// remember puts files first among the recent ones.
func (a *App) remember(paths []string, opts loaders.Options) {
	if open.IsExample(paths[0]) {
		return
	}
	a.changeSettings(func(s *settings) {
		others := slices.DeleteFunc(slices.Clone(s.Recent), func(r recent) bool { return slices.Equal(r.Paths, paths) })
		s.Recent = append([]recent{{paths, opts}}, others[:min(len(others), recentsKept-1)]...)
	})
}
