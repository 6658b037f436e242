package host

import (
	"math"
	"time"
)

// pacing decides when a frame is due, and whether it needs a layout or only has pictures that move.
type pacing struct {
	layoutDue time.Time // zero if the UI has asked for none
	motionDue time.Time
}

// render draws a frame: a whole one if forced or the UI asked for it, or else the last with its pictures moved on.
func (d *driver) render(forced bool) error {
	now := time.Now()
	if forced || d.frame.period() == 0 || !d.layoutDue.IsZero() && !now.Before(d.layoutDue) {
		d.layout()
		d.layoutDue = time.Time{}
		d.advance(now)
		return d.screen.draw(d.size, &d.frame, &d.ops)
	}
	d.advance(now)
	return d.screen.redrawMoving(&d.frame)
}

// advance asks the moving pictures for their next, if it is time.
func (d *driver) advance(now time.Time) {
	period := d.frame.period()
	if period == 0 || now.Before(d.motionDue) {
		return
	}
	if d.motionDue = d.motionDue.Add(period); d.motionDue.Before(now) {
		d.motionDue = now.Add(period)
	}
	d.screen.await()
	for i := range d.frame.Pictures {
		if picture := &d.frame.Pictures[i]; picture.Next != nil {
			picture.Image = picture.Next(now)
		}
	}
}

// untilDue returns how long the host may sleep. While pictures move, the UI's timers wait for their next step.
func (d *driver) untilDue() time.Duration {
	now := time.Now()
	if at, asked := d.router.WakeupTime(); asked || d.frame.Stale {
		if d.frame.Stale || at.Before(now) {
			at = now
		}
		if d.layoutDue.IsZero() || at.Before(d.layoutDue) {
			d.layoutDue = at
		}
	}
	switch {
	case d.frame.period() > 0:
		return d.motionDue.Sub(now)
	case d.layoutDue.IsZero():
		return math.MaxInt64
	}
	return d.layoutDue.Sub(now)
}

// period is the time between the steps of the quickest moving picture, or 0 if none moves.
func (f *Frame) period() (shortest time.Duration) {
	for _, picture := range f.Pictures {
		if picture.Next != nil && (shortest == 0 || picture.Period < shortest) {
			shortest = picture.Period
		}
	}
	return shortest
}
