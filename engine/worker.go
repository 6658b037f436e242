package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"vitrine/internal/parallel"
)

// Job is work for a Worker's device.
type Job struct {
	// Key, if not nil, names what the job is for. A newer job with an equal key drops
	// this one while it waits, and cancels it while it runs, unless it is Urgent.
	Key any
	// Urgent jobs go first, and also run where another job yields. So they are brief,
	// and change or release nothing that a job with another key may be using.
	Urgent bool
	Run    func(context.Context, *Device) error
	// Done, if set, gets the outcome exactly once, on any goroutine. A dropped job gets context.Canceled.
	Done func(error)
}

// Worker runs jobs on a device with a thread of its own. Its methods may be called from any goroutine.
type Worker struct {
	dev     *Device
	stopped chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	waiting []*ticket
	running []*ticket // a job, and the urgent one that it yielded to
	closed  bool
}

type ticket struct {
	Job
	ctx    context.Context
	cancel context.CancelFunc
}

// StartWorker opens a device on a new thread.
func StartWorker(opts Options) (*Worker, error) {
	w := &Worker{stopped: make(chan struct{})}
	w.changed.L = &w.mu
	opened := make(chan error)
	go func() {
		defer close(w.stopped)
		var err error
		w.dev, err = Open(opts)
		if opened <- err; err == nil {
			defer w.dev.Close()
			w.serve()
		}
	}()
	if err := <-opened; err != nil {
		return nil, err
	}
	return w, nil
}

// Info names the device.
func (w *Worker) Info() Info { return w.dev.Info }

// Limits returns those of the device.
func (w *Worker) Limits() Limits { return w.dev.Limits }

// Usage returns what the device holds.
func (w *Worker) Usage() Usage { return w.dev.Usage() }

// Submit queues a job. Jobs that are not urgent run in the order given.
func (w *Worker) Submit(ctx context.Context, job Job) {
	t := &ticket{Job: job}
	t.ctx, t.cancel = context.WithCancel(ctx)
	w.mu.Lock()
	dropped := t
	if !w.closed {
		dropped = w.supersede(job.Key)
		w.waiting = append(w.waiting, t)
		w.changed.Signal()
	}
	w.mu.Unlock()
	if dropped != nil {
		dropped.finish(context.Canceled)
	}
}

// supersede cancels the running job with this key, and takes out the waiting one.
func (w *Worker) supersede(key any) (dropped *ticket) {
	if key == nil {
		return nil
	}
	for _, t := range w.running {
		if t.Key == key && !t.Urgent {
			t.cancel()
		}
	}
	return w.take(func(t *ticket) bool { return t.Key == key })
}

func (w *Worker) take(match func(*ticket) bool) *ticket {
	i := slices.IndexFunc(w.waiting, match)
	if i < 0 {
		return nil
	}
	t := w.waiting[i]
	w.waiting = slices.Delete(w.waiting, i, i+1)
	return t
}

// Do runs a job and waits for it.
func (w *Worker) Do(ctx context.Context, run func(context.Context, *Device) error) error {
	return w.await(ctx, Job{Run: run})
}

// DoFirst is Do for an Urgent job.
func (w *Worker) DoFirst(ctx context.Context, run func(context.Context, *Device) error) error {
	return w.await(ctx, Job{Run: run, Urgent: true})
}

func (w *Worker) await(ctx context.Context, job Job) error {
	done := make(chan error, 1)
	job.Done = func(err error) { done <- err }
	w.Submit(ctx, job)
	return <-done
}

// Idle reports whether no job is waiting or running.
func (w *Worker) Idle() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.waiting)+len(w.running) == 0
}

// Close cancels all jobs and closes the device.
func (w *Worker) Close() {
	w.mu.Lock()
	w.closed = true
	for _, t := range slices.Concat(w.waiting, w.running) {
		t.cancel()
	}
	w.changed.Signal()
	w.mu.Unlock()
	<-w.stopped
}

func (w *Worker) serve() {
	w.dev.onYield = w.serveUrgent
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.waiting) > 0 || !w.closed {
		// One round of urgent jobs, then one other: a steady stream of the first must not starve the rest.
		w.runUrgent()
		if t := w.take(func(t *ticket) bool { return !t.Urgent }); t != nil {
			w.run(t)
		} else if len(w.waiting) == 0 && !w.closed {
			w.changed.Wait()
		}
	}
}

func (w *Worker) serveUrgent() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.running) == 1 && !w.running[0].Urgent {
		w.runUrgent()
	}
}

func (w *Worker) runUrgent() {
	eligible := func(t *ticket) bool {
		return t.Urgent && (len(w.running) == 0 || t.Key == nil || t.Key != w.running[0].Key)
	}
	for range len(w.waiting) {
		if t := w.take(eligible); t != nil {
			w.run(t)
		}
	}
}

// run is called, and returns, with the lock held.
func (w *Worker) run(t *ticket) {
	w.running = append(w.running, t)
	w.mu.Unlock()
	t.finish(t.attempt(w.dev))
	w.mu.Lock()
	w.running = w.running[:len(w.running)-1]
}

// attempt keeps a fault in one job from ending the program.
func (t *ticket) attempt(dev *Device) (err error) {
	defer parallel.Recover(&err)
	if err := t.ctx.Err(); err != nil {
		return err
	}
	return t.Run(t.ctx, dev)
}

func (t *ticket) finish(err error) {
	t.cancel()
	if t.Done != nil {
		t.Done(err)
	}
}

// Cancelled reports whether err says no more than that a job was cancelled or replaced.
func Cancelled(err error) bool { return errors.Is(err, context.Canceled) }
