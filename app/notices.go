package app

import (
	"image"
	"slices"
	"strings"
	"time"

	"gioui.org/io/pointer"
	"gioui.org/layout"

	"vitrine/internal/format"
	"vitrine/theme"
)

type notices struct {
	log     []*notice
	popup   theme.Popup
	text    theme.Field
	unfold  theme.Button
	presses int // as of the last frame
}

// notice is a message in the window's corner. An error stays until it is dismissed, or folds into the status bar when the user works on.
type notice struct {
	text              string
	err               error
	at, shown         time.Time
	dismissed, folded bool
	area              theme.Area
	close, take       theme.Button
	offer             theme.Action // a way out, if there is one
}

const (
	remarkLasts  = 6 * time.Second
	timeToRead   = 3 * time.Second
	noticesShown = 4
	noticesKept  = 200
)

// Fail shows an error.
func (a *App) Fail(err error) { a.notices.add(&notice{text: err.Error(), err: err}) }

// Inform shows a remark for a few seconds.
func (a *App) Inform(text string) { a.notices.add(&notice{text: text}) }

// Errors returns the errors that were shown, oldest first.
func (a *App) Errors() (errs []error) {
	for _, n := range a.notices.log {
		if n.err != nil {
			errs = append(errs, n.err)
		}
	}
	return errs
}

func (s *notices) add(n *notice) {
	n.at, n.shown = time.Now(), time.Now()
	s.log = append(slices.DeleteFunc(s.log, func(old *notice) bool { return old.text == n.text }), n)
	s.log = s.log[max(len(s.log)-noticesKept, 0):]
}

func (a *App) layoutNotices(gtx layout.Context, space image.Rectangle) {
	var covered image.Rectangle
	corner, shown := space.Inset(gtx.Dp(theme.Gap)).Max, 0
	for _, n := range slices.Backward(a.notices.log) {
		ends := n.at.Add(remarkLasts)
		if n.dismissed || n.folded || n.err == nil && gtx.Now.After(ends) || shown == noticesShown {
			continue
		}
		if shown++; n.err == nil {
			theme.RedrawAt(gtx, ends)
		}
		drawing, size := theme.Measure(gtx, a.theme.Card(theme.Width(420, theme.Pad(theme.Gap, theme.Gap, a.noticeRow(n)))))
		bounds := image.Rectangle{Min: corner.Sub(size), Max: corner}
		a.theme.Gestures(gtx, &n.area)
		n.area.Add(gtx, bounds, pointer.CursorDefault, "")
		covered = covered.Union(bounds)
		theme.Place(gtx, corner.Sub(size), drawing)
		corner.Y -= size.Y + gtx.Dp(theme.SmallGap)
	}
	if pressed := a.frame.Presses != a.notices.presses; pressed && !a.frame.Pointer.Round().In(covered) {
		for _, n := range a.notices.log {
			n.folded = n.folded || n.err != nil && gtx.Now.Sub(n.shown) > timeToRead
		}
		theme.RedrawAt(gtx, gtx.Now)
	}
	a.notices.presses = a.frame.Presses
}

// foldedErrors is the button that brings them back.
func (a *App) foldedErrors() layout.Widget {
	folded := slices.DeleteFunc(slices.Clone(a.notices.log), func(n *notice) bool { return !n.folded || n.dismissed })
	th, name := a.theme, format.Plural(len(folded), "error")
	unfold := theme.Action{Name: name, Do: func() {
		for _, n := range folded {
			n.folded, n.shown = false, time.Now()
		}
	}}
	return theme.If(len(folded) > 0, th.Clickable(&a.notices.unfold, unfold, theme.Look{Hover: th.Hover},
		theme.Pad(theme.SmallGap, 0, theme.Row(th.Icon(theme.IconWarning, th.Danger), th.Label(name).Color(th.Danger).Size(11).Layout))))
}

func (a *App) noticeRow(n *notice) layout.Widget {
	th := a.theme
	offer := n.offer
	offer.Do = func() {
		n.dismissed = true
		n.offer.Do()
	}
	mark := th.Icon(theme.IconCheck, th.Accent)
	if n.err != nil {
		mark = th.Icon(theme.IconWarning, th.Danger)
	}
	return theme.Spread(theme.Widgets(mark), theme.Pad(theme.SmallGap, 0, theme.Column(theme.SmallGap, th.Label(n.text).Lines(8).Layout, theme.If(n.offer.Do != nil, theme.Row(th.Button(&n.take, offer))))),
		th.IconButton(&n.close, theme.Action{Name: "Dismiss", Icon: theme.IconClose, Do: func() { n.dismissed = true }}))
}

// layoutLog shows all messages, newest first, as text that can be copied.
func (a *App) layoutLog(gtx layout.Context) {
	s := &a.notices
	if !s.popup.Open {
		return
	}
	var lines []string
	for _, n := range slices.Backward(s.log) {
		lines = append(lines, n.at.Format(time.TimeOnly)+"  "+n.text)
	}
	log := theme.Text{Label: "Log", Value: strings.Join(lines, "\n"), Hint: "There has been no message.", Multiline: true, Mono: true, ReadOnly: true}
	a.theme.Dialog(gtx, &s.popup, 760, "Messages", func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints = layout.Exact(image.Pt(gtx.Constraints.Max.X, min(gtx.Dp(360), gtx.Constraints.Max.Y)))
		return a.theme.TextField(&s.text, log)(gtx)
	})
}
