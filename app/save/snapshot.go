package save

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"vitrine/engine/data"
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

func encodeSnapshot(w io.Writer, name string, p *data.Particles) error {
	if !IsSnapshot(name) {
		return fmt.Errorf("a snapshot's name must end in one of %s", strings.Join(SnapshotExtensions, ", "))
	}
	return []func(io.Writer, *data.Particles) error{gadget.Write, tipsy.Write}[snapshotFormat(name)](w, p)
}
