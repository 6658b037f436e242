package iso

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/panels/kit/volumes"
)

// State is the panel's own part of the workspace.
type State struct {
	// Camera is nil while the view stays fitted to the volume.
	Camera *view.Camera `json:"camera,omitempty"`
	Mode   volume.Mode  `json:"mode,omitempty"`
	// Clip cuts nothing while it is zero.
	Clip   volume.Plane `json:"clip,omitzero"`
	Planes bool         `json:"planes,omitempty"`
	// Transfer is empty while the first preset holds.
	Transfer volume.Transfer `json:"transfer,omitempty"`
	// Window is that of the projection. While it is nil, it reaches the greatest value.
	Window *[2]float64 `json:"window,omitempty"`

	// Look is that of the level that all views share, and More are further levels.
	Look Look    `json:"look"`
	More []Level `json:"more,omitempty"`
	// These are as in volume.Shaping. Piece is nil while all pieces are kept.
	Cap       bool        `json:"cap,omitempty"`
	Piece     *mgl64.Vec3 `json:"piece,omitempty"`
	Fragments float64     `json:"fragments,omitempty"`
	Smoothing int         `json:"smoothing,omitempty"`
	// Backend names what extracts the surface; "" leaves that to a calibration.
	Backend string `json:"backend,omitempty"`
}

// Look is a surface's sRGB colour and its opacity.
type Look struct {
	Color   [3]uint8 `json:"color"`
	Opacity float64  `json:"opacity"`
}

// Level is a further surface.
type Level struct {
	Level float64 `json:"level"`
	Look
}

func initialState() State { return State{Look: Look{volumes.Palette[0].Color, 1}} }

func (l Look) nrgba() color.NRGBA {
	return color.NRGBA{R: l.Color[0], G: l.Color[1], B: l.Color[2], A: uint8(math.Round(255 * mgl64.Clamp(l.Opacity, 0, 1)))}
}

// levels lists all surfaces, given the shared level.
func (s State) levels(first float64) []Level {
	return append([]Level{{first, s.Look}}, s.More[:min(len(s.More), volume.MostLevels-1)]...)
}

func (s State) shaping() volume.Shaping {
	shaping := volume.Shaping{Cap: s.Cap, Clip: s.Clip, Fragments: s.Fragments, Smoothing: s.Smoothing}
	if s.Piece != nil {
		shaping.OnePiece, shaping.Piece = true, *s.Piece
	}
	return shaping
}
