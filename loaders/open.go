package loaders

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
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
	dataset, err := groups[0].load(ctx, opts)
	if volume, ok := dataset.(*data.Volume); ok && err == nil {
		err = applyGeometry(volume, opts)
	} else if table, ok := dataset.(*data.Table); ok && err == nil {
		dropUnwanted(table, opts)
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

func (g *group) load(ctx context.Context, opts Options) (_ data.Dataset, err error) {
	defer parallel.Recover(&err)
	return g.format.Load(ctx, g.sources, opts)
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
	for _, c := range g.examine(paths, true) {
		if err := g.add(c, folderDepth); err != nil {
			g.groups = append(g.groups, &group{paths: []string{c.path}, err: err})
		}
	}
	return g.groups
}

// candidate is a path, and the format that knows it, if any.
type candidate struct {
	path string
	src  *Source
	groupKey
	err error
}

// examine looks at the paths on all cores, as a series has thousands.
func (g *gatherer) examine(paths []string, named bool) []candidate {
	found := make([]candidate, len(paths))
	parallel.Each(len(paths), func(i int) {
		c := &found[i]
		defer parallel.Recover(&c.err)
		c.path = paths[i]
		if c.src, c.err = Probe(c.path); c.err != nil {
			return
		}
		if c.format = identify(c.src, g.as, named); c.format != nil && c.format.Key != nil {
			c.key = c.format.Key(c.src)
		}
	})
	return found
}

func (g *gatherer) add(c candidate, depth int) error {
	switch {
	case c.err != nil:
		return c.err
	case c.format != nil:
		g.join(c.groupKey, c.src)
		return nil
	case c.src.Dir:
		return g.addFolder(c.path, depth)
	case len(c.src.Head) == 0:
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
	var paths []string
	for _, entry := range entries {
		if depth > 0 && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	const batch = 1024 // so that the heads of what is no data are not all held
	found := false
	for some := range slices.Chunk(paths, batch) {
		for _, c := range g.examine(some, false) {
			found = g.add(c, depth-1) == nil || found
		}
	}
	if !found {
		return fmt.Errorf("the folder holds no file in a format that Vitrine reads: %s", formatNames(g.as))
	}
	return nil
}

func (g *gatherer) join(key groupKey, src *Source) {
	joined := g.byKey[key]
	if joined == nil || key.key == "" {
		joined = &group{format: key.format}
		g.byKey[key] = joined
		g.groups = append(g.groups, joined)
	}
	joined.paths = append(joined.paths, src.Path)
	joined.sources = append(joined.sources, src)
}
