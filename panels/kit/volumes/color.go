package volumes

import (
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
	"strings"

	"gioui.org/layout"

	"vitrine/theme"
)

// Palette holds the colours that are offered, the usual one first.
var Palette = []struct {
	Name  string
	Color [3]uint8
}{
	{"Ivory", [3]uint8{232, 216, 196}}, {"Coral", [3]uint8{236, 122, 98}}, {"Sky", [3]uint8{104, 160, 224}}, {"Gold", [3]uint8{240, 196, 84}},
	{"Green", [3]uint8{122, 194, 128}}, {"Violet", [3]uint8{176, 138, 224}}, {"Blood", [3]uint8{176, 44, 36}}, {"White", [3]uint8{255, 255, 255}},
}

// ColorChooser is a swatch that opens the palette, and a field for any other colour.
type ColorChooser struct {
	theme.Dropdown
	swatches theme.States[string, theme.Button]
	hex      theme.Field
}

// Layout returns the swatch. More, if not nil, shows under the palette.
func (c *ColorChooser) Layout(th *theme.Theme, name string, current [3]uint8, more layout.Widget, set func([3]uint8)) layout.Widget {
	swatch := func(b *theme.Button, action theme.Action, rgb [3]uint8) layout.Widget {
		return th.Clickable(b, action, theme.Look{Hover: th.Hover, Tip: action.Name}, func(gtx layout.Context) layout.Dimensions {
			side := gtx.Dp(theme.RowHeight)
			theme.Disc(gtx, image.Pt(side/2, side/2), 7, th.Faint)
			theme.Disc(gtx, image.Pt(side/2, side/2), 6, color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 255})
			return layout.Dimensions{Size: image.Pt(side, side)}
		})
	}
	var row []layout.Widget
	for _, entry := range Palette {
		row = append(row, swatch(c.swatches.Of(entry.Name), theme.Action{Name: entry.Name, Do: func() { set(entry.Color) }}, entry.Color))
	}
	typed := th.TextField(&c.hex, theme.Text{Label: name + " value", Value: fmt.Sprintf("#%x", current), Committed: func(text string) {
		if rgb, err := hex.DecodeString(strings.TrimLeft(text, "# ")); err == nil && len(rgb) == len(current) {
			set([3]uint8(rgb))
		}
	}})
	form := theme.Column(theme.Gap, theme.Spread(row, theme.Blank, theme.Width(64, typed)), more)
	return th.Dropdown(&c.Dropdown, swatch(&c.Button, theme.Action{Name: name, Do: c.Toggle}, current), theme.Width(300, theme.Pad(theme.Gap, theme.Gap, form)))
}
