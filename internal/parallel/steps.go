package parallel

import (
	"context"
	"fmt"
	"sync/atomic"

	"vitrine/internal/progress"
)

// Steps is For for the steps of reading a file: it reports progress to ctx, and a panic is an error.
func Steps(ctx context.Context, n int, step func(i int) error) error {
	var done atomic.Int64
	return For(ctx, n, func(i int) (err error) {
		defer Recover(&err)
		err = step(i)
		progress.Report(ctx, float64(done.Add(1))/float64(n))
		return err
	})
}

// Recover turns a panic into an error, when deferred: decoders panic on damaged input.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = cause
	default:
		*err = fmt.Errorf("%v", cause)
	}
}
