package theme

import (
	"image"

	"gioui.org/io/pointer"
	"gioui.org/layout"
)

// List is the state of a vertical list that scrolls.
type List struct {
	layout.List
	bar Scrollbar
}

// Reveal scrolls just far enough to show an item.
func (l *List) Reveal(index int) {
	if shown := l.Position; index <= shown.First {
		l.ScrollTo(index)
	} else if index >= shown.First+shown.Count-1 {
		l.ScrollTo(max(index-shown.Count+2, 0))
	}
}

// List shows count items, and lays out only those in sight.
func (th *Theme) List(l *List, count int, item func(index int) layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		l.Axis, gtx.Constraints.Min.X = layout.Vertical, gtx.Constraints.Max.X
		dims := l.Layout(gtx, count, func(gtx layout.Context, i int) layout.Dimensions { return item(i)(gtx) })
		if length := float64(l.Position.Length); count > 0 && length > float64(dims.Size.Y) {
			start := float64(l.Position.First)/float64(count) + float64(l.Position.Offset)/length
			th.Scrollbar(gtx, &l.bar, layout.Vertical, image.Rectangle{Max: dims.Size}, start, float64(dims.Size.Y)/length,
				func(to float64) { l.ScrollBy(float32((to - start) * float64(count))) })
		}
		return dims
	}
}

// Scrolled shows widgets one below the other, in a list that scrolls. Nil ones are left out.
func (th *Theme) Scrolled(l *List, widgets ...layout.Widget) layout.Widget {
	return th.List(l, len(widgets), func(i int) layout.Widget {
		if widgets[i] == nil {
			return Blank
		}
		return widgets[i]
	})
}

// Scrollbar is the state of a scroll bar.
type Scrollbar struct {
	area Area
	grip float32 // how far into the thumb it was taken
}

// Scrollbar draws a bar along the far edge of r. The view begins at the fraction start of the content,
// and shows the fraction shown of it; scroll gets a new start.
func (th *Theme) Scrollbar(gtx layout.Context, s *Scrollbar, axis layout.Axis, r image.Rectangle, start, shown float64, scroll func(to float64)) {
	if shown >= 1 {
		return
	}
	const thickness, shortest = 8, 24
	from, to := axis.Convert(r.Min), axis.Convert(r.Max) // x runs along the bar
	from.Y = to.Y - gtx.Dp(thickness)
	length := max(int(shown*float64(to.X-from.X)), gtx.Dp(shortest))
	travel := float64(max(to.X-from.X-length, 1))
	thumb := from.X + int(min(start/(1-shown), 1)*travel)
	for _, g := range th.Gestures(gtx, &s.area) {
		along := axis.FConvert(g.Position).X
		if g.Kind == Press {
			if s.grip = along - float32(thumb); s.grip >= 0 && s.grip <= float32(length) {
				continue
			}
			s.grip = float32(length) / 2
		}
		if g.Kind == Press || g.Kind == Drag {
			scroll(min(max(float64(along-s.grip-float32(from.X))/travel, 0), 1) * (1 - shown))
			Redraw(gtx)
		}
	}
	s.area.Add(gtx, image.Rectangle{Min: axis.Convert(from), Max: axis.Convert(to)}, pointer.CursorDefault, axis.String()+" scroll bar")
	ink := th.Hover
	if s.area.Hovered || s.area.Pressed {
		ink = th.Faint
	}
	from.X, to.X = thumb, thumb+length
	Round(gtx, image.Rectangle{Min: axis.Convert(from), Max: axis.Convert(to)}.Inset(gtx.Dp(2)), 2, ink)
}
