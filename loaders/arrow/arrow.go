// Package arrow reads Arrow IPC files (Feather version 2) and streams.
package arrow

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/internal/content"
)

const (
	fileMagic    = "ARROW1"
	streamMarker = "\xff\xff\xff\xff"
)

// options lift the library's limit of 256 MB on a batch, as Polars and pandas write a whole table as one. The allocator has its own.
var options = []ipc.Option{ipc.WithEnsureNativeEndian(true), ipc.WithAllocator(columns.Allocator), ipc.WithBodySizeLimit(0)}

func init() {
	loaders.Register(loaders.Format{Name: "Arrow", Kind: data.KindTable, Match: match, Load: load})
}

func match(src *loaders.Source) loaders.Match {
	// A stream has no magic, only a marker and the length of its schema, padded to 8 bytes.
	isStream := len(src.Head) > 8 && string(src.Head[:4]) == streamMarker && src.Head[4]%8 == 0 && src.Head[7] == 0 && src.Head[8] != 0
	if isStream || bytes.HasPrefix(src.Head, []byte(fileMagic)) {
		return loaders.Signature
	}
	return loaders.No
}

func load(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	read := readStream
	if bytes.HasPrefix(sources[0].Head, []byte(fileMagic)) {
		read = readFile
	}
	schema, batches, err := read(progress.Span(ctx, 0, 0.7), sources[0])
	if err != nil {
		return nil, damaged(ctx, err)
	}
	starts := make([]int, len(batches)+1)
	for i, batch := range batches {
		starts[i+1] = starts[i] + int(batch.NumRows())
	}
	rows := starts[len(batches)]
	builders, err := columns.FromArrow(schema.Fields(), int64(rows))
	if err != nil {
		return nil, err
	}
	err = parallel.Steps(progress.Span(ctx, 0.7, 1), len(batches), func(i int) error {
		batch := batches[i]
		batches[i] = nil
		for _, column := range batch.Columns() {
			defer memory.Dropped(int(column.Data().SizeInBytes()))
		}
		return parallel.Steps(progress.Quiet(ctx), len(builders), func(column int) error {
			if int64(batch.Column(column).Len()) != batch.NumRows() {
				return errors.New("a column holds fewer or more rows than its batch")
			}
			return builders[column].Put(starts[i], batch.Column(column))
		})
	})
	if err != nil {
		return nil, damaged(ctx, err)
	}
	return columns.Finish(ctx, "Arrow", rows, builders)
}

func damaged(ctx context.Context, err error) error {
	if ctx.Err() != nil || errors.Is(err, memory.ErrNoRoom) {
		return cmp.Or(ctx.Err(), err)
	}
	return fmt.Errorf("this Arrow file is damaged or cut short (%w); copy or export it again", err)
}

func readFile(ctx context.Context, src *loaders.Source) (_ *arrow.Schema, _ []arrow.RecordBatch, err error) {
	defer parallel.Recover(&err)
	file, err := content.OpenFile(ctx, src)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	reader, err := ipc.NewFileReader(file, options...)
	if err != nil {
		return nil, nil, err
	}
	batches := make([]arrow.RecordBatch, reader.NumRecords())
	err = parallel.Steps(ctx, len(batches), func(i int) (err error) {
		batches[i], err = reader.RecordBatchAt(i)
		return err
	})
	return reader.Schema(), batches, err
}

func readStream(ctx context.Context, src *loaders.Source) (_ *arrow.Schema, batches []arrow.RecordBatch, err error) {
	defer parallel.Recover(&err)
	stream, err := content.Open(ctx, src)
	if err != nil {
		return nil, nil, err
	}
	defer stream.Close()
	reader, err := ipc.NewReader(bufio.NewReader(stream), options...)
	if err != nil {
		return nil, nil, err
	}
	for reader.Next() {
		reader.RecordBatch().Retain()
		batches = append(batches, reader.RecordBatch())
	}
	return reader.Schema(), batches, reader.Err()
}
