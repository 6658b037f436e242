package iso

import (
	"math"

	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/volume"
	"vitrine/panels/kit/volumes"
	"vitrine/theme"
)

type clipControls struct {
	toggle theme.Button
	offset theme.Slider
	side   theme.Menu
}

var (
	iconClip   = theme.NewIcon(icons.ContentContentCut)
	iconPlanes = theme.NewIcon(icons.MapsLayers)
)

// clipAction starts by cutting away the side that most faces the camera.
func (p *panel) clipAction() theme.Action {
	on := p.now.Clip != volume.Plane{}
	return theme.Action{Name: "Clip plane", Shortcut: "X", Icon: iconClip, Checked: on, Do: func() {
		var normal mgl64.Vec3
		if _, _, toward := p.scene.camera.Basis(); !on {
			axis := volumes.Dominant(toward)
			normal[axis] = math.Copysign(1, toward[axis])
		}
		p.clipToward(normal)
	}}
}

// clipToward puts the plane through the crosshair.
func (p *panel) clipToward(normal mgl64.Vec3) {
	p.own.Change("Set the clip plane", func(s *State) { s.Clip = volume.Plane{Normal: normal, Offset: normal.Dot(p.volume.Now.Crosshair)} })
}

func (p *panel) clipRow() layout.Widget {
	th, plane := p.env.Theme, p.now.Clip
	if plane == (volume.Plane{}) {
		return nil
	}
	// Along an axis, the slider gives the coordinate itself, whichever side is cut.
	sign := math.Copysign(1, plane.Normal[volumes.Dominant(plane.Normal)])
	scale := theme.Scale{Label: "Clip", Min: math.Inf(1), Max: math.Inf(-1)}
	for i := range 8 {
		at := sign * plane.Normal.Dot(p.volume.World(p.volume.Data.Extent().Corner(i)))
		scale.Min, scale.Max = min(scale.Min, at), max(scale.Max, at)
	}
	current, sides := "Oblique", []theme.Action{{Name: "Cut away, from the crosshair"}}
	for side := range 6 {
		var normal mgl64.Vec3
		normal[side/2] = float64(1 - side%2*2)
		name := p.volume.DirectionName(side/2, side%2 == 0) + " side"
		if normal == plane.Normal {
			current = name
		}
		sides = append(sides, theme.Action{Name: name, Checked: normal == plane.Normal, Do: func() { p.clipToward(normal) }})
	}
	_, _, toward := p.scene.camera.Basis()
	sides = append(sides, theme.Action{Name: "Toward the camera", Do: func() { p.clipToward(toward) }})
	slider := th.Slider(&p.clip.offset, scale, sign*plane.Offset, func(to float64) {
		p.own.Change("Move the clip plane", func(s *State) { s.Clip.Offset = sign * to })
	})
	return th.Labelled("Clip", nameWidth, theme.Spread(nil, slider, th.Select(&p.clip.side, "Side to cut away", current, sides)))
}

func (p *panel) planesAction() theme.Action {
	return theme.Action{Name: "Slice planes", Shortcut: "P", Icon: iconPlanes, Checked: p.now.Planes, Do: func() {
		p.own.Change("Switch the slice planes", func(s *State) { s.Planes = !s.Planes })
	}}
}
