package volume

import (
	"context"
	"errors"
	"math"
	"runtime"
	"time"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
)

// computeLead is how many times as fast compute must be to take over from transform feedback.
const computeLead = 3

type backendKey struct{}

// ChooseBackend returns transform feedback, unless compute extracts a trial surface
// at least three times as fast on this device. It tries once a device.
func ChooseBackend(dev *engine.Device) feedback.Backend {
	// Compute's lead on a software device is its use of all cores, and a few cannot make it.
	if dev.Info.Software && runtime.NumCPU() <= computeLead {
		return feedback.Feedback
	}
	// A device that fails the trial fails the real work too, where the error can be told.
	backend, _ := engine.Once(dev, backendKey{}, func() (feedback.Backend, error) { return calibrate(dev) })
	return backend
}

func calibrate(dev *engine.Device) (feedback.Backend, error) {
	side := 128
	if dev.Info.Software {
		side = 48
	}
	trial, err := Upload(context.Background(), dev, ripples(side), 0)
	if err != nil {
		return feedback.Feedback, err
	}
	defer trial.Release()
	byFeedback, feedbackErr := timeExtraction(trial, feedback.Feedback)
	byCompute, computeErr := timeExtraction(trial, feedback.Compute)
	if computeErr == nil && (feedbackErr != nil || byFeedback >= computeLead*byCompute) {
		return feedback.Compute, nil
	}
	return feedback.Feedback, feedbackErr
}

// ripples is a volume whose surface at 128 crosses many of its cells.
func ripples(side int) *data.Volume {
	wave := make([]uint8, side)
	for i := range wave {
		wave[i] = uint8(43 + 42*math.Sin(float64(i)/4))
	}
	samples := make([]uint8, 0, side*side*side)
	for _, z := range wave {
		for _, y := range wave {
			for _, x := range wave {
				samples = append(samples, x+y+z)
			}
		}
	}
	return data.NewVolume([3]int{side, side, side}, samples)
}

// timeExtraction returns the best of a few runs, as the first compiles and allocates.
func timeExtraction(trial *Volume, backend feedback.Backend) (time.Duration, error) {
	surface := NewSurface(trial, backend)
	defer surface.Release()
	best := time.Duration(math.MaxInt64)
	for range 3 {
		start := time.Now()
		if err := errors.Join(surface.Extract(context.Background(), 128, nil), trial.dev.Finish()); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start))
	}
	return best, nil
}
