package replay

import "vitrine/engine"

// Strokes is a run of a log's strokes on the GPU, for shaders that read them in place.
type Strokes struct {
	First, Count int
	// Pixels and Colors hold what data.Events does.
	Pixels, Colors *engine.Buffer
	// Offsets does too, but is nil in a long log, which keeps only some of its times on the GPU.
	Offsets *engine.Buffer
}

// Strokes returns that memory, which lasts until the log is released.
func (l *Log) Strokes() []Strokes {
	runs := make([]Strokes, len(l.chunks))
	for i, c := range l.chunks {
		runs[i] = Strokes{First: c.first, Count: c.count, Pixels: c.pixels, Colors: c.colors}
	}
	if len(runs) == 1 && l.clock.strokeShift == 0 && l.clock.tickShift == 0 {
		runs[0].Offsets = l.clock.times
	}
	return runs
}
