package parallel

import (
	"runtime"
	"sync"
	"syscall"
	"time"
)

// Cores is how many goroutines can compute at once.
var Cores = runtime.GOMAXPROCS(0)

// KeepRoom lets two more threads run than there are cores: the interface's and the engine's. Go has no priorities, so after
// each call into OpenGL they would queue behind a loader's goroutines. The system's scheduler favours them, as they mostly sleep.
func KeepRoom() { runtime.GOMAXPROCS(Cores + 2) }

// ProcessorTime returns what all threads have used, which other programs disturb less than the clock.
func ProcessorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// helpers counts the goroutines that work beside those that asked for the work, so that loops within loops do not multiply them.
var helpers = struct {
	*sync.Cond
	busy int
}{Cond: sync.NewCond(&sync.Mutex{})}

func coreIsFree() bool { return helpers.busy < Cores-1 }

func takeCore() (taken bool) {
	helpers.L.Lock()
	defer helpers.L.Unlock()
	if taken = coreIsFree(); taken {
		helpers.busy++
	}
	return taken
}

func countHelpers(more int) {
	helpers.L.Lock()
	defer helpers.L.Unlock()
	helpers.busy += more
	helpers.Broadcast()
}

// Crew runs tasks that one goroutine comes upon one by one, as while it reads. The zero value is ready.
type Crew struct {
	running sync.WaitGroup
	working bool // a task has the core that the crew can always count on
}

// Go waits for a core, and starts a task on it.
func (c *Crew) Go(task func()) {
	helpers.L.Lock()
	defer helpers.L.Unlock()
	for c.working && !coreIsFree() {
		helpers.Wait()
	}
	extra := 0
	if c.working {
		extra = 1
	}
	c.working, helpers.busy = true, helpers.busy+extra
	c.running.Go(func() {
		task()
		helpers.L.Lock()
		defer helpers.L.Unlock()
		c.working, helpers.busy = c.working && extra == 1, helpers.busy-extra
		helpers.Broadcast()
	})
}

// Wait returns when all tasks have.
func (c *Crew) Wait() { c.running.Wait() }
