package volume

import (
	"cmp"
	"image/color"
	"math"
	"slices"
)

// Stop is a point of a transfer function.
type Stop struct {
	Value float64  `json:"value"`
	Color [3]uint8 `json:"color"` // sRGB
	// Opacity is that of a layer as thick as a hundredth of the volume's diagonal.
	Opacity float64 `json:"opacity"`
}

// Transfer gives each value a colour and an opacity, linearly between stops in rising order.
// Values below the first stop are clear, and those above the last look like it.
type Transfer []Stop

// MostStops is how many a user may give a transfer function.
const MostStops = 16

// At returns the function at a value.
func (t Transfer) At(value float64) Stop {
	next := slices.IndexFunc(t, func(s Stop) bool { return s.Value > value })
	switch {
	case len(t) == 0:
		return Stop{Value: value}
	case next < 0:
		return Stop{value, t[len(t)-1].Color, t[len(t)-1].Opacity}
	case next == 0:
		return Stop{value, t[0].Color, 0}
	}
	a, b := t[next-1], t[next]
	along := (value - a.Value) / (b.Value - a.Value)
	at := Stop{Value: value, Opacity: a.Opacity + along*(b.Opacity-a.Opacity)}
	for i := range at.Color {
		at.Color[i] = uint8(math.Round(float64(a.Color[i]) + along*(float64(b.Color[i])-float64(a.Color[i]))))
	}
	return at
}

// NRGBA returns the stop's colour, without its opacity.
func (s Stop) NRGBA() color.NRGBA {
	return color.NRGBA{R: s.Color[0], G: s.Color[1], B: s.Color[2], A: 255}
}

const transferEntries = 4096

// span returns the values of the first stop and the last, kept apart.
func (t Transfer) span() [2]float64 {
	first, last := t[0].Value, t[len(t)-1].Value
	return [2]float64{first, max(last, first+1e-9*cmp.Or(math.Abs(first), 1))}
}

// table samples the function over its span as direct.comp reads it, and returns the part of the span that is not clear.
func (t Transfer) table() (entries [][4]float32, visible [2]float64) {
	const layersPerRadius, densest = 50, 0.9999
	entries, visible = make([][4]float32, transferEntries), [2]float64{math.MaxFloat32, -math.MaxFloat32}
	span := t.span()
	for i := range entries {
		const step = 1.0 / (transferEntries - 1)
		along := float64(i) * step
		s := t.At(span[0] + along*(span[1]-span[0]))
		extinction := -math.Log(1-min(max(s.Opacity, 0), densest)) * layersPerRadius
		entries[i] = [4]float32{float32(s.Color[0]) / 255, float32(s.Color[1]) / 255, float32(s.Color[2]) / 255, float32(extinction)}
		if extinction > 0 {
			visible = [2]float64{min(visible[0], along-step), along + step}
		}
	}
	if entries[transferEntries-1][3] > 0 {
		visible[1] = math.MaxFloat32
	}
	visible[0] = max(visible[0], 0)
	if entries[0][3] == 0 {
		visible[0] = max(visible[0], 0.5/transferEntries) // a background at the first stop is empty space
	}
	return entries, visible
}

// Preset is a transfer function with a name.
type Preset struct {
	Name     string
	Transfer Transfer
}

// Presets returns transfer functions for the volume. The first suits it without a choice.
// Those for CT are in Hounsfield units; MR has no units, so the others follow the default level and window.
func (v *Volume) Presets() []Preset {
	var (
		blood = [3]uint8{176, 44, 36}
		flesh = [3]uint8{214, 132, 104}
		skin  = [3]uint8{238, 190, 156}
		bone  = [3]uint8{246, 236, 214}
		white = [3]uint8{255, 255, 255}
		air   = [3]uint8{104, 160, 224}
	)
	level := v.DefaultLevel
	above := cmp.Or(max(v.DefaultWindow[1]-level, 0), v.Max-level, 1)
	below := min(max(level-v.DefaultWindow[0], 0), above)
	relative := func(x float64) float64 { return roundWithin(level+max(x, 0)*above+min(x, 0)*below, above) }
	presets := []Preset{
		{"Automatic", Transfer{{relative(-0.2), flesh, 0}, {relative(0.2), skin, 0.9}, {relative(1), white, 0.99}}},
		{"CT bone", Transfer{{140, flesh, 0}, {320, skin, 0.6}, {700, bone, 0.97}, {1500, white, 0.99}}},
		{"CT vessels and bone", Transfer{{90, blood, 0}, {180, blood, 0.55}, {330, skin, 0.85}, {600, bone, 0.97}}},
		{"CT soft tissue", Transfer{{-500, skin, 0}, {-250, skin, 0.06}, {-60, skin, 0}, {10, blood, 0}, {70, blood, 0.3}, {200, flesh, 0.7}, {450, bone, 0.97}}},
		{"CT lungs", Transfer{{-930, air, 0}, {-780, air, 0.06}, {-550, skin, 0.3}, {-400, skin, 0}}},
		{"MR tissue", Transfer{{relative(-0.5), blood, 0}, {relative(0), flesh, 0.35}, {relative(0.3), skin, 0.9}, {relative(1), bone, 0.98}}},
		{"MR see-through", Transfer{{relative(-0.3), air, 0}, {relative(0.1), air, 0.015}, {relative(0.5), skin, 0.06}, {relative(1), white, 0.4}}},
		{"MR angiography", Transfer{{relative(0.6), blood, 0}, {relative(0.9), blood, 0.7}, {relative(1.5), bone, 0.98}}},
	}
	if v.hounsfield && level == hounsfieldBone {
		presets[0].Transfer = presets[1].Transfer
	}
	return presets
}
