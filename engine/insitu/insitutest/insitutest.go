// Package insitutest runs simulations for tests, and looks at what processes hold.
package insitutest

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"vitrine/engine/insitu"
)

// Name returns one that no other test uses.
func Name() string { return "test-" + rand.Text()[:8] }

// Run plays the ranks of a simulation on a goroutine. After prepare, it calls what that returned for step after step,
// until the test ends or stop is called. The ranks take their turns a while apart, so requests come too late for some.
func Run(t testing.TB, name string, ranks int, prepare func(rank int, s *insitu.Simulation) func(step int) error) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	var steps []func(int) error
	var running sync.WaitGroup
	var opened []*insitu.Simulation
	stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		for _, s := range opened {
			s.Close()
		}
	})
	t.Cleanup(stop)
	for rank := range ranks {
		s, err := insitu.Open(name, rank, ranks)
		if err != nil {
			t.Fatal(err)
		}
		opened, steps = append(opened, s), append(steps, prepare(rank, s))
	}
	running.Go(func() {
		for step := 1; ctx.Err() == nil; step++ {
			for _, take := range steps {
				if err := take(step); err != nil {
					t.Error(err)
					return
				}
				time.Sleep(time.Millisecond)
			}
		}
	})
	return stop
}

// Held is what a process holds that attaching could leak.
type Held struct{ Descriptors, SharedMappings, SharedFiles int }

// HeldBy looks at a process.
func HeldBy(t testing.TB, pid int) (held Held) {
	t.Helper()
	const shared = "memfd:vitrine"
	folder := fmt.Sprint("/proc/", pid)
	maps, err := os.ReadFile(folder + "/maps")
	if err != nil {
		t.Fatal(err)
	}
	descriptors, err := os.ReadDir(folder + "/fd")
	if err != nil {
		t.Fatal(err)
	}
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(folder + "/fd/" + descriptor.Name()); strings.Contains(target, shared) { // it may just have been closed
			held.SharedFiles++
		}
	}
	held.Descriptors, held.SharedMappings = len(descriptors), strings.Count(string(maps), shared)
	return held
}

// Eventually waits for a condition. The time limit only ends a hang.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("still waiting until " + what)
		}
	}
}
