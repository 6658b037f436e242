// Package replay shows a canvas at any time of its history.
//
// A canvas is held as the number of the last stroke on each pixel. That is a maximum, so strokes can be applied in
// any order and all at once; a second pass turns the numbers into colours.
package replay

import (
	"context"
	"fmt"
	"math/bits"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/progress"
)

// Log is a history on the GPU, which any number of canvases can show.
type Log struct {
	Events *data.Events
	// KeyframeBudget bounds the bytes of the keyframes that Prepare makes for the colours, and again for the heat.
	KeyframeBudget int

	dev        *engine.Device
	pixelCount int
	chunks     []chunk
	palette    *engine.Buffer
	clock      clock
	keyframes  [layerKinds]keyframes
	ramps      map[View]*engine.Buffer
	shaders    map[string]*shader
}

// chunk is as many strokes as one storage buffer holds.
type chunk struct {
	first, count   int
	pixels, colors *engine.Buffer
}

// The default keyframe budgets. Software rendering takes its memory from the host.
const (
	budgetGPU      = 512 << 20
	budgetSoftware = 256 << 20
)

// Upload copies a history to the GPU, reporting progress to ctx.
func Upload(ctx context.Context, dev *engine.Device, events *data.Events) (*Log, error) {
	l := &Log{
		Events: events, KeyframeBudget: budgetGPU, dev: dev, pixelCount: events.Bounds.Dx() * events.Bounds.Dy(),
		ramps: map[View]*engine.Buffer{}, shaders: map[string]*shader{},
	}
	if dev.Info.Software {
		l.KeyframeBudget = budgetSoftware
	}
	if l.pixelCount > dev.Limits.Words() {
		return nil, fmt.Errorf("a canvas of %d × %d is past this device's limit of %d pixels", events.Bounds.Dx(), events.Bounds.Dy(), dev.Limits.Words())
	}
	if err := l.upload(ctx); err != nil {
		l.Release()
		return nil, err
	}
	return l, nil
}

func (l *Log) upload(ctx context.Context) (err error) {
	const mostChunkStrokes = 1 << 28
	events := l.Events
	chunkStrokes := min(l.dev.Limits.BufferBytes/4, 2*l.dev.Limits.BufferTexels, mostChunkStrokes) &^ 3
	for first := 0; first < events.Len(); first += chunkStrokes {
		l.chunks = append(l.chunks, chunk{first: first, count: min(chunkStrokes, events.Len()-first)})
		c := &l.chunks[len(l.chunks)-1]
		quads := engine.Groups(c.count, 4)
		if c.pixels, err = l.dev.NewBuffer(16 * quads); err != nil {
			return err
		}
		if c.colors, err = l.dev.NewBuffer(8 * quads); err != nil {
			return err
		}
		done := func(share float64) float64 { return (float64(first) + share*float64(c.count)) / float64(events.Len()) }
		if err := c.pixels.Send(progress.Span(ctx, done(0), done(2.0/3)), data.Bytes(events.Pixels[first:][:c.count])); err != nil {
			return err
		}
		if err := c.colors.Send(progress.Span(ctx, done(2.0/3), done(1)), data.Bytes(events.Colors[first:][:c.count])); err != nil {
			return err
		}
	}
	if l.palette, err = engine.NewBufferOf(l.dev, events.Palette); err != nil {
		return err
	}
	return l.uploadClock()
}

// clock holds the times of evenly spaced strokes, which is enough to colour by age.
type clock struct {
	times       *engine.Buffer
	strokeShift int // 2^strokeShift strokes share an entry
	tickShift   int // a tick is 2^tickShift ms
}

func (l *Log) uploadClock() (err error) {
	const mostEntries = 1 << 21
	events := l.Events
	l.clock.strokeShift = bits.Len(uint((events.Len() - 1) / min(mostEntries, l.dev.Limits.Words())))
	l.clock.tickShift = bits.Len64(uint64(events.End()-events.Start) >> 32)
	times := make([]uint32, (events.Len()-1)>>l.clock.strokeShift+1)
	for i := range times {
		times[i] = l.ticks(events.Time(i << l.clock.strokeShift))
	}
	l.clock.times, err = engine.NewBufferOf(l.dev, times)
	return err
}

func (l *Log) ticks(ms int64) uint32 {
	return uint32((min(max(ms, l.Events.Start), l.Events.End()) - l.Events.Start) >> l.clock.tickShift)
}

// Release frees the log's GPU memory, but not its canvases'. It does nothing to a nil log.
func (l *Log) Release() {
	if l == nil {
		return
	}
	for _, c := range l.chunks {
		c.pixels.Release()
		c.colors.Release()
	}
	for kind := range l.keyframes {
		l.keyframes[kind].release()
	}
	for _, ramp := range l.ramps {
		ramp.Release()
	}
	l.palette.Release()
	l.clock.times.Release()
}
