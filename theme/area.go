package theme

import (
	"image"
	"math"
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"vitrine/internal/host"
)

// GestureKind says what the mouse did.
type GestureKind int

// The gestures. A press is followed by a click, or by drags and a drop.
const (
	Press GestureKind = iota
	Click
	Drag
	Drop
	Scroll
)

// Gesture is one thing that the mouse did in an Area.
type Gesture struct {
	Kind            GestureKind
	Position, Start f32.Point // now, and at the press
	Delta           f32.Point // in pixels for a drag; in notches of the wheel for a scroll
	Buttons         pointer.Buttons
	Modifiers       key.Modifiers
	Double          bool // the second of two quick presses, or its click
}

// Area turns the pointer's events in a part of the window into gestures.
type Area struct {
	// Scrolls makes the area take the wheel from whatever lies around it.
	Scrolls bool

	Hovered  bool
	Position f32.Point // of the pointer, last seen
	Pressed  bool
	Dragging bool

	origin    image.Point // of its coordinates, in the window
	enteredAt time.Time
	press     pointer.Event
	double    bool
}

const (
	dragSlop      = 3 // dp
	doubleClickIn = 350 * time.Millisecond
)

// Add marks r as the area. The label names it to screen readers and tests.
func (a *Area) Add(gtx layout.Context, r image.Rectangle, cursor pointer.Cursor, label string) {
	defer clip.Rect(r).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, a)
	cursor.Add(gtx.Ops)
	if label != "" {
		semantic.DescriptionOp(label).Add(gtx.Ops)
	}
}

// Gestures returns what happened in an area since the last frame. Call it in every frame that adds the area.
func (th *Theme) Gestures(gtx layout.Context, a *Area) (gestures []Gesture) {
	filter := pointer.Filter{
		Target: a,
		Kinds:  pointer.Press | pointer.Release | pointer.Move | pointer.Drag | pointer.Enter | pointer.Leave | pointer.Cancel,
	}
	if a.Scrolls {
		unbounded := pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32}
		filter.Kinds, filter.ScrollX, filter.ScrollY = filter.Kinds|pointer.Scroll, unbounded, unbounded
	}
	for {
		next, ok := gtx.Event(filter)
		if !ok {
			return gestures
		}
		e := next.(pointer.Event)
		if e.Kind != pointer.Cancel && e.Kind != pointer.Leave {
			a.origin = th.Pointer.Sub(e.Position).Round()
		}
		if g, made := a.recognise(gtx, e, th.Scale); made {
			gestures = append(gestures, g)
		}
	}
}

func (a *Area) recognise(gtx layout.Context, e pointer.Event, scale float32) (g Gesture, made bool) {
	g = Gesture{Position: e.Position, Start: a.press.Position, Buttons: a.press.Buttons, Modifiers: e.Modifiers, Double: a.double}
	near := Distance(e.Position, a.press.Position) <= float32(gtx.Dp(dragSlop))
	switch e.Kind {
	case pointer.Enter:
		a.Hovered, a.enteredAt, a.Position = true, gtx.Now, e.Position
	case pointer.Leave:
		a.Hovered = false
	case pointer.Cancel:
		a.Hovered, a.Pressed, a.Dragging = false, false, false
	case pointer.Move:
		a.Position = e.Position
	case pointer.Scroll:
		g.Kind, g.Delta = Scroll, e.Scroll.Div(host.ScrollStep*scale)
		return g, true
	case pointer.Press:
		a.double = !a.double && near && e.Buttons == a.press.Buttons && e.Time-a.press.Time < doubleClickIn
		a.press, a.Position, a.Pressed, a.enteredAt = e, e.Position, true, time.Time{}
		g.Kind, g.Start, g.Buttons, g.Double = Press, e.Position, e.Buttons, a.double
		return g, true
	case pointer.Drag:
		if a.Dragging = a.Pressed && (a.Dragging || !near); a.Dragging {
			g.Kind, g.Delta, a.Position = Drag, e.Position.Sub(a.Position), e.Position
		}
		return g, a.Dragging
	case pointer.Release:
		if g.Kind, made = Click, a.Pressed; a.Dragging {
			g.Kind = Drop
		}
		a.Pressed, a.Dragging = false, false
	}
	return g, made
}

// Distance returns how far apart two points are.
func Distance(a, b f32.Point) float32 { return float32(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y))) }

// Keys returns the presses of the named keys while tag has the focus or, if tag is nil, wherever it is.
// With a tag, it also makes that a stop of the Tab key.
func Keys(gtx layout.Context, tag event.Tag, names ...key.Name) (pressed []key.Event) {
	var filters []event.Filter
	if tag != nil {
		filters = append(filters, key.FocusFilter{Target: tag})
	}
	for _, name := range names {
		filters = append(filters, key.Filter{Focus: tag, Name: name, Optional: key.ModShift})
	}
	for {
		next, ok := gtx.Event(filters...)
		if !ok {
			return pressed
		}
		if e, isKey := next.(key.Event); isKey && e.State == key.Press {
			pressed = append(pressed, e)
		}
	}
}

// Redraw asks for another frame at once, after a change to something that is already laid out.
func Redraw(gtx layout.Context) { gtx.Execute(op.InvalidateCmd{}) }

// RedrawAt asks for another frame at a time.
func RedrawAt(gtx layout.Context, at time.Time) { gtx.Execute(op.InvalidateCmd{At: at}) }
