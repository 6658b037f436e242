package save

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/output"
	"vitrine/loaders/gadget"
	"vitrine/loaders/tipsy"
)

// SnapshotExtensions are those of the formats that particles are written in.
var SnapshotExtensions = []string{".gadget", ".tipsy"}

func snapshotFormat(path string) int {
	return slices.Index(SnapshotExtensions, strings.ToLower(filepath.Ext(path)))
}

// IsSnapshot reports whether a file's name asks for particles.
func IsSnapshot(path string) bool { return snapshotFormat(path) >= 0 }

func snapshot(path string, p *data.Particles) error {
	if !IsSnapshot(path) {
		return fmt.Errorf("%s: a snapshot's name must end in one of %s", path, strings.Join(SnapshotExtensions, ", "))
	}
	write := []func(io.Writer, *data.Particles) error{gadget.Write, tipsy.Write}[snapshotFormat(path)]
	return output.Write(path, func(w io.Writer) error { return write(w, p) })
}
