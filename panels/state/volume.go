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
	// Region is a box of voxel indexes that the surface is cut to while UseRegion is set.
	Region    data.Box `json:"region"`
	UseRegion bool     `json:"use_region"`
}
