package replay

import (
	"time"

	"vitrine/engine"
	"vitrine/engine/view"
)

// View is what a canvas' colours stand for.
type View string

// The views.
const (
	Colors View = "colour"
	Heat   View = "heat" // how often each pixel has been painted so far
	Age    View = "age"  // how long ago it was last painted
)

// Views lists the views.
var Views = []View{Colors, Heat, Age}

func (v View) layer() layerKind {
	if v == Heat {
		return strokeCounts
	}
	return lastWriters
}

// ColorMap names the colour map of the heat or the age.
func (v View) ColorMap() string {
	if v == Heat {
		return "ember"
	}
	return "ocean"
}

// MostHeat is the count of strokes at the bright end of the heat's logarithmic scale, which starts at 0.
func (l *Log) MostHeat() int { return max(8, 16*l.Events.Len()/l.pixelCount) }

// Ages returns the ages at the bright and at the dark end of the age's logarithmic scale.
func (l *Log) Ages() (newest, oldest time.Duration) {
	const steps, longest = 4096, 100 * 365 * 24 * time.Hour
	oldest = time.Duration(min(max(l.Events.End()-l.Events.Start, 1000), longest.Milliseconds())) * time.Millisecond
	return oldest / steps, oldest
}

func (l *Log) ramp(v View) (ramp *engine.Buffer, err error) {
	if l.ramps[v] == nil {
		colors := view.ColorMap(v.ColorMap())
		l.ramps[v], err = engine.NewBufferOf(l.dev, colors[:])
	}
	return l.ramps[v], err
}
