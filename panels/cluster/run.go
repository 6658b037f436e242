package cluster

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"vitrine/engine"
	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/nbody"
	"vitrine/panels"
)

// run is a dataset's simulation, which outlives the monitor's panel. It belongs to the interface's goroutine.
type run struct {
	dataset *panels.Dataset
	shownBy *panel
	rested  bool // paused only because no panel shows it

	attempt *attempt
	screen  *screen
	living  sync.WaitGroup
}

// attempt is one start of a run, or one attachment to it.
type attempt struct {
	cancel  context.CancelFunc
	over    chan struct{}
	session *session.Session // nil while it starts
	ended   error
	history history
}

type starter func(context.Context) (*session.Session, error)

var errStopped = &link.EndError{Reason: "the run was stopped"}

func runOf(dataset *panels.Dataset) *run {
	return panels.Keep(dataset.Scope, func() *run {
		r := &run{dataset: dataset, screen: newScreen(dataset.Scope)}
		dataset.Lifetime().OnEnd(r.living.Wait) // quitting leaves no process behind
		return r
	})
}

// live returns the session while it is under way.
func (r *run) live() *session.Session {
	if r.attempt == nil || r.attempt.ended != nil {
		return nil
	}
	return r.attempt.session
}

func (r *run) starting() bool {
	return r.attempt != nil && r.attempt.session == nil && r.attempt.ended == nil
}

func (r *run) send(command link.Command) {
	if s := r.live(); s != nil {
		s.Send(command)
	}
}

// begin opens the dataset as it is first shown: a model runs, a snapshot waits as loaded, and a connection attaches.
// What goes on elsewhere is not attached to unasked, as that may log in somewhere, or push out another renderer.
func (r *run) begin() {
	if shown, ok := r.dataset.Running.(*session.Session); ok && shown.Err() == nil {
		r.start(shown.Join)
		return
	}
	switch content := r.dataset.Data.(type) {
	case *data.Connection:
		if !r.dataset.Restored {
			r.attach(content)
		}
	case *data.Simulation:
		if !r.dataset.Restored {
			r.simulate(1, false)
		}
	case *data.Particles:
		r.simulate(1, content.Model == nil || !r.dataset.Interactive() || r.dataset.Restored)
	}
}

func (r *run) attach(c *data.Connection) {
	path := r.dataset.Paths[0]
	r.start(func(ctx context.Context) (*session.Session, error) {
		if newer, err := data.ReadConnection(path); err == nil { // a job that was started again has written another
			c = newer
		}
		return session.Attach(ctx, *c)
	})
}

// simulate starts the dataset's particles from their beginning, or a renderer of the user's simulation.
func (r *run) simulate(ranks int, paused bool) {
	path := r.dataset.Paths[0]
	if ranks > 1 {
		r.launch(ranks, path, string(r.dataset.Options))
		return
	}
	open := func(context.Context) (*data.Particles, error) { return r.dataset.Data.(*data.Particles), nil }
	pacing := cluster.Pacing{Paused: paused, CameraFirst: r.dataset.GPU().Info().Software}
	config := cluster.Config{Start: cluster.Gravity(path, open, nbody.Options{}), Pacing: pacing}
	if own, ok := r.dataset.Data.(*data.Simulation); ok {
		if config.Start = cluster.Live(own.Name, cluster.UsualPatience); !r.dataset.Interactive() {
			config.Start, config.Paused = cluster.Live(own.Name, 0), true
		}
	}
	r.start(func(ctx context.Context) (*session.Session, error) { return session.InProcess(ctx, config) })
}

func (r *run) launch(ranks int, path, options string) {
	args := []string{"--" + session.OptionsFlag + "=" + cmp.Or(options, "{}"), "--", path}
	r.start(func(ctx context.Context) (*session.Session, error) { return session.Launch(ctx, ranks, "", args...) })
}

func (r *run) stop() {
	if a := r.attempt; a != nil && a.ended == nil {
		a.cancel()
		a.ended = errStopped
	}
}

func (r *run) start(start starter) {
	r.stop()
	ctx, cancel := context.WithCancel(r.dataset.Ctx)
	earlier, a := r.attempt, &attempt{cancel: cancel, over: make(chan struct{})}
	r.attempt, r.rested = a, false
	r.living.Go(func() {
		defer close(a.over)
		defer cancel()
		if earlier != nil {
			<-earlier.over
		}
		s, err := start(ctx)
		if err == nil {
			if !r.dataset.Interactive() {
				s.Insist()
			}
			r.dataset.Post(func() { a.session, r.dataset.Running = s, s })
			err = r.watch(ctx, a, s)
			if why := s.Close(); why != nil {
				err = why
			}
		}
		r.dataset.Post(func() { r.end(a, err) })
	})
}

func (r *run) end(a *attempt, err error) {
	if a.ended != nil {
		return
	}
	if a.ended = err; engine.Cancelled(err) {
		a.ended = errStopped
	} else if !r.dataset.Interactive() {
		r.dataset.Fail(errors.New(r.dataset.Name + ": " + err.Error()))
	}
}

// watch brings frames to the screen until the link or ctx ends. It wakes the window only for what shows.
func (r *run) watch(ctx context.Context, a *attempt, s *session.Session) error {
	var sheet *sheet
	defer func() { r.screen.giveBack(sheet) }()
	var told link.Status
	var wokeAt time.Time
	for {
		spare := r.screen.spare
		if sheet != nil {
			spare = nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.Done():
			return s.Err()
		case sheet = <-spare:
		case <-s.Changed():
		}
		if sheet != nil {
			if frame := s.TakeFrame(); frame != nil {
				if err := r.screen.show(ctx, sheet, frame, a); err != nil {
					return err
				}
				sheet, wokeAt = nil, time.Now()
			}
		}
		// While frames flow, they bring the measurements along.
		if status := s.Status(); status != nil && status.Clock != told.Clock {
			if status.Paused || told.Paused || status.Serial != told.Serial || status.Ended != nil || time.Since(wokeAt) > time.Second {
				r.dataset.Post(func() {})
				wokeAt = time.Now()
			}
			told = *status
		}
	}
}

// enter makes a panel the one that shows the run, if no other does.
func (r *run) enter(p *panel) bool {
	if r.shownBy == nil || r.shownBy.env.Ctx.Err() != nil {
		r.shownBy = p
		context.AfterFunc(p.env.Ctx, func() { r.dataset.Post(r.rest) })
		if r.rested {
			r.rested = false
			r.send(link.Command{Paused: new(false)})
		}
	}
	return r.shownBy == p
}

// rest pauses a run inside the workbench while no panel shows it, as it would slow down whatever the user turned to.
func (r *run) rest() {
	if s := r.live(); s != nil && r.shownBy.env.Ctx.Err() != nil && s.Owned() && len(s.About.Ranks) == 1 && s.Status() != nil && !s.Status().Paused {
		r.rested = true
		s.Send(link.Command{Paused: new(true)})
	}
}

func (a *attempt) owned() bool { return a.session != nil && a.session.Owned() }
