package loaders

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"vitrine/engine/data"
)

// Open reads the one dataset that the paths make up: a file, a folder, or the parts of a whole.
func Open(ctx context.Context, opts Options, paths ...string) (data.Dataset, error) {
	groups := gather(paths, opts.As)
	for _, g := range groups {
		if g.err != nil {
			return nil, fmt.Errorf("%s: %w", g.paths[0], g.err)
		}
	}
	if len(groups) != 1 {
		return nil, fmt.Errorf("%s: there are %d datasets here; name one of them", strings.Join(paths, ", "), len(groups))
	}
	dataset, err := groups[0].format.Load(ctx, groups[0].sources, opts)
	if volume, ok := dataset.(*data.Volume); ok && err == nil {
		err = applyGeometry(volume, opts)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", groups[0].paths[0], err)
	}
	return dataset, nil
}

// Split sorts files and folders into datasets, each a list of paths for Open.
// A path that cannot be read makes a list of its own, so that Open reports it.
func Split(opts Options, paths ...string) [][]string {
	var lists [][]string
	for _, g := range gather(paths, opts.As) {
		lists = append(lists, g.paths)
	}
	return lists
}

// group is the files of one dataset, or one path and why it is none.
type group struct {
	format  *Format
	paths   []string
	sources []*Source
	err     error
}

type groupKey struct {
	format *Format
	key    string
}

type gatherer struct {
	as     data.Kind
	groups []*group
	byKey  map[groupKey]*group
}

// folderDepth bounds the search below a dropped folder, and so ends loops of links.
const folderDepth = 6

func gather(paths []string, as data.Kind) []*group {
	g := gatherer{as: as, byKey: map[groupKey]*group{}}
	for _, path := range paths {
		if err := g.add(path, folderDepth); err != nil {
			g.groups = append(g.groups, &group{paths: []string{path}, err: err})
		}
	}
	return g.groups
}

func (g *gatherer) add(path string, depth int) error {
	src, err := Probe(path)
	if err != nil {
		return err
	}
	format := identify(src, g.as, depth == folderDepth)
	switch {
	case format != nil:
		g.join(format, src)
		return nil
	case src.Dir:
		return g.addFolder(path, depth)
	case len(src.Head) == 0:
		return errors.New("the file is empty")
	}
	return fmt.Errorf("its content is in no format that Vitrine reads; save it as one of: %s", formatNames(g.as))
}

// addFolder passes over what is not data, as folders hold notes and scripts too.
func (g *gatherer) addFolder(path string, depth int) error {
	entries, err := os.ReadDir(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	found := false
	for _, entry := range entries {
		if depth > 0 && !strings.HasPrefix(entry.Name(), ".") && g.add(filepath.Join(path, entry.Name()), depth-1) == nil {
			found = true
		}
	}
	if !found {
		return fmt.Errorf("the folder holds no file in a format that Vitrine reads: %s", formatNames(g.as))
	}
	return nil
}

func (g *gatherer) join(format *Format, src *Source) {
	key := groupKey{format: format}
	if format.Key != nil {
		key.key = format.Key(src)
	}
	joined := g.byKey[key]
	if joined == nil || key.key == "" {
		joined = &group{format: format}
		g.byKey[key] = joined
		g.groups = append(g.groups, joined)
	}
	joined.paths = append(joined.paths, src.Path)
	joined.sources = append(joined.sources, src)
}
