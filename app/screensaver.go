package app

import (
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/panels/replay"
	"vitrine/theme"
)

// screensaver watches for the input that ends it.
type screensaver struct {
	on      bool
	began   time.Time
	resting *f32.Point // where the pointer was first seen
}

// StartScreensaver fills the screen with a history that was loaded from paths, until there is any input.
func (a *App) StartScreensaver(opts loaders.Options, paths []string, events *data.Events) {
	a.config.Only, a.config.Home, a.fullScreen = replay.Screensaver.Name, "", true
	a.screensaver = screensaver{on: true}
	a.add(opts, absolute(paths), events, stamp{}, "")
}

func (a *App) watchScreensaver(gtx layout.Context) {
	// Going full screen moves the pointer within the window, and a desk shakes a mouse.
	const settling, shake = time.Second, 8
	s := &a.screensaver
	if s.began.IsZero() {
		s.began = gtx.Now
	}
	all := pointer.ScrollRange{Min: -1e6, Max: 1e6}
	for {
		e, ok := gtx.Event(pointer.Filter{Target: s, Kinds: pointer.Press | pointer.Move | pointer.Scroll, ScrollX: all, ScrollY: all},
			key.Filter{Optional: key.ModCtrl | key.ModShift | key.ModAlt | key.ModSuper}, key.Filter{Name: key.NameTab, Optional: key.ModShift})
		if !ok {
			break
		}
		switch e := e.(type) {
		case key.Event:
			a.frame.Quit = a.frame.Quit || e.State == key.Press // the key that started it is still to be released
		case pointer.Event:
			if s.resting == nil || gtx.Now.Sub(s.began) < settling {
				s.resting = &e.Position
			}
			a.frame.Quit = a.frame.Quit || e.Kind == pointer.Press || e.Kind == pointer.Scroll || theme.Distance(*s.resting, e.Position) > shake
		}
	}
	defer clip.Rect(theme.Bounds(gtx)).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, s)
	a.frame.HideCursor = true
}
