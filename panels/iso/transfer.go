package iso

import (
	"cmp"
	"math"
	"slices"

	"gioui.org/layout"

	"vitrine/engine/volume"
	"vitrine/theme"
)

type transferControls struct {
	curve          theme.Curve
	presets        theme.Menu
	value, opacity theme.Field
	color          colorChooser
	remove         theme.Button
}

func (p *panel) transferOf(s State) volume.Transfer {
	if len(s.Transfer) == 0 {
		return p.volume.Typical().Presets()[0].Transfer
	}
	return s.Transfer
}

func (p *panel) editTransfer(edit func(volume.Transfer) volume.Transfer) {
	p.own.Change("Edit the transfer function", func(s *State) { s.Transfer = edit(p.transferOf(*s)) })
}

// editStop changes a stop, which stays between its neighbours.
func (p *panel) editStop(i int, edit func(*volume.Stop)) {
	p.editTransfer(func(t volume.Transfer) volume.Transfer {
		if i < len(t) {
			edit(&t[i])
			t[i].Value = max(t[i].Value, t[max(i-1, 0)].Value)
			t[i].Value, t[i].Opacity = min(t[i].Value, t[min(i+1, len(t)-1)].Value), min(max(t[i].Opacity, 0), 1)
		}
		return t
	})
}

// The curve's height is the square root of the opacity, since small opacities add up along a ray.
func opacityAt(height float64) float64 { return math.Round(1000*height*height) / 1000 }

func (p *panel) addStop(value, height float64) (index int) {
	index = -1
	p.editTransfer(func(t volume.Transfer) volume.Transfer {
		if len(t) >= mostStops {
			return t
		}
		index, _ = slices.BinarySearchFunc(t, value, func(s volume.Stop, value float64) int { return cmp.Compare(s.Value, value) })
		return slices.Insert(t, index, volume.Stop{Value: value, Color: t.At(value).Color, Opacity: opacityAt(height)})
	})
	return index
}

func (p *panel) removeStop(i int) {
	p.editTransfer(func(t volume.Transfer) volume.Transfer {
		if len(t) <= 2 || i >= len(t) {
			return t
		}
		return slices.Delete(t, i, i+1)
	})
}

func (p *panel) transferRows() []layout.Widget {
	th, c, stops := p.env.Theme, &p.transfer, p.transferOf(p.now)
	knots := make([]theme.Knot, len(stops))
	for i, s := range stops {
		knots[i] = theme.Knot{Value: s.Value, Height: math.Sqrt(min(max(s.Opacity, 0), 1)), Color: s.NRGBA()}
	}
	curve := th.Curve(&c.curve, p.volume.ValueScale("Transfer function"), knots, theme.CurveEdits{
		Add: p.addStop, Remove: p.removeStop,
		Move: func(i int, value, height float64) {
			p.editStop(i, func(s *volume.Stop) { s.Value, s.Opacity = value, opacityAt(height) })
		},
	})
	current, presets := "Custom", []theme.Action{}
	for _, preset := range p.volume.Typical().Presets() {
		chosen := current == "Custom" && slices.Equal(preset.Transfer, stops)
		if chosen {
			current = preset.Name
		}
		presets = append(presets, theme.Action{Name: preset.Name, Checked: chosen, Do: func() {
			p.own.Change("Choose a preset", func(s *State) { s.Transfer = preset.Transfer })
		}})
	}
	i := min(c.curve.Selected, len(stops)-1)
	return []layout.Widget{curve, theme.Spread(nil, theme.Row(th.Select(&c.presets, "Preset", current, presets)),
		th.Label("Value").Dim().Layout,
		th.NumberField(&c.value, "Point value", stops[i].Value, func(to float64) { p.editStop(i, func(s *volume.Stop) { s.Value = to }) }),
		th.Label("Opacity").Dim().Layout,
		th.NumberField(&c.opacity, "Point opacity", stops[i].Opacity, func(to float64) { p.editStop(i, func(s *volume.Stop) { s.Opacity = to }) }),
		c.color.layout(th, "Point colour", stops[i].Color, nil, func(to [3]uint8) { p.editStop(i, func(s *volume.Stop) { s.Color = to }) }),
		th.IconButton(&c.remove, theme.Action{Name: "Remove the point", Icon: theme.IconClose, Disabled: len(stops) <= 2, Do: func() { p.removeStop(i) }}),
	)}
}
