package events

import (
	"cmp"
	"fmt"
	"image"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"vitrine/engine/data"
	"vitrine/loaders/internal/columns"
)

// stroke is one painted pixel, in 16 bytes.
type stroke struct {
	micros int64
	paint  int64 // 24 bits of x, 24 of y and 16 of the colour's id
}

const farthestCoordinate = 1<<23 - 1

func (s stroke) point() (x, y int) { return int(s.paint >> 40), int(s.paint << 24 >> 40) }

// collection gathers the runs of an import.
type collection struct {
	colors  colorTable
	strokes atomic.Int64

	lock sync.Mutex
	runs []*run
}

// run is the strokes of some consecutive rows.
type run struct {
	part, number int
	strokes      []stroke
	merged       int // strokes that were before those
	bounds       image.Rectangle
	source       data.EventSource
}

// runBuilder fills a run on one goroutine.
type runBuilder struct {
	*run
	into   *collection
	err    error
	recent [256]struct { // spares the lock on the colour table
		key colorKey // plus one
		id  uint16
	}
}

func (c *collection) newRun(part, number, rows int) *runBuilder {
	b := &runBuilder{run: &run{part: part, number: number, source: data.EventSource{Rows: int64(rows)}}, into: c}
	b.bounds = image.Rectangle{Min: image.Pt(farthestCoordinate, farthestCoordinate), Max: image.Pt(-farthestCoordinate, -farthestCoordinate)}
	b.reserve(int64(rows))
	return b
}

// reserve makes room for more strokes, unless that would pass a limit.
func (b *runBuilder) reserve(more int64) bool {
	total := b.into.strokes.Add(more)
	if total > data.MostStrokes {
		b.err = fmt.Errorf("it paints more than %d pixels in all, which is the limit", data.MostStrokes)
	}
	const finalSize = 10
	grown := int64(len(b.strokes))*5/4 + more // growing copies them
	if b.err = cmp.Or(b.err, columns.CheckFits(total*finalSize+grown*int64(unsafe.Sizeof(stroke{})), 1)); b.err == nil {
		b.strokes = slices.Grow(b.strokes, int(more))
	}
	return b.err == nil
}

func inRange(n int64) bool { return n >= -farthestCoordinate && n <= farthestCoordinate }

// paint adds a stroke at coordinates that are in range.
func (b *runBuilder) paint(micros int64, x, y int, color colorKey) {
	slot := &b.recent[color*0x9E3779B1>>24]
	if slot.key != color+1 {
		id, err := b.into.colors.id(color)
		slot.key, slot.id, b.err = color+1, id, cmp.Or(b.err, err)
	}
	b.strokes = append(b.strokes, stroke{micros, int64(x)<<40 | int64(y)&0xffffff<<16 | int64(slot.id)})
	b.bounds.Min.X, b.bounds.Min.Y = min(b.bounds.Min.X, x), min(b.bounds.Min.Y, y)
	b.bounds.Max.X, b.bounds.Max.Y = max(b.bounds.Max.X, x+1), max(b.bounds.Max.Y, y+1)
}

func (b *runBuilder) paintShape(micros int64, s shape, color colorKey) {
	if s.box.Dx() == 1 && s.box.Dy() == 1 {
		b.paint(micros, s.box.Min.X, s.box.Min.Y, color)
		return
	}
	if b.err = cmp.Or(b.err, checkCanvas(s.box)); b.err != nil || !b.reserve(int64(s.box.Dx()*s.box.Dy())) {
		return
	}
	for y := s.box.Min.Y; y < s.box.Max.Y; y++ {
		for x := s.box.Min.X; x < s.box.Max.X; x++ {
			if s.covers(x, y) {
				b.paint(micros, x, y, color)
			}
		}
	}
}

func checkCanvas(bounds image.Rectangle) error {
	if bounds.Dx()*bounds.Dy() > data.MostCanvasPixels {
		return fmt.Errorf("its x runs from %d to %d and its y from %d to %d, which is more than the limit of %d pixels; look for stray coordinates",
			bounds.Min.X, bounds.Max.X-1, bounds.Min.Y, bounds.Max.Y-1, data.MostCanvasPixels)
	}
	return nil
}

// skip counts a row that cannot be read. Only the first is described.
func (b *runBuilder) skip(describe func() string) {
	if b.source.Skipped++; b.source.Skipped == 1 {
		b.source.FirstSkipped = describe()
	}
}

func (b *runBuilder) finish() error {
	if b.err != nil {
		return b.err
	}
	sortByTime(b.strokes)
	b.into.lock.Lock()
	defer b.into.lock.Unlock()
	b.into.runs = append(b.into.runs, b.run)
	return nil
}

// scratches holds memory for sorting, which would otherwise double the garbage of an import.
var scratches = sync.Pool{New: func() any { return new([]stroke) }}

// sortByTime is a stable radix sort on the bits in which the times differ.
func sortByTime(strokes []stroke) {
	if len(strokes) == 0 {
		return
	}
	least, most, sorted, wholeMillis := strokes[0].micros, strokes[0].micros, true, true
	for _, s := range strokes {
		sorted, wholeMillis = sorted && s.micros >= most, wholeMillis && s.micros%1000 == 0
		least, most = min(least, s.micros), max(most, s.micros)
	}
	if sorted {
		return
	}
	const digitBits = 11
	shift := 0
	if wholeMillis {
		shift = 9 // times 1000 apart differ above these bits
	}
	scratch := scratches.Get().(*[]stroke)
	defer scratches.Put(scratch)
	*scratch = slices.Grow((*scratch)[:0], len(strokes))
	from, to := strokes, (*scratch)[:len(strokes)]
	for ; shift < bits.Len64(uint64(most-least)); shift += digitBits {
		var starts [1 << digitBits]int
		for _, s := range from {
			starts[(s.micros-least)>>shift&(1<<digitBits-1)]++
		}
		sum := 0
		for digit, count := range starts {
			starts[digit], sum = sum, sum+count
		}
		for _, s := range from {
			start := &starts[(s.micros-least)>>shift&(1<<digitBits-1)]
			to[*start] = s
			*start++
		}
		from, to = to, from
	}
	copy(strokes, from)
}
