package host

import (
	"context"
	"image"
	"runtime"
	"time"

	"gioui.org/f32"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"vitrine/internal/egl"
)

// Offscreen runs a UI with no window, on synthetic input.
// It belongs to the goroutine that opened it; only Wake may be called from others.
type Offscreen struct {
	driver
	// Clipboard stands in for the desktop's.
	Clipboard string

	context, shared *egl.Context
	woken           chan struct{}
}

// OpenOffscreen makes a surface of a size in pixels, with scale pixels to a dp.
func OpenOffscreen(size image.Point, scale float32) (_ *Offscreen, err error) {
	o := &Offscreen{woken: make(chan struct{}, 1)}
	o.size, o.scale, o.started, o.clipboard = size, scale, time.Now(), o
	o.frame.Pointer = f32.Pt(-1, -1)
	if o.context, err = egl.New(); err != nil {
		return nil, err
	}
	if o.shared, err = o.context.Share(); err != nil {
		o.context.Release()
		return nil, err
	}
	runtime.LockOSThread()
	return o, nil
}

// Shared returns the one context that shares the surface's. Its user releases it.
func (o *Offscreen) Shared() *egl.Context { return o.shared }

// Show starts ui.
func (o *Offscreen) Show(ui UI) (err error) {
	if err := o.context.MakeCurrent(); err != nil {
		return err
	}
	o.ui = ui
	o.screen, err = newCompositor()
	return err
}

// Close frees the surface.
func (o *Offscreen) Close() {
	if o.screen != nil {
		o.screen.gio.Release()
	}
	o.context.Release()
	runtime.UnlockOSThread()
}

// Wake asks for a new frame.
func (o *Offscreen) Wake() {
	select {
	case o.woken <- struct{}{}:
	default:
	}
}

// RunUntil lays out frames until done reports true after one.
func (o *Offscreen) RunUntil(ctx context.Context, done func() bool) error {
	const poll = 10 * time.Millisecond // serves the UI's timers
	for {
		o.layout()
		if o.advance(time.Now()); !o.frame.Stale && done() {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-o.woken:
		case <-time.After(poll):
		}
	}
}

// Run draws frames when a window would, until ctx ends or more returns false after one.
func (o *Offscreen) Run(ctx context.Context, more func(took time.Duration) bool) error {
	for woken := true; ; {
		start := time.Now()
		if err := o.render(woken); err != nil || !more(time.Since(start)) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-o.woken:
			woken = true
		case <-time.After(o.untilDue()):
			woken = false
		}
	}
}

// Drawn returns what Run drew last.
func (o *Offscreen) Drawn() *image.RGBA { return o.screen.image() }

// Image draws the frame that was last laid out.
func (o *Offscreen) Image() (*image.RGBA, error) {
	if err := o.screen.draw(o.size, &o.frame, &o.ops); err != nil {
		return nil, err
	}
	return o.screen.image(), nil
}

// Frame returns what the UI last told the host.
func (o *Offscreen) Frame() Frame { return o.frame }

// Semantics lists what is on screen, with labels and bounds.
func (o *Offscreen) Semantics() []input.SemanticNode { return o.router.AppendSemantics(nil) }

// Resize changes the size in pixels.
func (o *Offscreen) Resize(size image.Point) { o.size = size }

// Move moves the pointer.
func (o *Offscreen) Move(to image.Point, modifiers key.Modifiers) {
	o.move(f32.Pt(float32(to.X), float32(to.Y)), modifiers)
	o.layout()
}

// Button presses or releases a mouse button.
func (o *Offscreen) Button(button pointer.Buttons, down bool, modifiers key.Modifiers) {
	o.button(button, down, modifiers)
}

// Scroll turns the wheel; positive is toward the user.
func (o *Offscreen) Scroll(notches float32, modifiers key.Modifiers) {
	o.scroll(f32.Pt(0, notches), modifiers)
	o.layout()
}

// Key presses and releases a key.
func (o *Offscreen) Key(name key.Name, modifiers key.Modifiers) {
	o.key(key.Event{Name: name, Modifiers: modifiers, State: key.Press})
	o.key(key.Event{Name: name, Modifiers: modifiers, State: key.Release})
}

// Type enters text.
func (o *Offscreen) Type(text string) {
	for _, typed := range text {
		o.text(typed)
	}
}

// GetClipboardString returns Clipboard.
func (o *Offscreen) GetClipboardString() string { return o.Clipboard }

// SetClipboardString sets Clipboard.
func (o *Offscreen) SetClipboardString(text string) { o.Clipboard = text }
