package panels

import (
	"context"
	"slices"

	"vitrine/engine"
)

// Scope is the lifetime of a panel or a dataset. When it ends, its jobs are cancelled and its GPU memory freed.
type Scope struct {
	Workbench
	Ctx context.Context

	cancel   context.CancelFunc
	kept     map[any]any
	releases []func()
	watchers []func()
}

// NewScope starts a scope whose jobs also stop when ctx ends.
func NewScope(ctx context.Context, workbench Workbench) *Scope {
	s := &Scope{Workbench: workbench, kept: map[any]any{}}
	s.Ctx, s.cancel = context.WithCancel(ctx)
	return s
}

// OnEnd has release run on the engine's thread once the scope's jobs have stopped. The last given runs first.
func (s *Scope) OnEnd(release func()) { s.releases = append(s.releases, release) }

// WhenEnded has f run on the interface's goroutine as the scope ends.
func (s *Scope) WhenEnded(f func()) { s.watchers = append(s.watchers, f) }

// End ends the scope.
func (s *Scope) End() {
	s.cancel()
	for _, release := range slices.Backward(s.releases) {
		s.Release(release)
	}
	for _, watcher := range s.watchers {
		watcher()
	}
	s.releases, s.watchers = nil, nil
}

// Release runs release on the engine's thread, after the jobs that are queued now.
func (s *Scope) Release(release func()) {
	s.GPU().Submit(context.Background(), engine.Job{Run: func(_ context.Context, dev *engine.Device) error {
		before := dev.Usage()
		if release(); dev.Usage() != before {
			s.Post(func() {}) // the status bar shows the memory in use
		}
		return nil
	}})
}

// Keep returns the scope's one value of type T, and calls create the first time.
func Keep[T any](s *Scope, create func() *T) *T {
	key := (*T)(nil)
	if s.kept[key] == nil {
		s.kept[key] = create()
	}
	return s.kept[key].(*T)
}
