// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls body for each index below n, in no set order. It stops at the first error or when ctx is cancelled.
func For(ctx context.Context, n int, body func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := body(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Each is For for a body that cannot fail and is too quick to need cancelling.
func Each(n int, body func(i int)) {
	_ = For(context.Background(), n, func(i int) error {
		body(i)
		return nil
	})
}
