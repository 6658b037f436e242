package cluster

import (
	"slices"

	"vitrine/engine/cluster/link"
)

// mostDrawing frames are under way at once: one is rendered while one is composited.
const mostDrawing = 2

// plan starts each stage that is free and has something to do or, in serial, only the next in turn.
func (c *conductor) plan() (o order) {
	packing := slices.ContainsFunc(c.watchers, func(w *watcher) bool { return w.packing > 0 && w.packing == w.owed })
	if c.stopping || c.Serial && (c.simulating || c.partitioning || len(c.drawing) > 0 || packing) {
		return o
	}
	if o.Draw = c.planDraw(); c.simulating || c.Serial && o.Draw != nil {
		return o
	}
	// A state is published only once the last has been drawn, so nobody pays for what nobody sees.
	if c.fresh && c.allDrawn() {
		o.Publish, c.partitioning, c.fresh = true, true, false
	}
	for _, w := range c.watchers {
		if w.saving {
			o.Snapshot, w.saving, c.saving = true, false, append(c.saving, w)
		}
	}
	if going := (!c.Paused || c.owed > 0) && (!c.Serial || !o.Publish) && !c.yielding(); c.about.Origin == link.Attached {
		o.Follow = c.planFollowing(going && !c.fresh && c.allDrawn(), o.Publish)
	} else if going {
		o.Step, c.owed, c.steppedAt = new(c.physics), max(c.owed-1, 0), c.frames
	}
	c.simulating = o.simulates()
	return o
}

func (c *conductor) allDrawn() bool { return !c.partitioning && c.drawnState == c.state }

func (c *conductor) yielding() bool {
	const framesAStep = 4
	return c.CameraFirst && c.frames < c.steppedAt+framesAStep && slices.ContainsFunc(c.drawing, func(w *watcher) bool { return w.view.Moving })
}

func (c *conductor) planDraw() *drawOrder {
	if c.state == 0 || c.rendering || len(c.drawing) == mostDrawing {
		return nil
	}
	for i, w := range c.watchers {
		due := w.state < c.state || w.asked && (!c.Serial || c.Paused)
		if w.view != nil && due && w.owed < w.Window() {
			w.asked, w.state, w.owed = false, c.state, w.owed+1
			c.watchers = append(slices.Delete(c.watchers, i, i+1), w)
			c.rendering, c.drawing, c.drawnState = true, append(c.drawing, w), c.state
			return &drawOrder{View: *w.view, State: c.state}
		}
	}
	return nil
}
