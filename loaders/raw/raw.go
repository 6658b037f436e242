// Package raw reads volumes that are bare samples, whose shape comes from the options or the file's name.
package raw

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(loaders.Format{Name: "raw samples", Kind: data.KindVolume, Match: match, Load: load})
}

var (
	shapeInName = regexp.MustCompile(`(\d+)x(\d+)x(\d+)`)
	typeInName  = regexp.MustCompile(`(u?int|float)(8|16|32|64)`)
)

func match(src *loaders.Source) loaders.Match {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(src.Path)), ".gz")
	switch extension := filepath.Ext(name); {
	case src.Dir || len(src.Head) == 0:
		return loaders.No
	case extension == ".raw" || extension == ".vol" || (extension == ".bin" || extension == ".dat") && shapeInName.MatchString(name):
		return loaders.Plausible
	}
	return loaders.IfAsked
}

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	src := sources[0]
	name, shape := strings.ToLower(filepath.Base(src.Path)), opts.Shape
	if found := shapeInName.FindString(name); shape == nil {
		for _, length := range grid.Numbers(strings.ReplaceAll(found, "x", " ")) {
			shape = append(shape, grid.Count(length))
		}
	}
	typeName := strings.ToLower(cmp.Or(opts.Type, typeInName.FindString(name)))
	if len(shape) == 0 || typeName == "" {
		return nil, fmt.Errorf("its %s bytes do not say what they hold: %w", format.Count(src.Size), loaders.ErrShapeNeeded)
	}
	var layout grid.Layout
	layout.Shape(shape)
	typeName, layout.BigEndian = strings.CutSuffix(typeName, "be")
	var err error
	if layout.Type, err = grid.TypeNamed(typeName); err != nil {
		return nil, err
	}
	v, err := grid.Read(ctx, src, opts.Offset, layout)
	if err != nil {
		return nil, err
	}
	// A wrong shape or type would show as noise, with no other sign.
	size, _ := layout.Size() // it has been read
	if rest := src.Size - opts.Offset - size; rest > 0 && !src.Gzipped {
		return nil, fmt.Errorf("%s bytes are left over after %v samples of %s: %w", format.Count(rest), shape, layout.Type, loaders.ErrShapeNeeded)
	}
	v.Format = "raw"
	return v, nil
}
