package app

import (
	"image"
	"slices"
	"strings"
	"time"

	"gioui.org/io/pointer"
	"gioui.org/layout"

	"vitrine/theme"
)

type notices struct {
	log   []*notice
	popup theme.Popup
	text  theme.Field
}

// notice is a message in the window's corner. An error stays until it is dismissed.
type notice struct {
	text        string
	err         error
	at          time.Time
	dismissed   bool
	area        theme.Area
	close, take theme.Button
	offer       theme.Action // a way out, if there is one
}

const (
	remarkLasts  = 6 * time.Second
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
	n.at = time.Now()
	s.log = append(slices.DeleteFunc(s.log, func(old *notice) bool { return old.text == n.text }), n)
	s.log = s.log[max(len(s.log)-noticesKept, 0):]
}

func (a *App) layoutNotices(gtx layout.Context, space image.Rectangle) {
	corner, shown := space.Inset(gtx.Dp(theme.Gap)).Max, 0
	for _, n := range slices.Backward(a.notices.log) {
		ends := n.at.Add(remarkLasts)
		if n.dismissed || n.err == nil && gtx.Now.After(ends) || shown == noticesShown {
			continue
		}
		if shown++; n.err == nil {
			theme.RedrawAt(gtx, ends)
		}
		drawing, size := theme.Measure(gtx, a.theme.Card(theme.Width(420, theme.Pad(theme.Gap, theme.Gap, a.noticeRow(n)))))
		a.theme.Gestures(gtx, &n.area)
		n.area.Add(gtx, image.Rectangle{Min: corner.Sub(size), Max: corner}, pointer.CursorDefault, "")
		theme.Place(gtx, corner.Sub(size), drawing)
		corner.Y -= size.Y + gtx.Dp(theme.SmallGap)
	}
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
