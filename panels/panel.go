// Package panels says what a panel is, and holds what all panels work with.
package panels

import (
	"context"
	"image"
	"io"
	"strings"

	"gioui.org/layout"
	"gioui.org/widget"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/host"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Panel is one view of one dataset. It is made anew when another dataset becomes active,
// so whatever should last is in the workspace.
type Panel interface {
	// Layout fills the panel's space. What it leaves unpainted shows its viewports.
	Layout(layout.Context)
	// Tools returns the controls for the rest of the panel's tab bar, or nil.
	Tools() layout.Widget
	// Actions lists what the panel offers to menus and shortcuts.
	Actions() []theme.Action
}

// Pinner is a panel with state that it has not stored, such as a fitted camera or a running time.
type Pinner interface {
	// Pin stores that state, before a scene is captured.
	Pin()
}

// Kind describes a kind of panel.
type Kind struct {
	Name  string // as in layouts and on the command line
	Title string
	// Retitle, if set, gives a title that suits a dataset better.
	Retitle func(data.Dataset) string
	Icon    *widget.Icon
	// Shows lists the kinds of dataset that the panel can show; it gets the last used of them.
	// A panel that lists none gets none, and is never empty.
	Shows []data.Kind
	// Suits, if set, keeps the panel out of a first layout until it holds for an open dataset.
	Suits   func(data.Dataset) bool
	Purpose string // a sentence for the empty panel
	// Mouse lists gestures and what they do, for the help.
	Mouse [][2]string
	New   func(*Env) Panel
}

// Env is what a panel works with. Its scope ends when the panel or its dataset is closed.
type Env struct {
	*Scope
	Theme   *theme.Theme
	ID      string
	Dataset *Dataset
	Origin  image.Point // of the panel in the window
}

// CutStatus takes the room for a status line off the bottom of a panel's space, unless the panel is to be bare.
func (env *Env) CutStatus(gtx layout.Context, space *image.Rectangle) image.Rectangle {
	if env.Bare() {
		return image.Rectangle{}
	}
	return theme.CutBottom(space, gtx.Dp(theme.StatusLine))
}

// CutControls lays controls out along the bottom of a panel's space, and takes their room off it.
func (env *Env) CutControls(gtx layout.Context, space *image.Rectangle, controls layout.Widget) {
	gtx.Constraints.Min.X, gtx.Constraints.Max.X = min(gtx.Constraints.Min.X, space.Dx()), space.Dx()
	drawing, size := theme.Measure(gtx, theme.Pad(theme.Gap-2, theme.SmallGap, controls))
	strip := theme.CutBottom(space, size.Y)
	theme.Fill(gtx, strip, env.Theme.Panel)
	theme.Place(gtx, strip.Min, drawing)
}

// Toggle returns the action that flips a flag of a value, which is now as given.
func Toggle[T any](value state.Value[T], now T, name, shortcut string, flag func(*T) *bool) theme.Action {
	return theme.Action{Name: name, Shortcut: shortcut, Checked: *flag(&now), Do: func() {
		value.Change(name, func(s *T) { *flag(s) = !*flag(s) })
	}}
}

// Own returns the panel's own state for its dataset.
func Own[T any](env *Env, initial func() T) state.Value[T] { return Shared(env, env.ID, initial) }

// Shared returns the state that all panels of a dataset know by a name.
func Shared[T any](env *Env, name string, initial func() T) state.Value[T] {
	return state.Value[T]{Store: env.Store(), Key: state.Key(env.Dataset.ID, name), Initial: initial}
}

// Dataset is an open dataset. Its scope ends when it is closed.
type Dataset struct {
	state.Dataset
	*Scope
	Data data.Dataset
	// Restored is set unless the user has just asked for it. Then a panel starts no process and no connection unasked.
	Restored bool
	// Running is what a panel has started on it. An export's workbench gets it too, and joins that.
	Running any
}

// Workbench is the application, as panels see it. Only Post, GPU, Write and Encode may be called off the interface's goroutine.
type Workbench interface {
	Store() *state.Store
	GPU() *engine.Worker
	// Frame is the frame being laid out.
	Frame() *host.Frame
	// Interactive is false where nobody watches, so that drafts and animation are a waste.
	Interactive() bool
	// Bare asks for a panel's picture without its controls.
	Bare() bool
	// Lifetime is the scope that ends with the application, for what all panels and datasets share.
	Lifetime() *Scope

	// Datasets lists those that are loaded, in the order of opening.
	Datasets() []*Dataset
	Activate(datasetID string)
	CloseDataset(datasetID string)
	// Substitute has a dataset come from another file from now on, and keeps its views.
	Substitute(datasetID, path string)
	// OpenAction asks the user for files to open.
	OpenAction() theme.Action
	// OptionsAction asks how else to read a dataset.
	OptionsAction(datasetID string) theme.Action
	// Missing says why a dataset of the workspace could not be loaded, and LocateAction asks where it is.
	Missing(datasetID string) error
	LocateAction(datasetID string) theme.Action

	// Capture returns the present state as a scene.
	Capture() state.Scene
	SceneActions() (capture, present theme.Action)

	// Post runs f on the interface's goroutine, before a new frame.
	Post(f func())
	// Unfinished says that this frame shows something that is still being computed.
	Unfinished()
	// Start runs slow work on a goroutine, with progress and a cancel button in the status bar.
	// Its error is shown to the user; if there is none, the function that it returns, unless nil, is posted.
	Start(ctx context.Context, title string, work func(context.Context) (then func(), err error))
	// Fail shows an error, and Inform a remark, without blocking anything.
	Fail(error)
	Inform(text string)

	// Export asks the user for a file name, and then writes it as a task.
	Export(context.Context, Export)
	// Write stores content in the format that the path's extension names. See package app/save for the types.
	Write(ctx context.Context, path string, content any) error
	// Encode is Write for a stream.
	Encode(ctx context.Context, w io.Writer, name string, content any) error
}

// Export describes a file that a panel can write.
type Export struct {
	Title      string   // such as "Export the surface"
	Name       string   // suggested, without an extension
	Extensions []string // such as ".stl"; the first is the default
	Write      func(ctx context.Context, path string) error
}

// Stem returns the dataset's name up to its first dot, to name exports after.
func (d *Dataset) Stem() string {
	stem, _, _ := strings.Cut(d.Name, ".")
	return stem
}
