package theme

import (
	"image"
	"image/color"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
)

// Button is the state of anything that is clicked.
type Button struct {
	Area
	// Last is the latest gesture, for a caller that cares about modifiers or double clicks.
	Last Gesture
}

// Look is how a clickable thing is painted.
type Look struct {
	Rest, Hover color.NRGBA
	Tip         string
}

// Clickable makes content do an action when it is clicked, or gets Enter or Space with the focus.
func (th *Theme) Clickable(b *Button, action Action, look Look, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if th.clicked(gtx, b, action.Disabled) && action.Do != nil {
			action.Do()
			Redraw(gtx)
		}
		drawing, size := record(gtx, content)
		bounds, fill := image.Rectangle{Max: size}, look.Rest
		if b.Hovered && !action.Disabled {
			fill = look.Hover
		}
		if fill.A > 0 {
			Round(gtx, bounds, Corner, fill)
		}
		if gtx.Focused(&b.Area) {
			Outline(gtx, bounds, th.Accent)
		}
		b.Add(gtx, bounds, pointer.CursorDefault, action.Name)
		drawing.Add(gtx.Ops)
		th.Tooltip(gtx, &b.Area, bounds, look.Tip)
		return layout.Dimensions{Size: size}
	}
}

func (th *Theme) clicked(gtx layout.Context, b *Button, disabled bool) (clicked bool) {
	for _, g := range th.Gestures(gtx, &b.Area) {
		// A hand that slips a little still means a click.
		if b.Last = g; g.Buttons == pointer.ButtonPrimary && (g.Kind == Click || g.Kind == Drop && b.Hovered) {
			clicked = true
		}
	}
	if disabled {
		return false
	}
	return len(Keys(gtx, &b.Area, key.NameReturn, key.NameSpace)) > 0 || clicked
}

func (th *Theme) ink(action Action, usual color.NRGBA) color.NRGBA {
	switch {
	case action.Disabled:
		return Mix(th.Faint, th.Panel, 0.3)
	case action.Checked:
		return th.Accent
	}
	return usual
}

// line centres a widget in a row's height, and stretches it only as far as it must.
func line(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = max(gtx.Constraints.Min.Y, gtx.Dp(RowHeight))
		return across(w)(gtx)
	}
}

func (th *Theme) caption(action Action, ink color.NRGBA) layout.Widget {
	return line(Pad(Gap, 0, Row(th.Icon(action.Icon, ink), th.Label(action.Name).Color(ink).Layout)))
}

// Button shows an action by its name, after its icon if it has one.
func (th *Theme) Button(b *Button, action Action) layout.Widget {
	look := Look{Rest: th.Control, Hover: th.Hover}
	if action.Shortcut != "" {
		look.Tip = action.Tip()
	}
	return th.Clickable(b, action, look, th.caption(action, th.ink(action, th.Text)))
}

// Primary is the Button for the step that the user most likely wants.
func (th *Theme) Primary(b *Button, action Action) layout.Widget {
	if action.Disabled {
		return th.Button(b, action)
	}
	return th.Clickable(b, action, Look{Rest: rgb(0x2563d4), Hover: rgb(0x3573e4)}, th.caption(action, rgb(0xffffff)))
}

// Flat is a Button with no ground of its own.
func (th *Theme) Flat(b *Button, action Action) layout.Widget {
	return th.Clickable(b, action, th.flatLook(action), th.caption(action, th.ink(action, th.Text)))
}

func (th *Theme) flatLook(action Action) Look {
	if action.Checked {
		return Look{Rest: Mix(th.Panel, th.Accent, 0.18), Hover: Mix(th.Panel, th.Accent, 0.28)}
	}
	return Look{Hover: th.Control}
}

// IconButton shows an action by its icon, with its name and shortcut in a tooltip.
func (th *Theme) IconButton(b *Button, action Action) layout.Widget {
	look := th.flatLook(action)
	look.Tip = action.Tip()
	return th.Clickable(b, action, look, Pad(3, 2, th.Icon(action.Icon, th.ink(action, th.Dim))))
}

// Checkbox shows an action that switches something on and off.
func (th *Theme) Checkbox(b *Button, action Action) layout.Widget {
	box := iconUnticked
	if action.Checked {
		box = iconTicked
	}
	name := th.Label(action.Name).Color(th.ink(Action{Disabled: action.Disabled}, th.Text))
	return th.Clickable(b, action, Look{Hover: th.Control}, line(Pad(2, 0, Row(th.Icon(box, th.ink(action, th.Dim)), name.Layout))))
}

// Item is a row of a list, as wide as the list, and marked while the action is Checked.
func (th *Theme) Item(b *Button, action Action, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		return th.Clickable(b, action, th.flatLook(action), line(Pad(Gap-2, 0, content)))(gtx)
	}
}
