// Package events imports the history of a canvas from Reddit's dumps or any table, and reads and writes it packed.
package events

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/csv"
	"vitrine/loaders/internal/content"
	"vitrine/loaders/internal/delimited"
	"vitrine/loaders/parquet"
)

func init() {
	loaders.Register(loaders.Format{Name: "canvas history", Kind: data.KindEvents, Match: match, Key: key, Load: load})
	loaders.Register(loaders.Format{Name: packedFormat, Kind: data.KindEvents, Match: matchPacked, Load: loadPacked})
}

// dumps names the known dumps by their headers.
var dumps = map[string]string{}

func init() {
	for header, name := range map[string]string{
		"ts,user,x_coordinate,y_coordinate,color":      "r/place 2017",
		"ts,user_hash,x_coordinate,y_coordinate,color": "r/place 2017",
		"timestamp,user_id,pixel_color,coordinate":     "r/place 2022",
		"timestamp,user,coordinate,pixel_color":        "r/place 2023",
	} {
		dumps[headerKey(strings.Split(header, ","))] = name
	}
}

// headerKey is the same for the same columns in any order and spelling.
func headerKey(names []string) string {
	var plain []string
	for _, name := range names {
		if name != "" {
			plain = append(plain, plainName(name))
		}
	}
	slices.Sort(plain)
	return strings.Join(plain, ",")
}

// header returns the columns' names of a Parquet or text file, as far as they can be told without options.
func header(src *loaders.Source) []string {
	if parquet.Match(src) != loaders.No {
		file, err := parquet.Open(context.Background(), src)
		if err != nil {
			return nil
		}
		defer file.Close()
		return file.Names()
	}
	if csv.Match(src) < loaders.Plausible {
		return nil
	}
	// A dump has many parts, and its first line tells all.
	line, _, _ := bytes.Cut(src.Head, []byte("\n"))
	if names := strings.Split(string(line), ","); dumps[headerKey(names)] != "" {
		return names
	}
	file, err := delimited.Sniff(src, loaders.Options{Header: new(1)})
	if err != nil {
		return nil
	}
	return file.Names
}

// otherTables are read whole, by whichever format knows them.
var otherTables = []string{".arrow", ".feather", ".ipc", ".json", ".jsonl", ".ndjson"}

func match(src *loaders.Source) loaders.Match {
	switch {
	case src.Dir:
		return loaders.No
	case dumps[headerKey(header(src))] != "":
		return loaders.Refined
	case parquet.Match(src) != loaders.No || csv.Match(src) >= loaders.Plausible || slices.Contains(otherTables, content.Extension(src.Path)):
		return loaders.IfAsked
	}
	return loaders.No
}

// key makes one history of the files that have the same columns.
func key(src *loaders.Source) string { return headerKey(header(src)) }

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	began := time.Now()
	sources = slices.SortedFunc(slices.Values(sources), func(a, b *loaders.Source) int { return strings.Compare(a.Path, b.Path) })
	sources = slices.CompactFunc(sources, func(a, b *loaders.Source) bool { return a.Path == b.Path })
	imported, parts := &collection{}, shares(progress.Span(ctx, 0, 0.9), sources)
	err := parallel.For(ctx, len(sources), func(part int) error {
		err := imported.read(parts[part], part, sources[part], opts)
		if _, asks := errors.AsType[*loaders.ChoiceError](err); err != nil && len(sources) > 1 && !asks {
			return fmt.Errorf("in its part %s: %w", filepath.Base(sources[part].Path), err)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	events, err := imported.merge(progress.Span(ctx, 0.9, 1))
	if err != nil {
		return nil, err
	}
	if events.Format = dumps[key(sources[0])]; events.Format == "" {
		events.Format = "table"
	}
	events.ImportTime = time.Since(began)
	return events, nil
}

func (c *collection) read(ctx context.Context, part int, src *loaders.Source, opts loaders.Options) error {
	switch {
	case parquet.Match(src) != loaders.No:
		return c.readParquet(ctx, part, src, opts)
	case slices.Contains(otherTables, content.Extension(src.Path)):
		return c.readTable(ctx, part, src, opts)
	}
	return c.readText(ctx, part, src, opts)
}

// shares returns a context for each source, whose progress counts by its size.
func shares(ctx context.Context, sources []*loaders.Source) []context.Context {
	var lock sync.Mutex
	var done, total float64
	contexts := make([]context.Context, len(sources))
	for i, src := range sources {
		total += float64(src.Size)
		last := 0.0
		contexts[i] = progress.With(ctx, func(fraction float64) {
			lock.Lock()
			defer lock.Unlock()
			done, last = done+(fraction-last)*float64(src.Size), fraction
			progress.Report(ctx, done/total)
		})
	}
	return contexts
}
