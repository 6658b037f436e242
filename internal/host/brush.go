package host

import (
	"image"
	"image/color"
	"time"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// brush fills rectangles of the bound target. Drivers take far longer over blits and partial clears than over draws.
type brush struct {
	pictures, overlays, moving uint32 // programs
	values                     int32  // the place of that uniform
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
	// A picture or a track, with or without the overlay on it. Changing programs would cost more than the draws.
	movingShader = `#version 330 core
		uniform sampler2D picture, overlay;
		uniform vec4 values[4];
		in vec2 place;
		out vec4 color;
		vec3 decoded(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045))); }
		vec3 encoded(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308))); }
		vec4 track(vec4 ground, vec4 ink, vec4 pin) { // the pin's x, bottom, top, and half its line's width
			float line = step(abs(gl_FragCoord.x - pin.x), pin.w) * step(pin.y, gl_FragCoord.y) * step(gl_FragCoord.y, pin.z);
			float disc = clamp(4.0 * pin.w + 0.5 - distance(gl_FragCoord.xy, pin.xz), 0.0, 1.0) * sign(pin.w);
			return mix(ground, ink, max(line, disc));
		}
		void main() {
			bool covered = values[0].x > 0.0, isTrack = values[0].y > 0.0;
			color = isTrack ? track(values[1], values[2], values[3]) : textureLod(picture, place, 0.0);
			vec4 over = covered ? texelFetch(overlay, ivec2(gl_FragCoord.xy), 0) : vec4(0);
			if (over.a > 0.0) color.rgb = encoded(over.rgb + decoded(color.rgb) * (1.0 - over.a));
		}`
)

const overlayUnit = 1

func newBrush() brush {
	b := brush{pictures: link(pictureShader), overlays: link(overlayShader), moving: link(movingShader)}
	b.values = gl.GetUniformLocation(b.moving, gl.Str("values\x00"))
	for _, program := range []uint32{b.overlays, b.moving} {
		gl.ProgramUniform1i(program, gl.GetUniformLocation(program, gl.Str("overlay\x00")), overlayUnit)
	}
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

// still draws what lies under the interface and does not move.
func (b brush) still(frame *Frame, moving bool) {
	if !moving {
		b.tracks(frame.Tracks, 0)
	}
	gl.UseProgram(b.pictures)
	for _, p := range frame.Pictures {
		if p.Next == nil {
			b.picture(p)
		}
	}
}

// move draws the rest, with the overlay that cover was last given on it.
func (b brush) move(frame *Frame) {
	b.tracks(frame.Tracks, 1)
	gl.Uniform4f(b.values, 1, 0, 0, 0)
	for _, p := range frame.Pictures {
		if p.Next != nil {
			b.picture(p)
		}
	}
}

func (b brush) picture(p Picture) {
	if p.Texture == 0 {
		return
	}
	if p.Fence != 0 {
		gl.WaitSync(p.Fence, 0, gl.TIMEOUT_IGNORED)
	}
	gl.BindTexture(gl.TEXTURE_2D, p.Texture)
	gl.BindSampler(0, b.smooth)
	b.fill(p.Place)
	gl.BindSampler(0, 0)
	gl.BindTexture(gl.TEXTURE_2D, 0) // or it would outlive its release
}

// tracks leaves the moving program in use.
func (b brush) tracks(tracks []Track, covered float32) {
	gl.UseProgram(b.moving)
	for _, t := range tracks {
		pin := t.Pin(time.Now())
		values := [4][4]float32{
			{covered, 1}, components(t.Ground), components(t.Ink),
			{float32(pin.Min.X+pin.Max.X) / 2, float32(b.height - pin.Max.Y), float32(b.height - pin.Min.Y), float32(pin.Dx()) / 2},
		}
		gl.Uniform4fv(b.values, int32(len(values)), &values[0][0])
		b.fill(t.Place)
	}
}

func components(c color.NRGBA) [4]float32 {
	return [4]float32{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, 1}
}

// cover blends the overlay over the target: in linear light, as Gio would.
func (b brush) cover(o *overlay) {
	gl.ActiveTexture(gl.TEXTURE0 + overlayUnit)
	gl.BindTexture(gl.TEXTURE_2D, o.texture)
	gl.ActiveTexture(gl.TEXTURE0)
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.UseProgram(b.overlays)
	b.fill(image.Rectangle{Max: o.size})
	gl.Disable(gl.BLEND)
	gl.Disable(gl.FRAMEBUFFER_SRGB)
}
