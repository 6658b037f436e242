package volume

import "vitrine/engine"

// Texels is a volume's memory on the GPU, for shaders that read its voxels in place.
type Texels struct {
	// Texture has a texel for each voxel. Those of R8 and R16 stand for the integers that they store.
	Texture *engine.Texture
	// A sample is its texel over Gain, plus Origin.
	Origin, Gain float64
}

// Texels returns that memory, which lasts until the volume is released.
func (v *Volume) Texels() Texels { return Texels{v.samples, v.encoding.origin, v.encoding.gain} }
