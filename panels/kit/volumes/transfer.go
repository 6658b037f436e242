package volumes

import (
	"cmp"
	"math"
	"slices"

	"gioui.org/layout"

	"vitrine/engine/volume"
	"vitrine/theme"
)

// TransferEditor holds the controls of a transfer function.
type TransferEditor struct {
	curve          theme.Curve
	presets        theme.Menu
	value, opacity theme.Field
	color          ColorChooser
	remove         theme.Button
}

// EditedTransfer is a transfer function that a panel keeps.
type EditedTransfer struct {
	Scale   theme.Scale
	Presets []volume.Preset
	// Stops is empty while the first preset holds.
	Stops volume.Transfer
	// Change applies an edit to the stops that are kept, which it may alter in place.
	Change func(label string, edit func(volume.Transfer) volume.Transfer)
}

func (p EditedTransfer) orPreset(stops volume.Transfer) volume.Transfer {
	if len(stops) == 0 {
		return slices.Clone(p.Presets[0].Transfer)
	}
	return stops
}

func (p EditedTransfer) editTransfer(edit func(volume.Transfer) volume.Transfer) {
	p.Change("Edit the transfer function", func(t volume.Transfer) volume.Transfer { return edit(p.orPreset(t)) })
}

// editStop changes a stop, which stays between its neighbours.
func (p EditedTransfer) editStop(i int, edit func(*volume.Stop)) {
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

func (p EditedTransfer) addStop(value, height float64) (index int) {
	index = -1
	p.editTransfer(func(t volume.Transfer) volume.Transfer {
		if len(t) >= volume.MostStops {
			return t
		}
		index, _ = slices.BinarySearchFunc(t, value, func(s volume.Stop, value float64) int { return cmp.Compare(s.Value, value) })
		return slices.Insert(t, index, volume.Stop{Value: value, Color: t.At(value).Color, Opacity: opacityAt(height)})
	})
	return index
}

func (p EditedTransfer) removeStop(i int) {
	p.editTransfer(func(t volume.Transfer) volume.Transfer {
		if len(t) <= 2 || i >= len(t) {
			return t
		}
		return slices.Delete(t, i, i+1)
	})
}

// Rows returns the curve, and the row under it.
func (c *TransferEditor) Rows(th *theme.Theme, p EditedTransfer) []layout.Widget {
	stops := p.orPreset(p.Stops)
	knots := make([]theme.Knot, len(stops))
	for i, s := range stops {
		knots[i] = theme.Knot{Value: s.Value, Height: math.Sqrt(min(max(s.Opacity, 0), 1)), Color: s.NRGBA()}
	}
	curve := th.Curve(&c.curve, p.Scale, knots, theme.CurveEdits{
		Add: p.addStop, Remove: p.removeStop,
		Move: func(i int, value, height float64) {
			p.editStop(i, func(s *volume.Stop) { s.Value, s.Opacity = value, opacityAt(height) })
		},
	})
	current, presets := "Custom", []theme.Action{}
	for i, preset := range p.Presets {
		chosen := current == "Custom" && slices.Equal(preset.Transfer, stops)
		if chosen {
			current = preset.Name
		}
		presets = append(presets, theme.Action{Name: preset.Name, Checked: chosen, Do: func() {
			p.Change("Choose a preset", func(volume.Transfer) volume.Transfer {
				if i == 0 {
					return nil // it goes on following the values
				}
				return preset.Transfer
			})
		}})
	}
	i := min(c.curve.Selected, len(stops)-1)
	return []layout.Widget{curve, theme.Spread(nil, theme.Row(th.Select(&c.presets, "Preset", current, presets)),
		th.Label("Value").Dim().Layout,
		th.NumberField(&c.value, "Point value", stops[i].Value, func(to float64) { p.editStop(i, func(s *volume.Stop) { s.Value = to }) }),
		th.Label("Opacity").Dim().Layout,
		th.NumberField(&c.opacity, "Point opacity", stops[i].Opacity, func(to float64) { p.editStop(i, func(s *volume.Stop) { s.Opacity = to }) }),
		c.color.Layout(th, "Point colour", stops[i].Color, nil, func(to [3]uint8) { p.editStop(i, func(s *volume.Stop) { s.Color = to }) }),
		th.IconButton(&c.remove, theme.Action{Name: "Remove the point", Icon: theme.IconClose, Disabled: len(stops) <= 2, Do: func() { p.removeStop(i) }}),
	)}
}
