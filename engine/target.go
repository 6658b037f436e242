package engine

import (
	"fmt"
	"image"
	"image/color"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// TargetDesc describes a target.
type TargetDesc struct {
	Width, Height int
	Format        Format
	HasDepth      bool
	Smooth        bool // filter Color linearly
}

// Target is a picture to draw into, or for a compute shader to write as an image.
// Its first row is the bottom one, and its colours are stored as written, with no conversion.
type Target struct {
	TargetDesc
	Color *Texture
	Depth *Texture // nil without HasDepth
	id    uint32
	fence uintptr
}

// NewTarget makes a target whose content is undefined.
func (d *Device) NewTarget(desc TargetDesc) (*Target, error) {
	t := &Target{TargetDesc: desc}
	gl.GenFramebuffers(1, &t.id)
	if err := t.attach(d); err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// Retarget makes *t a target that matches desc. One that is nil or differs is replaced.
func (d *Device) Retarget(t **Target, desc TargetDesc) (err error) {
	if *t == nil || (*t).TargetDesc != desc {
		(*t).Release()
		*t, err = d.NewTarget(desc)
	}
	return err
}

func (t *Target) attach(d *Device) (err error) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.id)
	desc := TextureDesc{Width: t.Width, Height: t.Height, Format: t.Format, Smooth: t.Smooth}
	if t.Color, err = d.NewTexture(desc); err != nil {
		return err
	}
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, t.Color.id, 0)
	if t.HasDepth {
		desc.Format, desc.Smooth = Depth32F, false
		if t.Depth, err = d.NewTexture(desc); err != nil {
			return err
		}
		gl.FramebufferTexture(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, t.Depth.id, 0)
	}
	if status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER); status != gl.FRAMEBUFFER_COMPLETE {
		return fmt.Errorf("this device cannot draw into %+v (status %#04x)", t.TargetDesc, status)
	}
	return check("making a target")
}

// Size returns the width and height.
func (t *Target) Size() image.Point { return image.Pt(t.Width, t.Height) }

// Clear fills a target that is not of an integer format with a colour, and sets its depth to the farthest.
func (t *Target) Clear(c color.Color) error {
	r, g, b, a := c.RGBA()
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.id)
	gl.ClearColor(float32(r)/0xffff, float32(g)/0xffff, float32(b)/0xffff, float32(a)/0xffff)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	return check("clearing a target")
}

// Image reads an RGBA8 target back, top row first.
func (t *Target) Image() (*image.RGBA, error) {
	img := image.NewRGBA(image.Rectangle{Max: t.Size()})
	return img, t.ReadRows(img.Rect, true, func(y int, row []byte) { copy(img.Pix[y*img.Stride:], row) })
}

// Seal sends the GPU what has been drawn, and does not wait. Another context may read the target after waiting for Fence.
func (t *Target) Seal() error {
	gl.DeleteSync(t.fence)
	t.fence = gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
	gl.Flush()
	return check("handing over a picture")
}

// Fence returns OpenGL's name for the sync object of the last Seal, or 0.
func (t *Target) Fence() uintptr { return t.fence }

// Release frees the target. It does nothing to one that is nil or already released.
func (t *Target) Release() {
	if t != nil && t.id != 0 {
		gl.DeleteFramebuffers(1, &t.id)
		gl.DeleteSync(t.fence)
		t.Color.Release()
		t.Depth.Release()
		t.id = 0
	}
}
