package vtk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

// extent is a box of points, by their indexes, with both ends included.
type extent struct{ first, last [3]int }

func parseExtent(text string) (e extent, ok bool) {
	numbers := grid.Numbers(text)
	if len(numbers) != 6 {
		return e, false
	}
	for axis := range e.first {
		e.first[axis], e.last[axis] = grid.Count(numbers[2*axis]), grid.Count(numbers[2*axis+1])
	}
	return e, true
}

func (e extent) points() (counts [3]int) {
	for axis := range counts {
		counts[axis] = e.last[axis] - e.first[axis] + 1
	}
	return counts
}

func (e extent) union(other extent) extent {
	for axis := range e.first {
		e.first[axis], e.last[axis] = min(e.first[axis], other.first[axis]), max(e.last[axis], other.last[axis])
	}
	return e
}

// piece is a part of the grid. Neighbours share the points between them.
type piece struct {
	extent
	arrays []array
	path   string // of the file that has them instead, as in a .pvti
}

var errPieces = errors.New("its pieces do not make up one grid with the same arrays; save it as one piece")

// read reads the piece's part of an array.
func (p piece) read(ctx context.Context, like array, layout grid.Layout) (*data.Volume, error) {
	if p.path != "" {
		loaders.Needs(ctx, p.path)
		if _, err := loaders.Probe(p.path); err != nil {
			return nil, fmt.Errorf("its piece %s: %w; put that beside it", filepath.Base(p.path), err)
		}
		file, err := os.Open(p.path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		own, err := scanXML(file)
		if err != nil {
			return nil, fmt.Errorf("its piece %s: %w", filepath.Base(p.path), err)
		} else if own.lists || own.points != p.points() {
			return nil, errPieces
		}
		p.arrays = own.arrays
	}
	at := slices.IndexFunc(p.arrays, func(a array) bool {
		return a.name == like.name && a.typ == like.typ && a.components == like.components && a.onCells == like.onCells
	})
	if at < 0 {
		return nil, errPieces
	}
	return p.arrays[at].read(ctx, layout)
}

// joined returns the array that the pieces' arrays of one name make up.
func joined(like array, pieces []piece, whole extent) array {
	like.read = func(ctx context.Context, layout grid.Layout) (*data.Volume, error) {
		ctx = loaders.WithBrick(ctx, nil)
		// Each piece comes with its components apart already.
		apart := layout
		apart.Frames, apart.Channels = like.components, 0
		v, err := grid.Assemble(progress.Quiet(ctx), apart, 0, nil)
		if err != nil {
			return nil, err
		}
		v.Channels = like.components
		covered := 0
		for i, p := range pieces {
			layout.Dims = like.dims(p.points())
			part, err := p.read(progress.Span(ctx, float64(i)/float64(len(pieces)), float64(i+1)/float64(len(pieces))), like, layout)
			if err != nil {
				return nil, err
			}
			if !paste(v, part, [3]int{p.first[0] - whole.first[0], p.first[1] - whole.first[1], p.first[2] - whole.first[2]}) {
				return nil, errPieces
			}
			covered += part.Voxels()
		}
		if covered < v.Voxels() {
			return nil, errPieces
		}
		return v, nil
	}
	return like
}

// paste copies a part to its corner, and reports whether it fits there.
func paste(v, part *data.Volume, corner [3]int) bool {
	for axis, length := range part.Dims {
		if corner[axis]+length > v.Dims[axis] {
			return false
		}
	}
	size := v.Type.Size()
	for frame := range v.Frames {
		row := 0
		for line := range slices.Chunk(part.Frame(frame), part.Dims[0]*size) {
			y, z := corner[1]+row%part.Dims[1], corner[2]+row/part.Dims[1]
			copy(v.Frame(frame)[(corner[0]+v.Dims[0]*(y+v.Dims[1]*z))*size:], line)
			row++
		}
	}
	return true
}
