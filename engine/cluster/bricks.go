package cluster

import (
	"math"
	"slices"

	"vitrine/engine/data"
	"vitrine/engine/volume"
)

// extent is a box of voxels.
type extent struct{ First, Dims [3]int }

func (e extent) voxels() int { return e.Dims[0] * e.Dims[1] * e.Dims[2] }

func (e extent) within(other extent) (both extent) {
	for axis := range e.First {
		both.First[axis] = max(e.First[axis], other.First[axis])
		if both.Dims[axis] = min(e.First[axis]+e.Dims[axis], other.First[axis]+other.Dims[axis]) - both.First[axis]; both.Dims[axis] <= 0 {
			return extent{}
		}
	}
	return both
}

// index returns a voxel's place among the extent's, x varying fastest.
func (e extent) index(x, y, z int) int {
	return x - e.First[0] + e.Dims[0]*(y-e.First[1]+e.Dims[1]*(z-e.First[2]))
}

// bricking cuts a volume into one brick a rank. Its boxes count voxels, and neighbours share a face.
type bricking struct {
	Tree
	dims [3]int
}

// newBricking halves the volume again and again, first among the machines, whose ranks it takes the numbers of.
// A small one leaves some ranks nothing.
func newBricking(dims [3]int, machines ...int) *bricking {
	b := &bricking{dims: dims}
	b.root = b.halve((&data.Volume{Dims: dims}).Extent(), machines)
	return b
}

func (b *bricking) halve(box data.Box, groups []int) node {
	ranks := total(groups)
	if ranks == 1 {
		b.Boxes = append(b.Boxes, box)
		return node{rank: len(b.Boxes) - 1}
	}
	if len(groups) == 1 {
		groups = slices.Repeat([]int{1}, ranks)
	}
	// A cut across x breaks up the rows of a file, which a disk reads whole anyway.
	sides := []float64{0.4 * (box.Max[0] - box.Min[0]), box.Max[1] - box.Min[1], 1.1 * (box.Max[2] - box.Min[2])}
	axis, lower := slices.Index(sides, slices.Max(sides)), groups[:len(groups)/2]
	fair := (box.Max[axis] - box.Min[axis]) * float64(total(lower)) / float64(ranks)
	cut := min(box.Min[axis]+volume.PartAlignment*math.Round(fair/volume.PartAlignment), box.Max[axis])
	below, above := box, box
	below.Max[axis], above.Min[axis] = cut, cut
	return node{axis: axis, cuts: []float32{float32(cut)}, children: []node{b.halve(below, lower), b.halve(above, groups[len(lower):])}}
}

// own returns the voxels that are a rank's alone.
func (b *bricking) own(rank int) (e extent) {
	box := b.Boxes[rank]
	for axis, length := range b.dims {
		e.First[axis], e.Dims[axis] = int(box.Min[axis]), int(box.Max[axis]-box.Min[axis])
		if e.Dims[axis] == 0 {
			return extent{}
		} else if int(box.Max[axis]) == length-1 {
			e.Dims[axis]++
		}
	}
	return e
}

// held returns those that it needs to draw its box.
func (b *bricking) held(rank int) extent {
	e := b.own(rank)
	if e.voxels() == 0 {
		return e
	}
	for axis := range e.First {
		e.First[axis] -= volume.PartAlignment
		e.Dims[axis] += volume.PartAlignment + 1 + volume.PartMargin
	}
	return e.within(extent{Dims: b.dims})
}
