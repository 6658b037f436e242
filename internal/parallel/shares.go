package parallel

import (
	"context"
	"io"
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

// Write encodes runs of items on all cores, and writes them in order while the next are encoded.
func Write(w io.Writer, count, size int, encode func(to []byte, first, end int) []byte) error {
	var sets [2][][]byte
	written := make(chan error, 1)
	written <- nil
	for round, first := 0, 0; first < count; round++ {
		if sets[round%2] == nil {
			sets[round%2] = make([][]byte, 2*Cores)
		}
		parts := sets[round%2]
		items := min(len(parts)*size, count-first)
		Runs(items, size, func(from, end int) { parts[from/size] = encode(parts[from/size][:0], first+from, first+end) })
		first += items
		if err := <-written; err != nil {
			return err
		}
		go func() { written <- writeAll(w, parts[:(items+size-1)/size]) }()
	}
	return <-written
}

func writeAll(w io.Writer, parts [][]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
