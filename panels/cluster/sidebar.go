package cluster

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gioui.org/layout"
	"gioui.org/text"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/insitu/wire"
	"vitrine/engine/nbody"
	"vitrine/engine/particles"
	"vitrine/internal/format"
	"vitrine/theme"
)

// sidebar holds the controls beside the picture.
type sidebar struct {
	list                          theme.List
	ranks                         theme.Field
	timeStep, softening, exposure theme.Slider
	colorings                     theme.Menu
	start, stop, overlap          theme.Button
	dark, boxes, tint             theme.Button
	rows                          theme.States[int, theme.Button]
	parameters                    theme.States[string, parameter]

	// physics is what the sliders show: the user's last word, until the run says something newer than told.
	physics, told nbody.Physics
}

const nameWidth = 58

func (p *panel) controls() layout.Widget {
	th, s := p.env.Theme, &p.sidebar
	section := func(title string, rows ...layout.Widget) layout.Widget {
		return theme.Pad(theme.Gap, theme.SmallGap, theme.Column(3, append(theme.Widgets(th.Heading(title)), rows...)...))
	}
	sections := theme.Widgets(section("Run", p.runControls()...))
	if p.status != nil {
		things := "Particles"
		switch p.about.Origin {
		case link.Stepped:
			sections = append(sections, section("Steering", p.steeringControls()...))
		case link.Attached:
			sections = append(sections, section("Steering", p.parameterControls()...))
		}
		if p.about.Grid != nil {
			things = "Voxels"
		} else {
			sections = append(sections, section("Picture", p.lookControls()...))
		}
		sections = append(sections, section(things+" by rank", theme.Row(th.Checkbox(&s.boxes, p.boxesAction()), th.Checkbox(&s.tint, p.tintAction()))))
		most := 1
		for _, load := range p.status.Loads {
			most = max(most, load.Boxed+load.Borrowed)
		}
		for rank, load := range p.status.Loads {
			sections = append(sections, theme.Pad(theme.SmallGap, 0, p.rankRow(rank, load, most)))
		}
	}
	return th.Scrolled(&s.list, sections...)
}

func (p *panel) runControls() []layout.Widget {
	th, s := p.env.Theme, &p.sidebar
	start, stop := th.Primary(&s.start, p.startAction()), th.Button(&s.stop, p.stopAction())
	if c := p.connection(); c != nil {
		if p.run.live() != nil {
			start = nil
		}
		return theme.Widgets(theme.Spread(nil, th.Label(c.Address).Dim().Layout, start, stop))
	}
	if p.lacking != nil {
		hint := "This is one rank inside the workbench; " + p.lacking.Error() + "."
		return theme.Widgets(theme.Row(start, stop), th.Label(hint).Faint().Size(11).Lines(0).Layout)
	}
	ranks := th.NumberField(&s.ranks, "Ranks", float64(p.ranksToStart()), func(to float64) {
		p.own.Change("Choose the ranks", func(s *State) { s.Ranks = int(min(max(to, 1), session.MostRanks)) })
		p.now = p.own.Get()
	})
	if p.simulation() != nil {
		return theme.Widgets(th.Labelled("Ranks", nameWidth, theme.Row(ranks)), theme.Row(start, stop))
	}
	return theme.Widgets(th.Labelled("Ranks", nameWidth, theme.Spread(theme.Widgets(ranks), theme.Blank, start, stop)))
}

func (p *panel) steeringControls() []layout.Widget {
	th, s := p.env.Theme, &p.sidebar
	if s.told != p.status.Physics {
		s.physics, s.told = p.status.Physics, p.status.Physics
	}
	slider := func(name string, state *theme.Slider, value *float64, least, most float64) layout.Widget {
		return th.Labelled(name, nameWidth, th.Slider(state, theme.Scale{Label: name, Min: least, Max: most}, *value, func(to float64) {
			if to > 0 {
				*value = to
				p.run.send(link.Command{Physics: new(s.physics)})
			}
		}))
	}
	usual := p.about.Physics
	return theme.Widgets(
		slider("Time step", &s.timeStep, &s.physics.TimeStep, usual.TimeStep/10, usual.TimeStep*6),
		slider("Softening", &s.softening, &s.physics.Softening, usual.Softening*0.6, usual.Softening*8),
		th.Checkbox(&s.overlap, p.serialAction()))
}

// parameter is the slider of one that a user's simulation has declared.
type parameter struct {
	slider theme.Slider
	// value is the user's last word, until the simulation says something newer than told.
	value, told float64
	of          *attempt
}

func (p *panel) parameterControls() (rows []layout.Widget) {
	th := p.env.Theme
	for _, declared := range p.status.Parameters {
		c := p.sidebar.parameters.Of(declared.Name)
		if c.of != p.run.attempt || c.told != declared.Value && !th.Held {
			c.value, c.told, c.of = declared.Value, declared.Value, p.run.attempt
		}
		slider := th.Slider(&c.slider, theme.Scale{Label: declared.Name, Min: declared.Min, Max: declared.Max}, c.value, func(to float64) {
			c.value = min(max(to, declared.Min), declared.Max)
			p.run.send(link.Command{Set: &wire.Setting{Name: declared.Name, Value: c.value}})
		})
		const fitsBeside = 9 // letters
		if utf8.RuneCountInString(declared.Name) > fitsBeside {
			rows = append(rows, th.Label(declared.Name).Dim().Layout, slider)
		} else {
			rows = append(rows, th.Labelled(declared.Name, nameWidth, slider))
		}
	}
	if len(rows) == 0 {
		return theme.Widgets(th.Label("The simulation declares no parameters.").Faint().Size(11).Lines(0).Layout)
	}
	return rows
}

func (p *panel) lookControls() []layout.Widget {
	th, s := p.env.Theme, &p.sidebar
	coloring := particles.Colorings[max(slices.Index(particles.Colorings, p.now.Coloring), 0)]
	choices := theme.Choices(particles.Colorings, coloring, func(to particles.Coloring) {
		p.own.Change("Choose the colouring", func(s *State) { s.Coloring = to })
	})
	stops := theme.Scale{Label: "Exposure", Min: -5, Max: 5, Step: 0.1, Spell: func(v float64) string { return fmt.Sprintf("%+.1f EV", v) }}
	stops.Parse = func(typed string) (v float64, ok bool) {
		_, err := fmt.Sscanf(strings.TrimSuffix(strings.ToUpper(typed), "EV"), "%g", &v)
		return v, err == nil && !math.IsNaN(v)
	}
	return theme.Widgets(
		th.Labelled("Colour by", nameWidth, th.Select(&s.colorings, "Colouring", string(coloring), choices)),
		th.Labelled("Exposure", nameWidth, th.Slider(&s.exposure, stops, p.now.Exposure, func(to float64) {
			p.own.Change("Set the exposure", func(s *State) { s.Exposure = min(max(to, -link.MostExposure), link.MostExposure) })
		})),
		th.Checkbox(&s.dark, p.darkAction()))
}

// rankRow shows the particles in a rank's box and, fainter, those that reach into it. A click shows its layer alone.
func (p *panel) rankRow(rank int, load link.Load, most int) layout.Widget {
	th, alone, process := p.env.Theme, p.alone() == rank+1, p.about.Ranks[rank]
	action := theme.Action{Name: fmt.Sprintf("Show rank %d alone", rank), Checked: alone, Do: func() {
		p.own.Change("Show one rank", func(s *State) {
			if s.Alone = rank + 1; alone {
				s.Alone = 0
			}
		})
	}}
	source := map[link.Origin]string{link.Stepped: "simulated", link.Still: "read", link.Attached: "from the simulation"}[p.about.Origin]
	look := theme.Look{Hover: th.Control, Tip: fmt.Sprintf("Click to show its layer alone, or all again.\n%s in its box, %s reaching in, %s %s\nProcess %d on %s\n%s",
		format.Count(load.Boxed), format.Count(load.Borrowed), format.Count(load.Simulated), source, process.PID, process.Host, process.Device)}
	if alone {
		look.Rest, look.Hover = th.Hover, th.Hover
	}
	bar := func(gtx layout.Context) layout.Dimensions {
		size, ink := image.Pt(gtx.Constraints.Max.X, gtx.Dp(7)), cluster.RankColor(rank)
		theme.Fill(gtx, image.Rect(0, 0, size.X*(load.Boxed+load.Borrowed)/most, size.Y), theme.Mix(th.Panel, ink, 0.35))
		theme.Fill(gtx, image.Rect(0, 0, size.X*load.Boxed/most, size.Y), ink)
		return layout.Dimensions{Size: size}
	}
	boxed := format.Count(load.Boxed)
	if load.Boxed >= 1e7 { // no more digits fit
		boxed = format.Short(float64(load.Boxed))
	}
	name, count := th.Label(fmt.Sprint("Rank ", rank)).Dim(), th.Label(boxed).Align(text.End)
	return th.Clickable(p.sidebar.rows.Of(rank), action, look, theme.Pad(theme.SmallGap, 2,
		theme.Spread(theme.Widgets(theme.Width(nameWidth, name.Layout)), bar, theme.Width(theme.NumberWidth, count.Layout))))
}
