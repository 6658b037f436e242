package replay

import (
	"math"
	"time"

	"gioui.org/layout"

	"vitrine/theme"
)

const (
	fitSeconds = 30
	mostSpeed  = 1_000_000
)

// player holds the running time, which is stored only when it stops.
type player struct {
	playing bool
	ms      float64
	stored  float64 // the workspace's time when it last agreed; another means that it was changed from outside
	clock   frameClock

	readout    int64   // the time to spell out
	rate       float64 // strokes shown per second
	strokes    int     // since the rate was last taken
	rateTimeMs float64
}

// frameClock measures an animation from one layout to the next.
type frameClock struct{ last time.Time }

// layoutPeriod is how often the controls follow a moving picture. Quicker digits cannot be read.
const layoutPeriod = time.Second / 2

// since returns the milliseconds from the last tick to a time.
func (c *frameClock) since(now time.Time) float64 {
	const longest = 2 * layoutPeriod // a stall is not skipped over
	if c.last.IsZero() {
		return 0
	}
	return min(max(now.Sub(c.last), 0), longest).Seconds() * 1000
}

// tick returns the milliseconds to move on by, and asks for the next layout.
func (c *frameClock) tick(gtx layout.Context, period time.Duration) float64 {
	elapsed := c.since(gtx.Now)
	c.last = gtx.Now
	theme.RedrawAt(gtx, gtx.Now.Add(period))
	return elapsed
}

func (p *panel) clampTime(ms float64) float64 {
	return min(max(ms, float64(p.events.Start)), float64(p.events.End()))
}

// time returns the time to show.
func (p *panel) time() int64 {
	if p.player.playing {
		return int64(p.player.ms)
	}
	return int64(math.Floor(p.clampTime(p.now.Time)))
}

// readout returns the time to spell out, which lags a little while playing.
func (p *panel) readout() int64 {
	if p.player.playing {
		return p.player.readout
	}
	return p.time()
}

// orWhole returns a range's ends within the log, or the log's if they are equal.
func (p *panel) orWhole(span [2]int64) (from, to int64) {
	if from, to = max(span[0], p.events.Start), min(span[1], p.events.End()); from < to {
		return from, to
	}
	return p.events.Start, p.events.End()
}

func (p *panel) speed() float64 {
	if p.now.Speed > 0 {
		return p.now.Speed
	}
	from, to := p.orWhole(p.now.Range)
	return float64(max(to-from, 1)) / 1000 / fitSeconds
}

func (p *panel) advance(gtx layout.Context) {
	pl := &p.player
	if !pl.playing {
		return
	}
	if p.now.Time != pl.stored {
		pl.ms, pl.stored = p.clampTime(p.now.Time), p.now.Time
	}
	elapsed, before := pl.clock.tick(gtx, p.pagePeriod()), p.events.CountAt(p.time())
	reached, ended := p.timeAfter(elapsed)
	pl.ms = reached
	if strokes := p.events.CountAt(p.time()) - before; (strokes < 0) == p.now.Backward || strokes == 0 { // not round the loop
		pl.meter(elapsed, strokes)
	} else {
		pl.readout = p.time()
	}
	if ended {
		p.pause()
	}
	p.revealTime()
}

// timeAfter returns where some milliseconds of playing lead, and whether it ends there.
func (p *panel) timeAfter(elapsed float64) (ms float64, ended bool) {
	step := elapsed * p.speed()
	if p.now.Backward {
		step = -step
	}
	first, last := p.orWhole(p.now.Range)
	from, to, wanted := float64(first), float64(last), p.player.ms+step
	ended = step > 0 && wanted > to || step < 0 && wanted < from
	if ended && p.now.Loop && from < to {
		return from + math.Mod(math.Mod(wanted-from, to-from)+to-from, to-from), false
	}
	return min(max(wanted, from), to), ended
}

// pagePeriod is how often to lay out, so that a zoomed timeline turns its page soon after the head leaves it.
func (p *panel) pagePeriod() time.Duration {
	if p.now.Span == [2]int64{} {
		return layoutPeriod
	}
	from, to := p.orWhole(p.now.Span)
	return time.Duration(min(float64(to-from)/p.speed()/20*float64(time.Millisecond), float64(layoutPeriod)))
}

func (pl *player) meter(elapsedMs float64, strokes int) {
	pl.strokes += max(strokes, -strokes)
	if pl.rateTimeMs += elapsedMs; pl.rateTimeMs >= float64(layoutPeriod.Milliseconds()/2) {
		pl.rate, pl.strokes, pl.rateTimeMs = float64(pl.strokes)*1000/pl.rateTimeMs, 0, 0
		pl.readout = int64(pl.ms)
	}
}

// play starts again from the far end if there is nothing left to play.
func (p *panel) play(backward bool) {
	ms := p.time()
	switch from, to := p.orWhole(p.now.Range); {
	case backward && (ms <= from || ms > to):
		ms = to
	case !backward && (ms >= to || ms < from || ms == p.screen.fullest):
		ms = from // also from the picture that it opens on, after which little but the wiping is left
	}
	p.change("", func(s *State) { s.Backward = backward })
	p.player = player{playing: true, ms: float64(ms), readout: ms, stored: p.now.Time}
}

func (p *panel) pause() {
	p.Pin()
	p.player.playing = false
}

// Pin implements panels.Pinner.
func (p *panel) Pin() {
	if p.screen.log != nil {
		p.now = p.own.Get()
		p.store("", p.time())
	}
}

func (p *panel) store(label string, ms int64) {
	p.change(label, func(s *State) { s.Time = p.clampTime(float64(ms)) })
	p.player.ms, p.player.stored = p.now.Time, p.now.Time
}

// goTo jumps, and plays on from there if it was playing.
func (p *panel) goTo(ms int64) {
	p.store("Jump in time", ms)
	p.revealTime()
}

// step pauses, and moves by some seconds of playing, or to the next change if that is farther.
func (p *panel) step(direction int, seconds float64) {
	ms := p.time()
	p.player.playing = false
	by := int64(seconds * 1000 * p.speed())
	if direction > 0 {
		p.goTo(max(ms+by, p.events.Time(min(p.events.CountAt(ms), p.events.Len()-1))))
		return
	}
	earlier := p.events.CountAt(p.events.Time(p.events.CountAt(ms)-1) - 1)
	p.goTo(min(ms-by, p.events.Time(max(earlier-1, 0))))
}
