package panels

import (
	"image"
	"time"

	"gioui.org/layout"

	"vitrine/internal/host"
)

// Waking the engine costs the processor more than a picture does, so it makes those of several steps at once.
// Their pixels are bounded, or the GPU would keep the window's own frame waiting.
const (
	mostAhead                           = 4
	pixelsAheadGPU, pixelsAheadSoftware = 8_000_000, 400_000
)

// Play is Layout for a scene that moves with time. The host asks for its pictures between layouts,
// which then need be no more frequent than the controls change. Each is shown a step after its time.
func (v *Viewport[Scene, Note]) Play(gtx layout.Context, env *Env, r image.Rectangle, sceneAt func(time.Time) Scene) Shown[Scene, Note] {
	if r.Empty() || !env.Interactive() {
		return v.Layout(gtx, env, r, sceneAt(gtx.Now))
	}
	v.playing = true
	env.Unfinished()
	period, pixelsAhead := time.Second/60, pixelsAheadGPU
	if env.GPU().Info().Software {
		period, pixelsAhead = 2*period, pixelsAheadSoftware
	}
	steps := 1 // after a layout, as the user may be steering
	next := func(now time.Time) host.Image {
		if v.ahead--; v.ahead > 0 {
			v.arrived.RunFirst(1)
			return v.image()
		}
		v.arrived.Run()
		for step := range steps {
			if scene := sceneAt(now.Add(time.Duration(step) * period)); v.asked.scene != scene || v.asked.size != r.Size() {
				v.askAhead(env, request[Scene]{scene, r.Size(), draft}, step)
			}
		}
		v.ahead, steps = steps, min(max(pixelsAhead/(r.Dx()*r.Dy()), 1), mostAhead)
		return v.image()
	}
	frame := env.Frame()
	frame.Pictures = append(frame.Pictures, host.Picture{Image: v.image(), Place: r.Add(env.Origin), Period: period, Next: next})
	return v.shown
}
