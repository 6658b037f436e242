package host

import (
	"image"
	"image/color"
	"time"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// brush fills rectangles of the bound target. Drivers take far longer over blits and partial clears than over draws.
type brush struct {
	pictures, overlays, tracks uint32 // programs
	trackValues                int32  // their place
	smooth                     uint32 // a sampler
	height                     int    // of the target
}

const (
	coverShader = `#version 330 core
		out vec2 place;
		void main() {
			place = vec2(gl_VertexID == 1 ? 2 : 0, gl_VertexID == 2 ? 2 : 0);
			gl_Position = vec4(2.0 * place - 1.0, 0, 1);
		}`
	pictureShader = `#version 330 core
		uniform sampler2D picture;
		in vec2 place;
		out vec4 color;
		void main() { color = textureLod(picture, place, 0.0); }`
	overlayShader = `#version 330 core
		uniform sampler2D overlay;
		out vec4 color;
		void main() { color = texelFetch(overlay, ivec2(gl_FragCoord.xy), 0); }`
	// A pin: a line, and at its top a disc. The first two values are the colours.
	trackShader = `#version 330 core
		uniform vec4 values[3];
		out vec4 color;
		void main() {
			vec4 pin = values[2]; // x, bottom, top, half the line's width
			float line = step(abs(gl_FragCoord.x - pin.x), pin.w) * step(pin.y, gl_FragCoord.y) * step(gl_FragCoord.y, pin.z);
			float disc = clamp(4.0 * pin.w + 0.5 - distance(gl_FragCoord.xy, pin.xz), 0.0, 1.0) * sign(pin.w);
			color = mix(values[0], values[1], max(line, disc));
		}`
)

func newBrush() brush {
	b := brush{pictures: link(pictureShader), overlays: link(overlayShader), tracks: link(trackShader)}
	b.trackValues = gl.GetUniformLocation(b.tracks, gl.Str("values\x00"))
	gl.GenSamplers(1, &b.smooth)
	gl.SamplerParameteri(b.smooth, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.SamplerParameteri(b.smooth, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.SamplerParameteri(b.smooth, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	return b
}

// link leaves a failure to show as an OpenGL error, when the program is used.
func link(fragment string) uint32 {
	program := gl.CreateProgram()
	for stage, source := range map[uint32]string{gl.VERTEX_SHADER: coverShader, gl.FRAGMENT_SHADER: fragment} {
		shader := gl.CreateShader(stage)
		text, free := gl.Strs(source + "\x00")
		gl.ShaderSource(shader, 1, text, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(program, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(program)
	return program
}

func (b brush) fill(r image.Rectangle) {
	gl.Viewport(int32(r.Min.X), int32(b.height-r.Max.Y), int32(r.Dx()), int32(r.Dy()))
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
}

func (b brush) picture(p Picture) {
	if p.Fence != 0 {
		gl.WaitSync(p.Fence, 0, gl.TIMEOUT_IGNORED)
	}
	gl.UseProgram(b.pictures)
	gl.BindTexture(gl.TEXTURE_2D, p.Texture)
	gl.BindSampler(0, b.smooth)
	b.fill(p.Place)
	gl.BindSampler(0, 0)
	gl.BindTexture(gl.TEXTURE_2D, 0) // or it would outlive its release
}

func (b brush) track(t Track) {
	pin := t.Pin(time.Now())
	values := [3][4]float32{
		components(t.Ground), components(t.Ink),
		{float32(pin.Min.X+pin.Max.X) / 2, float32(b.height - pin.Max.Y), float32(b.height - pin.Min.Y), float32(pin.Dx()) / 2},
	}
	gl.UseProgram(b.tracks)
	gl.Uniform4fv(b.trackValues, int32(len(values)), &values[0][0])
	b.fill(t.Place)
}

func components(c color.NRGBA) [4]float32 {
	return [4]float32{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, 1}
}

// cover blends parts of the overlay over the target: in linear light, as Gio would.
func (b brush) cover(o *overlay, parts ...image.Rectangle) {
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.UseProgram(b.overlays)
	gl.BindTexture(gl.TEXTURE_2D, o.texture)
	for _, part := range parts {
		b.fill(part)
	}
	gl.Disable(gl.BLEND)
	gl.Disable(gl.FRAMEBUFFER_SRGB)
}
