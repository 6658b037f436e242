package slice

import (
	"cmp"

	"gioui.org/layout"
	"gioui.org/unit"

	"vitrine/engine/data"
	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/panels"
	"vitrine/panels/kit/volumes"
	"vitrine/panels/state"
	"vitrine/theme"
)

// second is the volume that lies over the slices.
type second struct {
	dataset *panels.Dataset
	view    *volumes.View // nil unless one is chosen and on the GPU

	choice, colorMap theme.Menu
	opacity, window  theme.Slider
	labels           theme.Button
}

func (p *panel) otherVolumes() (others []*panels.Dataset) {
	for _, dataset := range p.env.Datasets() {
		if dataset.Kind == data.KindVolume && dataset.ID != p.env.Dataset.ID {
			others = append(others, dataset)
		}
	}
	return others
}

// updateSecond returns the overlaid volume, which may be nil, and its look.
func (p *panel) updateSecond() (*volume.Volume, volume.Overlay) {
	s, chosen := &p.second, p.volume.Now.Overlay
	s.dataset, s.view = nil, nil
	for _, dataset := range p.otherVolumes() {
		if dataset.ID != chosen.Dataset {
			continue
		}
		s.dataset = dataset
		if other := volumes.OfDataset(p.env, dataset); other.Refresh() == nil && other.GPU != nil {
			s.view = other
			return other.GPU, p.secondLook()
		}
	}
	return nil, volume.Overlay{}
}

func (p *panel) secondLook() volume.Overlay {
	chosen, first := p.volume.Now.Overlay, p.second.view.First()
	window := [2]float64{first.DefaultLevel, first.DefaultWindow[1]}
	if window[1] <= window[0] {
		window[1] = first.Max
	}
	return volume.Overlay{Opacity: chosen.Opacity, Labels: *cmp.Or(chosen.Labels, &first.Labels), Window: *cmp.Or(chosen.Window, &window), ColorMap: chosen.ColorMap}
}

func (p *panel) editSecond(label string, edit func(*state.Overlay)) {
	p.volume.Shared.Change(label, func(s *state.Volume) { edit(&s.Overlay) })
}

func (p *panel) secondRows(nameWidth unit.Dp) []layout.Widget {
	th, s, current := p.env.Theme, &p.second, "None"
	choices := []theme.Action{{Name: current, Checked: s.dataset == nil, Do: func() {
		p.editSecond("Remove the overlay", func(o *state.Overlay) { *o = state.Overlay{} })
	}}}
	for _, dataset := range p.otherVolumes() {
		choices = append(choices, theme.Action{Name: dataset.Name, Checked: dataset == s.dataset, Do: func() {
			p.editSecond("Choose an overlay", func(o *state.Overlay) { *o = state.Overlay{Dataset: dataset.ID, Opacity: 0.5, ColorMap: "heat"} })
		}})
	}
	if len(choices) == 1 {
		choices = append(choices, theme.Action{Name: "Open a second volume to lay it over this one"})
	}
	if s.dataset != nil {
		current = s.dataset.Name
	}
	rows := []layout.Widget{th.Rule, th.Labelled("Overlay", nameWidth, th.Select(&s.choice, "Overlaid volume", current, choices))}
	if s.view == nil {
		return rows
	}
	look := p.secondLook()
	labels := theme.Action{Name: "Labels", Checked: look.Labels, Do: func() {
		p.editSecond("Switch labels", func(o *state.Overlay) { o.Labels = new(!look.Labels) })
	}}
	rows = append(rows, th.Labelled("Opacity", nameWidth, theme.Spread(nil,
		th.Slider(&s.opacity, theme.Scale{Label: "Overlay opacity", Max: 1, Step: 0.01}, look.Opacity, func(to float64) {
			p.editSecond("Set the overlay's opacity", func(o *state.Overlay) { o.Opacity = min(max(to, 0), 1) })
		}), th.Checkbox(&s.labels, labels))))
	if look.Labels {
		return rows
	}
	colorMaps := theme.Choices(view.ColorMaps(), look.ColorMap, func(name string) {
		p.editSecond("Choose the overlay's colour map", func(o *state.Overlay) { o.ColorMap = name })
	})
	return append(rows,
		th.Labelled("Window", nameWidth, th.RangeSlider(&s.window, s.view.ValueScale("Overlay window"), look.Window, func(to [2]float64) {
			p.editSecond("Set the overlay's window", func(o *state.Overlay) { o.Window = &to })
		})),
		th.Labelled("Colours", nameWidth, th.Select(&s.colorMap, "Overlay colour map", look.ColorMap, colorMaps)))
}
