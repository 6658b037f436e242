package theme

import (
	"image"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
)

// focusTrap keeps the Tab key among a dialog's controls, so that Enter presses nothing behind it.
type focusTrap struct {
	// The focus rests at start, and is sent back there from the stops on either side.
	before, start, after Area
	frame                int // the last in which it was laid out
}

// around lays out the stops around the controls, and takes the focus when it first appears. A control may then take that.
func (t *focusTrap) around(gtx layout.Context, frame int, controls func()) {
	stop := func(tag *Area) {
		Keys(gtx, tag)
		tag.Add(gtx, image.Rectangle{}, pointer.CursorDefault, "")
	}
	stop(&t.before)
	stop(&t.start)
	if t.frame == 0 || t.frame != frame-1 || gtx.Focused(&t.before) || gtx.Focused(&t.after) {
		gtx.Execute(key.FocusCmd{Tag: &t.start})
	}
	t.frame = frame
	controls()
	stop(&t.after)
}
