package parallel_test

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"testing"

	"vitrine/internal/parallel"
)

func TestLineDeliversInOrderUntilAFailure(t *testing.T) {
	defer func(cores int) { parallel.Cores = cores }(parallel.Cores)
	parallel.Cores = 4
	var line parallel.Line
	var delivered []int
	for part := range 200 {
		_ = line.Add(func() func() error {
			for range part * 7 % 5 {
				runtime.Gosched()
			}
			return func() error {
				if delivered = append(delivered, part); part == 150 {
					return io.EOF
				}
				return nil
			}
		})
	}
	if err := line.Wait(); !errors.Is(err, io.EOF) || len(delivered) != 151 || !slices.IsSorted(delivered) {
		t.Errorf("it gave %v after %v", err, delivered)
	}
}
