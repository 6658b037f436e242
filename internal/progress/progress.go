// Package progress carries a task's progress on its context.
package progress

import (
	"context"
	"io"
)

type key struct{}

// With returns a context whose reports go to report, which any goroutine may call.
func With(ctx context.Context, report func(fraction float64)) context.Context {
	return context.WithValue(ctx, key{}, report)
}

// Report says how much of the task is done, from 0 to 1.
func Report(ctx context.Context, fraction float64) {
	if report, ok := ctx.Value(key{}).(func(float64)); ok {
		report(min(max(fraction, 0), 1))
	}
}

// Span returns a context for the part of a task that takes it from one fraction to another.
func Span(ctx context.Context, from, to float64) context.Context {
	return With(ctx, func(fraction float64) { Report(ctx, from+fraction*(to-from)) })
}

// Quiet returns a context whose reports go nowhere, for a step whose progress is counted otherwise.
func Quiet(ctx context.Context) context.Context { return With(ctx, func(float64) {}) }

// Reader reports how much of size has been read from r, and fails once ctx is cancelled.
func Reader(ctx context.Context, r io.Reader, size int64) io.Reader {
	return &reader{ctx: ctx, source: r, size: max(size, 1)}
}

type reader struct {
	ctx        context.Context
	source     io.Reader
	done, size int64
}

// readStep keeps one huge Read from hiding progress and cancellation.
const readStep = 8 << 20

func (r *reader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.source.Read(p[:min(len(p), readStep)])
	r.done += int64(n)
	Report(r.ctx, float64(r.done)/float64(r.size))
	return n, err
}
