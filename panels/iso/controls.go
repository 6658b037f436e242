package iso

import (
	"cmp"
	"fmt"
	"slices"

	"gioui.org/layout"

	"vitrine/engine/volume"
	"vitrine/panels/kit/volumes"
	"vitrine/panels/state"
	"vitrine/theme"
)

const nameWidth = volumes.NameWidth

// controls returns the rows under the picture.
func (p *panel) controls() layout.Widget {
	var rows []layout.Widget
	if p.volume.Now.UseRegion {
		rows = p.regionSliders()
	}
	rows = append(append(rows, p.clip.Row(p.env.Theme, p.editedClip())), p.frameRows()...)
	switch p.now.Mode {
	case volume.Surfaces:
		rows = append(rows, p.levelRows()...)
	case volume.Maximum:
		rows = append(rows, p.windowRow())
	default:
		rows = append(rows, p.transferRows()...)
	}
	return theme.Column(2, rows...)
}

// frameRows lets the user choose the time and the channel, where there are several.
func (p *panel) frameRows() (rows []layout.Widget) {
	th, channels := p.env.Theme, max(p.volume.Data.Channels, 1)
	counts := [2]int{p.volume.Data.Frames / channels, channels}
	at := [2]int{p.volume.Now.Frame / channels, p.volume.Now.Frame % channels}
	for i, name := range []string{"Time", "Channel"} {
		if counts[i] < 2 {
			continue
		}
		scale := theme.Scale{Label: name, Max: float64(counts[i] - 1), Step: 1}
		rows = append(rows, th.Labelled(name, nameWidth, th.Slider(&p.frames[i], scale, float64(at[i]), func(to float64) {
			at[i] = int(min(max(to, 0), scale.Max))
			p.volume.SetFrame(at[0]*channels + at[1])
		})))
	}
	return rows
}

func (p *panel) windowOf(s State) [2]float64 {
	first := p.volume.Typical()
	return *cmp.Or(s.Window, &[2]float64{first.DefaultWindow[0], max(first.Max, first.DefaultWindow[1])})
}

func (p *panel) windowRow() layout.Widget {
	return p.window.Row(p.env.Theme, p.volume.ValueScale(""), p.windowOf(p.now), func(to [2]float64) {
		p.own.Change("Set the projection's window", func(s *State) { s.Window = &to })
	}, p.volume.Now.ColorMap, p.volume.SetColorMap)
}

func (p *panel) transferOf(s State) volume.Transfer {
	if len(s.Transfer) == 0 {
		return p.volume.Typical().Presets()[0].Transfer
	}
	return s.Transfer
}

func (p *panel) transferRows() []layout.Widget {
	return p.transfer.Rows(p.env.Theme, volumes.EditedTransfer{
		Scale: p.volume.ValueScale("Transfer function"), Presets: p.volume.Typical().Presets(), Stops: p.now.Transfer,
		Change: func(label string, edit func(volume.Transfer) volume.Transfer) {
			p.own.Change(label, func(s *State) { s.Transfer = edit(s.Transfer) })
		},
	})
}

type levelControls struct {
	value, opacity theme.Slider
	look           volumes.ColorChooser
	button         theme.Button
}

func (p *panel) levelRows() (rows []layout.Widget) {
	th, levels := p.env.Theme, p.now.levels(p.volume.Now.Level)
	for i, level := range levels {
		c, name := &p.levels[i], levelName(i)
		button := theme.Action{Name: "Add a level", Icon: theme.IconAdd, Disabled: len(levels) == volume.MostLevels, Do: p.addLevel}
		if i > 0 {
			button = theme.Action{Name: "Remove " + name, Icon: theme.IconClose, Do: func() {
				p.own.Change("Remove a level", func(s *State) { s.More = slices.Delete(s.More, min(i-1, len(s.More)), min(i, len(s.More))) })
			}}
		}
		opacity := th.Labelled("Opacity", nameWidth, th.Slider(&c.opacity, theme.Scale{Label: name + " opacity", Max: 1, Step: 0.01}, level.Opacity, func(to float64) {
			p.editLook(i, "Set an opacity", func(l *Look) { l.Opacity = min(max(to, 0), 1) })
		}))
		look := c.look.Layout(th, name+" colour", level.Color, opacity, func(to [3]uint8) {
			p.editLook(i, "Choose a colour", func(l *Look) { l.Color = to })
		})
		slider := th.Slider(&c.value, p.volume.ValueScale(name), level.Level, func(to float64) { p.setLevel(i, to) })
		rows = append(rows, th.Labelled(name, nameWidth, theme.Spread(nil, slider, look, th.IconButton(&c.button, button))))
	}
	return rows
}

func levelName(i int) string {
	if i == 0 {
		return "Level"
	}
	return fmt.Sprint("Level ", i+1)
}

func (p *panel) setLevel(i int, level float64) {
	if i == 0 {
		p.volume.Shared.Change("Set the level", func(s *state.Volume) { s.Level = level })
		return
	}
	p.own.Change("Set a level", func(s *State) {
		if i <= len(s.More) {
			s.More[i-1].Level = level
		}
	})
}

func (p *panel) editLook(i int, label string, edit func(*Look)) {
	p.own.Change(label, func(s *State) {
		if i == 0 {
			edit(&s.Look)
		} else if i <= len(s.More) {
			edit(&s.More[i-1].Look)
		}
	})
}

// addLevel adds one above the last, and makes that see-through, as it would hide the new one.
func (p *panel) addLevel() {
	const seeThrough = 0.25
	first := p.volume.Typical()
	p.own.Change("Add a level", func(s *State) {
		levels := s.levels(p.volume.Now.Level)
		last, top := levels[len(levels)-1].Level, first.DefaultWindow[1]
		if top <= last {
			top = first.Max
		}
		if s.Look.Opacity = min(s.Look.Opacity, seeThrough); len(s.More) > 0 {
			s.More[len(s.More)-1].Opacity = min(s.More[len(s.More)-1].Opacity, seeThrough)
		}
		s.More = append(s.More, Level{last + (top-last)/2, Look{volumes.Palette[len(levels)].Color, 1}})
	})
}
