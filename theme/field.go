package theme

import (
	"image"
	"math"
	"strconv"
	"strings"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"

	"vitrine/internal/format"
)

// Field is the state of a place to type.
type Field struct {
	Editor widget.Editor

	area      Area
	focused   bool
	edited    bool // since it was last committed
	wantFocus bool
	selectAll bool
	presses   int
}

// Focus gives the field the keyboard, with all its text selected.
func (f *Field) Focus() { f.wantFocus, f.selectAll = true, true }

// Text describes a text field.
type Text struct {
	Label     string // names it to screen readers and tests
	Value     string // shown unless the user has typed something else
	Hint      string
	Multiline bool
	Mono      bool
	Invalid   bool
	ReadOnly  bool
	// Changed gets every edit, Committed the edited text on Enter or on leaving, and Submitted every Enter.
	Changed, Committed, Submitted func(string)

	numeric bool
}

// TextField is a place to type, as wide as its least width. Escape leaves it without committing.
func (th *Theme) TextField(f *Field, t Text) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if !f.edited && f.Editor.Text() != t.Value {
			f.Editor.SetText(t.Value)
			if f.focused {
				f.Editor.SetCaret(f.Editor.Len(), f.Editor.Len())
			}
		}
		th.updateField(gtx, f, t)
		drawing, size := record(gtx, th.fieldContent(f, t))
		bounds, edge := image.Rectangle{Max: size}, th.Line
		if t.Invalid {
			edge = th.Danger
		} else if f.focused {
			edge = th.Accent
		}
		framed(gtx, bounds, th.Viewport, edge)
		drawing.Add(gtx.Ops)
		defer pointer.PassOp{}.Push(gtx.Ops).Pop()
		f.area.Add(gtx, bounds, pointer.CursorText, t.Label)
		return layout.Dimensions{Size: size}
	}
}

func (th *Theme) fieldContent(f *Field, t Text) layout.Widget {
	face, size := regular, TextSize
	if t.Mono {
		face, size = mono, TextSize-1
	}
	editor := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = max(gtx.Constraints.Min.X, 1)
		if f.Editor.Len() == 0 {
			th.Label(t.Hint).Faint().Layout(gtx)
		}
		return f.Editor.Layout(gtx, th.Shaper, face, size, material(gtx, th.Text), material(gtx, Alpha(th.Accent, 0.25)))
	}
	if t.Multiline {
		return Pad(Gap-2, SmallGap, editor)
	}
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = gtx.Dp(RowHeight), gtx.Dp(RowHeight)
		return layout.Inset{Left: Gap - 2, Right: Gap - 2, Top: 3}.Layout(gtx, editor)
	}
}

func (th *Theme) updateField(gtx layout.Context, f *Field, t Text) {
	report := func(to func(string)) {
		if to != nil {
			to(f.Editor.Text())
			Redraw(gtx)
		}
	}
	commit := func() {
		if f.edited {
			f.edited = false
			report(t.Committed)
		}
	}
	f.Editor.SingleLine, f.Editor.Submit, f.Editor.ReadOnly = !t.Multiline, !t.Multiline, t.ReadOnly
	if t.numeric {
		f.Editor.Alignment = text.End
	}
	for before := f.Editor.Text(); ; {
		e, ok := f.Editor.Update(gtx)
		if !ok {
			break
		}
		if _, entered := e.(widget.SubmitEvent); entered {
			commit()
			if report(t.Submitted); t.Submitted == nil {
				gtx.Execute(key.FocusCmd{})
			}
		} else if now := f.Editor.Text(); now != before {
			before, f.edited = now, t.Changed == nil || t.Committed != nil
			report(t.Changed)
		}
	}
	if th.fieldFocus(gtx, f, t) {
		th.TakeKeys()
	} else {
		commit()
	}
}

// fieldFocus follows the focus into and out of a field, and reports whether it is there.
func (th *Theme) fieldFocus(gtx layout.Context, f *Field, t Text) bool {
	for _, g := range th.Gestures(gtx, &f.area) {
		f.wantFocus = f.wantFocus || g.Kind == Press
	}
	was, pressedElsewhere := f.focused, f.presses != th.Presses && !f.wantFocus
	f.focused, f.presses = gtx.Focused(&f.Editor), th.Presses
	switch {
	case f.wantFocus:
		gtx.Execute(key.FocusCmd{Tag: &f.Editor})
		f.wantFocus, f.focused = false, true
	case was && f.focused && pressedElsewhere:
		gtx.Execute(key.FocusCmd{})
		f.focused = false
	case f.focused && t.Submitted == nil && len(Keys(gtx, &f.Editor, key.NameEscape)) > 0:
		gtx.Execute(key.FocusCmd{})
		f.focused, f.edited = false, false
		Redraw(gtx)
	}
	if f.selectAll = f.selectAll || t.numeric && f.focused && !was; f.selectAll && !th.Held {
		f.Editor.SetCaret(f.Editor.Len(), 0)
		f.selectAll = false
	}
	if was && !f.focused {
		f.Editor.ClearSelection()
	}
	return f.focused
}

// NumberField is a place to type a number. What is no finite number is marked, and dropped on leaving.
func (th *Theme) NumberField(f *Field, label string, value float64, set func(float64)) layout.Widget {
	return th.scaleField(f, Scale{Label: label}, "", value, set)
}

// scaleField is a NumberField that spells and reads values as a scale does.
func (th *Theme) scaleField(f *Field, scale Scale, suffix string, value float64, set func(float64)) layout.Widget {
	if scale.Spell == nil {
		scale.Spell, scale.Parse = func(v float64) string { return format.NumberIn(v, scale.Max-scale.Min) }, parseNumber
	}
	_, valid := scale.Parse(f.Editor.Text())
	field := th.TextField(f, Text{
		Label: scale.Label + suffix, Value: scale.Spell(value), Invalid: f.edited && !valid, numeric: true,
		Committed: func(typed string) {
			if number, ok := scale.Parse(typed); ok {
				set(number)
			}
		},
	})
	// The width suits the scale's ends, so that it stays put during a drag.
	const digit, margins = 6.6, 16
	longest := max(len(scale.Spell(scale.Min)), len(scale.Spell(scale.Max)))
	return func(gtx layout.Context) layout.Dimensions {
		if gtx.Constraints.Min.X == 0 {
			return Width(max(NumberWidth, unit.Dp(longest)*digit+margins), field)(gtx)
		}
		return field(gtx)
	}
}

func parseNumber(typed string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(typed), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
