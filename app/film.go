package app

import (
	"context"
	"errors"
	"image"
	"math"
	"time"

	"vitrine/internal/progress"
	"vitrine/internal/video"
	"vitrine/panels/state"
)

const framesPerSecond = 30

// WriteVideo films the workspace's presentation or, for a turntable, one turn of the cameras.
// A duration of 0 is the natural one.
func (h *Headless) WriteVideo(ctx context.Context, path string, turntable bool, duration time.Duration) error {
	return video.Write(ctx, path, framesPerSecond, func(emit func(*image.RGBA) error) error { return h.film(ctx, turntable, duration, emit) })
}

func (h *Headless) film(ctx context.Context, turntable bool, duration time.Duration, emit func(*image.RGBA) error) error {
	if _, err := h.Picture(ctx); err != nil {
		return err
	}
	script, natural, err := h.script(turntable)
	if err != nil {
		return err
	}
	if duration <= 0 {
		duration = natural
	}
	frames := max(int(duration.Seconds()*framesPerSecond), 1)
	var picture *image.RGBA
	for frame, drawn := 0, [2]int{-1, -1}; frame < frames; frame++ {
		h.showScene(script(float64(frame) / float64(frames)))
		if now := [2]int{h.store.Revision(), h.presentation.index}; now != drawn { // a scene at rest is drawn once
			if picture, err = h.Picture(ctx); err != nil {
				return err
			}
			drawn = [2]int{h.store.Revision(), h.presentation.index}
		}
		if err := errors.Join(emit(picture), ctx.Err()); err != nil {
			return err
		}
		progress.Report(ctx, float64(frame+1)/float64(frames))
	}
	return nil
}

// script returns the scene at each fraction of a video.
func (h *Headless) script(turntable bool) (func(float64) state.Scene, time.Duration, error) {
	const turnTime = 8 * time.Second
	if turntable {
		still := h.Capture()
		if !still.HasCamera() {
			return nil, 0, errors.New("a turntable needs a 3D view")
		}
		return func(along float64) state.Scene { return still.Turned(2 * math.Pi * along) }, turnTime, nil
	}
	scenes := h.store.Workspace().Scenes
	if len(scenes) == 0 {
		return nil, 0, errors.New("there are no scenes to present; capture some, or ask for a turntable")
	}
	h.presentation.on = true
	whole := time.Duration(len(scenes)) * (glideTime + dwellTime)
	return func(along float64) state.Scene {
		index, within := math.Modf(along * float64(len(scenes)))
		h.presentation.index = int(index)
		return onStage(scenes[int(index)], scenes[max(int(index)-1, 0)].Values, within*float64(glideTime+dwellTime)/float64(glideTime))
	}, whole, nil
}
