package panels

import (
	"context"
	"image"
	"math"
	"time"

	"gioui.org/layout"

	"vitrine/engine"
	"vitrine/internal/host"
	"vitrine/internal/parallel"
	"vitrine/theme"
)

// Painter fills a target with a scene on the engine's thread, and may say something about it.
type Painter[Scene, Note any] func(context.Context, *engine.Device, *engine.Target, Scene) (Note, error)

// Viewport shows the engine's picture of a scene, and keeps it until the scene changes.
// While it changes, the pictures are drafts, made small enough to keep up; at rest they turn exact.
type Viewport[Scene comparable, Note any] struct {
	Exact Painter[Scene, Note]
	// Draft is a quicker painter. Without one, drafts are by Exact. Either way they are urgent jobs.
	Draft Painter[Scene, Note]

	asked     request[Scene]
	answered  bool // what was asked is on screen
	changedAt time.Time
	detail    float64 // a draft's size, as a fraction of the viewport's
	shown     Shown[Scene, Note]
	front     *sheet
	spare     []*sheet
	playing   bool
	ahead     lookahead
	arrived   parallel.Inbox // takes in the outcomes of jobs
}

// Shown tells what a viewport's picture is of, which overlays must agree with.
type Shown[Scene, Note any] struct {
	Scene Scene
	Note  Note
	Have  bool
	Exact bool
	Took  time.Duration
}

type request[Scene any] struct {
	scene Scene
	size  image.Point
	stage stage
}

// stage is how far a picture has come. A sharp one is the draft at full size, shown while a slow exact one is made.
type stage int

const (
	draft stage = iota
	sharp
	exact
)

// sheet is a target, which at any time is on screen, with one job, or spare.
type sheet struct{ target *engine.Target }

const (
	// How long a scene must rest before the exact picture is begun, with and without a button held.
	restHeld, restFree = 350 * time.Millisecond, 120 * time.Millisecond
	// How long a draft may take. Software rendering shares its cores with the interface.
	budgetSoftware, budgetGPU = 45 * time.Millisecond, 12 * time.Millisecond
	leastDetail               = 0.15
)

// Layout shows the scene in r, which is in the panel's coordinates.
func (v *Viewport[Scene, Note]) Layout(gtx layout.Context, env *Env, r image.Rectangle, scene Scene) Shown[Scene, Note] {
	if r.Empty() {
		return v.shown
	}
	rest := restFree
	if env.Theme.Held {
		rest = restHeld
	}
	switch due := v.changedAt.Add(rest); {
	case v.asked.scene != scene || v.asked.size != r.Size() || v.playing:
		v.changedAt, v.playing = gtx.Now, false
		first := draft
		if !env.Interactive() {
			first = exact
		}
		v.ask(env, request[Scene]{scene, r.Size(), first})
		theme.RedrawAt(gtx, gtx.Now.Add(rest))
	case v.asked.stage == exact:
	case gtx.Now.Before(due):
		theme.RedrawAt(gtx, due)
	case v.answered:
		v.ask(env, request[Scene]{scene, r.Size(), v.asked.stage + 1})
	}
	if !v.shown.Exact {
		env.Unfinished()
	}
	if frame := env.Frame(); v.front != nil {
		frame.Pictures = append(frame.Pictures, host.Picture{Image: v.image(), Place: r.Add(env.Origin)})
	}
	return v.shown
}

func (v *Viewport[Scene, Note]) image() host.Image {
	if v.front == nil {
		return host.Image{}
	}
	target := v.front.target
	return host.Image{Texture: target.Color.Name(), Fence: target.Fence()}
}

func (v *Viewport[Scene, Note]) ask(env *Env, req request[Scene]) { v.askAhead(env, req, 0) }

// askAhead replaces only the request that was as many steps ahead.
func (v *Viewport[Scene, Note]) askAhead(env *Env, req request[Scene], steps int) {
	urgent, paint, size := req.stage == draft, v.Exact, req.size
	if urgent {
		size = v.draftSize(env, size)
	}
	if size == req.size {
		req.stage = max(req.stage, sharp)
	}
	if req.stage == sharp && v.Draft == nil {
		req.stage = exact
	} else if req.stage < exact && v.Draft != nil {
		paint = v.Draft
	}
	v.asked, v.answered, v.shown.Exact = req, false, false
	back, painted, playing, course := v.takeSheet(env), Shown[Scene, Note]{Scene: req.scene, Have: true}, v.playing, v.ahead.course
	env.GPU().Submit(env.Ctx, engine.Job{
		Key:    [2]any{v, steps},
		Urgent: urgent,
		Run: func(ctx context.Context, dev *engine.Device) (err error) {
			start := time.Now()
			defer func() { painted.Took = time.Since(start) }()
			if err := dev.Retarget(&back.target, engine.TargetDesc{Width: size.X, Height: size.Y}); err != nil {
				return err
			}
			if painted.Note, err = paint(ctx, dev, back.target, req.scene); err != nil {
				return err
			}
			if playing { // drivers wait by spinning, which would be most of the processor's work
				return back.target.Seal()
			}
			return dev.Finish()
		},
		Done: func(err error) {
			v.arrived.Put(func() {
				if err == nil && steps > 0 && course != v.ahead.course {
					err = context.Canceled
				}
				if err == nil && urgent {
					v.learn(env, painted.Took, float64(size.Y)/float64(req.size.Y))
				}
				v.receive(env, req, back, painted, err)
			})
			if !playing {
				env.Post(v.arrived.Run)
			}
		},
	})
}

func (v *Viewport[Scene, Note]) receive(env *Env, req request[Scene], back *sheet, painted Shown[Scene, Note], err error) {
	if err == nil {
		v.front, back, v.shown = back, v.front, painted
		v.answered = req == v.asked
		v.shown.Exact = v.answered && req.stage == exact
	} else if !engine.Cancelled(err) && req == v.asked {
		v.asked.stage, v.shown.Exact = exact, true // this is as good as it gets, until the scene changes
		env.Fail(err)
	}
	if back != nil {
		v.spare = append(v.spare, back)
	}
}

func (v *Viewport[Scene, Note]) takeSheet(env *Env) *sheet {
	if last := len(v.spare) - 1; last >= 0 {
		s := v.spare[last]
		v.spare = v.spare[:last]
		return s
	}
	s := &sheet{}
	env.OnEnd(func() { s.target.Release() })
	return s
}

func (v *Viewport[Scene, Note]) draftSize(env *Env, full image.Point) image.Point {
	if v.detail == 0 {
		if v.detail = 1; env.GPU().Info().Software && v.Draft != nil {
			v.detail = 0.4
		}
	}
	const steps = 20 // few sizes, so that targets are seldom made anew
	detail := math.Round(v.detail*steps) / steps
	return image.Pt(max(int(detail*float64(full.X)), 1), max(int(detail*float64(full.Y)), 1))
}

// learn moves the detail halfway to what would have met the budget, as one picture may be slow by chance.
func (v *Viewport[Scene, Note]) learn(env *Env, took time.Duration, detail float64) {
	budget := budgetGPU
	if env.GPU().Info().Software {
		budget = budgetSoftware
	}
	if v.shown.Have { // the first picture also compiles its shaders
		fitting := min(detail*math.Sqrt(float64(budget)/float64(took+1)), 2*detail)
		v.detail = min(max((v.detail+fitting)/2, leastDetail), 1)
	}
}
