package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// readVersioned reads a JSON file whose "version" is at most newest.
func readVersioned(path string, newest int, into any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const mostBytes = 64 << 20
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), mostBytes))
	if err != nil {
		return err
	} else if len(content) == mostBytes {
		return fmt.Errorf("%s: it is larger than %d MB, which no file of Vitrine's is", path, mostBytes>>20)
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
