// Package zarr reads local OME-Zarr images and plain Zarr arrays, of Zarr 2 and 3.
package zarr

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(loaders.Format{Name: "OME-Zarr", Kind: data.KindVolume, Load: load, Match: func(src *loaders.Source) loaders.Match {
		if !src.Dir {
			return loaders.No
		}
		_, isImage := imageIn(src.Path)
		_, err := readMetadata(src.Path)
		return loaders.SignatureIf(isImage || !errors.Is(err, errNoArray))
	}})
}

// multiscale is an OME image: the same axes at several resolutions, the finest first.
type multiscale struct {
	Axes     []axis
	Datasets []struct {
		Path                      string
		CoordinateTransformations []transformation
	}
	CoordinateTransformations []transformation
}

type transformation struct{ Scale, Translation []float64 }

type axis struct{ Name, Type, Unit string }

var worldAxes = []string{"x", "y", "z"}

func (a axis) inSpace() bool { return a.Type == "space" || slices.Contains(worldAxes, a.Name) }

// UnmarshalJSON also takes the bare names of OME-Zarr 0.3.
func (a *axis) UnmarshalJSON(text []byte) error {
	type fields axis
	return nameOr((*fields)(a), &a.Name, text)
}

func nameOr(fields any, name *string, text []byte) error {
	if json.Unmarshal(text, name) == nil {
		return nil
	}
	return json.Unmarshal(text, fields)
}

func readJSON(into any, path ...string) error {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func imageIn(folder string) (image multiscale, ok bool) {
	var old struct{ Multiscales []multiscale }
	var current struct {
		Attributes struct {
			OME struct{ Multiscales []multiscale }
		}
	}
	_, _ = readJSON(&old, folder, ".zattrs"), readJSON(&current, folder, "zarr.json") // at most one is there
	for _, image := range slices.Concat(old.Multiscales, current.Attributes.OME.Multiscales) {
		if len(image.Datasets) > 0 {
			return image, true
		}
	}
	return image, false
}

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	folder := sources[0].Path
	image, isImage := imageIn(folder)
	if !isImage {
		return readArray(ctx, folder, nil)
	}
	for i, level := range image.Datasets {
		if opts.Series != "" && opts.Series != level.Path {
			continue
		}
		v, err := readArray(ctx, filepath.Join(folder, level.Path), image.Axes)
		if (errors.Is(err, memory.ErrNoRoom) || errors.Is(err, errTooFine)) && opts.Series == "" && i+1 < len(image.Datasets) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("resolution %q: %w", level.Path, err)
		}
		if v.Format = "ome-zarr"; i > 0 && opts.Series == "" {
			v.Notes = append(v.Notes, fmt.Sprintf("This is the reduced resolution %q, as the finer ones do not fit in memory.", level.Path))
		}
		image.place(v, slices.Concat(level.CoordinateTransformations, image.CoordinateTransformations))
		return v, nil
	}
	choice := &loaders.ChoiceError{Cause: fmt.Sprintf("it has no resolution %q", opts.Series), Option: "series"}
	for i, level := range image.Datasets {
		opts.Series = level.Path
		choice.Choices = append(choice.Choices, loaders.Choice{Value: level.Path, Detail: fmt.Sprint("resolution ", i+1), Options: opts})
	}
	return nil, choice
}

// spatialAxes counts the last axes that run through space. With no names, as in a plain array, up to three do.
func spatialAxes(axes []axis) int {
	count := 3
	if len(axes) > 0 {
		count = len(slices.DeleteFunc(slices.Clone(axes), func(a axis) bool { return !a.inSpace() }))
	}
	return min(max(count, 1), 3)
}

// place lays each axis along the world's one of its name. Without those names, x is the last.
func (m multiscale) place(v *data.Volume, transformations []transformation) {
	count := spatialAxes(m.Axes)
	world, units := []int{0, 1, 2}, make([]string, 3)
	for i := range min(count, len(m.Axes)) {
		world[i] = slices.Index(worldAxes, m.Axes[len(m.Axes)-1-i].Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(world)), []int{0, 1, 2}) {
		world = []int{0, 1, 2}
	}
	var steps [3]mgl64.Vec3
	var origin mgl64.Vec3
	for i, w := range world {
		if steps[i][w] = 1; i >= count {
			continue
		} else if i < len(m.Axes) {
			units[w] = m.Axes[len(m.Axes)-1-i].Unit
		}
		for _, t := range transformations {
			if at := len(t.Scale) - 1 - i; at >= 0 {
				steps[i][w], origin[w] = steps[i][w]*cmp.Or(t.Scale[at], 1), origin[w]*t.Scale[at]
			}
			if at := len(t.Translation) - 1 - i; at >= 0 {
				origin[w] += t.Translation[at]
			}
		}
	}
	if len(transformations) > 0 {
		grid.Place(v, steps, origin, grid.Space{})
	}
	grid.SetUnits(v, units...)
}
