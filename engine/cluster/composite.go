package cluster

import (
	"image"
	"slices"

	"vitrine/engine/data"
	"vitrine/engine/layer"
	"vitrine/internal/mpi"
	"vitrine/internal/parallel"
)

// Compositor joins the ranks' layers into one picture. Each rank blends a band of rows.
type Compositor struct {
	comm    *mpi.Comm
	threads int
	runs    []layer.Run
	pixels  []layer.Pixel
	band    []byte
}

// NewCompositor makes a compositor that blends on so many threads.
func NewCompositor(comm *mpi.Comm, threads int) *Compositor {
	return &Compositor{comm: comm, threads: max(threads, 1)}
}

// Composite blends the layers of the ranks in order, the nearest first. All ranks call it together.
// Rank 0 gives a picture of the layers' size to fill, and the others nil.
func (c *Compositor) Composite(own *layer.Layer, order []int, picture *image.RGBA) {
	c.comm.Meet()
	bands := c.balance(own)
	layers := c.exchange(own, bands, order)

	me, stride := c.comm.Rank(), 4*own.Size.X
	top, bottom := bands[me], bands[me+1]
	var whole, band []byte
	if me == 0 {
		whole, band = picture.Pix, picture.Pix[:bottom*stride]
	} else {
		c.band = slices.Grow(c.band[:0], (bottom-top)*stride)[:(bottom-top)*stride]
		whole, band = c.band, c.band
	}
	parallel.Each(c.threads, func(i int) {
		from, to := top+(bottom-top)*i/c.threads, top+(bottom-top)*(i+1)/c.threads
		layer.Blend(layers, from, to, band[(from-top)*stride:])
	})

	counts := make([]int32, c.comm.Size())
	for rank := range counts {
		counts[rank] = int32((bands[rank+1] - bands[rank]) * own.Size.X)
	}
	parts, _ := mpi.Consecutive(counts)
	mpi.Gatherv(c.comm, data.View[uint32](whole), parts)
}

// balance returns the rows at which the ranks' bands start, and the last one ends, so that all have as much to do.
func (c *Compositor) balance(own *layer.Layer) []int {
	work := make([]uint32, own.Size.Y)
	for _, run := range own.Runs {
		work[run.Y] += uint32(run.Count)
	}
	c.comm.Sum(work)
	total := 0
	for y := range work {
		work[y] += uint32(own.Size.X / 2) // even an empty row is written and sent
		total += int(work[y])
	}
	ranks, done := c.comm.Size(), 0
	bands := make([]int, 1, ranks+1)
	for y, row := range work {
		for done += int(row); len(bands) <= ranks && done*ranks >= total*len(bands); {
			bands = append(bands, y+1)
		}
	}
	return bands
}

// exchange returns each rank's layer within this rank's band, in order. Its own is not copied.
func (c *Compositor) exchange(own *layer.Layer, bands, order []int) []layer.Layer {
	ranks, me := c.comm.Size(), c.comm.Rank()
	runCounts, pixelCounts := make([]int32, ranks), make([]int32, ranks)
	for rank := range ranks {
		part := own.Rows(bands[rank], bands[rank+1])
		runCounts[rank], pixelCounts[rank] = int32(len(part.Runs)), int32(len(part.Pixels))
	}
	runsTo, _ := mpi.Consecutive(runCounts)
	pixelsTo, _ := mpi.Consecutive(pixelCounts)
	runsTo.Count[me], pixelsTo.Count[me] = 0, 0
	var runsFrom, pixelsFrom mpi.Parts
	c.runs, runsFrom = mpi.Alltoallv(c.comm, own.Runs, runsTo, c.runs)
	c.pixels, pixelsFrom = mpi.Alltoallv(c.comm, own.Pixels, pixelsTo, c.pixels)

	layers := make([]layer.Layer, len(order))
	for i, rank := range order {
		if layers[i] = *own; rank != me {
			layers[i].Runs, layers[i].Pixels = mpi.Part(c.runs, runsFrom, rank), mpi.Part(c.pixels, pixelsFrom, rank)
		}
	}
	return layers
}
