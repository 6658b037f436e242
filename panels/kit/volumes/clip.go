package volumes

import (
	"math"

	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/panels/kit/orbit"
	"vitrine/theme"
)

// ClipControls holds the controls of a clip plane.
type ClipControls struct {
	Toggle theme.Button
	offset theme.Slider
	side   theme.Menu
}

// EditedClip is a clip plane that a panel keeps.
type EditedClip struct {
	Plane  volume.Plane
	Camera view.Camera
	// A new plane goes through Pivot, which the menu calls PivotName.
	Pivot     mgl64.Vec3
	PivotName string
	Corner    func(i int) mgl64.Vec3 // of the volume, in the world
	Names     orbit.Namer
	Change    func(label string, to volume.Plane)
}

var iconClip = theme.NewIcon(icons.ContentContentCut)

// Action starts by cutting away the side that most faces the camera.
func (p EditedClip) Action() theme.Action {
	on := p.Plane != volume.Plane{}
	return theme.Action{Name: "Clip plane", Shortcut: "X", Icon: iconClip, Checked: on, Do: func() {
		var normal mgl64.Vec3
		if _, _, toward := p.Camera.Basis(); !on {
			axis := Dominant(toward)
			normal[axis] = math.Copysign(1, toward[axis])
		}
		p.clipToward(normal)
	}}
}

func (p EditedClip) clipToward(normal mgl64.Vec3) {
	p.Change("Set the clip plane", volume.Plane{Normal: normal, Offset: normal.Dot(p.Pivot)})
}

// Row returns nil while nothing is cut.
func (c *ClipControls) Row(th *theme.Theme, p EditedClip) layout.Widget {
	plane := p.Plane
	if plane == (volume.Plane{}) {
		return nil
	}
	// Along an axis, the slider gives the coordinate itself, whichever side is cut.
	sign := math.Copysign(1, plane.Normal[Dominant(plane.Normal)])
	scale := theme.Scale{Label: "Clip", Min: math.Inf(1), Max: math.Inf(-1)}
	for i := range 8 {
		at := sign * plane.Normal.Dot(p.Corner(i))
		scale.Min, scale.Max = min(scale.Min, at), max(scale.Max, at)
	}
	current, sides := "Oblique", []theme.Action{{Name: "Cut away, from the " + p.PivotName}}
	for side := range 6 {
		var normal mgl64.Vec3
		normal[side/2] = float64(1 - side%2*2)
		name := p.Names(side/2, side%2 == 0) + " side"
		if normal == plane.Normal {
			current = name
		}
		sides = append(sides, theme.Action{Name: name, Checked: normal == plane.Normal, Do: func() { p.clipToward(normal) }})
	}
	_, _, toward := p.Camera.Basis()
	sides = append(sides, theme.Action{Name: "Toward the camera", Do: func() { p.clipToward(toward) }})
	slider := th.Slider(&c.offset, scale, sign*plane.Offset, func(to float64) {
		p.Change("Move the clip plane", volume.Plane{Normal: plane.Normal, Offset: sign * to})
	})
	return th.Labelled("Clip", NameWidth, theme.Spread(nil, slider, th.Select(&c.side, "Side to cut away", current, sides)))
}
