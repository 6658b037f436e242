package events

import (
	"maps"
	"slices"
	"sync"

	"vitrine/engine/data"
	"vitrine/internal/memory"
)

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
