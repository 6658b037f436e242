// Package save writes what panels and subcommands produce, in the format that a file's name asks for.
package save

import (
	"context"
	"fmt"
	"image"
	"io"

	"vitrine/engine/data"
	"vitrine/internal/output"
	"vitrine/loaders/mesh"
)

// File writes content to path, whole or not at all. Content is an image.Image or a *data.Mesh.
func File(_ context.Context, path string, content any) error {
	switch content := content.(type) {
	case image.Image:
		return output.PNG(path, content)
	case *data.Mesh:
		write, err := mesh.WriterFor(path)
		if err != nil {
			return err
		}
		return output.Write(path, func(w io.Writer) error { return write(w, content) })
	}
	return fmt.Errorf("%s: there is no writer for a %T", path, content)
}
