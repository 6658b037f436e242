// Package open turns what a user names, files, folders and examples alike, into datasets.
package open

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"vitrine/assets/examples"
	"vitrine/engine/data"
	"vitrine/internal/handoff"
	"vitrine/internal/memory"
	"vitrine/internal/ssh"
	"vitrine/loaders"
	_ "vitrine/loaders/connection" // registers itself
	_ "vitrine/loaders/events"     // registers itself
	_ "vitrine/loaders/snapshots"  // registers its formats
	_ "vitrine/loaders/tables"     // registers its formats
	_ "vitrine/loaders/volumes"    // registers its formats
)

// IsExample reports whether a path names a built-in example.
func IsExample(path string) bool { return strings.HasPrefix(path, examples.Prefix) }

// IsName reports whether a path is a name that means the same in any folder: of an example, or of a user's simulation.
func IsName(path string) bool {
	return IsExample(path) || strings.HasPrefix(path, data.SimulationPrefix)
}

// IsRemote reports whether a path names a run's connection file on another machine, and no file here.
func IsRemote(path string) bool {
	if !LooksRemote(path) {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}

// LooksRemote reports whether a path is USER@HOST:FILE or HOST:FILE.json. Other names with a colon are more likely mistyped than remote.
func LooksRemote(path string) bool {
	login, file, ok := ssh.Split(path)
	return ok && !IsName(path) && (strings.Contains(login, "@") || strings.EqualFold(filepath.Ext(file), ".json"))
}

// IsFile reports whether a path is one of this machine's file system.
func IsFile(path string) bool { return !IsName(path) && !IsRemote(path) }

// Split sorts paths into datasets, each a list of paths for Dataset.
func Split(opts loaders.Options, paths ...string) [][]string {
	var lists [][]string
	var files []string
	for _, path := range paths {
		switch {
		case IsExample(path):
			for _, part := range examples.Split(path) {
				lists = append(lists, []string{part})
			}
		case !IsFile(path):
			lists = append(lists, []string{path})
		default:
			files = append(files, path)
		}
	}
	return append(lists, loaders.Split(opts, files...)...)
}

// Dataset reads the one dataset that the paths make up.
func Dataset(ctx context.Context, opts loaders.Options, paths ...string) (data.Dataset, error) {
	if len(paths) == 1 && IsExample(paths[0]) {
		return examples.Open(ctx, paths[0])
	}
	if len(paths) == 1 && IsRemote(paths[0]) {
		return &data.Connection{Remote: paths[0]}, nil // so that a workspace logs in nowhere unasked
	}
	defer memory.Frugal()()
	if len(paths) == 1 && IsName(paths[0]) {
		name := strings.TrimPrefix(paths[0], data.SimulationPrefix)
		if err := handoff.CheckName(name); err != nil {
			return nil, fmt.Errorf("%s: %w", paths[0], err)
		}
		return &data.Simulation{Name: name}, nil
	}
	return loaders.Open(ctx, opts, paths...)
}

// Name returns what a dataset is called: its file's name, or its folder's if it has many files.
func Name(paths []string) string {
	const pair = 2 // a header and its data go by the header's name
	if len(paths) > pair {
		return filepath.Base(filepath.Dir(paths[0]))
	}
	if _, file, _ := ssh.Split(paths[0]); LooksRemote(paths[0]) {
		return filepath.Base(file)
	}
	return filepath.Base(strings.TrimPrefix(strings.TrimPrefix(paths[0], examples.Prefix), data.SimulationPrefix))
}

// Folder says where a path leads, for the eye.
func Folder(path string) string {
	if login, file, _ := ssh.Split(path); LooksRemote(path) {
		return login + ":" + strings.TrimSuffix(file, filepath.Base(file))
	}
	return filepath.Dir(path)
}
