// Package open turns what a user names, files, folders and examples alike, into datasets.
package open

import (
	"context"
	"path/filepath"
	"strings"

	"vitrine/assets/examples"
	"vitrine/engine/data"
	"vitrine/loaders"
)

// IsExample reports whether a path names a built-in example.
func IsExample(path string) bool { return strings.HasPrefix(path, examples.Prefix) }

// Split sorts paths into datasets, each a list of paths for Dataset.
func Split(opts loaders.Options, paths ...string) [][]string {
	var lists [][]string
	var files []string
	for _, path := range paths {
		if !IsExample(path) {
			files = append(files, path)
			continue
		}
		for _, part := range examples.Split(path) {
			lists = append(lists, []string{part})
		}
	}
	return append(lists, loaders.Split(opts, files...)...)
}

// Dataset reads the one dataset that the paths make up.
func Dataset(ctx context.Context, opts loaders.Options, paths ...string) (data.Dataset, error) {
	if len(paths) == 1 && IsExample(paths[0]) {
		return examples.Open(ctx, paths[0])
	}
	return loaders.Open(ctx, opts, paths...)
}

// Name returns what a dataset is called: its file's name, or its folder's if it has many files.
func Name(paths []string) string {
	const pair = 2 // a header and its data go by the header's name
	if len(paths) > pair {
		return filepath.Base(filepath.Dir(paths[0]))
	}
	return filepath.Base(strings.TrimPrefix(paths[0], examples.Prefix))
}
