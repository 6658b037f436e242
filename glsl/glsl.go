// Package glsl holds every shader. A file has no #version line, and includes
// another by its path from this folder: #include "volume/sample.glsl".
package glsl

import "embed"

// Files holds the shaders, one folder for each engine package.
//
//go:embed *
var Files embed.FS
