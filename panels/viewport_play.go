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
	mostAhead                           = 8
	pixelsAheadGPU, pixelsAheadSoftware = 8_000_000, 400_000
)

// lookahead is the pictures that have been asked for, for steps to come.
type lookahead struct {
	left    int
	last    time.Time // of the last scene
	steered bool      // the scene has left the course that they are of
	course  int       // counts such changes
}

// Play is Layout for a scene that moves with time. The host asks for its pictures between layouts,
// which then need be no more frequent than the controls change. Each is shown a step after its time.
func (v *Viewport[Scene, Note]) Play(gtx layout.Context, env *Env, r image.Rectangle, sceneAt func(time.Time) Scene) Shown[Scene, Note] {
	if r.Empty() || !env.Interactive() {
		return v.Layout(gtx, env, r, sceneAt(gtx.Now))
	}
	env.Unfinished()
	period, pixelsAhead := time.Second/60, pixelsAheadGPU
	if env.GPU().Info().Software {
		period, pixelsAhead = 2*period, pixelsAheadSoftware
	}
	ahead := &v.ahead
	ahead.steered = ahead.steered || !v.playing || sceneAt(ahead.last) != v.asked.scene || v.asked.size != r.Size()
	v.playing = true
	next := func(now time.Time) host.Image {
		v.arrived.RunFirst(1)
		steps := min(max(pixelsAhead/(r.Dx()*r.Dy()), 1), mostAhead)
		if ahead.left--; ahead.steered {
			steps, ahead.steered = 1, false
			ahead.course++
		} else if ahead.left > 0 {
			return v.image()
		}
		v.arrived.Run()
		for step := range steps {
			ahead.left, ahead.last = step+1, now.Add(time.Duration(step)*period)
			if scene := sceneAt(ahead.last); v.asked.scene != scene || v.asked.size != r.Size() {
				v.askAhead(env, request[Scene]{scene, r.Size(), draft}, step)
			}
		}
		return v.image()
	}
	frame := env.Frame()
	frame.Pictures = append(frame.Pictures, host.Picture{Image: v.image(), Place: r.Add(env.Origin), Period: period, Next: next})
	return v.shown
}
