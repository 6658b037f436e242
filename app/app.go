// Package app is the workbench: it opens datasets, docks the panels, and runs the menus and the frame.
package app

import (
	"context"
	"image"

	"gioui.org/layout"
	"gioui.org/unit"

	"vitrine/app/browse"
	"vitrine/engine"
	"vitrine/internal/host"
	"vitrine/internal/parallel"
	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Config is what a workbench runs on.
type Config struct {
	GPU *engine.Worker
	// Wake asks the host for a frame, from any goroutine.
	Wake func()
	// Interactive is set where somebody watches and gives input.
	Interactive bool
	// Home is the folder for settings. With none, nothing is read or kept.
	Home string
	// Only names the one panel to show, with nothing around it.
	Only string
	// Bare leaves out that panel's controls too.
	Bare bool
	// Light chooses the light theme where there are no settings.
	Light bool
	// Limits lowers those of the device that StartHeadless opens.
	Limits engine.Limits
}

// App is a workbench. It implements host.UI and panels.Workbench, and belongs to one goroutine.
type App struct {
	config   Config
	theme    *theme.Theme
	store    state.Store
	lifetime *panels.Scope
	settings settings
	session  session

	loaded    map[string]*panels.Dataset // by ID
	absent    map[string]*absence
	instances map[string]*instance // by tab

	frame      *host.Frame
	scale      float32 // pixels to a dp, with the user's zoom
	fullScreen bool
	unfinished bool
	posted     parallel.Inbox

	tasks   tasks
	notices notices
	dock    dockView
	menuBar menuBar
	welcome welcome
	browser browse.Dialog
	options optionsForm
	chooser chooser
	help    help
	palette theme.Picker
	picture pictureDialog

	presentation presentation
	screensaver  screensaver
}

// New makes a workbench with nothing open.
func New(config Config) *App {
	parallel.KeepRoom()
	a := &App{
		config: config, theme: theme.New(), frame: &host.Frame{},
		loaded: map[string]*panels.Dataset{}, absent: map[string]*absence{}, instances: map[string]*instance{},
	}
	a.lifetime = panels.NewScope(context.Background(), a)
	a.loadSettings()
	return a
}

// Close stops all work, and waits until no file is half written.
func (a *App) Close() {
	if a.presentation.on {
		a.endPresentation()
	}
	if a.session.failing.Load() {
		a.session.revision-- // there may be room by now
	}
	a.autosave()
	a.flushSession()
	a.session.slot.release()
	for _, panel := range a.instances {
		panel.env.End()
	}
	for _, dataset := range a.loaded {
		dataset.End()
	}
	a.lifetime.End()
	a.tasks.running.Wait()
	// A job of its own marks the point where the releases before it have run.
	_ = a.GPU().Do(context.Background(), func(context.Context, *engine.Device) error { return nil })
}

// Layout handles a frame's input, and describes the frame.
func (a *App) Layout(gtx layout.Context, frame *host.Frame) {
	a.frame, a.unfinished = frame, false
	a.theme.Begin(theme.Input{Window: gtx.Constraints.Max, Scale: gtx.Metric.PxPerDp, Pointer: frame.Pointer, Held: frame.Held, Presses: frame.Presses})
	a.store.Presses, a.store.Held = frame.Presses, frame.Held
	a.scale = gtx.Metric.PxPerDp * a.settings.Zoom
	gtx.Metric = unit.Metric{PxPerDp: a.scale, PxPerSp: a.scale}
	if a.theme.Palette = theme.Dark; a.settings.Light {
		a.theme.Palette = theme.Light
	}
	if a.posted.Run(); a.presentation.on {
		a.advance(gtx)
	}
	a.followWorkspace()
	revision := a.store.Revision()

	frame.FullScreen = a.fullScreen
	switch {
	case a.config.Only != "":
		a.layoutPanel(gtx, a.config.Only, theme.Bounds(gtx))
	case a.presentation.on:
		a.layoutPresentation(gtx)
	default:
		a.layoutWindow(gtx)
		a.autosave()
	}

	if a.screensaver.on {
		a.watchScreensaver(gtx)
	}

	frame.Background, frame.Title = a.theme.Viewport, "Vitrine"
	if active, ok := a.store.Workspace().Active(""); ok {
		frame.Title = active.Name + " — Vitrine"
	}
	frame.Stale = a.store.Revision() != revision
}

func (a *App) layoutWindow(gtx layout.Context) {
	space := theme.Bounds(gtx)
	menuBar, statusBar := theme.CutTop(&space, gtx.Dp(theme.BarHeight)), theme.CutBottom(&space, gtx.Dp(theme.StatusLine))
	if len(a.store.Workspace().Datasets) == 0 {
		a.dock.visible = nil
		theme.In(gtx, space, a.welcomeScreen())
	} else {
		a.layoutDock(gtx, space)
	}
	a.layoutStatus(gtx, statusBar)
	a.layoutMenuBar(gtx, menuBar)
	a.layoutOverlays(gtx, space)
	a.theme.Shortcuts(gtx, a.shortcuts())
}

func (a *App) layoutOverlays(gtx layout.Context, space image.Rectangle) {
	a.layoutNotices(gtx, space)
	a.layoutLog(gtx)
	a.layoutHelp(gtx)
	a.layoutPalette(gtx)
	a.layoutPictureDialog(gtx)
	a.layoutChooser(gtx)
	a.layoutOptions(gtx)
	a.browser.Layout(gtx, a.theme, a.lifetime)
}

// Settled reports whether the last frame showed all that there is to show.
func (a *App) Settled() bool {
	return !a.unfinished && len(a.tasks.list) == 0 && a.posted.Empty()
}

// Post runs f on the interface's goroutine, before a new frame.
func (a *App) Post(f func()) {
	a.posted.Put(f)
	a.config.Wake()
}

// Store returns the workspace's store.
func (a *App) Store() *state.Store { return &a.store }

// GPU returns the engine's worker.
func (a *App) GPU() *engine.Worker { return a.config.GPU }

// Frame returns the frame being laid out.
func (a *App) Frame() *host.Frame { return a.frame }

// Interactive reports whether somebody watches.
func (a *App) Interactive() bool { return a.config.Interactive }

// Bare reports whether a panel is to show its picture alone.
func (a *App) Bare() bool { return a.config.Bare }

// Lifetime returns the scope that ends with the workbench.
func (a *App) Lifetime() *panels.Scope { return a.lifetime }

// Unfinished says that this frame shows something that is still being computed.
func (a *App) Unfinished() { a.unfinished = true }
