package table

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/internal/format"
	"vitrine/internal/progress"
	"vitrine/panels"
	"vitrine/theme"
)

func (p *panel) exportAction() theme.Action {
	return theme.Action{Name: "Export all rows…", Shortcut: "Ctrl+E", Icon: theme.IconExport, Do: func() {
		q, params := p.view.ListingQuery(), p.view.Params()
		p.env.Export(p.env.Dataset.Ctx, panels.Export{
			Title: "Export all rows", Name: p.env.Dataset.Stem() + "-result", Extensions: []string{".csv", ".tsv", ".parquet"},
			Write: func(ctx context.Context, path string) error { return p.writeAll(ctx, path, q, params) },
		})
	}}
}

// writeAll runs the query anew, so that the user can go on editing while its rows are written.
func (p *panel) writeAll(ctx context.Context, path string, q query.Query, params query.Params) error {
	var result *query.Result
	err := p.env.GPU().Do(ctx, func(ctx context.Context, dev *engine.Device) (err error) {
		result, err = p.view.Catalog.Session(dev).Run(ctx, q, params)
		return err
	})
	if err != nil {
		return err
	}
	defer p.env.Release(result.Release)
	return p.env.Write(ctx, path, p.batches(ctx, result, 0, result.Rows, result.Names()))
}

// batches reads rows off the GPU a million cells at a time, and at least once.
func (p *panel) batches(ctx context.Context, result *query.Result, from, to int, columns []string) iter.Seq2[*data.Table, error] {
	step := max(1<<20/len(columns), 1)
	return func(yield func(*data.Table, error) bool) {
		for first := from; first == from || first < to; first += step {
			var batch *data.Table
			err := p.env.GPU().Do(progress.Quiet(ctx), func(ctx context.Context, _ *engine.Device) (err error) {
				batch, err = result.Read(ctx, first, min(step, to-first), columns...)
				return err
			})
			if progress.Report(ctx, float64(first-from)/float64(max(to-from, 1))); !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

// copy puts the selected cells on the clipboard, with tabs between them as spreadsheets expect.
func (p *panel) copy(headings bool) {
	const mostCells = 2_000_000
	block, result := p.selected(), p.page.result
	if block.Dx()*block.Dy() > mostCells {
		p.env.Fail(fmt.Errorf("the clipboard takes at most %s cells; export the rows instead", format.Count(mostCells)))
		return
	}
	columns := result.Names()[block.Min.X:block.Max.X]
	p.env.Start(p.env.Ctx, "Copying", func(ctx context.Context) (func(), error) {
		var encoded strings.Builder
		err := p.env.Encode(ctx, &encoded, "clipboard.tsv", p.batches(ctx, result, block.Min.Y, block.Max.Y, columns))
		if errors.Is(err, query.ErrReleased) {
			return nil, errors.New("the result changed meanwhile; select the cells and copy them again")
		}
		text := strings.TrimSuffix(strings.TrimPrefix(encoded.String(), "\ufeff"), "\n")
		if headingLines := 1 + strings.Count(strings.Join(columns, ""), "\n"); !headings {
			lines := strings.SplitN(text, "\n", headingLines+1)
			text = lines[len(lines)-1]
		}
		return func() { p.copied = text }, err
	})
}
