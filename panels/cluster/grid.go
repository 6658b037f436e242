package cluster

import (
	"cmp"

	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/cluster/link"
	"vitrine/engine/volume"
	"vitrine/panels/kit/orbit"
	"vitrine/panels/kit/volumes"
	"vitrine/theme"
)

// GridState is how a volume or a simulation's grid is shown. What is not set follows the values.
type GridState struct {
	Mode     *volume.Mode    `json:"mode,omitempty"`
	Level    *float64        `json:"level,omitempty"`
	Transfer volume.Transfer `json:"transfer,omitempty"`
	Window   [2]float64      `json:"window,omitzero"`
	ColorMap string          `json:"color_map,omitempty"`
	Clip     volume.Plane    `json:"clip,omitzero"`
}

type gridControls struct {
	modes     theme.Menu
	level     theme.Slider
	automatic theme.Button
	transfer  volumes.TransferEditor
	window    volumes.WindowControls
	clip      volumes.ClipControls

	// values is what the controls span. It stays while the user drags, though a simulation's range moves on.
	values *link.Grid
}

// shownGrid is nil for particles, and before the first frame.
func (p *panel) shownGrid() *link.Grid {
	if p.frame == nil {
		return nil
	}
	return p.frame.Grid
}

func (p *panel) boxesToWorld() mgl64.Mat4 {
	if grid := p.shownGrid(); grid != nil {
		return grid.Affine
	}
	return mgl64.Ident4()
}

func (p *panel) directions() orbit.Namer {
	return volumes.Directions(p.about != nil && p.about.Grid != nil && p.about.Grid.Oriented)
}

func (p *panel) gridLook() (look link.GridLook) {
	if p.about == nil || p.about.Grid == nil {
		return look
	}
	s := p.now.Grid
	look = link.GridLook{Mode: *cmp.Or(s.Mode, new(p.about.Grid.Mode())), Window: s.Window, ColorMap: s.ColorMap, Clip: s.Clip}
	look.Fleeting = p.about.Ranks[0].Software && p.status != nil && !p.status.Paused && p.status.Ended == nil
	if look.StopCount = copy(look.Stops[:], s.Transfer); s.Level != nil {
		look.Level, look.HasLevel = *s.Level, true
	}
	return look
}

func (p *panel) changeGrid(label string, edit func(*GridState)) {
	p.own.Change(label, func(s *State) { edit(&s.Grid) })
	p.now = p.own.Get()
}

func (p *panel) modeActions() (actions []theme.Action, current string) {
	return volumes.ModeActions(p.gridLook().Mode, func(mode volume.Mode) {
		p.changeGrid("Choose a rendering", func(s *GridState) { s.Mode = &mode })
	})
}

func (p *panel) editedClip() volumes.EditedClip {
	bounds := p.about.Bounds
	return volumes.EditedClip{
		Plane: p.now.Grid.Clip, Camera: p.camera(), Corner: bounds.Corner, Names: p.directions(),
		Pivot: bounds.Corner(0).Add(bounds.Corner(7)).Mul(0.5), PivotName: "middle",
		Change: func(label string, to volume.Plane) { p.changeGrid(label, func(s *GridState) { s.Clip = to }) },
	}
}

// lookActions are those that suit what the run shows.
func (p *panel) lookActions() []theme.Action {
	if p.about == nil || p.about.Grid == nil {
		return []theme.Action{p.darkAction()}
	}
	modes, _ := p.modeActions()
	return append([]theme.Action{p.editedClip().Action(), {}}, modes...)
}

// gridTools are nil for particles.
func (p *panel) gridTools() (modes, clip layout.Widget) {
	if p.about == nil || p.about.Grid == nil {
		return nil, nil
	}
	choices, current := p.modeActions()
	return p.env.Theme.Select(&p.grid.modes, "Rendering", current, choices), p.env.Theme.IconButton(&p.grid.clip.Toggle, p.editedClip().Action())
}

// gridRows returns the controls under the picture.
func (p *panel) gridRows() layout.Widget {
	th, c := p.env.Theme, &p.grid
	if c.values == nil || !th.Held {
		c.values = p.shownGrid()
	}
	scene := c.values.Scene(p.gridLook())
	scale := func(label string) theme.Scale {
		return volumes.ScaleOf(label, c.values.Min, c.values.Max, c.values.Histogram)
	}
	automatic := func(on bool, toggle func(*GridState)) layout.Widget {
		return th.Checkbox(&c.automatic, theme.Action{Name: "Automatic", Checked: on, Do: func() { p.changeGrid("Follow the values", toggle) }})
	}
	rows := theme.Widgets(c.clip.Row(th, p.editedClip()))
	switch own := p.now.Grid; scene.Mode {
	case volume.Surfaces:
		slider := th.Slider(&c.level, scale("Level"), scene.Level, func(to float64) { p.changeGrid("Set the level", func(s *GridState) { s.Level = &to }) })
		rows = append(rows, theme.Spread(nil, th.Labelled("Level", volumes.NameWidth, slider), automatic(own.Level == nil, func(s *GridState) {
			if s.Level = nil; own.Level == nil {
				s.Level = &scene.Level
			}
		})))
	case volume.Maximum:
		row := c.window.Row(th, scale(""), scene.Window, func(to [2]float64) {
			p.changeGrid("Set the projection's window", func(s *GridState) { s.Window = to })
		}, scene.ColorMap, func(to string) { p.changeGrid("Choose a colour map", func(s *GridState) { s.ColorMap = to }) })
		unset := own.Window == [2]float64{}
		rows = append(rows, theme.Spread(nil, row, automatic(unset, func(s *GridState) {
			if s.Window = [2]float64{}; unset {
				s.Window = scene.Window
			}
		})))
	default:
		rows = append(rows, c.transfer.Rows(th, volumes.EditedTransfer{
			Scale: scale("Transfer function"), Presets: c.values.Presets(), Stops: own.Transfer,
			Change: func(label string, edit func(volume.Transfer) volume.Transfer) {
				p.changeGrid(label, func(s *GridState) { s.Transfer = edit(s.Transfer) })
			},
		})...)
	}
	return theme.Column(2, rows...)
}
