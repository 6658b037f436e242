package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"runtime/debug"
	"time"

	"gioui.org/io/key"
	"golang.org/x/sync/errgroup"

	"vitrine/app"
	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/loaders"
	"vitrine/panels/replay"
	"vitrine/panels/state"
)

func init() {
	workloads["replay-play"] = inWorkbench(image.Pt(1920, 1080), benchPlay)
	workloads["window-volume"] = inWorkbench(windowSize, benchOpening(data.KindVolume, "gyroid.npy"))
	workloads["window-tables"] = inWorkbench(windowSize, benchOpening(data.KindTable, "cells.parquet", "edges.parquet"))
	workloads["window-events"] = inWorkbench(windowSize, benchOpening(data.KindEvents, "events.parquet"))
}

type windowWorkload func(context.Context, *bench, *app.Headless) error

// inWorkbench runs a workload on the whole workbench, drawn off screen when a window would be.
func inWorkbench(size image.Point, workload windowWorkload) func(context.Context, *bench) error {
	return func(ctx context.Context, b *bench) error {
		var own errgroup.Group // the workbench needs a thread for its context, and this one has the bench's
		own.Go(func() error {
			h, err := app.StartHeadless(size, 1, app.Config{Interactive: true})
			if err != nil {
				return err
			}
			defer h.Close()
			if _, err := h.Picture(ctx); err != nil {
				return err
			}
			return workload(ctx, b, h)
		})
		return own.Wait()
	}
}

// benchOpening reports the time until files are on screen exactly, and the slowest frame meanwhile, of 60 asked for a second.
func benchOpening(kind data.Kind, names ...string) windowWorkload {
	return func(ctx context.Context, b *bench, h *app.Headless) error {
		var paths []string
		for _, name := range names {
			paths = append(paths, filepath.Join(b.dir, name))
		}
		began, slowest := time.Now(), time.Duration(0)
		h.Open(loaders.Options{As: kind}, paths...)
		err := h.Screen.Run(ctx, func(took time.Duration) bool {
			slowest = max(slowest, took)
			h.Screen.Wake()
			time.Sleep(time.Second/60 - took) // as a window waits for its monitor
			return !h.Settled()
		})
		if err := errors.Join(err, errors.Join(h.Errors()...)); err != nil {
			return err
		}
		return b.report(time.Since(began), nil, data.Field{Name: "slowest_frame_ms", Value: milliseconds(slowest)})
	}
}

// benchPlay reports, for each speed, the slowest frame and the share of one core that the process used.
func benchPlay(ctx context.Context, b *bench, h *app.Headless) error {
	h.Open(loaders.Options{As: data.KindEvents}, filepath.Join(b.dir, "events.parquet"))
	if _, err := h.Picture(ctx); err != nil {
		return err
	}
	debug.FreeOSMemory() // the import's garbage is not the playback's
	for _, speed := range []int{10_000, 30_000, 1_000_000} {
		h.Store().Do(state.Command{Apply: func(w *state.Workspace) {
			w.Values[state.Key(w.Datasets[0].ID, replay.Kind.Name)] = fmt.Appendf(nil, `{"speed": %d, "loop": true}`, speed)
		}})
		if err := h.Settle(ctx); err != nil {
			return err
		}
		h.Screen.Key(key.NameSpace, 0)
		_, warming := watch(ctx, h, time.Second/2)
		seen, err := watch(ctx, h, 4*time.Second)
		if err := errors.Join(warming, err, errors.Join(h.Errors()...)); err != nil {
			return err
		}
		h.Screen.Key(key.NameSpace, 0)
		err = b.report(seen.slowest, nil, data.Field{Name: "speed", Value: speed}, data.Field{Name: "core_percent", Value: seen.corePercent},
			data.Field{Name: "frames", Value: seen.frames}, data.Field{Name: "new_pictures", Value: seen.pictures})
		if err != nil {
			return err
		}
	}
	return nil
}

// playback is what some time of playing cost and showed.
type playback struct {
	slowest          time.Duration
	corePercent      float64
	frames, pictures int
}

func watch(ctx context.Context, h *app.Headless, length time.Duration) (seen playback, err error) {
	began, used := time.Now(), parallel.ProcessorTime()
	var texture uint32
	err = h.Screen.Run(ctx, func(took time.Duration) bool {
		seen.slowest, seen.frames = max(seen.slowest, took), seen.frames+1
		if pictures := h.Screen.Frame().Pictures; len(pictures) > 0 && pictures[0].Texture != texture {
			texture, seen.pictures = pictures[0].Texture, seen.pictures+1
		}
		return time.Since(began) < length
	})
	seen.corePercent = float64(1000*(parallel.ProcessorTime()-used)/time.Since(began)) / 10
	return seen, err
}
