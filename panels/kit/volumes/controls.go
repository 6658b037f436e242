package volumes

import (
	"gioui.org/layout"
	"gioui.org/unit"

	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/panels/kit/orbit"
	"vitrine/theme"
)

// NameWidth is that of the names before the controls under a picture.
const NameWidth unit.Dp = 48

// ModeActions lists the ways to render a volume, and names the present one.
func ModeActions(now volume.Mode, choose func(volume.Mode)) (actions []theme.Action, current string) {
	names := [...]string{"Surfaces", "Volume rendering", "Maximum intensity"}
	for i, mode := range [...]volume.Mode{volume.Surfaces, volume.Direct, volume.Maximum} {
		if mode == now {
			current = names[i]
		}
		actions = append(actions, theme.Action{Name: names[i], Checked: mode == now, Do: func() { choose(mode) }})
	}
	return actions, current
}

// ScaleOf returns a slider's scale over a range of values and their histogram.
func ScaleOf(label string, least, greatest float64, histogram []uint64) theme.Scale {
	scale := theme.Scale{Label: label, Min: least, Max: greatest, Histogram: make([]float64, len(histogram))}
	for i, count := range histogram {
		scale.Histogram[i] = float64(count)
	}
	return scale
}

// Directions names the ends of the world's axes: by anatomical letters if it is oriented.
func Directions(oriented bool) orbit.Namer {
	if !oriented {
		return orbit.XYZ
	}
	return func(axis int, positive bool) string {
		if positive {
			return "RAS"[axis : axis+1]
		}
		return "LPI"[axis : axis+1]
	}
}

// WindowControls holds the controls of a projection.
type WindowControls struct {
	window   theme.Slider
	colorMap theme.Menu
}

// Row returns the window's slider, and the choice of a colour map.
func (c *WindowControls) Row(th *theme.Theme, scale theme.Scale, window [2]float64, setWindow func([2]float64), colorMap string, setMap func(string)) layout.Widget {
	scale.Label = "Projection window"
	return th.Labelled("Window", NameWidth, theme.Spread(nil, th.RangeSlider(&c.window, scale, window, setWindow),
		th.Select(&c.colorMap, "Projection colour map", colorMap, theme.Choices(view.ColorMaps(), colorMap, setMap))))
}
