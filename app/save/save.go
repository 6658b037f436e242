// Package save writes what panels and subcommands produce, in the format that a file's name asks for.
package save

import (
	"context"
	"fmt"
	"image"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/output"
	"vitrine/internal/plotcanvas"
	"vitrine/loaders/events"
	"vitrine/loaders/mesh"
	"vitrine/loaders/snapshots"
	"vitrine/loaders/tables"
)

// File writes content to path, whole or not at all.
func File(ctx context.Context, path string, content any) error {
	return output.Write(path, func(w io.Writer) error { return Encode(ctx, w, path, content) })
}

// Encode writes content, of one of the types below, as a file of that name would hold it.
func Encode(ctx context.Context, w io.Writer, name string, content any) error {
	switch content := content.(type) {
	case image.Image:
		return output.EncodePNG(w, content)
	case plotcanvas.Sheet:
		return content.Encode(w, strings.ToLower(filepath.Ext(name)))
	case iter.Seq2[*data.Table, error]:
		return tables.Encode(ctx, w, name, content)
	case *data.Particles:
		return snapshots.Write(w, name, content)
	case *data.Events:
		return events.Pack(ctx, w, content)
	case *data.Mesh:
		write, err := mesh.WriterFor(name)
		if err != nil {
			return err
		}
		return write(w, content)
	}
	return fmt.Errorf("there is no writer for a %T", content)
}
