package panels

import (
	"context"
	"time"

	"vitrine/engine"
	"vitrine/internal/parallel"
)

// Async is a value that is computed from an input off the frame loop. Ask for it in every frame:
// it gives the last outcome at once, and wakes the window when there is a newer one.
type Async[In comparable, Out any] struct {
	// Discard, if set, frees a value on the engine's thread when it is replaced or the scope ends.
	Discard func(Out)

	outcome  Outcome[In, Out]
	answered bool
	asked    In // of the outcome's Err
	running  *computation[In]
	held     *Out // the value to discard at the end; belongs to the engine's thread
}

// Outcome is what an Async knows.
type Outcome[In comparable, Out any] struct {
	// Value is the last that was computed without error, from Input, if Have is set.
	Value Out
	Input In
	Have  bool
	Took  time.Duration
	// Err is the error of the last computation.
	Err error
	// Pending is set while the outcome is not yet that of the input asked for.
	Pending bool
}

type computation[In any] struct {
	input    In
	started  time.Time
	cancel   context.CancelFunc
	outdated bool
}

// patience is how long an outdated computation may go on. Cancelling each at once would show nothing during a drag.
const patience = 300 * time.Millisecond

// OnGPU returns the latest outcome, and has run compute the one for input on the engine's thread if need be.
func (a *Async[In, Out]) OnGPU(s *Scope, input In, run func(context.Context, *engine.Device) (Out, error)) Outcome[In, Out] {
	return a.get(s, input, func(ctx context.Context) (value Out, took time.Duration, err error) {
		err = s.GPU().Do(ctx, func(ctx context.Context, dev *engine.Device) (err error) {
			start := time.Now()
			if value, err = run(ctx, dev); err == nil {
				err = dev.Finish()
			}
			took = time.Since(start)
			return err
		})
		return value, took, err
	})
}

// Last returns the latest outcome, and asks for nothing.
func (a *Async[In, Out]) Last() Outcome[In, Out] { return a.outcome }

// OnCPU is OnGPU for work that needs no device, or that calls the worker itself. It runs on a goroutine.
func (a *Async[In, Out]) OnCPU(s *Scope, input In, run func(context.Context) (Out, error)) Outcome[In, Out] {
	return a.get(s, input, func(ctx context.Context) (value Out, took time.Duration, err error) {
		defer parallel.Recover(&err)
		start := time.Now()
		value, err = run(ctx)
		return value, time.Since(start), err
	})
}

func (a *Async[In, Out]) get(s *Scope, input In, run func(context.Context) (Out, time.Duration, error)) Outcome[In, Out] {
	a.outcome.Pending = !a.answered || a.asked != input
	if c := a.running; c != nil && c.input != input && !c.outdated {
		c.outdated = true
		time.AfterFunc(time.Until(c.started.Add(patience)), c.cancel)
	}
	if a.running == nil && a.outcome.Pending && s.Ctx.Err() == nil {
		a.start(s, input, run)
	}
	if a.outcome.Pending || a.running != nil {
		s.Unfinished()
	}
	return a.outcome
}

func (a *Async[In, Out]) start(s *Scope, input In, run func(context.Context) (Out, time.Duration, error)) {
	ctx, cancel := context.WithCancel(s.Ctx)
	a.running = &computation[In]{input: input, started: time.Now(), cancel: cancel}
	go func() {
		defer cancel()
		value, took, err := run(ctx)
		s.Post(func() {
			a.running = nil
			if err == nil {
				a.adopt(s, value)
				a.outcome.Input, a.outcome.Took = input, took
			}
			if !engine.Cancelled(err) {
				a.answered, a.asked, a.outcome.Err = true, input, err
			}
		})
	}()
}

func (a *Async[In, Out]) adopt(s *Scope, value Out) {
	old := a.outcome
	a.outcome.Value, a.outcome.Have = value, true
	switch {
	case a.Discard == nil:
	case s.Ctx.Err() != nil:
		s.Release(func() { a.Discard(value) })
	default:
		if !old.Have {
			s.OnEnd(func() { a.Discard(*a.held) })
		}
		s.Release(func() {
			if a.held != nil {
				a.Discard(*a.held)
			}
			a.held = &value
		})
	}
}
