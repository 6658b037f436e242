// Package arrow reads Arrow IPC files (Feather version 2) and streams.
package arrow

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"vitrine/engine/data"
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

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	file, err := content.OpenFile(ctx, sources[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	r := &reader{survey: survey{io.NewSectionReader(file, 0, size), []int{0}}, opts: opts}
	read := r.readStream
	if bytes.HasPrefix(sources[0].Head, []byte(fileMagic)) {
		read = r.readFile
	}
	if err := read(ctx); err != nil {
		return nil, columns.Damaged(ctx, "Arrow", err)
	}
	return columns.Finish(ctx, "Arrow", r.rows(), r.builders)
}

// reader puts each batch in its place as soon as it is decoded.
type reader struct {
	survey
	opts     loaders.Options
	builders []*columns.Builder
}

func (r *reader) rows() int { return r.starts[len(r.starts)-1] }

var errRowCount = errors.New("a batch holds fewer or more rows than it says")

func (r *reader) put(ctx context.Context, number int, batch arrow.RecordBatch) error {
	return parallel.Steps(progress.Quiet(ctx), len(r.builders), func(column int) error {
		if batch.Column(column).Len() != r.starts[number+1]-r.starts[number] {
			return errRowCount
		}
		return r.builders[column].Put(r.starts[number], batch.Column(column))
	})
}

func (r *reader) readFile(ctx context.Context) (err error) {
	defer parallel.Recover(&err)
	r.footer()
	batches, err := ipc.NewFileReader(r.file, options...)
	if err != nil {
		return err
	} else if batches.NumRecords() != len(r.starts)-1 {
		return errRowCount
	}
	if r.builders, err = columns.FromArrow(batches.Schema().Fields(), int64(r.rows()), r.opts); err != nil {
		return err
	}
	var turn sync.Mutex
	decode := func(i int) (arrow.RecordBatch, error) {
		// Whatever it promises, the library finds dictionaries through one hasher, and would mix up those of two columns.
		if batches.NumDictionaries() > 0 {
			turn.Lock()
			defer turn.Unlock()
		}
		return batches.RecordBatchAt(i)
	}
	return parallel.Steps(ctx, batches.NumRecords(), func(i int) error {
		batch, err := decode(i)
		if err != nil {
			return err
		}
		return r.put(ctx, i, batch)
	})
}

func (r *reader) readStream(ctx context.Context) (err error) {
	defer parallel.Recover(&err)
	r.stream()
	batches, err := ipc.NewReader(bufio.NewReader(progress.Reader(ctx, r.file, r.file.Size())), options...)
	if err != nil {
		return err
	}
	r.builders, err = columns.FromArrow(batches.Schema().Fields(), int64(r.rows()), r.opts)
	for i := 0; i < len(r.starts)-1 && err == nil; i++ {
		if !batches.Next() {
			return cmp.Or(batches.Err(), errRowCount)
		}
		err = r.put(ctx, i, batches.RecordBatch())
	}
	return err
}
