package replay

import (
	"image"
	"math"
	"testing"

	"gioui.org/layout"

	"vitrine/engine/data"
)

func TestTheTourGlidesBetweenBusyPlaces(t *testing.T) {
	events := &data.Events{Bounds: image.Rect(-500, 0, 500, 1000), Palette: data.Palette16}
	busy := []image.Point{{-400, 100}, {-400, 100}, {300, 800}}
	for i := range 30_000 {
		events.Append(int64(i), busy[i%3], 0)
	}
	tour := tour{events: events, last: events.End(), bounds: image.Rect(0, 0, 1600, 900)}
	before := tour.lensAt(0)
	for elapsed := 0; elapsed < 2*roundTime; elapsed += 16 {
		l := tour.lensAt(float64(elapsed))
		if math.Hypot(l.centre[0]-before.centre[0], l.centre[1]-before.centre[1]) > 10 || math.Abs(math.Log(l.scale/before.scale)) > 0.03 {
			t.Fatalf("at %d ms it jumps from %+v to %+v", elapsed, before, l)
		}
		before = l
		if shot := elapsed / shotTime; shot < 2 && elapsed%shotTime > glideTime {
			seen := image.Rectangle{Min: l.pixel(layout.FPt(tour.bounds.Min)), Max: l.pixel(layout.FPt(tour.bounds.Max))}
			if !busy[shot+1].In(seen) || seen.Dx() > 500 || !seen.In(events.Bounds.Inset(-1)) {
				t.Fatalf("shot %d shows %v", shot, seen)
			}
		}
	}
}

func TestActivityAddsUpAndTicksAreRound(t *testing.T) {
	events := &data.Events{Bounds: image.Rect(0, 0, 1, 1)}
	for i := range int64(1000) {
		events.Append(i*i*260, image.Point{}, 0)
	}
	corners, _ := activity(events, events.Start, events.End(), 77)
	total := 0.0
	for i := 0; i < len(corners); i += 2 {
		total += corners[i].Y * (corners[i+1].X - corners[i].X) / 1000
	}
	if math.Abs(total-1000) > 0.01 {
		t.Errorf("the plot holds %v events", total)
	}
	for length, want := range map[int64]string{400: "00:00:00.050", 3 * 86400_000: "1 Jan 12:00", 400 * 86400_000: "Mar 1970"} {
		if ticks := dateTicks(0, length, 10); len(ticks) < 3 || len(ticks) > 10 || ticks[0].Label != want {
			t.Errorf("over %d ms: %v", length, ticks)
		}
	}
}
