package main

import (
	"context"
	"image/color"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"slices"

	"vitrine/engine/data"
	"vitrine/engine/replay"
	"vitrine/loaders"
)

func init() {
	workloads["replay"] = onCanvas(benchReplay)
	workloads["replay-seek"] = onCanvas(benchSeek)
}

func onCanvas(workload func(context.Context, *bench, *replay.Log, *replay.Canvas) error) func(context.Context, *bench) error {
	return func(ctx context.Context, b *bench) error {
		events, err := loaders.OpenAs[*data.Events](ctx, loaders.Options{}, filepath.Join(b.dir, "events.parquet"))
		if err != nil {
			return err
		}
		log, err := replay.Upload(ctx, b.dev, events)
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
	first, times, err := b.sampleWarm(4*benchRuns+1, func() (any, error) {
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
	return b.report(times[len(times)/2], sum, data.Field{Name: "first_round_ms", Value: milliseconds(first[len(first)/2])})
}

// benchSeek reports the 95th percentile of jumps to random times, and the result at the end.
func benchSeek(ctx context.Context, b *bench, log *replay.Log, canvas *replay.Canvas) error {
	const jumps = 200
	events, rng, before := log.Events, rand.New(rand.NewPCG(1, 2)), b.dev.Usage().Bytes
	if err := log.Prepare(ctx, replay.Colors); err != nil {
		return err
	}
	keyframeBytes := b.dev.Usage().Bytes - before
	first, times, err := b.sampleWarm(jumps, func() (any, error) {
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
	return b.report(times[jumps*95/100], sum, data.Field{Name: "median_ms", Value: milliseconds(times[jumps/2])},
		data.Field{Name: "first_round_ms", Value: milliseconds(first[jumps*95/100])}, data.Field{Name: "keyframe_bytes", Value: keyframeBytes})
}
