package cluster

import (
	"errors"
	"math/bits"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/memory"
	"vitrine/internal/mpi"
	"vitrine/internal/parallel"
)

// array is numbers in a simulation's shared memory.
type array struct {
	raw     []byte
	typ     data.SampleType
	strides [3]int
}

// arrayIn fails unless all numbers of a shape lie in the body.
func arrayIn(body []byte, a wire.Array, dims [3]int) (array, error) {
	for typ := data.SampleUint8; typ <= data.SampleFloat64; typ++ {
		if bytes, ok := wire.Reach(dims, a.Strides, typ.Size()); typ.String() == a.Type && ok && a.Offset >= 0 && a.Offset <= len(body)-bytes {
			return array{body[a.Offset:][:bytes], typ, a.Strides}, nil
		}
	}
	return array{}, wire.ErrDamaged
}

// copyRow fills row with the numbers from one on, along x.
func (a array) copyRow(row []byte, x, y, z int) {
	from, stride := a.raw[x*a.strides[0]+y*a.strides[1]+z*a.strides[2]:], a.strides[0]
	switch size := a.typ.Size(); size {
	case stride:
		copy(row, from)
	case 4:
		for i := range len(row) / 4 {
			*(*[4]byte)(row[4*i:]) = [4]byte(from[i*stride:])
		}
	case 8:
		for i := range len(row) / 8 {
			*(*[8]byte)(row[8*i:]) = [8]byte(from[i*stride:])
		}
	default:
		for i := range len(row) / size {
			copy(row[size*i:][:size], from[i*stride:])
		}
	}
}

// liveGrid copies a rank's blocks out of shared memory. All ranks call it together.
func liveGrid(comm *mpi.Comm, grid *wire.Grid, all []fetched) (Share, error) {
	var blocks []block
	var types uint32 // a bit for each
	for _, f := range all {
		if f.Grid.Dims != grid.Dims {
			return nil, errors.New("its ranks differ on the grid's dims, which are those of the whole grid")
		} else if err := errors.Join(grid.Check(), f.Grid.Check()); err != nil {
			return nil, wire.ErrDamaged
		}
		for _, b := range f.Grid.Blocks {
			e := extent{b.First, b.Dims}
			if e.voxels() == 0 {
				continue
			}
			values, err := arrayIn(f.body, b.Values, b.Dims)
			if err != nil {
				return nil, err
			}
			size := values.typ.Size()
			copied := block{e, memory.Allocate(int64(e.voxels() * size))}
			parallel.Each(b.Dims[2], func(z int) {
				for y := range b.Dims[1] {
					values.copyRow(copied.row(e, z*b.Dims[1]+y, size), 0, y, z)
				}
			})
			blocks, types = append(blocks, copied), types|1<<values.typ
		}
	}
	comm.Meet()
	for _, theirs := range mpi.Allgather(comm, types) {
		types |= theirs
	}
	if types&(types-1) != 0 {
		return nil, errors.New("its ranks publish different types of number; use one")
	}
	whole := data.NewVolume[float32](grid.Dims, nil)
	if types != 0 {
		whole.Type = data.SampleType(bits.TrailingZeros32(types))
	}
	whole.Frames, whole.Affine = 1, mgl64.Translate3D(grid.Origin[0], grid.Origin[1], grid.Origin[2])
	whole.SetSpacing(grid.Spacing)
	piece := newGridPiece(*whole, blocks)
	piece.grid.Name, piece.grid.Simulated = grid.Name, true
	return piece, nil
}
