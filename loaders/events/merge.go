package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"sort"
	"sync"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
)

// sliceStrokes is about how many strokes one core merges at a time. It is a variable for tests to lower.
var sliceStrokes = 1 << 18

// merge cuts time into slices of similar numbers of strokes. Each slice is gathered from the sorted runs in
// file order, sorted on one core, and written to its place, so the strokes are never held twice.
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
	err = parallel.Steps(ctx, len(cuts)-1, func(slice int) error {
		scratch := scratches.Get().(*[]stroke)
		defer scratches.Put(scratch)
		strokes, first := (*scratch)[:0], 0
		for _, r := range runs {
			from := r.countBefore(cuts[slice])
			strokes, first = append(strokes, r.strokes[from:r.countBefore(cuts[slice+1])]...), first+from
		}
		*scratch = strokes
		sortByTime(strokes)
		part := store.part(first)
		for _, s := range strokes {
			x, y := s.point()
			part.put(millis(s.micros)-events.Start, events.Pixel(image.Pt(x, y)), indexes[uint16(s.paint)])
		}
		return nil
	})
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
	case micros <= r.strokes[0].micros:
		return 0
	case micros > r.strokes[len(r.strokes)-1].micros:
		return len(r.strokes)
	}
	return sort.Search(len(r.strokes), func(i int) bool { return r.strokes[i].micros >= micros })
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

// store fills the strokes of a history from several goroutines.
type store struct {
	events *data.Events
	lock   sync.Mutex
	firsts map[int64]int // the first stroke known after each multiple of 2³² ms
}

func newStore(events *data.Events, strokes int) *store {
	events.Pixels, events.Offsets, events.Colors = memory.Make[uint32](strokes), memory.Make[uint32](strokes), memory.Make[uint16](strokes)
	return &store{events: events, firsts: map[int64]int{}}
}

// storePart puts consecutive strokes.
type storePart struct {
	*store
	next  int
	wraps int64
}

func (s *store) part(first int) storePart { return storePart{store: s, next: first} }

func (p *storePart) put(sinceStart int64, pixel uint32, color uint16) {
	if sinceStart>>32 != p.wraps {
		p.wrap(sinceStart >> 32)
	}
	p.events.Offsets[p.next], p.events.Pixels[p.next], p.events.Colors[p.next] = uint32(sinceStart), pixel, color
	p.next++
}

func (p *storePart) wrap(wraps int64) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if known, ok := p.firsts[wraps]; !ok || p.next < known {
		p.firsts[wraps] = p.next
	}
	p.wraps = wraps
}

func (s *store) finish() *data.Events {
	for _, wraps := range slices.Sorted(maps.Keys(s.firsts)) {
		for int64(len(s.events.Wraps)) < wraps {
			s.events.Wraps = append(s.events.Wraps, s.firsts[wraps])
		}
	}
	return s.events
}
