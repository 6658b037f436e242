package parallel_test

import (
	"errors"
	"io"
	"runtime"
	"sync/atomic"
	"testing"

	"vitrine/internal/parallel"
)

func TestLoopsWithinLoopsVisitAllAndShareTheCores(t *testing.T) {
	defer func(cores int) { parallel.Cores = cores }(parallel.Cores)
	parallel.Cores = 4
	var visits [20][20][5]int
	var running, most atomic.Int64
	parallel.Each(len(visits), func(i int) {
		parallel.Each(len(visits[i]), func(j int) {
			var crew parallel.Crew
			for k := range visits[i][j] {
				crew.Go(func() {
					if now := running.Add(1); now > most.Load() {
						most.Store(now)
					}
					runtime.Gosched()
					visits[i][j][k]++
					running.Add(-1)
				})
			}
			crew.Wait()
		})
	})
	for i := range 20 * 20 * 5 {
		if count := visits[i/100][i/5%20][i%5]; count != 1 {
			t.Fatalf("item %d was visited %d times", i, count)
		}
	}
	// A caller that has waited takes its core back at once, so for a moment there may be more than cores.
	if most.Load() > int64(2*parallel.Cores) {
		t.Errorf("%d ran at once", most.Load())
	}
}

func TestForStopsAtAnError(t *testing.T) {
	err := parallel.For(t.Context(), 1<<40, func(i int) error {
		if i == 100 {
			return io.EOF
		}
		return nil
	})
	if !errors.Is(err, io.EOF) {
		t.Errorf("it gave %v", err)
	}
}
