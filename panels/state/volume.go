package state

import (
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

// Volume is what all views of one volume share.
type Volume struct {
	Frame     int        `json:"frame"`
	Level     float64    `json:"level"`
	Window    [2]float64 `json:"window"`
	ColorMap  string     `json:"color_map"`
	Crosshair mgl64.Vec3 `json:"crosshair"` // in world coordinates
	// Region is a box of voxel indexes that the 3D view is cut to while UseRegion is set.
	Region    data.Box `json:"region"`
	UseRegion bool     `json:"use_region"`
	// Ruler holds the ends that have been placed, in world coordinates. While UseRuler is set, the mouse places them.
	Ruler    []mgl64.Vec3 `json:"ruler,omitempty"`
	UseRuler bool         `json:"use_ruler,omitempty"`
	Overlay  Overlay      `json:"overlay,omitzero"`
	// Tones holds the level and window that each channel was left with.
	Tones map[int]Tone `json:"tones,omitempty"`
	// Untuned is set while Level and Window wait for the values of a channel that is new.
	Untuned bool `json:"untuned,omitempty"`
}

// Tone is a channel's level and window.
type Tone struct {
	Level  float64    `json:"level"`
	Window [2]float64 `json:"window"`
}

// Overlay is a second volume, shown over the slices. What is nil follows from its values.
type Overlay struct {
	Dataset  string      `json:"dataset"` // its ID; "" is none
	Opacity  float64     `json:"opacity"`
	Labels   *bool       `json:"labels,omitempty"`
	Window   *[2]float64 `json:"window,omitempty"`
	ColorMap string      `json:"color_map"`
}
