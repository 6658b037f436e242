package volume

import (
	"context"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
)

// longestAxis is what the marcher's cells can count, with room for caps.
const longestAxis = 1<<16 - 64

// thinned returns the shape of every stride-th voxel of a lattice.
func (l lattice) thinned(stride int) (dims [3]int) {
	for axis := range dims {
		dims[axis] = (l.hi[axis]-l.lo[axis])/stride + 1
	}
	return dims
}

// fits says whether a grid leaves as much memory free as it takes, for meshes, pictures and a finer region.
func fits(dev *engine.Device, dims [3]int, texelBytes int) bool {
	b, bricked := brickingFor(dev, dims, texelBytes)
	return bricked && max(dims[0], dims[1], dims[2]) <= longestAxis && b.count()*b.voxels()*texelBytes <= dev.FreeMemory()/2
}

// pickVoxels makes Data every Stride-th voxel of the part. Values stay as they are, so labels do too.
func (v *Volume) pickVoxels(ctx context.Context) error {
	if v.Stride == 1 && v.part == wholeLattice(v.Source) {
		v.Data, v.gridFrame = v.Source, v.Frame
		return nil
	}
	grid, lo, stride, size := *v.Source, v.part.lo, v.Stride, v.Source.Type.Size()
	grid.Dims, grid.Frames = v.part.thinned(stride), 1
	grid.Samples = make([]byte, grid.Voxels()*size)
	scale := float64(stride)
	grid.Affine = grid.Affine.Mul4(mgl64.Translate3D(float64(lo[0]), float64(lo[1]), float64(lo[2]))).Mul4(mgl64.Scale3D(scale, scale, scale))
	grid.Spacing = mgl64.Vec3(grid.Spacing).Mul(scale)
	v.Data, v.gridFrame = &grid, 0
	dims, rowBytes := v.Source.Dims, grid.Dims[0]*size
	return onAllCores(ctx, v.dev, grid.Dims[2], func(z int) {
		for y := range grid.Dims[1] {
			to := grid.Samples[(z*grid.Dims[1]+y)*rowBytes:][:rowBytes]
			from := v.Source.Frame(v.Frame)[(((lo[2]+z*stride)*dims[1]+lo[1]+y*stride)*dims[0]+lo[0])*size:]
			if stride == 1 {
				copy(to, from)
				continue
			}
			for x := 0; x < rowBytes; x += size {
				copy(to[x:x+size], from[x*stride:])
			}
		}
	})
}

// lattice rounds a region of the source's voxel indexes, which may be nil, to the voxels on the GPU.
func (v *Volume) lattice(region *data.Box) lattice {
	if region == nil {
		return wholeLattice(v.Data)
	}
	var box data.Box
	for axis, first := range v.part.lo {
		box.Min[axis] = (region.Min[axis] - float64(first)) / float64(v.Stride)
		box.Max[axis] = (region.Max[axis] - float64(first)) / float64(v.Stride)
	}
	return latticeOf(v.Data, &box)
}
