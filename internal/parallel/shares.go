package parallel

import (
	"context"
)

// Shares cuts a count into runs of a size, visits them on all cores, and returns what each gave, in order.
func Shares[T any](count, size int, visit func(first, end int) T) []T {
	results := make([]T, (count+size-1)/size)
	Each(len(results), func(i int) { results[i] = visit(i*size, min((i+1)*size, count)) })
	return results
}

// Runs is Shares for a visit that gives nothing.
func Runs(count, size int, visit func(first, end int)) {
	Each((count+size-1)/size, func(i int) { visit(i*size, min((i+1)*size, count)) })
}

// ForRuns is Runs for a visit that can fail or take long. It stops as For does.
func ForRuns(ctx context.Context, count, size int, visit func(first, end int) error) error {
	return For(ctx, (count+size-1)/size, func(i int) error { return visit(i*size, min((i+1)*size, count)) })
}
