package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"sort"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
)

// sliceStrokes is about how many strokes one core merges at a time. It is a variable for tests to lower.
var sliceStrokes = 1 << 18

// merge cuts time into slices of similar numbers of strokes. Each slice is gathered from the sorted runs in
// file order, sorted on one core, and written to its place. The runs shrink as the history grows, so the strokes are never held twice.
func (c *collection) merge(ctx context.Context) (*data.Events, error) {
	events, runs, err := c.describe()
	if err != nil {
		return nil, err
	}
	var indexes []uint16
	if events.Palette, indexes, err = c.colors.palette(); err != nil {
		return nil, err
	}
	total, earliest := 0, int64(math.MaxInt64)
	for _, r := range runs {
		total, earliest = total+len(r.strokes), min(earliest, r.strokes[0].micros)
	}
	events.Start = millis(earliest)
	store, cuts := newStore(events, total), cutTime(runs)
	mergeSlice := func(from, to int64) {
		scratch := scratches.Get().(*[]stroke)
		defer scratches.Put(scratch)
		strokes, first := (*scratch)[:0], 0
		for _, r := range runs {
			before := r.countBefore(from)
			strokes, first = append(strokes, r.strokes[before:r.countBefore(to)]...), first+r.merged+before
		}
		*scratch = strokes
		sortByTime(strokes)
		part := store.part(first)
		for _, s := range strokes {
			x, y := s.point()
			part.put(millis(s.micros)-events.Start, events.Pixel(image.Pt(x, y)), indexes[uint16(s.paint)])
		}
	}
	const waves = 8
	count := len(cuts) - 1
	for first, size := 0, max(count/waves, 4*parallel.Cores); first < count && err == nil; first += size {
		end := min(first+size, count)
		err = parallel.Steps(progress.Span(ctx, float64(first)/float64(count), float64(end)/float64(count)), end-first, func(i int) error {
			mergeSlice(cuts[first+i], cuts[first+i+1])
			return nil
		})
		parallel.Each(len(runs), func(i int) { runs[i].dropBefore(cuts[end]) })
	}
	return store.finish(), err
}

func millis(micros int64) int64 {
	if micros < 0 {
		micros -= 999
	}
	return micros / 1000
}

// describe adds up the runs, and returns those that paint, in file order.
func (c *collection) describe() (*data.Events, []*run, error) {
	slices.SortFunc(c.runs, func(a, b *run) int { return cmp.Or(a.part-b.part, a.number-b.number) })
	events := &data.Events{}
	source := &events.Source
	var painting []*run
	for _, r := range c.runs {
		source.Rows, source.Blank, source.Skipped = source.Rows+r.source.Rows, source.Blank+r.source.Blank, source.Skipped+r.source.Skipped
		source.FirstSkipped = cmp.Or(source.FirstSkipped, r.source.FirstSkipped)
		if len(r.strokes) > 0 {
			events.Bounds, painting = events.Bounds.Union(r.bounds), append(painting, r)
		}
	}
	if source.Skipped > source.Rows/10+1 || source.Skipped > 0 && painting == nil {
		return nil, nil, fmt.Errorf("%d of its %d rows cannot be read, first %s; mend them", source.Skipped, source.Rows, source.FirstSkipped)
	}
	if painting == nil {
		return nil, nil, errors.New("it has no row that paints a pixel")
	}
	return events, painting, checkCanvas(events.Bounds)
}

func (r *run) countBefore(micros int64) int {
	switch {
	case len(r.strokes) == 0 || micros <= r.strokes[0].micros:
		return 0
	case micros > r.strokes[len(r.strokes)-1].micros:
		return len(r.strokes)
	}
	return sort.Search(len(r.strokes), func(i int) bool { return r.strokes[i].micros >= micros })
}

func (r *run) dropBefore(micros int64) {
	count := r.countBefore(micros)
	memory.Discard(r.strokes[:count])
	r.strokes, r.merged = r.strokes[count:], r.merged+count
}

// cutTime returns rising times, from before the first stroke to after the last.
func cutTime(runs []*run) []int64 {
	const samplesPerSlice = 64
	step := sliceStrokes/samplesPerSlice | 1
	var samples []int64
	at := 0
	for _, r := range runs {
		for ; at < len(r.strokes); at += step {
			samples = append(samples, r.strokes[at].micros)
		}
		at -= len(r.strokes)
	}
	slices.Sort(samples)
	cuts := []int64{math.MinInt64}
	for i := samplesPerSlice; i < len(samples); i += samplesPerSlice {
		cuts = append(cuts, samples[i])
	}
	return append(slices.Compact(cuts), math.MaxInt64)
}
