// Package orbit steers a 3D camera with the mouse, the keys and an axis gizmo.
package orbit

import (
	"image"
	"math"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/view"
	"vitrine/theme"
)

// Mouse lists the gestures for a panel's help.
var Mouse = [][2]string{
	{"Drag", "Orbit"},
	{"Right drag, or Shift+drag", "Pan"},
	{"Wheel", "Zoom to the pointer"},
}

// Screen is a viewport's place in its panel.
type Screen struct{ image.Rectangle }

// Aspect returns the width over the height.
func (s Screen) Aspect() float64 { return float64(max(s.Dx(), 1)) / float64(max(s.Dy(), 1)) }

// Locate returns a point as a camera counts positions.
func (s Screen) Locate(p f32.Point) (x, y float64) {
	return 2*(float64(p.X)-float64(s.Min.X))/float64(s.Dx()) - 1, 1 - 2*(float64(p.Y)-float64(s.Min.Y))/float64(s.Dy())
}

// Project returns where a camera shows a place, unless that is behind it or too far out to draw.
func (s Screen) Project(camera view.Camera, world mgl64.Vec3) (f32.Point, bool) {
	const farOut = 20
	x, y, ok := camera.Project(world, s.Aspect())
	at := f32.Pt(float32(s.Min.X)+float32((x+1)/2)*float32(s.Dx()), float32(s.Min.Y)+float32((1-y)/2)*float32(s.Dy()))
	return at, ok && math.Abs(x) < farOut && math.Abs(y) < farOut
}

// Steer returns the camera after a gesture, and whether the gesture was for it.
func (s Screen) Steer(camera view.Camera, g theme.Gesture) (view.Camera, bool) {
	const turnPerHeight, zoomPerNotch = 1.2 * math.Pi, 1.15
	dx, dy := float64(g.Delta.X)/float64(s.Dy()), float64(g.Delta.Y)/float64(s.Dy())
	switch {
	case g.Kind == theme.Scroll:
		x, y := s.Locate(g.Position)
		return camera.ZoomAt(math.Pow(zoomPerNotch, -float64(g.Delta.Y)), x, y, s.Aspect()), true
	case g.Kind != theme.Drag:
		return camera, false
	case g.Buttons == pointer.ButtonPrimary && !g.Modifiers.Contain(key.ModShift):
		return camera.Orbit(dx*turnPerHeight, dy*turnPerHeight), true
	}
	return camera.Pan(dx, dy), true
}

// Actions returns the keys that turn and zoom a camera.
func Actions(camera view.Camera, move func(view.Camera)) []theme.Action {
	const turn, zoom = math.Pi / 12, 1.25
	step := func(name, shortcut string, to view.Camera) theme.Action {
		return theme.Action{Name: name, Shortcut: shortcut, Do: func() { move(to) }}
	}
	return []theme.Action{
		step("Turn left", "Left", camera.Orbit(-turn, 0)), step("Turn right", "Right", camera.Orbit(turn, 0)),
		step("Turn up", "Up", camera.Orbit(0, -turn)), step("Turn down", "Down", camera.Orbit(0, turn)),
		step("Zoom in", "=", camera.ZoomAt(zoom, 0, 0, 1)), step("Zoom out", "-", camera.ZoomAt(1/zoom, 0, 0, 1)),
	}
}
