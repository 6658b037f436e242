package parquet

import (
	"context"
	"encoding/binary"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"vitrine/engine/data"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/internal/content"
)

// plainBatch keeps a batch's levels and values in the processor's cache.
const plainBatch = 8 << 10

// readPlain decodes a chunk straight into its column, and reports false if it holds no plain numbers or texts.
func readPlain(ctx context.Context, reader file.ColumnChunkReader, c chunk, hasDictionary bool) (bool, error) {
	switch reader := reader.(type) {
	case *file.Float32ColumnChunkReader:
		return true, readInto(ctx, c, reader, reader.ReadBatch)
	case *file.Float64ColumnChunkReader:
		return true, readInto(ctx, c, reader, reader.ReadBatch)
	case *file.Int96ColumnChunkReader:
		return true, readInto(ctx, c, reader, converted(reader.ReadBatch, func(to []int64, from []parquet.Int96) {
			const julianEpoch, microsPerDay = 2440588, 86400e6
			for i, stamp := range from {
				day := int64(int32(binary.LittleEndian.Uint32(stamp[8:])))
				to[i] = (day-julianEpoch)*microsPerDay + int64(binary.LittleEndian.Uint64(stamp[:8]))/1000
			}
		}))
	case *file.ByteArrayColumnChunkReader:
		if c.builder.Column.Type.Base == data.ColText {
			return true, readInto(ctx, c, reader, coded(reader, c.builder.Texts, hasDictionary))
		}
	case *file.Int64ColumnChunkReader:
		if c.builder.Column.Type.Size() == 8 {
			return true, readInto(ctx, c, reader, reader.ReadBatch)
		}
	case *file.Int32ColumnChunkReader:
		switch c.builder.Column.Type.Size() {
		case 1:
			return true, readInto(ctx, c, reader, converted(reader.ReadBatch, resize[int8]))
		case 2:
			return true, readInto(ctx, c, reader, converted(reader.ReadBatch, resize[int16]))
		case 4:
			return true, readInto(ctx, c, reader, reader.ReadBatch)
		case 8:
			return true, readInto(ctx, c, reader, converted(reader.ReadBatch, resize[int64]))
		}
	}
	return false, nil
}

// batchReader reads the levels of some rows and, packed together, the values of those that are not null.
type batchReader[T any] func(rows int64, values []T, levels, repeats []int16) (int64, int, error)

func converted[From, To any](read batchReader[From], convert func([]To, []From)) batchReader[To] {
	stored := make([]From, plainBatch)
	return func(rows int64, values []To, levels, repeats []int16) (int64, int, error) {
		rows, present, err := read(rows, stored, levels, repeats)
		convert(values, stored[:present])
		return rows, present, err
	}
}

// coded looks texts up where they lie in their page.
func coded(reader *file.ByteArrayColumnChunkReader, dictionary *columns.Dictionary, shared bool) batchReader[uint32] {
	var stored []parquet.ByteArray
	var texts []string
	return func(rows int64, codes []uint32, levels, repeats []int16) (int64, int, error) {
		if len(stored) < int(rows) {
			stored, texts = make([]parquet.ByteArray, rows), make([]string, rows)
		}
		rows, present, err := reader.ReadBatchInPage(rows, stored, levels, repeats)
		if err != nil {
			return 0, 0, err
		}
		for i, text := range stored[:present] {
			texts[i] = content.AsString(text)
		}
		return rows, present, dictionary.Code(codes[:present], columns.Cells{Texts: texts[:present], Shared: shared}, columns.Legible)
	}
}

func resize[T int8 | int16 | int64](to []T, from []int32) {
	to = to[:len(from)]
	for i, value := range from {
		to[i] = T(value)
	}
}

func readInto[T any](ctx context.Context, c chunk, reader file.ColumnChunkReader, read batchReader[T]) error {
	cells, levels := data.View[T](c.builder.Column.Data), make([]int16, plainBatch)
	for row := c.start; row < c.end && ctx.Err() == nil; {
		values := cells[row:min(row+plainBatch, c.end)]
		rows, present, err := read(int64(len(values)), values, levels, nil)
		switch {
		case err != nil:
			return err
		case rows == 0 && reader.Err() != nil:
			return reader.Err()
		case rows == 0:
			return errRowCount
		case present < int(rows):
			spread(values[:rows], c.builder.Nulls()[row:], levels, present)
		}
		row += int(rows)
	}
	return nil
}

// spread moves the packed values to their rows, last first, and marks the rows between as null.
func spread[T any](values []T, nulls []bool, levels []int16, present int) {
	var zero T
	for row := len(values) - 1; row >= present; row-- {
		if nulls[row] = levels[row] == 0; nulls[row] {
			values[row] = zero
		} else {
			present--
			values[row] = values[present]
		}
	}
}
