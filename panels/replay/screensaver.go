package replay

import (
	"image"
	"image/color"
	"math"
	"slices"
	"time"

	"gioui.org/layout"

	"vitrine/engine/data"
	"vitrine/engine/replay"
	"vitrine/panels"
	"vitrine/theme"
)

// Screensaver plays a history round and round, and glides between the places where most is happening.
var Screensaver = panels.Kind{
	Name: "screensaver", Title: "Screensaver", Shows: Kind.Shows, Purpose: Kind.Purpose,
	New: func(env *panels.Env) panels.Panel { return &screensaver{screen: newScreen(env)} },
}

// The screensaver's timing, in milliseconds.
const (
	roundTime = 120_000 // for the whole history
	shotTime  = 8000
	glideTime = 3500
)

type screensaver struct {
	screen  *screen
	clock   frameClock
	elapsed float64
	tour    tour
}

func (*screensaver) Tools() layout.Widget    { return nil }
func (*screensaver) Actions() []theme.Action { return nil }

func (s *screensaver) Layout(gtx layout.Context) {
	if !s.screen.ready(gtx) {
		return
	}
	if s.screen.prepare(replay.Colors) {
		s.elapsed += s.clock.tick(gtx, layoutPeriod)
	}
	s.tour.events, s.tour.last, s.tour.bounds = s.screen.events, s.screen.fullest, theme.Bounds(gtx)
	s.screen.show(gtx, s.course, true, replay.Colors, color.NRGBA{A: 255})
}

func (s *screensaver) course(now time.Time) (lens, int64) {
	elapsed := s.elapsed + s.clock.since(now)
	return s.tour.lensAt(elapsed), s.tour.timeAt(elapsed)
}

// tour is a series of shots. It ends each round on the fullest picture, seen whole.
type tour struct {
	events *data.Events
	last   int64
	bounds image.Rectangle

	shots    int // begun
	from, to shot
	visited  []image.Point // lately
}

// shot is a place on the canvas, and a zoom of which 1 fills the screen.
type shot struct {
	centre [2]float64
	zoom   float64
}

func (t *tour) timeAt(elapsed float64) int64 {
	share := min(math.Mod(elapsed, roundTime)/(roundTime-glideTime), 1)
	return t.events.Start + int64(share*float64(t.last-t.events.Start))
}

func (t *tour) lensAt(elapsed float64) lens {
	for ; t.shots <= int(elapsed/shotTime); t.shots++ {
		if t.from, t.to = t.to, t.choose(t.shots); t.shots == 0 {
			t.from = shot{middleOf(t.events.Bounds), 1}
		}
	}
	share := min(max(elapsed-float64(t.shots-1)*shotTime, 0)/glideTime, 1) // a picture made ahead may have begun the next shot
	share = share * share * share * (share*(6*share-15) + 10)              // it starts and stops without a jolt
	from, to := t.lensOf(t.from), t.lensOf(t.to)
	// Moving the edges evenly keeps each picture between the two on the canvas.
	l := lens{bounds: t.bounds, scale: 1 / ((1-share)/from.scale + share/to.scale)}
	for axis := range l.centre {
		l.centre[axis] = (1-share)*from.centre[axis] + share*to.centre[axis]
	}
	return l
}

// lensOf keeps a shot within the canvas. A zoom of 0 shows all of it.
func (t *tour) lensOf(s shot) lens {
	canvas := t.events.Bounds
	across, down := float64(t.bounds.Dx())/float64(canvas.Dx()), float64(t.bounds.Dy())/float64(canvas.Dy())
	l, middle := lens{t.bounds, s.centre, max(max(across, down)*s.zoom, min(across, down))}, middleOf(canvas)
	for axis, slack := range []float64{float64(canvas.Dx()) - float64(t.bounds.Dx())/l.scale, float64(canvas.Dy()) - float64(t.bounds.Dy())/l.scale} {
		slack = max(slack/2, 0)
		l.centre[axis] = min(max(l.centre[axis], middle[axis]-slack), middle[axis]+slack)
	}
	return l
}

// choose picks the busiest place during a shot that the last few have not shown.
func (t *tour) choose(number int) shot {
	const wideEvery, remembered, closeUpPixels = 5, 3, 200
	canvas := t.events.Bounds
	zoom := max(float64(canvas.Dx())/closeUpPixels/1.5, 2.2)
	size := max(int(float64(min(canvas.Dx(), canvas.Dy()))/zoom/2), 1)
	began := float64(number * shotTime)
	busiest := replay.Busiest(t.events, t.timeAt(began), t.timeAt(began+shotTime-1), size)
	if number%wideEvery == wideEvery-1 || len(busiest) == 0 {
		return shot{middleOf(canvas), 0}
	}
	chosen := busiest[max(0, slices.IndexFunc(busiest, func(at image.Point) bool {
		return !slices.ContainsFunc(t.visited, func(seen image.Point) bool { return at.In(theme.Around(seen, 2*size)) })
	}))]
	t.visited = append(t.visited[max(len(t.visited)-remembered+1, 0):], chosen)
	return shot{[2]float64{float64(chosen.X), float64(chosen.Y)}, zoom}
}
