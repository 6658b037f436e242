package engine

import "github.com/go-gl/gl/v4.3-core/gl"

// Limits are the sizes that a device can take. The engine refuses what is past them.
type Limits struct {
	BufferBytes      int // of one storage buffer binding
	BufferTexels     int // of one buffer texture
	Texture2D        int // texels an axis
	Texture3D        int // texels an axis
	TextureBytes     int // of one texture; 0 is no limit
	Groups           int // work groups an axis of one dispatch
	GroupSize        int // invocations in a work group
	SharedBytes      int // shared memory of a work group
	StorageBuffers   int // storage blocks in a compute shader
	StorageAlignment int // of the offset of a Range that a shader reads
	Memory           int // bytes in all; 0 leaves the refusal to the driver
}

// Words is how many a buffer may have that shaders take both as a storage block and as a texture.
func (l Limits) Words() int { return min(l.BufferBytes/4, l.BufferTexels) }

func readLimits() Limits {
	var groups int32 // the y axis has the least
	gl.GetIntegeri_v(gl.MAX_COMPUTE_WORK_GROUP_COUNT, 1, &groups)
	return Limits{
		BufferBytes:      integer(gl.MAX_SHADER_STORAGE_BLOCK_SIZE),
		BufferTexels:     integer(gl.MAX_TEXTURE_BUFFER_SIZE),
		Texture2D:        integer(gl.MAX_TEXTURE_SIZE),
		Texture3D:        integer(gl.MAX_3D_TEXTURE_SIZE),
		Groups:           int(groups),
		GroupSize:        integer(gl.MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
		SharedBytes:      integer(gl.MAX_COMPUTE_SHARED_MEMORY_SIZE),
		StorageBuffers:   integer(gl.MAX_COMPUTE_SHADER_STORAGE_BLOCKS),
		StorageAlignment: integer(gl.SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT),
	}
}

func (l Limits) lowered(to Limits) Limits {
	lower := func(limit *int, to int) {
		if to > 0 && (*limit == 0 || to < *limit) {
			*limit = to
		}
	}
	lower(&l.BufferBytes, to.BufferBytes)
	lower(&l.BufferTexels, to.BufferTexels)
	lower(&l.Texture2D, to.Texture2D)
	lower(&l.Texture3D, to.Texture3D)
	lower(&l.TextureBytes, to.TextureBytes)
	lower(&l.Groups, to.Groups)
	lower(&l.GroupSize, to.GroupSize)
	lower(&l.SharedBytes, to.SharedBytes)
	lower(&l.StorageBuffers, to.StorageBuffers)
	lower(&l.Memory, to.Memory)
	return l
}
