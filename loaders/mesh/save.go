package mesh

import (
	"io"

	"vitrine/engine/data"
	"vitrine/internal/output"
)

// Save writes a mesh in the format that path ends in, whole or not at all.
func Save(path string, m *data.Mesh) error {
	write, err := WriterFor(path)
	if err != nil {
		return err
	}
	return output.Write(path, func(out io.Writer) error { return write(out, m) })
}
