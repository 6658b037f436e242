package engine

import (
	"fmt"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// Groups returns how many groups of size it takes to cover count.
func Groups(count, size int) int { return (count + size - 1) / size }

// Dispatch runs a compute program on x × y × z work groups. Whatever follows sees what it wrote.
func (p *Program) Dispatch(x, y, z int, args Args) error {
	if min(x, y, z) <= 0 {
		return nil
	}
	if limit := p.dev.Limits.Groups; max(x, y, z) > limit {
		return fmt.Errorf("shader %s: %d × %d × %d work groups are past this device's limit of %d an axis", p.name, x, y, z, limit)
	}
	if err := p.use(args); err != nil {
		return err
	}
	gl.DispatchCompute(uint32(x), uint32(y), uint32(z))
	return p.publish()
}

func (p *Program) publish() error {
	gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
	return check("running " + p.name)
}

// Primitive is what a draw makes of its vertices.
type Primitive int

// The primitives.
const (
	Triangles Primitive = iota
	Lines
	Points
)

var primitives = [...]uint32{Triangles: gl.TRIANGLES, Lines: gl.LINES, Points: gl.POINTS}

// Draw describes one draw call.
type Draw struct {
	// Target is drawn into, with a depth test if it has depth. Nil turns the rasteriser off.
	Target    *Target
	Primitive Primitive
	// First and Count select vertices or, with Indexes, indexes.
	First, Count int
	Instances    int     // 0 is one
	Indexes      *Buffer // of 32-bit indexes
	BaseVertex   int     // added to each index
	CullBack     bool    // leave out triangles that run clockwise on screen
	Capture      []Range // where transform feedback writes ProgramDesc.Captured
}

// vertexInputs is the number that every implementation has.
const vertexInputs = 16

// Draw runs a vertex program.
func (p *Program) Draw(draw Draw, args Args) error {
	if draw.Count <= 0 {
		return nil
	}
	if draw.Indexes != nil && draw.Instances > 1 {
		return fmt.Errorf("shader %s: a draw takes indexes or instances, not both", p.name)
	}
	defer detachVertexInputs()
	if err := p.use(args); err != nil {
		return err
	}
	target := draw.Target
	if target == nil {
		target = p.dev.placeholder
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, target.id)
	gl.Viewport(0, 0, int32(target.Width), int32(target.Height))
	enable(gl.RASTERIZER_DISCARD, draw.Target == nil)
	defer gl.Disable(gl.RASTERIZER_DISCARD) // it would swallow clears too
	enable(gl.DEPTH_TEST, target.HasDepth)
	enable(gl.CULL_FACE, draw.CullBack)
	draw.submit()
	return p.publish()
}

func (draw Draw) submit() {
	mode, count, instances := primitives[draw.Primitive], int32(draw.Count), int32(max(draw.Instances, 1))
	if len(draw.Capture) > 0 {
		for i, r := range draw.Capture {
			r.bind(gl.TRANSFORM_FEEDBACK_BUFFER, uint32(i))
			defer gl.BindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, uint32(i), 0)
		}
		gl.BeginTransformFeedback(mode)
		defer gl.EndTransformFeedback()
	}
	if draw.Indexes == nil {
		gl.DrawArraysInstanced(mode, int32(draw.First), count, instances)
		return
	}
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, draw.Indexes.id)
	// go-gl's instanced form takes the offset as a pointer, which cgo's checks can mistake for one into Go's memory.
	gl.DrawElementsBaseVertexWithOffset(mode, count, gl.UNSIGNED_INT, uintptr(4*draw.First), int32(draw.BaseVertex))
}

// detachVertexInputs keeps a buffer that this draw read from being read by the next, which may write it.
func detachVertexInputs() {
	for location := range uint32(vertexInputs) {
		gl.DisableVertexAttribArray(location)
	}
}

func enable(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}
