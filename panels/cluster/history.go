package cluster

import (
	"math"
	"time"

	"vitrine/engine/cluster/link"
)

// historyLength is how far back the plots reach, in seconds.
const historyLength = 30

// history turns a run's growing totals into rates over time.
type history struct {
	samples  []sample
	clock    float64
	latest   *link.Status
	last     *link.Status // of the last sample
	received int
	at       time.Time // when received was read, which is later than the status was made
}

// sample holds the means since the sample before.
type sample struct {
	clock         float64                  // seconds that the run has been at work
	frames, steps float64                  // a second; the frames are those that reached this viewer
	ms            [link.StageCount]float64 // NaN where the stage did not run
	megabytes     [link.StageCount]float64 // a second, from all ranks
}

func (h *history) note(status *link.Status, received int, now time.Time) {
	// A sample needs a few frames, or its rate would jump between 0 and twice the truth.
	const shortest, longest, fewestFrames = 900 * time.Millisecond, 2 * time.Second, 5
	if status == h.latest {
		return
	}
	// The plots leave out the time in which a paused run did nothing.
	rested := h.latest == nil || h.latest.Paused && status.Clock-h.latest.Clock > shortest
	if h.latest = status; rested {
		h.last, h.received, h.at = status, received, now
		return
	}
	took := status.Clock - h.last.Clock
	if took < shortest || took < longest && received-h.received < fewestFrames {
		return
	}
	h.clock += took.Seconds()
	s := sample{clock: h.clock, frames: float64(received-h.received) / now.Sub(h.at).Seconds(), steps: float64(status.Step-h.last.Step) / took.Seconds()}
	for stage, total := range status.Totals {
		before := h.last.Totals[stage]
		s.megabytes[stage] = float64(total.Sent-before.Sent) / 1e6 / took.Seconds()
		if s.ms[stage] = total.Mean(before).Seconds() * 1e3; total.Count == before.Count {
			s.ms[stage] = math.NaN()
		}
	}
	h.last, h.received, h.at, h.samples = status, received, now, append(h.samples, s)
	for h.samples[0].clock < s.clock-historyLength {
		h.samples = h.samples[1:]
	}
}
