package engine

import (
	"fmt"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// TextureDesc describes a texture. It is clamped at its edges.
type TextureDesc struct {
	Width, Height int
	Depth         int // 0 makes a 2D texture
	Format        Format
	Smooth        bool // filter linearly
}

// Texture is an image on the GPU, which shaders read as a sampler or use as an image.
type Texture struct {
	TextureDesc
	dev        *Device
	id, target uint32
	bytes      int
}

// NewTexture makes a texture whose content is undefined.
func (d *Device) NewTexture(desc TextureDesc) (*Texture, error) {
	t := &Texture{TextureDesc: desc, dev: d, target: gl.TEXTURE_2D}
	t.bytes = desc.Width * desc.Height * max(desc.Depth, 1) * desc.Format.Bytes()
	limit := d.Limits.Texture2D
	if desc.Depth > 0 {
		t.target, limit = gl.TEXTURE_3D, d.Limits.Texture3D
	}
	if min(desc.Width, desc.Height) < 1 || max(desc.Width, desc.Height, desc.Depth) > limit {
		return nil, fmt.Errorf("a texture of %d × %d × %d is outside this device's range of 1 to %d an axis",
			desc.Width, desc.Height, max(desc.Depth, 1), limit)
	}
	if most := d.Limits.TextureBytes; most > 0 && t.bytes > most {
		return nil, fmt.Errorf("a texture of %d bytes is past this device's limit of %d", t.bytes, most)
	}
	return t.create(t.store)
}

// NewBufferTexture shows the first texels of a buffer to shaders as a samplerBuffer, without a copy.
func (d *Device) NewBufferTexture(b *Buffer, texels int, format Format) (*Texture, error) {
	r := b.Slice(0, texels*format.Bytes())
	if texels > d.Limits.BufferTexels {
		return nil, fmt.Errorf("a buffer texture of %d texels is past this device's limit of %d", texels, d.Limits.BufferTexels)
	}
	t := &Texture{TextureDesc: TextureDesc{Width: texels, Height: 1, Format: format}, dev: d, target: gl.TEXTURE_BUFFER}
	return t.create(func() { gl.TexBufferRange(t.target, formats[format].internal, b.id, 0, padded(r.size)) })
}

func (t *Texture) create(store func()) (*Texture, error) {
	err := t.dev.allocate(t.bytes, func() {
		gl.GenTextures(1, &t.id)
		gl.BindTexture(t.target, t.id)
		store()
	})
	if err != nil {
		gl.DeleteTextures(1, &t.id)
		return nil, err
	}
	return t, nil
}

func (t *Texture) store() {
	internal, width, height := formats[t.Format].internal, int32(t.Width), int32(t.Height)
	if t.target == gl.TEXTURE_3D {
		gl.TexStorage3D(t.target, 1, internal, width, height, int32(t.Depth))
	} else {
		gl.TexStorage2D(t.target, 1, internal, width, height)
	}
	filter := int32(gl.NEAREST)
	if t.Smooth {
		filter = gl.LINEAR
	}
	gl.TexParameteri(t.target, gl.TEXTURE_MIN_FILTER, filter)
	gl.TexParameteri(t.target, gl.TEXTURE_MAG_FILTER, filter)
	for _, axis := range []uint32{gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R} {
		gl.TexParameteri(t.target, axis, gl.CLAMP_TO_EDGE)
	}
}

// Write replaces the whole texture with tightly packed texels, x fastest.
func (t *Texture) Write(raw []byte) error {
	return t.WriteBox([3]int{}, [3]int{t.Width, t.Height, max(t.Depth, 1)}, raw)
}

// WriteBox replaces size texels from origin on. A 2D texture is one layer deep.
func (t *Texture) WriteBox(origin, size [3]int, raw []byte) error {
	f := formats[t.Format]
	if want := size[0] * size[1] * size[2] * f.bytes; len(raw) != want {
		return fmt.Errorf("writing %v texels takes %d bytes, not %d", size, want, len(raw))
	}
	x, y, z := int32(origin[0]), int32(origin[1]), int32(origin[2])
	gl.BindTexture(t.target, t.id)
	if t.target == gl.TEXTURE_3D {
		gl.TexSubImage3D(t.target, 0, x, y, z, int32(size[0]), int32(size[1]), int32(size[2]), f.channels, f.scalar, pointer(raw))
	} else {
		gl.TexSubImage2D(t.target, 0, x, y, int32(size[0]), int32(size[1]), f.channels, f.scalar, pointer(raw))
	}
	return check("writing a texture")
}

// Read waits for the GPU, and fills raw with the whole texture.
func (t *Texture) Read(raw []byte) error {
	if len(raw) != t.bytes || t.bytes == 0 {
		return fmt.Errorf("reading this texture takes %d bytes, not %d", t.bytes, len(raw))
	}
	gl.BindTexture(t.target, t.id)
	gl.GetTexImage(t.target, 0, formats[t.Format].channels, formats[t.Format].scalar, pointer(raw))
	return check("reading a texture")
}

// Name returns the texture's OpenGL name, by which a shared context can show it.
func (t *Texture) Name() uint32 { return t.id }

// Release frees the texture. It does nothing to one that is nil or already released.
func (t *Texture) Release() {
	if t != nil && t.id != 0 {
		gl.DeleteTextures(1, &t.id)
		t.dev.freed(t.bytes)
		t.id = 0
	}
}
