package parquet

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/columns"
)

const partsFormat = "Parquet folder"

func init() {
	loaders.Register(loaders.Format{Name: partsFormat, Kind: data.KindTable, Load: loadParts, Match: func(src *loaders.Source) loaders.Match {
		return loaders.SignatureIf(src.Dir && len(partsIn(src.Path, nil, nil)) > 0)
	}})
}

// part is a file of a partitioned table, with the keys and values that its folders name.
type part struct {
	path         string
	keys, values []string
	first, rows  int
}

// partName is how Spark, Dask, Arrow and DuckDB name the parts.
var partName = regexp.MustCompile(`^(part[-.]\d.*|[0-9a-f]{32}-\d+|data_\d+)\.parquet$`)

// partsIn lists a folder's parts, or none if it holds anything but parts, key=value folders and their writers' marks.
func partsIn(folder string, keys, values []string) (parts []part) {
	entries, _ := os.ReadDir(folder) // What cannot be read has no parts.
	if len(entries) > 0 && len(keys) == 0 && strings.HasPrefix(entries[0].Name(), "data_") && entries[0].Name() != "data_0.parquet" {
		return nil // DuckDB counts from 0, and people from 1 or by years
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		key, value, isPartition := strings.Cut(name, "=")
		switch {
		case entry.IsDir() && isPartition:
			if plain, err := url.PathUnescape(value); err == nil {
				value = plain
			}
			inner := partsIn(path, append(slices.Clip(keys), key), append(slices.Clip(values), value))
			if len(inner) == 0 {
				return nil
			}
			parts = append(parts, inner...)
		case name == "_delta_log": // its table is not all the files that are there
			return nil
		case name[0] == '.' || name[0] == '_':
		case !entry.IsDir() && (partName.MatchString(name) || len(keys) > 0 && filepath.Ext(name) == ".parquet"):
			parts = append(parts, part{path: path, keys: keys, values: values})
		default:
			return nil
		}
	}
	return parts
}

// with calls use on the open part, and names the part in any error.
func (p part) with(ctx context.Context, use func(*File) error) error {
	file, err := Open(ctx, &loaders.Source{Path: p.path})
	if err == nil {
		defer file.Close()
		err = use(file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.path, err)
	}
	return nil
}

// measure counts each part's rows, and returns the columns that all must have.
func measure(ctx context.Context, parts []part) (fields []arrow.Field, rows int, err error) {
	same := func(a, b arrow.Field) bool { return a.Name == b.Name && arrow.TypeEqual(a.Type, b.Type) }
	for i := range parts {
		err := parts[i].with(ctx, func(file *File) error {
			own := file.fields(file.allPlaces())
			if i == 0 {
				fields = own
			}
			if !slices.EqualFunc(own, fields, same) || !slices.Equal(parts[i].keys, parts[0].keys) {
				return fmt.Errorf("its columns differ from those of %s; open the files one by one", parts[0].path)
			}
			parts[i].rows = file.Starts(0, file.NumRowGroups())[file.NumRowGroups()]
			return nil
		})
		if err != nil {
			return nil, 0, err
		}
		parts[i].first, rows = rows, rows+parts[i].rows
	}
	return fields, rows, nil
}

func loadParts(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	parts := partsIn(sources[0].Path, nil, nil)
	if len(parts) == 0 {
		return nil, os.ErrNotExist
	}
	fields, rows, err := measure(ctx, parts)
	if err != nil {
		return nil, err
	}
	builders, err := columns.FromArrow(fields, int64(rows), opts)
	if err != nil {
		return nil, err
	}
	err = parallel.Steps(ctx, len(parts), func(i int) error {
		return parts[i].with(ctx, func(file *File) error {
			starts := file.Starts(0, file.NumRowGroups())
			if starts[len(starts)-1] != parts[i].rows || len(file.allPlaces()) != len(fields) {
				return columns.ErrRewritten
			}
			return file.fill(progress.Quiet(ctx), builders, file.allPlaces(), 0, starts, parts[i].first)
		})
	})
	if err != nil {
		return nil, err
	}
	for level, key := range parts[0].keys {
		if !slices.ContainsFunc(fields, func(f arrow.Field) bool { return f.Name == key }) {
			builder, err := partitionColumn(parts, level, opts)
			if err != nil {
				return nil, err
			}
			builders = append(builders, builder)
		}
	}
	return columns.Finish(ctx, partsFormat, rows, builders)
}

// partitionColumn gives each row the value that a level of its folders names, typed by the rules for CSV.
func partitionColumn(parts []part, level int, opts loaders.Options) (*columns.Builder, error) {
	opts.Null = append(slices.Clip(opts.Null), "__HIVE_DEFAULT_PARTITION__", "NULL")
	column, err := cells.Alone(parts[0].keys[level], opts, func(column *cells.Column) error {
		const blockRows = 1 << 16
		for _, p := range parts {
			for done := 0; done < p.rows; done += blockRows {
				if err := column.Add(p.first+done, slices.Repeat(p.values[level:level+1], min(blockRows, p.rows-done))); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return column.Build(), nil
}
