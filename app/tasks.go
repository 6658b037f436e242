package app

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"gioui.org/layout"

	"vitrine/engine"
	"vitrine/internal/format"
	"vitrine/internal/progress"
	"vitrine/theme"
)

type tasks struct {
	list    []*task
	running sync.WaitGroup
}

type task struct {
	title   string
	percent atomic.Int32
	cancel  context.CancelFunc
	button  theme.Button
}

// Start runs slow work on a goroutine, with progress and a cancel button in the status bar.
func (a *App) Start(ctx context.Context, title string, work func(context.Context) (then func(), err error)) {
	t := &task{title: title}
	ctx, t.cancel = context.WithCancel(ctx)
	ctx = progress.With(ctx, func(fraction float64) {
		if percent := int32(100 * fraction); t.percent.Swap(percent) != percent {
			a.config.Wake()
		}
	})
	a.tasks.list = append(a.tasks.list, t)
	a.tasks.running.Go(func() {
		then, err := survive(ctx, title, work)
		a.Post(func() {
			defer t.cancel()
			a.tasks.list = slices.DeleteFunc(a.tasks.list, func(other *task) bool { return other == t })
			switch {
			case ctx.Err() != nil || engine.Cancelled(err):
			case err != nil:
				a.Fail(err)
			case then != nil:
				then()
			}
		})
	})
}

// survive keeps a fault in one task, such as a decoder's on an odd file, from taking the user's session with it.
func survive(ctx context.Context, title string, work func(context.Context) (func(), error)) (then func(), err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s failed through a fault in Vitrine: %v", title, fault)
		}
	}()
	return work(ctx)
}

func (a *App) layoutStatus(gtx layout.Context, bounds image.Rectangle) {
	th := a.theme
	var running []layout.Widget
	for _, t := range a.tasks.list {
		running = append(running,
			th.Label(t.title).Size(11).Layout,
			theme.Width(120, th.Progress(float64(t.percent.Load())/100)),
			th.IconButton(&t.button, theme.Action{Name: "Cancel", Icon: theme.IconClose, Do: t.cancel}))
	}
	device := fmt.Sprintf("%s  ·  %s in use", a.GPU().Info().Renderer, format.Bytes(a.GPU().Usage().Bytes))
	if a.frame.DrawTime > 0 {
		device += "  ·  " + format.Duration(a.frame.DrawTime) + " a frame"
	}
	theme.Strip(gtx, bounds, th.Bar, theme.Spread(running, theme.Blank, a.foldedErrors(), th.Label(device).Faint().Size(11).Layout))
}
