package main

import (
	"context"
	"math"
	"time"

	"vitrine/engine/cluster/link"
)

// filming is `vitrine cluster` as a viewer of its own run.
type filming struct {
	*clusterRun
	run  *link.Client
	view link.View

	warm                        link.Status // from after the shaders were compiled
	last                        *link.Frame
	framesASecond, stepsASecond float64
}

// film takes the frames that were asked for. The last is lossless, and not before the last step that was asked for.
func (f *filming) film(ctx context.Context) error {
	const mousePace, warmUp = 4 * time.Millisecond, 10
	var drag <-chan time.Time
	if f.view.Moving = f.orbit != 0 && f.frames > 1; f.view.Moving {
		drag = time.Tick(mousePace)
	}
	f.run.Look(f.view)
	home, start, taken := f.view.Camera, time.Now(), 0
	var first *link.Frame
	var firstAt time.Time
	unasked := false // the last frame was not answered by asking for another
	for f.last == nil || f.run.Status() == nil || f.run.Status().Frames < f.last.Number {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-f.run.Done():
			return f.run.Err()
		case <-drag:
			f.view.Camera = home.Orbit(f.orbit*math.Pi/180*time.Since(start).Seconds(), 0)
			f.run.Look(f.view)
			continue
		case <-f.run.Changed():
		}
		if status := f.run.Status(); status != nil && f.warm.Frames == 0 && status.Frames > warmUp && taken < f.frames/2 {
			f.warm = *status
		}
		over := f.run.About.Origin == link.Still // no later state will come
		if status := f.run.Status(); status != nil && status.Ended != nil {
			if over = true; status.Ended.Failed {
				return status.Ended
			}
		}
		frame := f.run.TakeFrame()
		if frame == nil && over && unasked && f.last == nil {
			unasked = false
			f.run.Look(f.view)
		}
		if frame == nil || f.last != nil {
			continue
		}
		unasked = true
		if taken++; first == nil {
			first, firstAt = frame, time.Now()
		}
		switch {
		case taken >= f.frames && !frame.View.Moving && (frame.Step >= f.Steps || over):
			f.last = frame
			// The first frame also compiles the shaders, so it counts only where it is the only one.
			f.framesASecond, f.stepsASecond = rate(taken-1, time.Since(firstAt)), rate(frame.Step-first.Step, time.Since(firstAt))
			if taken == 1 {
				f.framesASecond = rate(1, time.Since(start))
			}
		case taken+1 >= f.frames && f.view.Moving:
			drag, f.view.Moving = nil, false
			f.run.Look(f.view)
		case (over || f.Steps >= 0 && frame.Step >= f.Steps) && !f.view.Moving:
			unasked = false
			f.run.Look(f.view) // a run at rest makes frames only when asked
		}
	}
	return nil
}
