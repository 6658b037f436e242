package cluster

import (
	"math"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/mpi"
)

// block is samples of a box, x varying fastest.
type block struct {
	extent
	samples []byte
}

// roundBytes is about the most that a rank sends or takes at once, which bounds its buffers and MPI's counts.
const roundBytes = 8 << 20

// gatherBrick trades the blocks that a rank has for the brick that it draws. All ranks call it together.
// What no block covers is NaN, or 0 among integers.
func gatherBrick(comm *mpi.Comm, blocks []block, bricks *bricking, typ data.SampleType) block {
	own := make([]extent, len(blocks))
	for i, b := range blocks {
		own[i] = b.extent
	}
	me, ranks, size := comm.Rank(), comm.Size(), typ.Size()
	brick := block{extent: bricks.held(me)}
	if ranks == 1 && len(blocks) == 1 && blocks[0].extent == brick.extent {
		return blocks[0]
	}
	brick.samples = blank(brick.voxels(), typ)
	comm.Meet()
	all, parts := mpi.Allgatherv(comm, own)

	type transfer struct {
		extent
		rank  int
		block *block
	}
	var sends, takes []transfer
	var sent, taken int
	for rank := range ranks {
		theirs := bricks.held(rank)
		for i := range blocks {
			if both := blocks[i].within(theirs); rank == me {
				for row := range both.Dims[1] * both.Dims[2] {
					copy(brick.row(both, row, size), blocks[i].row(both, row, size))
				}
			} else if both.voxels() > 0 {
				sends, sent = append(sends, transfer{both, rank, &blocks[i]}), sent+both.voxels()
			}
		}
		for _, e := range mpi.Part(all, parts, rank) {
			if both := e.within(brick.extent); rank != me && both.voxels() > 0 {
				takes, taken = append(takes, transfer{both, rank, &brick}), taken+both.voxels()
			}
		}
	}

	most := min(roundBytes, 1<<30/slices.Max(comm.Nodes())) // a delegate counts for all the ranks of its node
	rounds := (slices.Max(mpi.Allgather(comm, max(sent, taken)))*size + most - 1) / most
	var out, in []byte
	for round := range rounds {
		// Each round moves the same fraction of every transfer's rows.
		eachRow := func(transfers []transfer, visit func(row []byte)) mpi.Parts {
			counts := make([]int32, ranks)
			for _, t := range transfers {
				rows := t.Dims[1] * t.Dims[2]
				for row := rows * round / rounds; row < rows*(round+1)/rounds; row++ {
					visit(t.block.row(t.extent, row, size))
					counts[t.rank] += int32(t.Dims[0] * size)
				}
			}
			parts, _ := mpi.Consecutive(counts)
			return parts
		}
		out, in = out[:0], in[:0]
		to := eachRow(sends, func(row []byte) { out = append(out, row...) })
		from := eachRow(takes, func(row []byte) { in = slices.Grow(in, len(row))[:len(in)+len(row)] })
		mpi.AlltoallvKnown(comm, out, to, in, from)
		rest := in
		eachRow(takes, func(row []byte) { rest = rest[copy(row, rest):] })
	}
	return brick
}

// row returns the samples of a row of a part of the block.
func (b *block) row(part extent, row, size int) []byte {
	return b.samples[size*b.index(part.First[0], part.First[1]+row%part.Dims[1], part.First[2]+row/part.Dims[1]):][:size*part.Dims[0]]
}

func blank(voxels int, typ data.SampleType) []byte {
	samples := memory.Allocate(int64(voxels * typ.Size()))
	if !typ.Integer() {
		words := data.View[uint32](samples)
		for i := range words {
			words[i] = math.MaxUint32 // NaN at either precision
		}
	}
	return samples
}

// flatLayers stand for a single one, so that no ray steps over it.
const flatLayers = 4

// thicken returns the shape that is drawn: one layer becomes several, which are a voxel thick together.
func thicken(whole data.Volume, blocks []block) (data.Volume, []block) {
	for axis, length := range whole.Dims {
		if length > 1 {
			continue
		}
		spacing := whole.Spacing
		spacing[axis] = min(spacing[axis], spacing[(axis+1)%3], spacing[(axis+2)%3]) / (flatLayers - 1)
		whole.SetSpacing(spacing)
		whole.Dims[axis] = flatLayers
		for _, twin := range slices.Clone(blocks) {
			for twin.First[axis] = 1; twin.First[axis] < flatLayers; twin.First[axis]++ {
				blocks = append(blocks, twin)
			}
		}
	}
	return whole, blocks
}
