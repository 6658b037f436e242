package engine

import "github.com/go-gl/gl/v4.3-core/gl"

// SamplerType returns the GLSL type that reads the texture, such as "usampler3D".
func (t *Texture) SamplerType() string {
	name := map[uint32]string{gl.TEXTURE_2D: "sampler2D", gl.TEXTURE_3D: "sampler3D", gl.TEXTURE_BUFFER: "samplerBuffer"}[t.target]
	switch f := formats[t.Format]; {
	case f.channels != gl.RED_INTEGER && f.channels != gl.RG_INTEGER && f.channels != gl.RGB_INTEGER && f.channels != gl.RGBA_INTEGER:
		return name
	case f.scalar == gl.BYTE || f.scalar == gl.SHORT || f.scalar == gl.INT:
		return "i" + name
	}
	return "u" + name
}
