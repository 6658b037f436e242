// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// For calls body for each index below n, in no set order, on the caller's core and on those that are or become free.
// It stops at the first error or when ctx is cancelled.
func For(ctx context.Context, n int, body func(i int) error) error {
	l := &loop{ctx: ctx, n: n, body: body}
	l.workers.Store(1)
	l.work()
	if l.workers.Load() > 1 {
		countHelpers(-1) // the caller's core is free while it waits
		defer countHelpers(1)
	}
	l.helpers.Wait()
	if failure := l.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

type loop struct {
	ctx  context.Context
	n    int
	body func(i int) error

	next, workers atomic.Int64
	helpers       sync.WaitGroup
	failure       atomic.Pointer[error]
}

func (l *loop) work() {
	for i := int(l.next.Add(1)) - 1; i < l.n && l.failure.Load() == nil; i = int(l.next.Add(1)) - 1 {
		for int(l.workers.Load()) < min(l.n-i, Cores) && takeCore() {
			l.workers.Add(1)
			l.helpers.Go(func() {
				defer countHelpers(-1)
				l.work()
			})
		}
		err := l.ctx.Err()
		if err == nil {
			err = l.body(i)
		}
		if err != nil {
			l.failure.CompareAndSwap(nil, new(err))
		}
	}
}

// Each is For for a body that cannot fail and is too quick to need cancelling.
func Each(n int, body func(i int)) {
	_ = For(context.Background(), n, func(i int) error {
		body(i)
		return nil
	})
}
