// Package assets holds the layouts, the tour and the icon.
package assets

import "embed"

// Layouts holds arrangements of panels, as layouts/KIND-NAME.json. A kind of dataset opens in layouts/KIND.json.
//
//go:embed layouts
var Layouts embed.FS

// Tour is the built-in presentation, as a workspace file.
//
//go:embed tour.vitrine
var Tour []byte

// Icon is icon.svg as a PNG, for the window.
//
//go:embed icon.png
var Icon []byte
