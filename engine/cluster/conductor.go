package cluster

import (
	"context"
	"slices"
	"time"

	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/nbody"
	"vitrine/internal/mpi"
)

// statusPace bounds how often viewers get new measurements.
const statusPace = 250 * time.Millisecond

// watcher is what the conductor knows of a viewer.
type watcher struct {
	*link.Viewer
	view    *link.View
	asked   bool // for a view that has not been drawn
	state   int  // the last that it was drawn
	owed    int  // frames ordered and not yet taken
	packing int  // frames handed over and not yet compressed
	saving  bool
}

// conductor decides on rank 0 what all ranks do next. It never waits for a rank or a viewer.
type conductor struct {
	*rank
	Pacing
	server *link.Server
	about  link.About
	ledger *ledger
	orders chan order

	watchers  []*watcher // the next to be served first
	physics   nbody.Physics
	progress  link.Progress
	frames    int
	owed      int // single steps
	steppedAt int // the number of frames when the last step was ordered

	simulating, partitioning, rendering bool
	drawing, saving                     []*watcher
	fresh                               bool // the source has a state that is not yet published
	state, drawnState                   int  // how many states are partitioned, and the last that was drawn
	stopping, steered                   bool
	toldAt                              time.Time

	pursuit
}

func newConductor(r *rank, server *link.Server, about link.About, pacing Pacing) *conductor {
	pacing.Paused = pacing.Paused || about.Origin == link.Still || pacing.Steps > 0 && about.Step >= pacing.Steps
	return &conductor{
		rank: r, Pacing: pacing, server: server, about: about, ledger: newLedger(about.Ranks),
		orders: make(chan order, 8), physics: about.Physics, progress: link.Progress{Step: about.Step, Time: about.Time}, fresh: true,
		pursuit: pursuit{parameters: about.Parameters},
	}
}

func (c *conductor) run(ctx context.Context, control, reports *mpi.Comm) error {
	batches, stopped := make(chan []report), make(chan struct{})
	go c.collect(reports, batches)
	go func() {
		if err := c.relay(control, c.orders); err != nil {
			c.fail(err)
		}
		c.stages.Wait()
		close(stopped)
	}()
	reminder := time.NewTimer(statusPace)
	defer reminder.Stop()
	var tending <-chan time.Time
	if c.about.Origin == link.Attached {
		tending, c.due = time.Tick(tendPace), true
	}
	signalled, calling := ctx.Done(), 0
	for stopped != nil || batches != nil {
		select {
		case e := <-c.server.Events:
			c.hear(e)
		case o := <-c.outcomes:
			c.receive(o)
		case batch, more := <-batches:
			if !more {
				batches = nil
			} else if err := c.ledger.enterBatch(batch); err != nil {
				return err
			}
			if calling--; calling == 0 {
				// A launcher signals all ranks when one has died.
				if err := c.ledger.missing(rollCall - 1); err != nil {
					return err
				}
				c.stop()
			}
		case <-signalled:
			if signalled, calling = nil, rollCall; c.world.Size() == 1 {
				c.stop()
			}
		case <-reminder.C:
		case <-tending:
			c.due = true
		case <-stopped:
			stopped = nil
		case <-c.ctx.Done():
		}
		if c.ctx.Err() != nil {
			return context.Cause(c.ctx)
		}
		if c.ended != nil && !slices.ContainsFunc(c.watchers, func(w *watcher) bool { return w.view != nil }) {
			c.stop() // its last state stays only for as long as somebody looks at it
		}
		if o := c.plan(); o != (order{}) {
			c.orders <- o
		}
		c.inform(reminder)
	}
	return nil
}

func (c *conductor) stop() {
	if !c.stopping {
		c.stopping = true
		if len(c.settings) > 0 { // the simulation outlives the run, and should still get them
			c.orders <- order{Follow: &following{Set: c.settings}}
		}
		c.orders <- order{Stop: true}
	}
}

func (c *conductor) hear(e link.Event) {
	if e.Joined {
		c.watchers, c.steered = append(c.watchers, &watcher{Viewer: e.Viewer}), true
	}
	i := slices.IndexFunc(c.watchers, func(w *watcher) bool { return w.Viewer == e.Viewer })
	w, command := c.watchers[i], e.Command
	if e.Left {
		c.watchers, c.steered = slices.Delete(c.watchers, i, i+1), true
	}
	if e.Packed != nil {
		w.packing--
		c.log.note(link.Display, e.Packed.Start, e.Packed.End, mpi.Cost{Sent: e.Packed.Bytes})
	}
	if command.View != nil {
		w.view, w.asked = command.View, true
	}
	w.owed -= command.Taken
	if command.Snapshot && c.about.Origin != link.Stepped {
		w.Give(&data.Particles{}) // it has none, and the viewer waits for an answer
	} else if command.Snapshot {
		w.saving = true
	}
	c.steer(command)
}

func (c *conductor) steer(command link.Command) {
	if c.about.Origin == link.Still {
		command.Paused, command.Step = nil, false
	}
	if command.Set != nil {
		c.set(*command.Set)
	}
	if command.Paused != nil {
		c.Paused, c.owed, c.steered = *command.Paused, 0, true
	}
	if command.Step {
		c.Paused, c.owed, c.steered = true, c.owed+1, true
	}
	if command.Serial != nil {
		c.Serial, c.steered = *command.Serial, true
	}
	if p := command.Physics; p != nil {
		const most = 1000 // times the run's own choice, either way
		bounded := func(value, usual float64) float64 { return min(max(value, usual/most), usual*most) }
		c.physics.TimeStep, c.physics.Softening = bounded(p.TimeStep, c.about.Physics.TimeStep), bounded(p.Softening, c.about.Physics.Softening)
		c.steered = true
	}
	if command.Stop {
		c.stop()
	}
}

func (c *conductor) receive(o outcome) {
	switch o.stage {
	case link.Simulate:
		if c.about.Origin == link.Attached {
			c.learn(o.news)
		}
		if c.progress.Step < c.Steps && c.Steps <= o.progress.Step {
			c.Paused, c.steered = true, true
		}
		c.simulating, c.progress, c.fresh = false, o.progress, c.fresh || o.news.fresh
		for _, w := range c.saving {
			w.Give(o.snapshot)
		}
		c.saving = nil
	case link.Partition:
		c.partitioning = false
		c.state++
	case link.Render:
		c.rendering = false
	default:
		c.frames++
		o.frame.Number = c.frames
		c.drawing[0].packing++
		c.drawing[0].Show(o.frame)
		c.drawing = c.drawing[1:]
	}
}

// inform tells the viewers of steering at once, and of measurements at a pace. A run at rest tells nothing.
func (c *conductor) inform(reminder *time.Timer) {
	own := c.log.take()
	c.ledger.enter(own)
	if wait := statusPace - time.Since(c.toldAt); !c.steered && (!c.ledger.news || wait > 0) {
		if c.ledger.news {
			reminder.Reset(wait)
		}
		return
	}
	status := &link.Status{
		Progress: c.progress, Paused: c.Paused, Serial: c.Serial, Physics: c.physics, Parameters: c.parameters, Ended: c.ended,
		Clock: own.Clock, Frames: c.frames, Viewers: len(c.watchers),
	}
	c.ledger.fill(status)
	for _, w := range c.watchers {
		w.Tell(status)
	}
	c.steered, c.ledger.news, c.toldAt = false, false, time.Now()
}
