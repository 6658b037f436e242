// Package nifti reads NIfTI-1, NIfTI-2 and Analyze 7.5 volumes: single files and .hdr/.img pairs, gzipped or not.
package nifti

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(loaders.Format{Name: "NIfTI", Kind: data.KindVolume, Match: match, Key: pairKey, Load: load})
}

func match(src *loaders.Source) loaders.Match {
	if src.Dir {
		return loaders.No
	}
	if h, err := parseHeader(src.Head); err == nil && h.format != "analyze" {
		return loaders.Signature
	}
	// The samples of a pair have no signature, and the names tie it together.
	_, extension := splitName(src.Path)
	size, _ := sniff(src.Head)
	if size != 0 && (extension == ".hdr" || extension == ".nii") || extension == ".img" && sibling(src.Path, ".hdr") != "" {
		return loaders.Signature
	}
	return loaders.No
}

// splitName returns a path's stem and its extension in lower case, both without any ".gz".
func splitName(path string) (stem, extension string) {
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		path = path[:len(path)-len(".gz")]
	}
	extension = filepath.Ext(path)
	return strings.TrimSuffix(path, extension), strings.ToLower(extension)
}

func pairKey(src *loaders.Source) string {
	if stem, extension := splitName(src.Path); extension == ".hdr" || extension == ".img" {
		return filepath.Clean(stem)
	}
	return ""
}

// sibling returns the other file of a pair, or "".
func sibling(path, extension string) string {
	stem, _ := splitName(path)
	for _, ending := range []string{extension, extension + ".gz"} {
		for _, name := range []string{stem + ending, stem + strings.ToUpper(ending)} {
			if _, err := os.Stat(name); err == nil {
				return name
			}
		}
	}
	return ""
}

func probeSibling(ctx context.Context, path, extension string) (*loaders.Source, error) {
	name := sibling(path, extension)
	if name == "" {
		stem, _ := splitName(filepath.Base(path))
		return nil, fmt.Errorf("it is half of a pair; put %s beside it", stem+extension)
	}
	loaders.Needs(ctx, name)
	src, err := loaders.Probe(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(name), err)
	}
	return src, nil
}

func load(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	h, samples, err := locate(ctx, sources[0])
	if err != nil {
		return nil, err
	}
	layout, err := h.layout()
	if err != nil {
		return nil, err
	}
	v, err := grid.Read(ctx, samples, h.offset, layout)
	if err != nil {
		return nil, err
	}
	v.Format = h.format
	if h.slope != 0 && finite(h.slope) && layout.Channels == 0 {
		v.Slope = h.slope
		if finite(h.intercept) {
			v.Intercept = h.intercept
		}
	}
	h.place(v)
	return v, nil
}

// locate finds the header and the file of samples, given either.
func locate(ctx context.Context, src *loaders.Source) (h *header, samples *loaders.Source, err error) {
	if _, extension := splitName(src.Path); extension == ".img" && sibling(src.Path, ".hdr") != "" {
		samples = src
		if src, err = probeSibling(ctx, src.Path, ".hdr"); err != nil {
			return nil, nil, err
		}
	}
	if h, err = parseHeader(src.Head); err != nil {
		return nil, nil, err
	}
	switch {
	case !h.paired:
		samples = src
	case samples == nil:
		samples, err = probeSibling(ctx, src.Path, ".img")
	}
	return h, samples, err
}
