package events

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
)

// packedGroupRows is a variable for tests to lower.
var packedGroupRows = 1 << 19

// Pack writes a history as a Parquet file, which loaders.Open reads back without parsing or sorting.
func Pack(ctx context.Context, out io.Writer, events *data.Events) (err error) {
	defer parallel.Recover(&err) // the Parquet writer panics on a failed write
	fields := schema.FieldList{schema.NewInt64Node(packedColumns[0], parquet.Repetitions.Required, -1)}
	for _, name := range packedColumns[1:] {
		fields = append(fields, schema.NewInt32Node(name, parquet.Repetitions.Required, -1))
	}
	// Times rise in small steps, and a dictionary stores the others in just the bits that they need.
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Zstd), parquet.WithCompressionLevel(1),
		parquet.WithDictionaryFor("ms", false), parquet.WithEncodingFor("ms", parquet.Encodings.DeltaBinaryPacked),
		parquet.WithSortingColumns([]parquet.SortingColumn{{ColumnIdx: 0}}))
	root := schema.MustGroup(schema.NewGroupNode("events", parquet.Repetitions.Required, fields, -1))
	writer := file.NewParquetWriter(struct{ io.Writer }{out}, root, file.WithWriterProps(properties))
	header, err := json.Marshal(headerOf(events))
	if err != nil {
		return err
	}
	if err := writer.AppendKeyValueMetadata(packedKey, string(header)); err != nil {
		return err
	}
	for first := 0; first < events.Len(); first += packedGroupRows {
		progress.Report(ctx, float64(first)/float64(events.Len()))
		group, err := writer.AppendBufferedRowGroupChecked()
		if err != nil {
			return err
		}
		if err := packGroup(ctx, group, events, first, min(first+packedGroupRows, events.Len())); err != nil {
			return err
		}
	}
	return writer.Close()
}

func headerOf(events *data.Events) packedHeader {
	header := packedHeader{
		Version: packedVersion, StartMillis: events.Start, EventSource: events.Source,
		Origin: [2]int{events.Bounds.Min.X, events.Bounds.Min.Y}, Size: [2]int{events.Bounds.Dx(), events.Bounds.Dy()},
	}
	for _, c := range events.Palette {
		header.Palette = append(header.Palette, fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B))
	}
	return header
}

func packGroup(ctx context.Context, group file.BufferedRowGroupWriter, events *data.Events, first, end int) error {
	width := uint32(events.Bounds.Dx())
	narrow := []func(int) int32{
		1: func(stroke int) int32 { return int32(events.Pixels[stroke] % width) },
		2: func(stroke int) int32 { return int32(events.Pixels[stroke] / width) },
		3: func(stroke int) int32 { return int32(events.Colors[stroke]) },
	}
	err := parallel.Steps(progress.Quiet(ctx), len(packedColumns), func(place int) error {
		column, err := group.Column(place)
		if err != nil {
			return err
		}
		if times, ok := column.(*file.Int64ColumnChunkWriter); ok {
			return writeColumn(times.WriteBatch, first, end, func(stroke int) int64 { return events.Time(stroke) - events.Start })
		}
		return writeColumn(column.(*file.Int32ColumnChunkWriter).WriteBatch, first, end, narrow[place])
	})
	if err != nil {
		return err
	}
	return group.Close()
}

func writeColumn[T any](write func([]T, []int16, []int16) (int64, error), first, end int, value func(stroke int) T) error {
	batch := make([]T, 8<<10)
	for ; first < end; first += len(batch) {
		batch = batch[:min(len(batch), end-first)]
		for i := range batch {
			batch[i] = value(first + i)
		}
		if _, err := write(batch, nil, nil); err != nil {
			return err
		}
	}
	return nil
}
