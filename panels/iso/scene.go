package iso

import (
	"image/color"

	"vitrine/engine/data"
	"vitrine/engine/view"
	"vitrine/engine/volume"
)

// surfaceKey is all that a mesh depends on.
type surfaceKey struct {
	volume  *volume.Volume
	level   float64
	region  data.Box
	shaping volume.Shaping
	backend string
}

// surfaceKeys are the meshes of a scene: the first one's key, and the levels of all.
type surfaceKeys struct {
	surfaceKey
	levels [volume.MostLevels]float64
	count  int
}

func (k surfaceKeys) each() (keys []surfaceKey) {
	for _, k.level = range k.levels[:k.count] {
		keys = append(keys, k.surfaceKey)
	}
	return keys
}

// scene is all that a picture depends on. What its mode does not show stays zero, and so causes no new picture.
type scene struct {
	surface    surfaceKeys
	colors     [volume.MostLevels]color.NRGBA
	mode       volume.Mode
	stops      [volume.MostStops]volume.Stop
	stopCount  int
	window     [2]float64
	colorMap   string
	planes     volume.Planes
	showPlanes bool
	camera     view.Camera
	background color.NRGBA
}

func (p *panel) describeScene() {
	own, shared := p.own.Get(), p.volume.Shared.Get()
	s := scene{mode: own.Mode, showPlanes: own.Planes, background: p.env.Theme.Viewport}
	s.surface.surfaceKey = surfaceKey{volume: p.volume.Finest(), region: p.volume.Data.Extent(), shaping: volume.Shaping{Clip: own.Clip}}
	if shared.UseRegion {
		s.surface.region = shared.Region
	}
	switch own.Mode {
	case volume.Surfaces:
		s.surface.level, s.surface.shaping, s.surface.backend = shared.Level, own.shaping(), own.Backend
		for i, level := range own.levels(shared.Level) {
			s.surface.levels[i], s.colors[i], s.surface.count = level.Level, level.nrgba(), i+1
		}
	case volume.Direct:
		s.stopCount = copy(s.stops[:], p.transferOf(own))
	case volume.Maximum:
		s.window, s.colorMap = p.windowOf(own), shared.ColorMap
	}
	if own.Planes {
		s.planes.Crossing, s.planes.Window, s.colorMap = shared.Crosshair, shared.Window, shared.ColorMap
		for axis := range s.planes.RimColors {
			_, worldAxis := p.axisName(axis)
			s.planes.RimColors[axis] = p.env.Theme.Axes[worldAxis]
		}
	}
	if own.Camera != nil {
		s.camera = *own.Camera
	} else {
		s.camera = p.volume.First().Fit(view.DefaultCamera(), p.screen.Aspect())
	}
	p.now, p.scene = own, s
}

func (s scene) forEngine() volume.Scene {
	out := volume.Scene{
		Camera: s.camera, Mode: s.mode, Background: s.background,
		Level: s.surface.level, Color: s.colors[0], Region: &s.surface.region, Clip: s.surface.shaping.Clip, Cap: s.surface.shaping.Cap,
		Transfer: s.stops[:s.stopCount], Window: s.window, ColorMap: s.colorMap,
	}
	for i := 1; i < s.surface.count; i++ {
		out.More = append(out.More, volume.Layer{Level: s.surface.levels[i], Color: s.colors[i]})
	}
	if s.showPlanes {
		out.Planes = &s.planes
	}
	return out
}
