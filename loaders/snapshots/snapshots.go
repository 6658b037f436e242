// Package snapshots makes every format of particles known to loaders.Open, and picks a writer by a file's name.
package snapshots

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vitrine/engine/data"
	"vitrine/loaders/gadget"
	"vitrine/loaders/tipsy"
)

var writers = map[string]func(io.Writer, *data.Particles) error{".gadget": gadget.Write, ".tipsy": tipsy.Write}

// Extensions lists those of the formats that particles are written in.
func Extensions() []string { return slices.Sorted(maps.Keys(writers)) }

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// Writes reports whether a file's name asks for one of them.
func Writes(name string) bool { return writers[extension(name)] != nil }

// Write encodes particles as a file of that name would hold them.
func Write(w io.Writer, name string, p *data.Particles) error {
	if !Writes(name) {
		return fmt.Errorf("a snapshot's name must end in one of %s", strings.Join(Extensions(), ", "))
	}
	return writers[extension(name)](w, p)
}
