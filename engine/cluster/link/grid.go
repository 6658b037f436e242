package link

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/view"
	"vitrine/engine/volume"
)

// GridLook is what a viewer chooses about the picture of a grid. What is zero follows the values.
type GridLook struct {
	Mode     volume.Mode `json:",omitempty"`
	Level    float64
	HasLevel bool
	// The first StopCount stops are the transfer function.
	Stops     [volume.MostStops]volume.Stop `json:",omitzero"`
	StopCount int
	Window    [2]float64
	ColorMap  string
	Clip      volume.Plane `json:",omitzero"`
	// Fleeting asks for the shortcuts of a moving view at full size, as the next state will soon replace the picture.
	Fleeting bool `json:",omitempty"`
}

// Grid describes a volume, or one state of a simulation's grid.
type Grid struct {
	Name     string // of the quantity, if it has one
	Dims     [3]int
	Affine   mgl64.Mat4 // from a caption's boxes to the world
	Oriented bool
	// Simulated says that the values are no scan's.
	Simulated bool
	volume.Outline
}

// Flat reports whether the grid is a single layer, which is drawn one voxel thick.
func (g *Grid) Flat() bool { return min(g.Dims[0], g.Dims[1], g.Dims[2]) == 1 }

// Presets lists transfer functions. The first holds until another is chosen.
func (g *Grid) Presets() []volume.Preset {
	glow, colors := volume.Preset{Name: "Glow"}, view.ColorMap("ember")
	below, above := max(g.DefaultLevel-g.DefaultWindow[0], 0), max(g.DefaultWindow[1]-g.DefaultLevel, 0)
	for _, stop := range []struct {
		beyond, opacity float64 // beyond the default level, as a part of the way to the window's end
		color           int
	}{{-0.8, 0, 80}, {-0.4, 0.03, 125}, {0, 0.12, 175}, {0.5, 0.3, 220}, {1, 0.5, 255}} {
		value, c := g.DefaultLevel+min(stop.beyond, 0)*below+max(stop.beyond, 0)*above, colors[stop.color]
		glow.Transfer = append(glow.Transfer, volume.Stop{Value: value, Color: [3]uint8{c.R, c.G, c.B}, Opacity: stop.opacity})
	}
	others := g.Outline.Presets()
	if g.Simulated {
		return []volume.Preset{glow, {Name: "Solid", Transfer: others[0].Transfer}}
	}
	return append(others, glow)
}

func (g *Grid) window() [2]float64 {
	return [2]float64{g.DefaultWindow[0], max(g.Max, g.DefaultWindow[1])}
}

// Scene fills in what a look leaves to the values.
func (g *Grid) Scene(look GridLook) volume.Scene {
	scene := volume.Scene{
		Mode: look.Mode, Level: g.DefaultLevel, Clip: look.Clip, Transfer: look.Stops[:min(max(look.StopCount, 0), volume.MostStops)],
		Window: cmp.Or(look.Window, g.window()), ColorMap: cmp.Or(look.ColorMap, view.ColorMaps()[0]),
	}
	if look.HasLevel {
		scene.Level = look.Level
	}
	if len(scene.Transfer) == 0 {
		scene.Transfer = g.Presets()[0].Transfer
	}
	if look.ColorMap == "" && g.Simulated {
		scene.ColorMap = "ember"
	}
	return scene
}

// Mode returns the mode that suits the grid.
func (g *Grid) Mode() volume.Mode {
	switch {
	case g.Flat():
		return volume.Maximum
	case g.Simulated:
		return volume.Direct
	}
	return volume.Surfaces
}
