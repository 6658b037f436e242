package host

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"sync"
	"time"

	"gioui.org/gpu"
	"gioui.org/op"
	"gioui.org/shader"
	"gioui.org/shader/gio"
	"github.com/go-gl/gl/v4.3-core/gl"
)

// compositor draws the pictures, and Gio over them, into an sRGB framebuffer of its own.
type compositor struct {
	gio                     gpu.GPU
	size                    image.Point
	colors, target, scratch uint32
	overlay                 *overlay // nil until a picture moves
	drawn                   uintptr  // a fence after the last frame, or 0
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
	c := &compositor{}
	var vertexArray uint32
	gl.GenVertexArrays(1, &vertexArray)
	gl.BindVertexArray(vertexArray)
	if c.gio, err = gpu.New(gpu.OpenGL{Shared: true}); err != nil {
		return nil, fmt.Errorf("starting the interface's renderer: %w", err)
	}
	gl.GetError() // Gio's probing leaves one behind
	gl.GenRenderbuffers(1, &c.colors)
	gl.GenFramebuffers(1, &c.target)
	gl.GenFramebuffers(1, &c.scratch)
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
		c.size = size
		gl.BindRenderbuffer(gl.RENDERBUFFER, c.colors)
		gl.RenderbufferStorage(gl.RENDERBUFFER, gl.SRGB8_ALPHA8, int32(size.X), int32(size.Y))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, c.colors)
		if gl.GetError() != gl.NO_ERROR {
			return fmt.Errorf("this device cannot draw a picture of %d × %d pixels; choose a smaller size", size.X, size.Y)
		}
	}
	c.fill(image.Rectangle{Max: size}, frame.Background)
	for _, track := range frame.Tracks {
		c.lay(track)
	}
	for _, picture := range frame.Pictures {
		c.place(picture)
	}
	target, moving := c.target, frame.period() > 0
	if moving {
		if c.overlay == nil {
			c.overlay = newOverlay()
		}
		c.overlay.clear(size)
		target = c.overlay.target
	}
	if err := c.gio.Frame(ops, gpu.OpenGLRenderTarget{V: uint(target)}, size); err != nil {
		return err
	}
	if moving {
		gl.BindFramebuffer(gl.FRAMEBUFFER, c.target)
		c.overlay.cover(image.Rectangle{Max: size})
	}
	return c.submit()
}

// redrawMoving draws the frame that was last drawn again, where its pictures move.
func (c *compositor) redrawMoving(frame *Frame) error {
	c.await()
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.target)
	for _, picture := range frame.Pictures {
		if picture.Next != nil && c.place(picture) {
			c.overlay.cover(c.flipped(picture.Place))
		}
	}
	for _, track := range frame.Tracks {
		c.lay(track)
		c.overlay.cover(c.flipped(track.Place))
	}
	return c.submit()
}

func (c *compositor) lay(track Track) {
	c.fill(track.Place, track.Ground)
	for _, part := range track.Marker(time.Now()) {
		c.fill(part.Intersect(track.Place), track.Ink)
	}
}

func (c *compositor) fill(r image.Rectangle, with color.NRGBA) {
	r = c.flipped(r)
	gl.Disable(gl.FRAMEBUFFER_SRGB) // colours and pictures are encoded already
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
	gl.ClearColor(float32(with.R)/255, float32(with.G)/255, float32(with.B)/255, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Disable(gl.SCISSOR_TEST)
}

// place copies a picture to the bound target, if it has an image yet.
func (c *compositor) place(picture Picture) bool {
	if picture.Texture == 0 {
		return false
	}
	if picture.Fence != 0 {
		gl.WaitSync(picture.Fence, 0, gl.TIMEOUT_IGNORED)
	}
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, c.scratch)
	gl.FramebufferTexture(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, picture.Texture, 0)
	c.blit(picture.Size, picture.Place)
	gl.FramebufferTexture(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, 0, 0)
	return true
}

func (c *compositor) submit() error {
	c.drawn = gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
	gl.Flush()
	if code := gl.GetError(); code != gl.NO_ERROR {
		return fmt.Errorf("OpenGL error %#04x while drawing the interface", code)
	}
	return nil
}

func (c *compositor) blit(from image.Point, to image.Rectangle) {
	filter := uint32(gl.LINEAR)
	if from == to.Size() {
		filter = gl.NEAREST
	}
	to = c.flipped(to)
	gl.BlitFramebuffer(0, 0, int32(from.X), int32(from.Y),
		int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y), gl.COLOR_BUFFER_BIT, filter)
}

// flipped counts rows from the bottom, as OpenGL does.
func (c *compositor) flipped(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X, c.size.Y-r.Max.Y, r.Max.X, c.size.Y-r.Min.Y)
}

// present copies the frame to the window.
func (c *compositor) present() {
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, c.target)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	c.blit(c.size, image.Rectangle{Max: c.size})
}

func (c *compositor) image() *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: c.size})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, c.target)
	for y := range c.size.Y { // row by row, as OpenGL's first is the bottom one
		gl.ReadPixels(0, int32(c.size.Y-1-y), int32(c.size.X), 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(img.Pix[y*img.Stride:]))
	}
	return img
}
