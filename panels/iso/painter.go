package iso

import (
	"context"
	"image/color"
	"time"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
	"vitrine/engine/view"
	"vitrine/engine/volume"
)

// surfaceKey is all that a mesh depends on.
type surfaceKey struct {
	volume  *volume.Volume
	level   float64
	region  data.Box
	backend string
}

// scene is all that a picture depends on.
type scene struct {
	surface    surfaceKey
	camera     view.Camera
	background color.NRGBA
}

func (s scene) forEngine() volume.Scene {
	return volume.Scene{Camera: s.camera, Level: s.surface.level, Region: &s.surface.region, Background: s.background}
}

// outcome is what the status line says of a picture.
type outcome struct {
	meshed              bool
	triangles           int
	backend             feedback.Backend
	extraction, drawing time.Duration
}

// painter holds the panel's GPU memory, and belongs to the engine's thread.
type painter struct {
	renderer   *volume.Renderer
	probe      *volume.Renderer // of its own, as a pick may run in the middle of a picture
	surface    *volume.Surface
	extracted  surfaceKey
	extraction time.Duration
}

func (p *painter) release() {
	p.surface.Release()
	p.renderer.Release()
	p.probe.Release()
}

func (p *painter) on(dev *engine.Device) *volume.Renderer {
	if p.renderer == nil {
		p.renderer, p.probe = volume.NewRenderer(dev), volume.NewRenderer(dev)
	}
	return p.renderer
}

func (p *painter) picker(dev *engine.Device) *volume.Renderer {
	p.on(dev)
	return p.probe
}

// timed runs GPU work to its end.
func timed(dev *engine.Device, work func() error) (time.Duration, error) {
	start := time.Now()
	if err := work(); err != nil {
		return 0, err
	}
	err := dev.Finish()
	return time.Since(start), err
}

func (p *painter) rayCast(ctx context.Context, dev *engine.Device, target *engine.Target, s scene) (note outcome, err error) {
	note.drawing, err = timed(dev, func() error { return p.on(dev).RayCast(ctx, target, s.surface.volume, s.forEngine()) })
	return note, err
}

func (p *painter) mesh(ctx context.Context, dev *engine.Device, target *engine.Target, s scene) (note outcome, err error) {
	if err := p.extract(ctx, dev, s.surface); err != nil {
		return note, err
	}
	note = outcome{meshed: true, triangles: p.surface.Triangles, backend: p.surface.Backend(), extraction: p.extraction}
	note.drawing, err = timed(dev, func() error { return p.on(dev).DrawSurface(ctx, target, p.surface, s.forEngine()) })
	return note, err
}

func (p *painter) extract(ctx context.Context, dev *engine.Device, key surfaceKey) error {
	if p.extracted == key {
		return nil
	}
	backend, err := feedback.ParseBackend(key.backend)
	if err != nil {
		backend = volume.ChooseBackend(dev)
	}
	if p.surface == nil || p.surface.Volume() != key.volume || p.surface.Backend() != backend {
		p.surface.Release()
		p.surface = volume.NewSurface(key.volume, backend)
	}
	p.extracted = surfaceKey{}
	if p.extraction, err = timed(dev, func() error { return p.surface.Extract(ctx, key.level, &key.region) }); err == nil {
		p.extracted = key
	}
	return err
}

func (p *painter) read(ctx context.Context, dev *engine.Device, key surfaceKey) (*data.Mesh, error) {
	if err := p.extract(ctx, dev, key); err != nil {
		return nil, err
	}
	return p.surface.Read(ctx)
}
