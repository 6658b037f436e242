// Package csv reads and writes delimited text, such as CSV and TSV.
package csv

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/content"
	"vitrine/loaders/internal/delimited"
)

func init() {
	loaders.Register(loaders.Format{Name: "CSV", Kind: data.KindTable, Match: Match, Load: load})
}

// neverTables are the extensions of notes, scripts and settings, whose lines can be as regular as rows.
var neverTables = []string{".rst", ".tex", ".bib", ".html", ".xml", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg",
	".py", ".r", ".m", ".jl", ".sh", ".sql", ".go", ".c", ".h", ".cpp", ".js", ".bval", ".bvec", ".md5", ".sha256"}

// Match tells whether src is delimited text.
func Match(src *loaders.Source) loaders.Match {
	extension := content.Extension(src.Path)
	switch {
	case src.Dir || len(src.Head) == 0:
		return loaders.No
	case slices.Contains([]string{".csv", ".tsv", ".tab", ".psv"}, extension):
		return loaders.Plausible
	case slices.Contains(neverTables, extension) || content.IsBinary(src):
		return loaders.IfAsked
	}
	file, err := delimited.Sniff(src, loaders.Options{})
	if _, asks := errors.AsType[*loaders.ChoiceError](err); asks {
		file, err = delimited.Sniff(src, loaders.Options{Encoding: "latin1", Header: new(1), Skip: new(0)})
	}
	switch {
	case err != nil || !file.LooksLikeTable():
		return loaders.IfAsked
	case extension == ".md": // in a folder, it is a note
		return loaders.IfNamed
	}
	return loaders.Plausible
}

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	file, err := delimited.Sniff(sources[0], opts)
	if err != nil {
		return nil, err
	}
	all := make([]*cells.Column, len(file.Names))
	for i, name := range file.Names {
		if all[i], err = cells.NewColumn(name, opts); err != nil {
			return nil, err
		}
	}
	chosen := cells.Chosen(all, opts)
	var rows atomic.Int64
	err = cells.Settle(chosen, all, opts, file.Delimiter() != ';', func(pending []*cells.Column) error {
		wanted := cells.Among(pending, all)
		rows.Store(0)
		return file.Scan(ctx, wanted, func(block *delimited.Block) error {
			for i, column := range all {
				if !wanted[i] {
					continue
				} else if err := column.Add(block.Number, block.Columns[i]); err != nil {
					return err
				}
			}
			return cells.CheckGrowth(rows.Add(int64(block.Rows())), len(chosen), block.Reached)
		})
	})
	if err != nil {
		return nil, err
	}
	for len(all) > 1 && all[len(all)-1].Name == "" && all[len(all)-1].IsEmpty() {
		all = all[:len(all)-1] // made by a delimiter at the end of each line
	}
	table, err := cells.Table(ctx, "CSV", int(rows.Load()), chosen, all)
	if err != nil {
		return nil, err
	}
	table.Notes = file.Notes()
	return table, nil
}
