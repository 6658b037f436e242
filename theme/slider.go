package theme

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
)

// Slider is the state of a slider and of its fields.
type Slider struct {
	area   Area
	fields [2]Field
	handle int // the one last moved
}

// Scale describes what a slider runs over.
type Scale struct {
	Label    string
	Min, Max float64
	Step     float64 // values are multiples of it; 0 rounds to what a pixel can tell
	// Histogram holds counts in equal bins from Min to Max, drawn behind the handles by their square roots.
	Histogram []float64
	// Color marks the chosen part. The zero value is the accent.
	Color color.NRGBA
	// Below marks the bins under a single handle, not those above it.
	Below bool
	// Spell and Parse, if set, put values into the fields and take them out, as for dates.
	Spell func(float64) string
	Parse func(string) (float64, bool)
}

// Slider chooses a value, with a field to type it in. A typed value may lie outside the scale.
func (th *Theme) Slider(s *Slider, scale Scale, value float64, set func(float64)) layout.Widget {
	track := th.track(s, scale, []float64{value}, func(_ int, to float64) { set(to) })
	return Spread(nil, track, th.scaleField(&s.fields[0], scale, " value", value, set))
}

// RangeSlider chooses two values, with a field for each.
func (th *Theme) RangeSlider(s *Slider, scale Scale, span [2]float64, set func([2]float64)) layout.Widget {
	move := func(handle int, to float64) {
		if span[handle] = to; span[0] > span[1] {
			span[0], span[1], s.handle = span[1], span[0], 1-handle
		}
		set(span)
	}
	field := func(handle int, name string) layout.Widget {
		return th.scaleField(&s.fields[handle], scale, name, span[handle], func(to float64) { move(handle, to) })
	}
	from, track, to := field(0, " from"), th.track(s, scale, span[:], move), field(1, " to")
	return func(gtx layout.Context) layout.Dimensions {
		const narrow = 280
		if scale.Spell != nil || gtx.Constraints.Max.X < gtx.Dp(narrow) {
			return Column(2, track, Spread(Widgets(from), Blank, to))(gtx)
		}
		return Spread(Widgets(from), track, to)(gtx)
	}
}

func (th *Theme) track(s *Slider, scale Scale, values []float64, move func(handle int, to float64)) layout.Widget {
	const margin, histogramHeight = 6, 32
	return func(gtx layout.Context) layout.Dimensions {
		bounds := image.Rect(0, 0, gtx.Constraints.Max.X, gtx.Dp(RowHeight))
		if scale.Histogram != nil {
			bounds.Max.Y = gtx.Dp(histogramHeight)
		}
		rail := image.Rect(gtx.Dp(margin), 0, max(bounds.Max.X-gtx.Dp(margin), gtx.Dp(margin)+1), bounds.Max.Y)
		th.slide(gtx, s, scale, rail, values, move)
		s.area.Add(gtx, bounds, pointer.CursorDefault, scale.Label)
		handles := make([]int, len(values))
		for i, value := range values {
			handles[i] = rail.Min.X + int(math.Round(scale.fraction(value)*float64(rail.Dx())))
		}
		if scale.Color.A == 0 {
			scale.Color = th.Accent
		}
		if scale.Histogram != nil {
			th.drawHistogram(gtx, scale, rail, handles)
		} else {
			th.drawRail(gtx, scale, rail, handles)
		}
		if gtx.Focused(&s.area) {
			Outline(gtx, bounds, th.Accent)
		}
		return layout.Dimensions{Size: bounds.Max}
	}
}

func (th *Theme) slide(gtx layout.Context, s *Slider, scale Scale, rail image.Rectangle, values []float64, move func(int, float64)) {
	for _, g := range th.Gestures(gtx, &s.area) {
		to := scale.at(float64(g.Position.X-float32(rail.Min.X))/float64(rail.Dx()), rail.Dx())
		if g.Kind == Press {
			if s.handle = 0; len(values) > 1 && to > (values[0]+values[1])/2 {
				s.handle = 1
			}
		}
		if g.Kind == Press || g.Kind == Drag {
			move(s.handle, to)
			Redraw(gtx)
		}
	}
	const keySteps = 100
	for _, e := range Keys(gtx, &s.area, key.NameLeftArrow, key.NameRightArrow) {
		step, handle := max(1.0/keySteps, scale.Step/(scale.Max-scale.Min)), 0
		if e.Name == key.NameLeftArrow {
			step = -step
		}
		if e.Modifiers == key.ModShift {
			handle = len(values) - 1
		}
		move(handle, scale.at(scale.fraction(values[handle])+step, 2*keySteps))
		Redraw(gtx)
	}
}

func (s Scale) fraction(value float64) float64 {
	if fraction := (value - s.Min) / (s.Max - s.Min); fraction > 0 {
		return min(fraction, 1)
	}
	return 0
}

// at returns the value at a fraction, with no more digits than so many steps can tell apart.
func (s Scale) at(fraction float64, steps int) float64 {
	if fraction <= 0 || s.Max <= s.Min {
		return s.Min
	} else if fraction >= 1 {
		return s.Max
	}
	value := s.Min + fraction*(s.Max-s.Min)
	if s.Step > 0 {
		return min(max(math.Round(value/s.Step)*s.Step, s.Min), s.Max)
	}
	digits := int(math.Floor(math.Log10((s.Max - s.Min) / float64(steps))))
	if digits >= 0 {
		return math.Round(value/math.Pow10(digits)) * math.Pow10(digits)
	}
	return math.Round(value*math.Pow10(-digits)) / math.Pow10(-digits)
}

func (th *Theme) drawRail(gtx layout.Context, scale Scale, rail image.Rectangle, handles []int) {
	middle, half := rail.Dy()/2, max(gtx.Dp(1.5), 1)
	Fill(gtx, image.Rect(rail.Min.X, middle-half, rail.Max.X, middle+half), th.Control)
	chosen := append([]int{rail.Min.X}, handles...)[len(handles)-1:]
	Fill(gtx, image.Rect(chosen[0], middle-half, chosen[1], middle+half), Mix(th.Panel, scale.Color, 0.7))
	for _, x := range handles {
		Disc(gtx, image.Pt(x, middle), 5, th.Text)
	}
}

// drawHistogram marks the bins between two handles, or above one.
func (th *Theme) drawHistogram(gtx layout.Context, scale Scale, rail image.Rectangle, handles []int) {
	chosen := append(slices.Clone(handles), rail.Max.X)
	if scale.Below {
		chosen = []int{rail.Min.X, handles[0]}
	}
	th.drawBars(gtx, scale, rail, chosen)
	for _, x := range handles {
		Fill(gtx, image.Rect(x-gtx.Dp(1), rail.Min.Y, x+gtx.Dp(1), rail.Max.Y), th.Text)
		Round(gtx, image.Rect(x-gtx.Dp(3), rail.Dy()/2-gtx.Dp(7), x+gtx.Dp(3), rail.Dy()/2+gtx.Dp(7)), 3, th.Text)
	}
}

// drawBars marks the bins between the first two of some x.
func (th *Theme) drawBars(gtx layout.Context, scale Scale, rail image.Rectangle, chosen []int) {
	bins := len(scale.Histogram)
	Fill(gtx, rail, th.Viewport)
	const mostBars = 128
	bars := make([]float64, max(min(bins, mostBars, rail.Dx()/2), 1))
	for i, count := range scale.Histogram {
		bars[i*len(bars)/bins] = max(bars[i*len(bars)/bins], math.Sqrt(count))
	}
	// The tallest bar or two, often a background, may run off the top, so that they do not flatten the rest.
	sorted := slices.Sorted(slices.Values(bars))
	tallest := max(min(sorted[len(bars)-1], 1.5*sorted[max(len(bars)-3, 0)]), sorted[len(bars)-1]/20, 1)
	picture := image.NewRGBA(image.Rect(0, 0, len(bars), rail.Dy())) // as a draw for each bar would be slow without a GPU
	for i, bar := range bars {
		left, right := rail.Min.X+i*rail.Dx()/len(bars), rail.Min.X+(i+1)*rail.Dx()/len(bars)
		ink := th.Hover
		if middle := (left + right) / 2; middle >= chosen[0] && middle <= chosen[1] {
			ink = Mix(th.Panel, scale.Color, 0.55)
		}
		for up := range int(math.Ceil(min(bar/tallest, 1) * float64(rail.Dy()-gtx.Dp(2)))) {
			picture.SetRGBA(i, rail.Dy()-1-up, color.RGBA(ink))
		}
	}
	Picture(gtx, rail, crisp(picture))
}
