// Package assets holds the default layouts and the icon.
package assets

import "embed"

// Layouts holds the first arrangement of panels for each kind of dataset, as layouts/KIND.json.
//
//go:embed layouts
var Layouts embed.FS
