package volume

import "vitrine/engine"

// Texels is a volume's memory on the GPU, for shaders that read its voxels in place.
type Texels struct {
	// Bricks hold a texel for each voxel of Data. Those of R8 and R16 stand for the integers that they store.
	Bricks []Brick
	Format engine.Format
	// A sample is its texel over Gain, plus Origin.
	Origin, Gain float64
}

// Brick is a texture, and the voxel of its first texel. A voxel lies in the last brick that starts at or before it on every axis.
type Brick struct {
	Texture *engine.Texture
	First   [3]int
}

// Texels returns that memory, which lasts until the volume is released.
func (v *Volume) Texels() Texels {
	t := Texels{Format: v.encoding.format, Origin: v.encoding.origin, Gain: v.encoding.gain}
	for i, texture := range v.bricks {
		t.Bricks = append(t.Bricks, Brick{texture, v.bricking.first(i)})
	}
	return t
}
