package iso

import (
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/volume"
	"vitrine/panels/kit/volumes"
	"vitrine/theme"
)

var iconPlanes = theme.NewIcon(icons.MapsLayers)

func (p *panel) editedClip() volumes.EditedClip {
	return volumes.EditedClip{
		Plane: p.now.Clip, Camera: p.scene.camera, Pivot: p.volume.Now.Crosshair, PivotName: "crosshair", Names: p.volume.DirectionName,
		Corner: func(i int) mgl64.Vec3 { return p.volume.World(p.volume.Data.Extent().Corner(i)) },
		Change: func(label string, to volume.Plane) { p.own.Change(label, func(s *State) { s.Clip = to }) },
	}
}

func (p *panel) planesAction() theme.Action {
	return theme.Action{Name: "Slice planes", Shortcut: "P", Icon: iconPlanes, Checked: p.now.Planes, Do: func() {
		p.own.Change("Switch the slice planes", func(s *State) { s.Planes = !s.Planes })
	}}
}
