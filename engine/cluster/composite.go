package cluster

import (
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"vitrine/engine/data"
	"vitrine/engine/layer"
	"vitrine/internal/mpi"
)

// Compositor joins the ranks' layers into one picture. Each rank blends a band of rows.
type Compositor struct {
	comm     *mpi.Comm
	blenders []layer.Blender // one a thread
	runs     []layer.Run
	pixels   [2][]layer.Pixel // one strip is blended while the next arrives
	band     []byte

	within   *Compositor // this rank's node
	combined layer.Layer
}

// NewCompositor makes a compositor that works on so many threads.
func NewCompositor(comm *mpi.Comm, threads int) *Compositor {
	return &Compositor{comm: comm, blenders: make([]layer.Blender, max(threads, 1))}
}

// stripPixels is about how many pixels a rank takes in at once, so that they are still in its cache when it blends them.
const stripPixels = 1 << 18

// Composite blends the layers of the ranks in order, the nearest first. All ranks call it together.
// Rank 0 gives a picture of the layers' size to fill, and the others nil.
func (c *Compositor) Composite(own *layer.Layer, order []int, picture *image.RGBA) {
	var rgba []byte
	if c.comm.Rank() == 0 {
		rgba = picture.Pix
	}
	c.Merge(c.combine(own, order), order, Rule{PixelBytes: 4, Row: (*layer.Blender).Blend}, rgba)
}

// Rule makes one row of a result from the layers, the nearest first.
type Rule struct {
	PixelBytes int // a multiple of 4
	Row        func(b *layer.Blender, layers []layer.Layer, y int, into []byte)
}

// combine lays the layers of this node's ranks over one another, so that less crosses the network, and returns this rank's band of that.
// It can only where no other node's layer lies between them.
func (c *Compositor) combine(own *layer.Layer, order []int) *layer.Layer {
	node, first := c.comm.Node()
	if node == nil || node.Size() == 1 {
		return own
	}
	foreign := func(rank int) bool { return rank < first || rank >= first+node.Size() }
	mates := slices.Clone(order[slices.IndexFunc(order, func(rank int) bool { return !foreign(rank) }):][:node.Size()])
	if slices.ContainsFunc(mates, foreign) {
		return own
	}
	for i := range mates {
		mates[i] -= first
	}
	if c.within == nil {
		c.within = NewCompositor(node, len(c.blenders))
	}
	c.combined.Reset(own.Size)
	node.Meet()
	bands, strips := c.within.balance(own)
	c.within.eachStrip(own, mates, bands, strips, func(layers []layer.Layer, top, bottom int) rowWork {
		for y := top; y < bottom; y++ {
			c.blenders[0].Outline(layers, y, &c.combined)
		}
		return func(b *layer.Blender, y int) { b.Flatten(layers, y, &c.combined) }
	})
	return &c.combined
}

// Merge is Composite by any rule. Rank 0 gives room for the whole result, and the others nil.
func (c *Compositor) Merge(own *layer.Layer, order []int, rule Rule, whole []byte) {
	c.comm.Meet()
	bands, strips := c.balance(own)
	me, stride := c.comm.Rank(), rule.PixelBytes*own.Size.X
	rgba := whole
	if me != 0 {
		length := (bands[me+1] - bands[me]) * stride
		c.band = slices.Grow(c.band[:0], length)[:length]
		rgba = c.band
	}
	c.eachStrip(own, order, bands, strips, func(layers []layer.Layer, _, _ int) rowWork {
		return func(b *layer.Blender, y int) { rule.Row(b, layers, y, rgba[(y-bands[me])*stride:]) }
	})

	counts := make([]int32, c.comm.Size())
	for rank := range counts {
		counts[rank] = int32((bands[rank+1] - bands[rank]) * stride / 4)
	}
	parts, _ := mpi.Consecutive(counts)
	mpi.Gatherv(c.comm, data.View[uint32](rgba), parts)
}

type rowWork func(b *layer.Blender, y int)

// eachStrip fetches the layers of this rank's band strip by strip, and has all threads do the work that plan gives for each.
func (c *Compositor) eachStrip(own *layer.Layer, order, bands []int, strips int, plan func(layers []layer.Layer, top, bottom int) rowWork) {
	runs, finish := c.exchangeRuns(own, bands), func() {}
	for strip := range strips {
		rows := func(rank int) (top, bottom int) {
			height := bands[rank+1] - bands[rank]
			return bands[rank] + height*strip/strips, bands[rank] + height*(strip+1)/strips
		}
		layers := c.exchangePixels(own, runs, rows, order, &c.pixels[strip%2])
		finish()
		top, bottom := rows(c.comm.Rank())
		finish = c.startBlending(plan(layers, top, bottom), top, bottom)
	}
	finish()
}

// startBlending sets the other threads to work. With finish, the caller joins them until the rows are done.
func (c *Compositor) startBlending(do rowWork, top, bottom int) (finish func()) {
	var taken atomic.Int64
	work := func(b *layer.Blender) {
		for y := top + int(taken.Add(1)) - 1; y < bottom; y = top + int(taken.Add(1)) - 1 {
			do(b, y)
		}
	}
	var helpers sync.WaitGroup
	for i := 1; i < len(c.blenders); i++ {
		helpers.Go(func() { work(&c.blenders[i]) })
	}
	return func() {
		work(&c.blenders[0])
		helpers.Wait()
	}
}

// balance returns the rows at which the ranks' bands start, and the last one ends, so that all have as much to do;
// and the number of strips that each band is taken in.
func (c *Compositor) balance(own *layer.Layer) (bands []int, strips int) {
	work := make([]uint32, own.Size.Y)
	for _, run := range own.Runs {
		work[run.Y] += uint32(run.Count)
	}
	c.comm.Sum(work)
	total, covered := 0, 0
	for y := range work {
		covered += int(work[y])
		work[y] += uint32(own.Size.X / 2) // even an empty row is written and sent
		total += int(work[y])
	}
	ranks, done := c.comm.Size(), 0
	bands = make([]int, 1, ranks+1)
	for y, row := range work {
		for done += int(row); len(bands) <= ranks && done*ranks >= total*len(bands); {
			bands = append(bands, y+1)
		}
	}
	if ranks == 1 {
		return bands, 1
	}
	return bands, covered/(ranks*stripPixels) + 1
}

// exchangeRuns returns each other rank's runs within this rank's band.
func (c *Compositor) exchangeRuns(own *layer.Layer, bands []int) [][]layer.Run {
	counts := make([]int32, c.comm.Size())
	for rank := range counts {
		runs, _, _ := layer.RunsIn(own.Runs, bands[rank], bands[rank+1])
		counts[rank] = int32(len(runs))
	}
	to, _ := mpi.Consecutive(counts)
	to.Count[c.comm.Rank()] = 0
	var from mpi.Parts
	c.runs, from = mpi.Alltoallv(c.comm, own.Runs, to, c.runs)
	runs := make([][]layer.Run, len(counts))
	for rank := range runs {
		runs[rank] = mpi.Part(c.runs, from, rank)
	}
	return runs
}

// exchangePixels sends each rank its rows, and returns the layers of this rank's, in order. Its own is not copied.
func (c *Compositor) exchangePixels(own *layer.Layer, runs [][]layer.Run, rows func(rank int) (top, bottom int), order []int, room *[]layer.Pixel) []layer.Layer {
	ranks, me := c.comm.Size(), c.comm.Rank()
	top, bottom := rows(me)
	to, counts, within := mpi.Parts{First: make([]int32, ranks), Count: make([]int32, ranks)}, make([]int32, ranks), make([][]layer.Run, ranks)
	for rank := range ranks {
		if theirTop, theirBottom := rows(rank); rank != me {
			_, to.First[rank], to.Count[rank] = layer.RunsIn(own.Runs, theirTop, theirBottom)
			within[rank], _, counts[rank] = layer.RunsIn(runs[rank], top, bottom)
		}
	}
	from, total := mpi.Consecutive(counts)
	*room = slices.Grow((*room)[:0], total)[:total]
	mpi.AlltoallvKnown(c.comm, own.Pixels, to, *room, from)

	layers := make([]layer.Layer, len(order))
	for i, rank := range order {
		if layers[i] = *own; rank != me {
			layers[i].Runs, layers[i].Pixels = within[rank], mpi.Part(*room, from, rank)
		}
	}
	return layers
}
