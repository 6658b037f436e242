// Package logs is what the panels of an event log share: its copy on the GPU, and what the replay shows of it.
package logs

import (
	"context"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/marks"
	"vitrine/engine/replay"
	"vitrine/panels"
)

// Log is an open event log.
type Log struct {
	Events *data.Events
	// Sight is what a replay panel shows, or all of the log while there is none.
	Sight Sight

	dataset *panels.Dataset
	upload  panels.Async[bool, *replay.Log]
	player  *panels.Env
	goTo    func(ms int64)
}

// Sight is a part of a log. Times are Unix milliseconds.
type Sight struct {
	View           image.Rectangle
	Time, From, To int64
	Playing        bool
}

// Of returns the log of a dataset of events.
func Of(dataset *panels.Dataset) *Log {
	return panels.Keep(dataset.Scope, func() *Log {
		l := &Log{Events: dataset.Data.(*data.Events), dataset: dataset}
		l.upload.Discard = (*replay.Log).Release
		l.forgetPlayer()
		return l
	})
}

// Upload has the log sent to the GPU, once.
func (l *Log) Upload() panels.Outcome[bool, *replay.Log] {
	return l.upload.OnGPU(l.dataset.Scope, true, func(ctx context.Context, dev *engine.Device) (*replay.Log, error) {
		return replay.Upload(ctx, dev, l.Events)
	})
}

// Show says what a panel shows in this frame, and how its time is moved. Of several panels, the first counts.
func (l *Log) Show(env *panels.Env, sight Sight, goTo func(ms int64)) {
	if l.player == nil {
		l.player, l.goTo = env, goTo
		env.WhenEnded(l.forgetPlayer)
	}
	if l.player == env && l.Sight != sight {
		// Panels that were laid out before this one need another frame, which is coming anyway while it plays.
		if l.Sight = sight; !sight.Playing {
			env.Post(func() {})
		}
	}
}

func (l *Log) forgetPlayer() {
	l.player, l.goTo = nil, nil
	l.Sight = Sight{View: l.Events.Bounds, Time: l.Events.End(), From: l.Events.Start, To: l.Events.End()}
}

// GoTo moves the time of the replay, if one is open and the log reaches so far.
func (l *Log) GoTo(ms int64) {
	if l.goTo != nil && ms >= l.Events.Start && ms <= l.Events.End() {
		l.goTo(ms)
		l.player.Post(func() {})
	}
}

// Light makes the pixels of a mask stand out in a picture of a window onto the canvas. They keep most of their colour.
func Light(ctx context.Context, target *engine.Target, lit *marks.Mask, events *data.Events, w replay.Window) error {
	half, corner := mgl64.Vec3{w.Width / 2, w.Width / 2 * float64(target.Height) / float64(target.Width)}, events.Bounds.Min
	return lit.Draw(ctx, target, marks.Light{
		Centre: half.Add(mgl64.Vec3{w.Left - float64(corner.X) - 0.5, w.Top - float64(corner.Y) - 0.5}),
		Right:  mgl64.Vec3{half[0]}, Up: mgl64.Vec3{0, -half[1]},
		Color: color.NRGBA{R: 255, G: 214, B: 120, A: 80}, Veil: color.NRGBA{A: 205},
	})
}
