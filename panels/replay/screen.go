package replay

import (
	"context"
	"image/color"
	"time"

	"gioui.org/layout"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/marks"
	"vitrine/engine/replay"
	"vitrine/panels"
	"vitrine/panels/kit/logs"
	"vitrine/panels/kit/tables"
	"vitrine/theme"
)

// upload is what the panels of one history share.
type upload struct {
	fullest  panels.Async[bool, int64]
	prepared map[replay.View]*panels.Async[bool, bool]
	reported bool // its error, or the rows that the import left out
	offered  bool // to keep it packed
}

// screen shows a history in a viewport.
type screen struct {
	env     *panels.Env
	events  *data.Events
	upload  *upload
	log     *replay.Log // nil until it is on the GPU
	fullest int64

	canvas   *replay.Canvas // belongs to the engine's thread
	viewport panels.Viewport[scene, struct{}]
}

type scene struct {
	ms     int64
	view   replay.View
	window replay.Window
	lit    *marks.Mask
}

func newScreen(env *panels.Env) *screen {
	s := &screen{env: env, events: env.Dataset.Data.(*data.Events)}
	s.upload = panels.Keep(env.Dataset.Scope, func() *upload {
		return &upload{prepared: map[replay.View]*panels.Async[bool, bool]{}}
	})
	env.OnEnd(func() { s.canvas.Release() })
	return s
}

// ready starts a frame. Until the history is on the GPU, it fills the panel with the reason and returns false.
func (s *screen) ready(gtx layout.Context) bool {
	if s.log != nil {
		return true
	}
	scope := s.env.Dataset.Scope
	fullest := s.upload.fullest.OnCPU(scope, true, func(ctx context.Context) (int64, error) { return replay.Fullest(ctx, s.events) })
	uploaded := logs.Of(s.env.Dataset).Upload()
	if !uploaded.Pending && !s.upload.reported {
		if s.upload.reported = true; uploaded.Err != nil {
			s.env.Fail(uploaded.Err)
		} else if warning := s.events.Source.Warning(); warning != "" {
			s.env.Inform(s.env.Dataset.Name + ": " + warning)
		}
	}
	switch {
	case uploaded.Err != nil:
		s.env.Theme.Empty(uploaded.Err.Error())(gtx)
	case !uploaded.Have || !fullest.Have:
		s.env.Theme.Empty("Sending the history to the GPU…")(gtx)
	default:
		s.log, s.fullest, s.viewport.Exact = uploaded.Value, fullest.Value, s.paint
	}
	return s.log != nil
}

func (s *screen) paint(ctx context.Context, _ *engine.Device, target *engine.Target, sc scene) (struct{}, error) {
	if s.canvas == nil {
		s.canvas = s.log.NewCanvas()
	}
	if err := s.canvas.Seek(ctx, sc.ms, sc.view); err != nil {
		return struct{}{}, err
	}
	if err := s.canvas.Draw(ctx, target, sc.window); err != nil {
		return struct{}{}, err
	}
	return struct{}{}, logs.Light(ctx, target, sc.lit, s.events, sc.window)
}

// prepare reports whether a view's keyframes are made, and has them made if not.
func (s *screen) prepare(view replay.View) bool {
	if s.upload.prepared[view] == nil {
		s.upload.prepared[view] = &panels.Async[bool, bool]{}
	}
	return !s.upload.prepared[view].OnGPU(s.env.Dataset.Scope, true, func(ctx context.Context, _ *engine.Device) (bool, error) {
		return true, s.log.Prepare(ctx, view)
	}).Pending
}

// course gives the place and the time in the log to show at any moment.
type course func(time.Time) (l lens, ms int64)

// show draws the canvas in the lens' bounds, and returns the lens of the picture that is there now.
// Without keyframes a seek could outlast the next request, and none would finish; so it waits for them.
func (s *screen) show(gtx layout.Context, at course, moving bool, view replay.View, surround color.NRGBA) lens {
	l, _ := at(gtx.Now)
	if !s.prepare(view) {
		theme.In(gtx, l.bounds, s.env.Theme.Empty("Making keyframes…"))
		return l
	}
	lit := tables.Lit(s.env)
	sceneAt := func(now time.Time) scene {
		l, ms := at(now)
		corner := l.place(layout.FPt(l.bounds.Min))
		return scene{ms, view, replay.Window{Left: corner[0], Top: corner[1], Width: float64(l.bounds.Dx()) / l.scale, Surround: surround}, lit}
	}
	var shown panels.Shown[scene, struct{}]
	if moving {
		shown = s.viewport.Play(gtx, s.env, l.bounds, sceneAt)
	} else {
		shown = s.viewport.Layout(gtx, s.env, l.bounds, sceneAt(gtx.Now))
	}
	if shown.Have {
		w := shown.Scene.window
		l.scale = float64(l.bounds.Dx()) / w.Width
		l.centre = [2]float64{w.Left + w.Width/2, w.Top + float64(l.bounds.Dy())/l.scale/2}
	}
	return l
}
