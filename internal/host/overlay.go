package host

import (
	"image"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// overlay keeps what Gio drew, to be laid over moving pictures. Having Gio draw it again would be most of a frame's work.
type overlay struct {
	size            image.Point
	texture, target uint32
}

// clear readies the target for Gio.
func (o *overlay) clear(size image.Point) {
	if o.target == 0 {
		gl.GenTextures(1, &o.texture)
		gl.GenFramebuffers(1, &o.target)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, o.target)
	if size != o.size {
		o.size = size
		gl.BindTexture(gl.TEXTURE_2D, o.texture)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, int32(size.X), int32(size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
		gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, o.texture, 0)
	}
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}
