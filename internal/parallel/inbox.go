package parallel

import (
	"math"
	"slices"
	"sync"
)

// Inbox holds what any goroutine wants one goroutine to do. The zero value is empty.
type Inbox struct {
	mu    sync.Mutex
	tasks []func()
}

// Put adds a task.
func (in *Inbox) Put(task func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.tasks = append(in.tasks, task)
}

// Empty reports whether no task is waiting.
func (in *Inbox) Empty() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.tasks) == 0
}

// Run does the tasks that are waiting, in their order. Those that they add wait for the next call.
func (in *Inbox) Run() { in.RunFirst(math.MaxInt) }

// RunFirst is Run for no more than so many.
func (in *Inbox) RunFirst(most int) {
	in.mu.Lock()
	tasks := in.tasks[:min(most, len(in.tasks))]
	in.tasks = slices.Clone(in.tasks[len(tasks):])
	in.mu.Unlock()
	for _, task := range tasks {
		task()
	}
}
