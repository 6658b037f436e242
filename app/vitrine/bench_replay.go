package main

import (
	"context"
	"errors"
	"image/color"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/replay"
	"vitrine/loaders"
)

func init() {
	workloads["replay"] = onCanvas(benchReplay)
	workloads["replay-seek"] = onCanvas(benchSeek)
	workloads["replay-play"] = onCanvas(benchPlay)
}

func onCanvas(workload func(context.Context, *bench, *replay.Log, *replay.Canvas) error) func(context.Context, *bench) error {
	return func(ctx context.Context, b *bench) error {
		events, err := loaders.Open(ctx, loaders.Options{As: data.KindEvents}, filepath.Join(b.dir, "events.parquet"))
		if err != nil {
			return err
		}
		log, err := replay.Upload(ctx, b.dev, events.(*data.Events))
		if err != nil {
			return err
		}
		debug.FreeOSMemory() // the import's garbage is not the playback's
		canvas := log.NewCanvas()
		canvas.Blank = log.Events.Palette[0] // the peers' canvas starts at index 0
		return workload(ctx, b, log, canvas)
	}
}

// indexSum reads the picture back, and adds up the indexes of its colours.
func indexSum(log *replay.Log, canvas *replay.Canvas) (sum int, err error) {
	picture, err := canvas.Picture(log.Events.Bounds)
	if err != nil {
		return 0, err
	}
	for _, c := range data.View[color.RGBA](picture.Pix) {
		sum += slices.Index(log.Events.Palette, c)
	}
	return sum, nil
}

// benchReplay plays all strokes onto an empty canvas, with no keyframes.
func benchReplay(ctx context.Context, b *bench, log *replay.Log, canvas *replay.Canvas) error {
	times, _, err := b.sample(4*benchRuns+1, func() (any, error) {
		canvas.Forget()
		return nil, canvas.Seek(ctx, log.Events.End(), replay.Colors)
	})
	if err != nil {
		return err
	}
	sum, err := indexSum(log, canvas)
	if err != nil {
		return err
	}
	return b.report(times[len(times)/2], sum)
}

// benchSeek reports the 95th percentile of jumps to random times, and the result at the end.
func benchSeek(ctx context.Context, b *bench, log *replay.Log, canvas *replay.Canvas) error {
	const jumps = 200
	events, rng, before := log.Events, rand.New(rand.NewPCG(1, 2)), b.dev.Usage().Bytes
	if err := log.Prepare(ctx, replay.Colors); err != nil {
		return err
	}
	keyframeBytes := b.dev.Usage().Bytes - before
	times, _, err := b.sample(jumps, func() (any, error) {
		return nil, canvas.Seek(ctx, events.Start+rng.Int64N(events.End()-events.Start+1), replay.Colors)
	})
	if err == nil {
		err = canvas.Seek(ctx, events.End(), replay.Colors)
	}
	if err != nil {
		return err
	}
	sum, err := indexSum(log, canvas)
	if err != nil {
		return err
	}
	return b.report(times[jumps*95/100], sum, data.Field{Name: "median_ms", Value: milliseconds(times[jumps/2])}, data.Field{Name: "keyframe_bytes", Value: keyframeBytes})
}

// benchPlay plays into a 1080p picture at 60 frames a second. For each speed it reports the slowest frame, and the
// share of one core that the process used.
func benchPlay(ctx context.Context, b *bench, log *replay.Log, canvas *replay.Canvas) error {
	const frames, period = 120, time.Second / 60
	events := log.Events
	target, err := b.dev.NewTarget(engine.TargetDesc{Width: 1920, Height: 1080})
	if err == nil {
		err = log.Prepare(ctx, replay.Colors)
	}
	if err != nil {
		return err
	}
	window := replay.Window{Left: float64(events.Bounds.Min.X), Top: float64(events.Bounds.Min.Y), Width: float64(events.Bounds.Dy()) * 16 / 9}
	show := func(ms int64) error {
		return errors.Join(canvas.Seek(ctx, ms, replay.Colors), canvas.Draw(ctx, target, window), b.dev.Finish())
	}
	for _, speed := range []int64{10_000, 30_000, 1_000_000, -30_000} {
		length := events.End() - events.Start + 1
		at := func(frame int64) int64 { return events.Start + ((length/2+frame*speed*1000/60)%length+length)%length }
		if err := errors.Join(show(at(-2)), show(at(-1))); err != nil {
			return err
		}
		slowest, began, used := time.Duration(0), time.Now(), processorTime()
		for frame := range int64(frames) {
			start := time.Now()
			if err := show(at(frame)); err != nil {
				return err
			}
			slowest = max(slowest, time.Since(start))
			time.Sleep(time.Until(began.Add(time.Duration(frame+1) * period)))
		}
		percent := float64(1000*(processorTime()-used)/time.Since(began)) / 10
		if err := b.report(slowest, nil, data.Field{Name: "speed", Value: speed}, data.Field{Name: "core_percent", Value: percent}); err != nil {
			return err
		}
	}
	return nil
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It cannot fail with these arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
