package theme

import (
	"image"
	"image/color"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
)

const tooltipDelay = 500 * time.Millisecond

// Tooltip shows text below anchor once the pointer has rested in the area.
func (th *Theme) Tooltip(gtx layout.Context, a *Area, anchor image.Rectangle, text string) {
	if text == "" || !a.Hovered || a.enteredAt.IsZero() {
		return
	}
	if due := a.enteredAt.Add(tooltipDelay); gtx.Now.Before(due) {
		RedrawAt(gtx, due)
		return
	}
	th.Callout(gtx, a, anchor, th.Label(text).Lines(0).Layout)
}

// Callout floats content by anchor, which is in the area's coordinates, at once and without taking input.
func (th *Theme) Callout(gtx layout.Context, a *Area, anchor image.Rectangle, content layout.Widget) {
	const widest = 340
	gtx.Constraints.Max = image.Pt(gtx.Dp(widest), th.Window.Y)
	drawing, size := Measure(gtx, th.Card(Pad(Gap, SmallGap, content)))
	recording := op.Record(gtx.Ops)
	Place(gtx, th.beside(anchor.Inset(-gtx.Dp(SmallGap)), a.origin, size), drawing)
	op.Defer(gtx.Ops, recording.Stop())
}

// beside finds a place for size below anchor or else above it, inside the window.
func (th *Theme) beside(anchor image.Rectangle, origin, size image.Point) image.Point {
	window := image.Rectangle{Max: th.Window}.Sub(origin)
	at := image.Pt(max(min(anchor.Min.X, window.Max.X-size.X), window.Min.X), anchor.Max.Y)
	if at.Y+size.Y > window.Max.Y {
		at.Y = max(anchor.Min.Y-size.Y, window.Min.Y)
	}
	return at
}

// Card gives content the ground and edge of something that floats.
func (th *Theme) Card(content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := Measure(gtx, content)
		framed(gtx, image.Rectangle{Max: size}, th.Bar, th.Hover)
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Popup is the state of something that floats over the window until a click beside it or Escape.
type Popup struct {
	Open bool
	// InBar leaves the anchor's row alive, so that the pointer can move along a menu bar.
	InBar bool

	outside, inside Area
	trap            focusTrap
}

// Popup floats content by anchor, which is in the area's coordinates, while p is open.
func (th *Theme) Popup(gtx layout.Context, p *Popup, a *Area, anchor image.Rectangle, content layout.Widget) {
	if !p.Open {
		return
	}
	const everywhere = 1 << 14
	outside := Around(image.Point{}, everywhere)
	if p.InBar {
		outside.Min.Y = anchor.Max.Y
	}
	recording := op.Record(gtx.Ops)
	gtx.Constraints.Max = th.Window
	th.float(gtx, p, outside, content, func(size image.Point) image.Point { return th.beside(anchor, a.origin, size) })
	op.Defer(gtx.Ops, recording.Stop())
}

// Dialog floats content in the middle of the dimmed window while p is open. Lay it out last.
func (th *Theme) Dialog(gtx layout.Context, p *Popup, width unit.Dp, title string, content layout.Widget) {
	if !p.Open {
		return
	}
	window := Bounds(gtx)
	Fill(gtx, window, color.NRGBA{A: 190})
	gtx.Constraints.Max = window.Inset(gtx.Dp(2 * Gap)).Size()
	heading := If(title != "", th.Label(title).Strong().Size(14).Layout)
	p.trap.around(gtx, th.frame, func() {
		th.float(gtx, p, window, Width(width, Pad(2*Gap, 2*Gap, Column(1.5*Gap, heading, content))),
			func(size image.Point) image.Point { return window.Size().Sub(size).Div(2) })
	})
}

func (th *Theme) float(gtx layout.Context, p *Popup, outside image.Rectangle, content layout.Widget, place func(size image.Point) image.Point) {
	th.TakeKeys()
	p.outside.Scrolls = true
	drawing, size := Measure(gtx, th.Card(content))
	at := place(size)
	p.outside.Add(gtx, outside, pointer.CursorDefault, "")
	p.inside.Add(gtx, image.Rectangle{Max: size}.Add(at), pointer.CursorDefault, "")
	Place(gtx, at, drawing)
	th.Gestures(gtx, &p.inside)
	dismissed := len(Keys(gtx, nil, key.NameEscape)) > 0
	for _, g := range th.Gestures(gtx, &p.outside) {
		dismissed = dismissed || g.Kind == Press
	}
	if dismissed {
		p.Open = false
		Redraw(gtx)
	}
}

// Dropdown is the state of a button that opens a popup.
type Dropdown struct {
	Button
	Popup
}

// Toggle opens or closes the popup.
func (d *Dropdown) Toggle() { d.Open = !d.Open }

// Dropdown shows a button, made with d.Button and d.Toggle, and below it content while d is open.
func (th *Theme) Dropdown(d *Dropdown, button, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		dims := button(gtx)
		th.Popup(gtx, &d.Popup, &d.Area, image.Rect(0, -gtx.Dp(2), dims.Size.X, dims.Size.Y+gtx.Dp(2)), content)
		return dims
	}
}

// Popover is an icon button that opens a small form.
func (th *Theme) Popover(d *Dropdown, action Action, width unit.Dp, content layout.Widget) layout.Widget {
	action.Do, action.Checked = d.Toggle, action.Checked || d.Open
	return th.Dropdown(d, th.IconButton(&d.Button, action), Width(width, Pad(Gap, Gap, content)))
}
