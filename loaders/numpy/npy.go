// Package numpy reads arrays saved by NumPy, as .npy or .npz, as volumes.
package numpy

import (
	"bytes"
	"context"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(loaders.Format{Name: "NumPy", Kind: data.KindVolume, Match: matchNPY, Load: loadNPY})
	loaders.Register(loaders.Format{Name: "NumPy", Kind: data.KindVolume, Match: matchNPZ, Load: loadNPZ})
}

func matchNPY(src *loaders.Source) loaders.Match {
	if bytes.HasPrefix(src.Head, []byte(magic)) {
		return loaders.Signature
	}
	return loaders.No
}

func loadNPY(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	h, err := readHeader(bytes.NewReader(sources[0].Head))
	if err != nil {
		return nil, err
	}
	layout, err := h.layout()
	if err != nil {
		return nil, err
	}
	v, err := grid.Read(ctx, sources[0], h.size, layout)
	if err != nil {
		return nil, err
	}
	v.Format = "npy"
	return v, nil
}
