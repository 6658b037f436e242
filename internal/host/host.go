// Package host runs a Gio interface over OpenGL pictures, in a GLFW window or off screen.
package host

import (
	"image"
	"image/color"
	"io"
	"strings"
	"time"

	"gioui.org/f32"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/transfer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
)

// UI is what a host runs.
type UI interface {
	// Layout handles input and describes the next frame, which may never be shown.
	Layout(layout.Context, *Frame)
	// Drop takes the files that were dropped on the window.
	Drop(paths []string)
}

// Frame is what a host and its UI tell each other beside Gio's events and operations.
type Frame struct {
	// Set by the host.
	Pointer  f32.Point     // in the window
	Held     bool          // a button is down
	Presses  int           // counts them, to tell one drag from the next
	DrawTime time.Duration // of the last frame shown

	// Set by the UI.
	Background color.NRGBA
	Pictures   []Picture // drawn under the interface
	Tracks     []Track   // likewise
	Title      string
	Stale      bool // the state changed during layout, so lay out again before showing it
	FullScreen bool
	HideCursor bool
	Quit       bool
}

// Picture is an image stretched over a part of the window.
type Picture struct {
	Image
	Place image.Rectangle
	// Next, if set, makes the picture move: the host calls it once a Period, with no layout, for the image to show.
	Next   func(time.Time) Image
	Period time.Duration
}

// Image is a texture of a shared context. The zero value shows nothing.
type Image struct {
	Texture uint32
	Fence   uintptr // to wait for, if the texture may be unfinished
}

// Track is a strip of one colour with a pin on it, which keeps up with the moving pictures.
type Track struct {
	Place       image.Rectangle
	Ground, Ink color.NRGBA
	Pin         func(time.Time) image.Rectangle // its upright line, or an empty one
}

// ScrollStep is the scroll distance of one notch of a mouse wheel.
const ScrollStep = 60

// driver turns input into Gio's events, and lays out the UI.
type driver struct {
	ui        UI
	size      image.Point
	scale     float32
	clipboard clipboard
	screen    *compositor
	pacing

	router  input.Router
	ops     op.Ops
	frame   Frame
	buttons pointer.Buttons
	started time.Time
}

type clipboard interface {
	GetClipboardString() string
	SetClipboardString(string)
}

func (d *driver) layout() {
	const passes = 3
	d.screen.await()
	for range passes {
		d.ops.Reset()
		d.frame.Pictures, d.frame.Tracks, d.frame.Stale = d.frame.Pictures[:0], d.frame.Tracks[:0], false
		d.ui.Layout(layout.Context{
			Ops:         &d.ops,
			Now:         time.Now(),
			Metric:      unit.Metric{PxPerDp: d.scale, PxPerSp: d.scale},
			Constraints: layout.Exact(d.size),
			Source:      d.router.Source(),
		}, &d.frame)
		d.router.Frame(&d.ops)
		if pasted := d.serveClipboard(); !pasted && !d.frame.Stale {
			return
		}
	}
}

func (d *driver) serveClipboard() (pasted bool) {
	if _, content, ok := d.router.WriteClipboard(); ok {
		d.clipboard.SetClipboardString(string(content))
	}
	if !d.router.ClipboardRequested() {
		return false
	}
	text := d.clipboard.GetClipboardString()
	d.router.Queue(transfer.DataEvent{Type: "application/text", Open: func() io.ReadCloser {
		return io.NopCloser(strings.NewReader(text))
	}})
	return true
}

func (d *driver) queuePointer(kind pointer.Kind, scroll f32.Point, modifiers key.Modifiers) {
	d.router.Queue(pointer.Event{
		Kind: kind, Source: pointer.Mouse, Time: time.Since(d.started),
		Position: d.frame.Pointer, Buttons: d.buttons, Scroll: scroll, Modifiers: modifiers,
	})
}

func (d *driver) move(to f32.Point, modifiers key.Modifiers) {
	d.frame.Pointer = to
	d.queuePointer(pointer.Move, f32.Point{}, modifiers)
}

func (d *driver) scroll(notches f32.Point, modifiers key.Modifiers) {
	d.queuePointer(pointer.Scroll, notches.Mul(ScrollStep*d.scale), modifiers)
}

// button, key and text lay out at once, as the next event may be meant for what this one brings up.
func (d *driver) button(button pointer.Buttons, down bool, modifiers key.Modifiers) {
	kind := pointer.Release
	if d.buttons &^= button; down {
		kind, d.buttons = pointer.Press, d.buttons|button
		d.frame.Presses++
	}
	d.frame.Held = d.buttons != 0
	d.queuePointer(kind, f32.Point{}, modifiers)
	d.layout()
}

func (d *driver) key(e key.Event) {
	if e.Name == key.NameTab && e.State == key.Press && e.Modifiers&^key.ModShift == 0 {
		direction := key.FocusForward
		if e.Modifiers == key.ModShift {
			direction = key.FocusBackward
		}
		d.router.MoveFocus(direction)
	} else {
		d.router.Queue(e)
	}
	d.layout()
}

func (d *driver) text(typed rune) {
	selection := d.router.EditorState().Selection.Range
	caret := min(selection.Start, selection.End) + 1
	d.router.Queue(key.EditEvent{Range: selection, Text: string(typed)}, key.SelectionEvent{Start: caret, End: caret})
	d.layout()
}
