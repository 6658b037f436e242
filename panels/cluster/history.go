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
	last     *link.Status
	received int
}

// sample holds the means since the sample before.
type sample struct {
	clock         float64                  // seconds into the run
	frames, steps float64                  // a second; the frames are those that reached this viewer
	ms            [link.StageCount]float64 // NaN where the stage did not run
	megabytes     [link.StageCount]float64 // a second, from all ranks
}

func (h *history) note(status *link.Status, received int) {
	// A sample needs a few frames, or its rate would jump between 0 and twice the truth.
	const shortest, longest, fewestFrames = 500 * time.Millisecond, 2 * time.Second, 5
	if h.last == nil {
		h.last, h.received = status, received
		return
	}
	took := status.Clock - h.last.Clock
	if took < shortest || took < longest && received-h.received < fewestFrames {
		return
	}
	s := sample{clock: status.Clock.Seconds(), frames: float64(received-h.received) / took.Seconds(), steps: float64(status.Step-h.last.Step) / took.Seconds()}
	for stage, total := range status.Totals {
		before := h.last.Totals[stage]
		s.megabytes[stage] = float64(total.Sent-before.Sent) / 1e6 / took.Seconds()
		if s.ms[stage] = total.Mean(before).Seconds() * 1e3; total.Count == before.Count {
			s.ms[stage] = math.NaN()
		}
	}
	h.last, h.received, h.samples = status, received, append(h.samples, s)
	for h.samples[0].clock < s.clock-historyLength {
		h.samples = h.samples[1:]
	}
}
