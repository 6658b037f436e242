// Package theme holds the interface's colours, type and spacing, and the widgets styled with them.
//
// A widget is a method that takes its state and a description, and returns a layout.Widget.
// It reports input by calling the description's functions while it is laid out.
package theme

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"
)

// The measures that all panels keep to.
const (
	TextSize    unit.Sp = 12
	RowHeight   unit.Dp = 20
	BarHeight   unit.Dp = 28
	StatusLine  unit.Dp = 22
	Gap         unit.Dp = 8
	SmallGap    unit.Dp = 4
	Corner      unit.Dp = 4
	IconSize    unit.Dp = 16
	NumberWidth unit.Dp = 60
)

// Palette is a set of colours by their roles.
type Palette struct {
	Viewport, Panel, Bar color.NRGBA // from back to front
	Control, Hover, Line color.NRGBA
	Text, Dim, Faint     color.NRGBA
	Accent, OnAccent     color.NRGBA
	Warning, Danger      color.NRGBA
	Axes                 [3]color.NRGBA // x, y and z
}

// Dark is the default palette.
var Dark = Palette{
	Viewport: rgb(0x0b0c0f), Panel: rgb(0x16181c), Bar: rgb(0x1e2126),
	Control: rgb(0x2a2e35), Hover: rgb(0x383d46), Line: rgb(0x31353d),
	Text: rgb(0xe4e7ec), Dim: rgb(0xa3aab6), Faint: rgb(0x767e8c),
	Accent: rgb(0x4c94ff), OnAccent: rgb(0x06101f),
	Warning: rgb(0xf2b84b), Danger: rgb(0xff7369),
	Axes: [3]color.NRGBA{rgb(0xf0696b), rgb(0x7cc96a), rgb(0x5ba4ff)},
}

// Light is the palette for bright rooms and for print.
var Light = Palette{
	Viewport: rgb(0xffffff), Panel: rgb(0xf4f5f7), Bar: rgb(0xe9ebef),
	Control: rgb(0xd9dde4), Hover: rgb(0xc4cad4), Line: rgb(0xcfd4dc),
	Text: rgb(0x14171c), Dim: rgb(0x3f4652), Faint: rgb(0x646c7a),
	Accent: rgb(0x1a5fd0), OnAccent: rgb(0xffffff),
	Warning: rgb(0x966000), Danger: rgb(0xc42b21),
	Axes: [3]color.NRGBA{rgb(0xcf3a3d), rgb(0x2f8a26), rgb(0x1f6fe0)},
}

func rgb(c uint32) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 255}
}

// Mix returns the colour a fraction of the way from one to another.
func Mix(from, to color.NRGBA, fraction float32) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float32(a) + fraction*(float32(b)-float32(a)) + 0.5) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: mix(from.A, to.A)}
}

// Alpha returns a colour with another opacity.
func Alpha(c color.NRGBA, opacity float32) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// Input is what widgets need to know of the whole window.
type Input struct {
	Window  image.Point
	Scale   float32 // of the display, without the user's zoom
	Pointer f32.Point
	Held    bool
	Presses int
}

// Theme styles the widgets of one window.
type Theme struct {
	Palette
	Input
	Shaper *text.Shaper

	icons                    map[iconLook]*widget.Icon
	stamps                   map[stampLook]*stamp
	sheet                    *sheet // that new stamps go on
	keysTaken, keysWereTaken bool
	frame                    int
}

// New returns the dark theme. Scripts that its fonts lack come from the system's.
func New() *Theme {
	return &Theme{Palette: Dark, Shaper: text.NewShaper(text.WithCollection(faces())), icons: map[iconLook]*widget.Icon{}, stamps: map[stampLook]*stamp{}}
}

// Begin starts a frame.
func (th *Theme) Begin(input Input) {
	th.dropStamps()
	th.frame++
	th.Input = input
	th.keysWereTaken, th.keysTaken = th.keysTaken, false
}

// TakeKeys says that a widget wants the plain keys in this frame, as a text field or a menu does.
func (th *Theme) TakeKeys() { th.keysTaken = true }

// KeysTaken reports whether shortcuts of plain keys must keep quiet.
func (th *Theme) KeysTaken() bool { return th.keysTaken || th.keysWereTaken }

// States keeps a widget's state for each item of a list that changes. The zero value is empty.
type States[K comparable, S any] struct{ byKey map[K]*S }

// Of returns the state for a key, a zero one the first time.
func (s *States[K, S]) Of(key K) *S {
	if s.byKey == nil {
		s.byKey = map[K]*S{}
	}
	if s.byKey[key] == nil {
		s.byKey[key] = new(S)
	}
	return s.byKey[key]
}
