package volume

import (
	"math"

	"vitrine/engine/data"
)

// lattice is a box of voxels, with both ends included.
type lattice struct{ lo, hi [3]int }

func wholeLattice(source *data.Volume) lattice {
	return lattice{hi: [3]int{source.Dims[0] - 1, source.Dims[1] - 1, source.Dims[2] - 1}}
}

// latticeOf rounds a region, which may be nil, to the volume's voxels.
func latticeOf(source *data.Volume, region *data.Box) lattice {
	l := wholeLattice(source)
	if region != nil {
		for axis, last := range l.hi {
			l.lo[axis] = int(min(max(math.Round(region.Min[axis]), 0), float64(last+1)))
			l.hi[axis] = int(min(max(math.Round(region.Max[axis]), -1), float64(last)))
		}
	}
	return l
}

// hasCells says whether there is any space between the voxels.
func (l lattice) hasCells() bool { return l.lo[0] < l.hi[0] && l.lo[1] < l.hi[1] && l.lo[2] < l.hi[2] }

// grown adds a voxel on every side.
func (l lattice) grown() lattice {
	for axis := range l.lo {
		l.lo[axis]--
		l.hi[axis]++
	}
	return l
}

func (l lattice) box() (box data.Box) {
	for axis := range l.lo {
		box.Min[axis], box.Max[axis] = float64(l.lo[axis]), float64(l.hi[axis])
	}
	return box
}
