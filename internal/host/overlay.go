package host

import (
	"image"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// overlay keeps what Gio drew, to be laid over moving pictures. Having Gio draw it again would be most of a frame's work.
type overlay struct {
	size                     image.Point
	texture, target, program uint32
}

var overlayShaders = map[uint32]string{
	gl.VERTEX_SHADER: `#version 330 core
		void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`,
	gl.FRAGMENT_SHADER: `#version 330 core
		uniform sampler2D overlay;
		out vec4 color;
		void main() { color = texelFetch(overlay, ivec2(gl_FragCoord.xy), 0); }`,
}

func newOverlay() *overlay {
	o := &overlay{program: gl.CreateProgram()}
	for stage, source := range overlayShaders {
		shader := gl.CreateShader(stage)
		text, free := gl.Strs(source + "\x00")
		gl.ShaderSource(shader, 1, text, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(o.program, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(o.program)
	gl.GenTextures(1, &o.texture)
	gl.GenFramebuffers(1, &o.target)
	return o
}

// clear readies the target for Gio.
func (o *overlay) clear(size image.Point) {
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

// cover blends a part of the overlay, in OpenGL's coordinates, over the bound target: in linear light, as Gio would.
func (o *overlay) cover(part image.Rectangle) {
	gl.Viewport(int32(part.Min.X), int32(part.Min.Y), int32(part.Dx()), int32(part.Dy()))
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.UseProgram(o.program)
	gl.BindTexture(gl.TEXTURE_2D, o.texture)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	gl.Disable(gl.BLEND)
}
