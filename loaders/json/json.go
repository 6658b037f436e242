// Package json reads JSON records: an array of objects, one object a line, or a table inside one object.
package json

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/content"
)

func init() {
	loaders.Register(loaders.Format{Name: "JSON", Kind: data.KindTable, Match: match, Load: load})
}

const headSize = 16 << 10

var (
	records   = regexp.MustCompile(`^\s*(\[\s*\{\s*["}]|\{\s*"[^\n]*\}\s*\n\s*\{)`)
	anyObject = regexp.MustCompile(`^\s*\{\s*"`)
)

func match(src *loaders.Source) loaders.Match {
	if src.Dir || content.IsBinary(src) {
		return loaders.No
	}
	head, _ := content.Head(src, "", headSize) // What cannot be read matches nothing.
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
	r, err := open(ctx, sources[0], opts)
	if err != nil {
		return nil, err
	}
	all, err := r.discover(ctx)
	if err != nil {
		return nil, err
	}
	chosen := cells.Chosen(all, opts)
	if err := cells.Settle(chosen, all, opts, true, func(pending []*cells.Column) error { return r.feed(ctx, pending) }); err != nil {
		return nil, err
	}
	table, err := cells.Table(ctx, "JSON", int(r.rows.Load()), chosen, all)
	if err != nil {
		return nil, err
	}
	table.Notes = r.text.Notes()
	return table, nil
}

func open(ctx context.Context, src *loaders.Source, opts loaders.Options) (*reader, error) {
	r := &reader{opts: opts, fields: map[string]*field{}}
	r.text.Whole = r.whole
	r.text.Open = func(ctx context.Context) (io.ReadCloser, error) { return content.OpenText(ctx, src, opts.Encoding) }
	head, _ := content.Head(src, opts.Encoding, headSize) // A failure comes again.
	if anyObject.Match(head) && !records.Match(head) && content.Extension(src.Path) == ".json" {
		inner, err := unwrap(progress.Quiet(ctx), src, opts)
		if err != nil {
			return nil, err
		} else if inner != nil {
			head, r.text.Open = inner, func(ctx context.Context) (io.ReadCloser, error) {
				return io.NopCloser(progress.Reader(ctx, bytes.NewReader(inner), int64(len(inner)))), nil
			}
		}
	}
	r.isArray = bytes.HasPrefix(bytes.TrimSpace(head), []byte("["))
	return r, nil
}
