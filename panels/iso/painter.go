package iso

import (
	"context"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
	"vitrine/engine/volume"
)

// outcome is what the status line says of a picture.
type outcome struct {
	meshed              bool
	triangles           int
	backend             feedback.Backend
	extraction, drawing time.Duration
}

// painter holds the panel's GPU memory, and belongs to the engine's thread.
type painter struct {
	// Drafts and picks have a renderer of their own, as they may run in the middle of an exact picture.
	renderer, urgent *volume.Renderer
	meshes           [volume.MostLevels]keptMesh
	meshDrawing      time.Duration // of the last exact picture
	drawn            scene         // by renderer, as meshes
}

// keptMesh is a surface that is extracted again only when its key changes.
type keptMesh struct {
	surface *volume.Surface
	key     surfaceKey
	took    time.Duration
}

func (p *painter) release() {
	p.keepMeshes(0)
	p.renderer.Release()
	p.urgent.Release()
}

func (p *painter) keepMeshes(count int) {
	for i := count; i < len(p.meshes); i++ {
		p.meshes[i].surface.Release()
		p.meshes[i] = keptMesh{}
	}
}

func (p *painter) on(dev *engine.Device) *painter {
	if p.renderer == nil {
		p.renderer, p.urgent = volume.NewRenderer(dev), volume.NewRenderer(dev)
	}
	return p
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

// quickDrawing is the longest that a mesh may take to draw and still serve as a draft.
const quickDrawing = 70 * time.Millisecond

// draft casts rays. As those know nothing of cleaning, a cleaned mesh is drawn instead if it is at hand and quick.
func (p *painter) draft(ctx context.Context, dev *engine.Device, target *engine.Target, s scene) (outcome, error) {
	ready := s.surface.shaping.Cleans() && p.meshDrawing < quickDrawing
	for i, key := range s.surface.each() {
		ready = ready && p.meshes[i].key == key
	}
	if ready {
		return p.drawMeshes(ctx, dev, p.on(dev).urgent, target, s)
	}
	return rayCast(ctx, dev, p.on(dev).urgent, target, s, dev.Info.Software)
}

func (p *painter) exact(ctx context.Context, dev *engine.Device, target *engine.Target, s scene) (outcome, error) {
	if p.keepMeshes(s.surface.count); s.mode != volume.Surfaces {
		return rayCast(ctx, dev, p.on(dev).renderer, target, s, false)
	}
	for i, key := range s.surface.each() {
		if err := p.meshes[i].extract(ctx, dev, key); err != nil {
			return outcome{}, err
		}
	}
	p.drawn = scene{}
	note, err := p.drawMeshes(ctx, dev, p.on(dev).renderer, target, s)
	if err == nil {
		p.meshDrawing, p.drawn = note.drawing, s
	}
	return note, err
}

// pick finds what shows at a screen position: on the cleaned meshes if those are in the picture, or else by a ray.
func (p *painter) pick(dev *engine.Device, s scene, x, y, aspect float64) (world mgl64.Vec3, hit bool, err error) {
	if s == p.drawn && s.surface.shaping.Cleans() {
		return p.renderer.PickDrawn(s.surface.volume, s.forEngine(), x, y)
	}
	return p.on(dev).urgent.Pick(s.surface.volume, s.forEngine(), x, y, aspect)
}

func rayCast(ctx context.Context, dev *engine.Device, r *volume.Renderer, target *engine.Target, s scene, coarse bool) (note outcome, err error) {
	view := s.forEngine()
	view.Coarse = coarse
	note.drawing, err = timed(dev, func() error { return r.RayCast(ctx, target, s.surface.volume, view) })
	return note, err
}

func (p *painter) drawMeshes(ctx context.Context, dev *engine.Device, r *volume.Renderer, target *engine.Target, s scene) (note outcome, err error) {
	var surfaces []*volume.Surface
	for _, m := range p.meshes[:s.surface.count] {
		surfaces = append(surfaces, m.surface)
		note = outcome{meshed: true, triangles: note.triangles + m.surface.Triangles, backend: m.surface.Backend(), extraction: note.extraction + m.took}
	}
	note.drawing, err = timed(dev, func() error { return r.DrawSurface(ctx, target, surfaces[0], s.forEngine(), surfaces[1:]...) })
	return note, err
}

func (m *keptMesh) extract(ctx context.Context, dev *engine.Device, key surfaceKey) error {
	if m.key == key {
		return nil
	}
	m.key = surfaceKey{}
	backend, err := feedback.ParseBackend(key.backend)
	if err != nil {
		backend = volume.ChooseBackend(dev)
	}
	if m.surface == nil || m.surface.Volume() != key.volume || m.surface.Backend() != backend {
		m.surface.Release()
		m.surface = volume.NewSurface(key.volume, backend)
	}
	m.surface.Shaping = key.shaping
	if m.took, err = timed(dev, func() error { return m.surface.Extract(ctx, key.level, &key.region) }); err == nil {
		m.key = key
	}
	return err
}

// read brings a level's mesh to the host. It may be called from any goroutine but the engine's.
func (p *painter) read(ctx context.Context, gpu *engine.Worker, level int, key surfaceKey) (mesh *data.Mesh, err error) {
	err = gpu.Do(ctx, func(ctx context.Context, dev *engine.Device) error {
		kept := &p.meshes[level]
		if kept.key != key {
			kept = &keptMesh{}
			defer func() { kept.surface.Release() }()
		}
		if err := kept.extract(ctx, dev, key); err != nil {
			return err
		}
		mesh, err = kept.surface.Read(ctx)
		return err
	})
	return mesh, err
}
