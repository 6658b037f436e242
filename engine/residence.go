package engine

import "github.com/go-gl/gl/v4.3-core/gl"

// NVIDIA's driver keeps a new buffer or texture on the host until the GPU has written to it. Whatever is copied in before that
// makes it allocate and upload the whole, at 3 GB/s and with all contexts stopped. So large ones get a token write first.

func (r Range) isLarge() bool { return r.size >= 256<<10 && !r.buffer.dev.Info.Software }

func (b *Buffer) settle() error { return b.Slice(0, 4).fillByShader(0, 1, 0) }

// fillByShader sets words of the range, some eighty times as fast as glClearBufferSubData.
func (r Range) fillByShader(first, count int, word uint32) error {
	const groupWords = 1024
	dev := r.buffer.dev
	program, err := dev.Program(ProgramDesc{Compute: "fill.comp"})
	if err != nil {
		return err
	}
	return program.Dispatch(min(Groups(count, groupWords), dev.Limits.Groups), 1, 1, Args{"Words": r, "first": first, "count": count, "word": word})
}

// settle leaves a 3D texture's first layer undefined.
func (t *Texture) settle() error {
	var target uint32
	gl.GenFramebuffers(1, &target)
	defer gl.DeleteFramebuffers(1, &target)
	gl.BindFramebuffer(gl.FRAMEBUFFER, target)
	gl.FramebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, t.id, 0, 0)
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) == gl.FRAMEBUFFER_COMPLETE {
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	return check("making a texture")
}
