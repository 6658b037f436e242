// Package json reads JSON records: an array of objects, one object a line, or a table inside one object.
package json

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/internal/content"
	"vitrine/loaders/parquet"
)

func init() {
	loaders.Register(loaders.Format{Name: "JSON", Kind: data.KindTable, Match: match, Load: load})
}

var (
	records   = regexp.MustCompile(`^\s*(\[\s*\{\s*["}]|\{\s*"[^\n]*\}\s*\n\s*\{)`)
	anyObject = regexp.MustCompile(`^\s*\{\s*"`)
)

func match(src *loaders.Source) loaders.Match {
	if src.Dir || content.IsBinary(src) {
		return loaders.No
	}
	head, _ := content.Head(src, "", 16<<10) // What cannot be read matches nothing.
	extension := content.Extension(src.Path)
	if records.Match(head) || anyObject.Match(head) && (extension == ".jsonl" || extension == ".ndjson") {
		return loaders.Signature
	}
	if len(src.Head) > 0 && slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension) { // in a folder, it is more often settings or a scan's sidecar
		return loaders.IfNamed
	}
	return loaders.No
}

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	scratch, err := os.MkdirTemp("", "vitrine-")
	if err != nil {
		return nil, noScratch(err)
	}
	defer os.RemoveAll(scratch)
	plain, parsed := filepath.Join(scratch, "records.json"), filepath.Join(scratch, "records.parquet")
	if err := stage(progress.Span(ctx, 0, 0.2), sources[0], opts, plain); err != nil {
		return nil, err
	}
	if head, _ := content.Head(sources[0], opts.Encoding, 1<<10); anyObject.Match(head) && content.Extension(sources[0].Path) == ".json" {
		if err := unwrap(plain, opts); err != nil {
			return nil, err
		}
	}
	if err := parse(ctx, plain, parsed); err != nil {
		return nil, err
	}
	file, err := parquet.Open(ctx, &loaders.Source{Path: parsed})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table, err := file.Read(progress.Span(ctx, 0.8, 1), loaders.Options{}) // all texts, as one column's dates may tell how to read another's
	if err != nil {
		return nil, err
	}
	table.Format = "JSON"
	return table, typeTexts(ctx, table, opts)
}

// typeTexts finds the dates and numbers among JSON's strings, by the rules for CSV.
func typeTexts(ctx context.Context, table *data.Table, opts loaders.Options) error {
	var all []*cells.Column
	var places []int
	for place, column := range table.Columns {
		if column.Type.Base == data.ColText {
			typed, err := cells.NewColumn(column.Name, opts)
			if err != nil {
				return err
			}
			all, places = append(all, typed), append(places, place)
		}
	}
	const blockRows = 1 << 16
	blocks := (table.Rows + blockRows - 1) / blockRows
	err := cells.Settle(all, opts, true, func(pending []*cells.Column) error {
		return parallel.For(ctx, len(pending)*blocks, func(job int) error {
			typed, block := pending[job/blocks], job%blocks
			source := table.Columns[places[slices.Index(all, typed)]]
			texts := make([]string, min(blockRows, table.Rows-block*blockRows))
			for i := range texts {
				if row := block*blockRows + i; !source.IsNull(row) {
					texts[i] = source.Dict[source.Int(row)]
				}
			}
			return typed.Add(block, texts)
		})
	})
	if err != nil {
		return err
	}
	for i, typed := range all {
		// Text stays as it was, since JSON tells "" from null.
		if builder := typed.Build(); builder.Column.Type.Base != data.ColText || len(opts.Null) > 0 {
			one, err := columns.Finish(ctx, "", table.Rows, []*columns.Builder{builder})
			if err != nil {
				return err
			}
			table.Columns[places[i]] = one.Columns[0]
		}
	}
	return nil
}
