package tables

import (
	"context"
	"io"
	"iter"

	"vitrine/engine/data"
	"vitrine/internal/output"
)

// Save writes batches of rows, such as a result's, in the format that path ends in, whole or not at all.
func Save(ctx context.Context, path string, batches iter.Seq2[*data.Table, error]) error {
	return output.Write(path, func(w io.Writer) error { return Encode(ctx, w, path, batches) })
}

// Encode writes batches of rows as a file of that name would hold them.
func Encode(ctx context.Context, w io.Writer, name string, batches iter.Seq2[*data.Table, error]) error {
	writer, err := NewWriter(w, name)
	if err != nil {
		return err
	}
	for batch, err := range batches {
		if err == nil {
			err = writer.Write(ctx, batch)
		}
		if err != nil {
			_ = writer.Close() // It would repeat the failure.
			return err
		}
	}
	return writer.Close()
}
