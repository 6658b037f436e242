package host

import (
	"fmt"
	"image"
	"math"
	"sync"

	"gioui.org/gpu"
	"gioui.org/op"
	"gioui.org/shader"
	"gioui.org/shader/gio"
	"github.com/go-gl/gl/v4.3-core/gl"
)

// compositor draws the pictures, and Gio over them, into an sRGB framebuffer of its own.
type compositor struct {
	gio            gpu.GPU
	brush          brush
	overlay        overlay
	size           image.Point
	colors, target uint32
	drawn          uintptr // a fence after the last frame, or 0
}

// prepareGL lends Gio its ES shaders, which desktop drivers accept: it has desktop ones on macOS only.
var prepareGL = sync.OnceValue(func() error {
	sources := []*shader.Sources{
		&gio.Shader_blit_vert, &gio.Shader_cover_vert,
		&gio.Shader_intersect_vert, &gio.Shader_intersect_frag, &gio.Shader_stencil_vert, &gio.Shader_stencil_frag,
	}
	for i := range gio.Shader_blit_frag {
		sources = append(sources, &gio.Shader_blit_frag[i], &gio.Shader_cover_frag[i])
	}
	for _, source := range sources {
		source.GLSL150 = source.GLSL100ES
	}
	return gl.Init()
})

func newCompositor() (_ *compositor, err error) {
	if err := prepareGL(); err != nil {
		return nil, fmt.Errorf("loading OpenGL: %w", err)
	}
	keepFreedMemory()
	c := &compositor{brush: newBrush()}
	var vertexArray uint32
	gl.GenVertexArrays(1, &vertexArray)
	gl.BindVertexArray(vertexArray)
	if c.gio, err = gpu.New(gpu.OpenGL{Shared: true}); err != nil {
		return nil, fmt.Errorf("starting the interface's renderer: %w", err)
	}
	gl.GetError() // Gio's probing leaves one behind
	gl.GenRenderbuffers(1, &c.colors)
	gl.GenFramebuffers(1, &c.target)
	return c, nil
}

// await returns when the last frame is drawn, and its pictures' textures are free to be drawn into again.
// It is called as late as possible, because drivers wait by spinning.
func (c *compositor) await() {
	if c != nil && c.drawn != 0 {
		gl.ClientWaitSync(c.drawn, gl.SYNC_FLUSH_COMMANDS_BIT, math.MaxInt64)
		gl.DeleteSync(c.drawn)
		c.drawn = 0
	}
}

func (c *compositor) draw(size image.Point, frame *Frame, ops *op.Ops) error {
	c.await()
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.target)
	if size != c.size {
		c.size, c.brush.height = size, size.Y
		gl.BindRenderbuffer(gl.RENDERBUFFER, c.colors)
		gl.RenderbufferStorage(gl.RENDERBUFFER, gl.SRGB8_ALPHA8, int32(size.X), int32(size.Y))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, c.colors)
		if gl.GetError() != gl.NO_ERROR {
			return fmt.Errorf("this device cannot draw a picture of %d × %d pixels; choose a smaller size", size.X, size.Y)
		}
	}
	gl.Disable(gl.FRAMEBUFFER_SRGB) // the background and the pictures are encoded already
	background := components(frame.Background)
	gl.ClearBufferfv(gl.COLOR, 0, &background[0])
	target, moving := c.target, frame.period() > 0
	c.brush.still(frame, moving)
	if moving {
		c.overlay.clear(size)
		target = c.overlay.target
	}
	if err := c.gio.Frame(ops, gpu.OpenGLRenderTarget{V: uint(target)}, size); err != nil {
		return err
	}
	if moving {
		gl.BindFramebuffer(gl.FRAMEBUFFER, c.target)
		c.brush.cover(&c.overlay)
		c.brush.move(frame)
	}
	return c.submit()
}

// redrawMoving draws the frame that was last drawn again, where it moves.
func (c *compositor) redrawMoving(frame *Frame) error {
	c.await()
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.target)
	c.brush.move(frame)
	return c.submit()
}

func (c *compositor) submit() error {
	c.drawn = gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
	gl.Flush()
	if code := gl.GetError(); code != gl.NO_ERROR {
		return fmt.Errorf("OpenGL error %#04x while drawing the interface", code)
	}
	return nil
}

// present copies the frame to the window.
func (c *compositor) present() {
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, c.target)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	width, height := int32(c.size.X), int32(c.size.Y)
	gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

func (c *compositor) image() *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: c.size})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, c.target)
	for y := range c.size.Y { // row by row, as OpenGL's first is the bottom one
		gl.ReadPixels(0, int32(c.size.Y-1-y), int32(c.size.X), 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(img.Pix[y*img.Stride:]))
	}
	return img
}
