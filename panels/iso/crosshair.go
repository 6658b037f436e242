package iso

import (
	"context"
	"image"
	"slices"

	"gioui.org/f32"
	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

type crosshair struct {
	picking int // clicks whose rays are still under way
	hidden  panels.Async[sighting, bool]
}

type sighting struct {
	scene scene
	point mgl64.Vec3
}

// pick finds what shows under a point, and if there is anything, places there.
func (p *panel) pick(at f32.Point) {
	x, y := p.screen.Locate(at)
	s, aspect := p.scene, p.screen.Aspect()
	var world mgl64.Vec3
	var hit bool
	p.crosshair.picking++
	p.env.GPU().Submit(p.env.Ctx, engine.Job{
		Urgent: true,
		Run: func(_ context.Context, dev *engine.Device) (err error) {
			world, hit, err = p.painter.pick(dev, s, x, y, aspect)
			return err
		},
		Done: func(err error) {
			p.env.Post(func() {
				if p.crosshair.picking--; err != nil && !engine.Cancelled(err) {
					p.env.Fail(err)
				} else if hit && p.env.Ctx.Err() == nil {
					p.place(world)
				}
			})
		},
	})
}

// place puts what the user is choosing at a point: the piece to keep, an end of the ruler, or the crosshair.
func (p *panel) place(world mgl64.Vec3) {
	switch {
	case p.finishing.choosingPiece:
		p.finishing.choosingPiece = false
		p.own.Change("Keep one piece", func(s *State) { s.Piece = &world })
	case p.volume.Now.UseRuler:
		p.volume.Shared.Change("Measure", func(s *state.Volume) { s.Ruler = append(s.Ruler[:len(s.Ruler)%2], world) })
	default:
		p.volume.Shared.Change("Move the crosshair", func(s *state.Volume) { s.Crosshair = world })
	}
}

// layoutCrosshair marks the crosshair, faintly where the surface hides it.
func (p *panel) layoutCrosshair(gtx layout.Context, shown scene) {
	if p.crosshair.picking > 0 {
		p.env.Unfinished()
	}
	point, aspect := p.volume.Now.Crosshair, p.screen.Aspect()
	at, inSight := p.screen.Project(shown.camera, point)
	if !inSight || shown.surface.volume != p.volume.Finest() {
		return
	}
	x, y := p.screen.Locate(at)
	slack := 2 * slices.Max(p.volume.Data.Spacing[:])
	hidden := p.crosshair.hidden.OnGPU(p.env.Scope, sighting{shown, point}, func(_ context.Context, dev *engine.Device) (bool, error) {
		surface, hit, err := p.painter.pick(dev, shown, x, y, aspect)
		eye := shown.camera.Eye()
		return hit && surface.Sub(eye).Len() < point.Sub(eye).Len()-slack, err
	})
	ink := p.env.Theme.Accent
	if hidden.Value || !hidden.Have {
		ink = theme.Alpha(ink, 0.45)
	}
	centre, near, far, half := at.Round(), gtx.Dp(4), gtx.Dp(11), gtx.Dp(1)
	for _, sign := range []int{-1, 1} {
		theme.Fill(gtx, image.Rect(sign*near, -half, sign*far, half).Add(centre), ink)
		theme.Fill(gtx, image.Rect(-half, sign*near, half, sign*far).Add(centre), ink)
	}
}
