// Package connection reads and writes the file by which a workbench attaches to a running simulation.
package connection

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"

	"vitrine/engine/data"
	"vitrine/internal/output"
	"vitrine/loaders"
)

var signature = regexp.MustCompile(`^\x{feff}?\s*\{[^{}]*"format"\s*:\s*"` + data.ConnectionFormat + `"`)

func init() {
	loaders.Register(loaders.Format{
		Name: "connection file", Kind: data.KindParticles,
		Match: func(src *loaders.Source) loaders.Match {
			if signature.Match(src.Head) {
				return loaders.Refined // it is JSON too
			}
			return loaders.No
		},
		Load: func(_ context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
			return data.ReadConnection(sources[0].Path)
		},
	})
}

// Write stores a connection where only its owner can read it. It replaces no file but an earlier connection file.
func Write(path string, c data.Connection) error {
	if src, err := loaders.Probe(path); err == nil && len(src.Head) > 0 && !signature.Match(src.Head) {
		return fmt.Errorf("%s: it is there already and is no connection file; choose another name", path)
	}
	return output.Private(path, func(file *os.File) error {
		encoder := json.NewEncoder(file)
		encoder.SetIndent("", "  ")
		return encoder.Encode(c)
	})
}
