package engine

import "github.com/go-gl/gl/v4.3-core/gl"

// Format is the layout of a texel. The zero value is RGBA8.
type Format int

// The texel formats. Those that end in I or UI are read as integers, and never filtered.
const (
	RGBA8 Format = iota
	R8
	R8Snorm
	R16
	R16Snorm
	R8UI
	R8I
	R16UI
	R16I
	R32UI
	R32I
	RG32UI
	RG32I
	RGB32UI // for buffer textures only, as are RGB32I and RGB32F
	RGB32I
	RGBA8UI
	RGBA16
	RGBA16UI
	RGBA32UI
	RGBA32I
	R32F
	RG32F
	RGB32F
	RGBA16F
	RGBA32F
	Depth32F
)

var formats = [...]struct {
	internal, channels, scalar uint32
	bytes                      int
}{
	RGBA8:    {gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, 4},
	R8:       {gl.R8, gl.RED, gl.UNSIGNED_BYTE, 1},
	R8Snorm:  {gl.R8_SNORM, gl.RED, gl.BYTE, 1},
	R16:      {gl.R16, gl.RED, gl.UNSIGNED_SHORT, 2},
	R16Snorm: {gl.R16_SNORM, gl.RED, gl.SHORT, 2},
	R8UI:     {gl.R8UI, gl.RED_INTEGER, gl.UNSIGNED_BYTE, 1},
	R8I:      {gl.R8I, gl.RED_INTEGER, gl.BYTE, 1},
	R16UI:    {gl.R16UI, gl.RED_INTEGER, gl.UNSIGNED_SHORT, 2},
	R16I:     {gl.R16I, gl.RED_INTEGER, gl.SHORT, 2},
	R32UI:    {gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, 4},
	R32I:     {gl.R32I, gl.RED_INTEGER, gl.INT, 4},
	RG32UI:   {gl.RG32UI, gl.RG_INTEGER, gl.UNSIGNED_INT, 8},
	RG32I:    {gl.RG32I, gl.RG_INTEGER, gl.INT, 8},
	RGB32UI:  {gl.RGB32UI, gl.RGB_INTEGER, gl.UNSIGNED_INT, 12},
	RGB32I:   {gl.RGB32I, gl.RGB_INTEGER, gl.INT, 12},
	RGBA8UI:  {gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, 4},
	RGBA16:   {gl.RGBA16, gl.RGBA, gl.UNSIGNED_SHORT, 8},
	RGBA16UI: {gl.RGBA16UI, gl.RGBA_INTEGER, gl.UNSIGNED_SHORT, 8},
	RGBA32UI: {gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, 16},
	RGBA32I:  {gl.RGBA32I, gl.RGBA_INTEGER, gl.INT, 16},
	R32F:     {gl.R32F, gl.RED, gl.FLOAT, 4},
	RG32F:    {gl.RG32F, gl.RG, gl.FLOAT, 8},
	RGB32F:   {gl.RGB32F, gl.RGB, gl.FLOAT, 12},
	RGBA16F:  {gl.RGBA16F, gl.RGBA, gl.HALF_FLOAT, 8},
	RGBA32F:  {gl.RGBA32F, gl.RGBA, gl.FLOAT, 16},
	Depth32F: {gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT, 4},
}

// Bytes returns the size of one texel.
func (f Format) Bytes() int { return formats[f].bytes }

// Type is a GLSL scalar or vector of 32-bit components, by its name.
type Type string

// The types of vertex inputs and captured outputs.
const (
	Float Type = "float"
	Vec2  Type = "vec2"
	Vec3  Type = "vec3"
	Vec4  Type = "vec4"
	Int   Type = "int"
	IVec2 Type = "ivec2"
	IVec3 Type = "ivec3"
	IVec4 Type = "ivec4"
	Uint  Type = "uint"
	UVec2 Type = "uvec2"
	UVec3 Type = "uvec3"
	UVec4 Type = "uvec4"
)

// Components returns how many numbers a value has.
func (t Type) Components() int {
	if last := t[len(t)-1]; last >= '2' && last <= '4' {
		return int(last - '0')
	}
	return 1
}

// Scalar returns the type of one component.
func (t Type) Scalar() Type {
	switch t[0] {
	case 'i':
		return Int
	case 'u':
		return Uint
	}
	return Float
}

// Bytes returns the size of one tightly packed value.
func (t Type) Bytes() int { return 4 * t.Components() }
