// Package vtk reads VTK's regular grids: legacy structured points, and XML image data.
package vtk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/content"
	"vitrine/loaders/internal/grid"
)

func init() {
	register := func(name, signature, format string, scan func(*os.File) (*image, error)) {
		loaders.Register(loaders.Format{
			Name: name, Kind: data.KindVolume,
			Match: func(src *loaders.Source) loaders.Match {
				return loaders.SignatureIf(bytes.Contains(bytes.ToLower(src.Head[:min(len(src.Head), 400)]), []byte(signature)))
			},
			Load: func(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
				file, err := content.OpenFile(ctx, sources[0])
				if err != nil {
					return nil, err
				}
				defer file.Close()
				found, err := scan(file)
				if err != nil {
					return nil, err
				}
				return found.read(ctx, format, opts)
			},
		})
	}
	register("VTK", "# vtk datafile", "vtk", scanLegacy)
	register("VTK", "<vtkfile", "vti", scanXML)
}

// image is a grid of points, and the arrays on it.
type image struct {
	points [3]int
	steps  [3]mgl64.Vec3
	origin mgl64.Vec3
	arrays []array
	active string // the array that the file marks as its scalars
	lists  bool   // the files of its pieces
}

type array struct {
	name, typ  string
	components int
	onCells    bool
	read       func(context.Context, grid.Layout) (*data.Volume, error)
}

// dims returns how many values the array has along each axis of a grid of points.
func (a array) dims(points [3]int) [3]int {
	for axis, count := range points {
		if a.onCells && count > 1 {
			points[axis]--
		}
	}
	return points
}

func (m *image) choose(opts loaders.Options) (array, error) {
	wanted := opts.Array
	if wanted == "" {
		wanted = m.active
	}
	if i := slices.IndexFunc(m.arrays, func(a array) bool { return a.name == wanted }); i >= 0 {
		return m.arrays[i], nil
	} else if len(m.arrays) == 0 {
		return array{}, errors.New("its grid has no values")
	} else if len(m.arrays) == 1 && opts.Array == "" {
		return m.arrays[0], nil
	}
	choice := &loaders.ChoiceError{Cause: "it holds several arrays", Option: "array"}
	if opts.Array != "" {
		choice.Cause = fmt.Sprintf("it holds no array %q", opts.Array)
	}
	for _, a := range m.arrays {
		opts.Array = a.name
		choice.Choices = append(choice.Choices, loaders.Choice{Value: a.name, Detail: fmt.Sprintf("%d × %s", a.components, a.typ), Options: opts})
	}
	return array{}, choice
}

func (m *image) read(ctx context.Context, format string, opts loaders.Options) (*data.Volume, error) {
	a, err := m.choose(opts)
	if err != nil {
		return nil, err
	}
	layout, origin := grid.Layout{Dims: a.dims(m.points), Frames: 1, Channels: a.components}, m.origin
	for axis := range layout.Dims {
		if layout.Dims[axis] < m.points[axis] {
			origin = origin.Add(m.steps[axis].Mul(0.5))
		}
	}
	if layout.Type, err = grid.TypeNamed(a.typ); err != nil {
		return nil, err
	}
	v, err := a.read(ctx, layout)
	if err != nil {
		return nil, err
	}
	v.Format = format
	grid.Place(v, m.steps, origin, grid.Space{})
	return v, nil
}

func notAGrid(kind string) error {
	return fmt.Errorf("it holds a VTK dataset of the kind %.40q, not a regular grid; resample it to an image first", kind)
}
