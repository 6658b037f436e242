package engine

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// ProgramDesc names the shader files of a program: Compute, or Vertex with or without Fragment.
type ProgramDesc struct {
	Compute, Vertex, Fragment string
	// Defines become one #define each, ahead of every stage.
	Defines map[string]any
	// Files holds generated or a caller's own GLSL by name. Other names are looked up in package glsl.
	Files map[string]string
	// Captured lists the vertex outputs that transform feedback writes, each to its own range of Draw.Capture.
	Captured []string
	// Interleaved writes all of Captured to one range instead; "gl_NextBuffer" among them starts the next.
	Interleaved bool
}

// Program is a linked set of shaders. It lives as long as its device.
type Program struct {
	dev    *Device
	name   string
	id     uint32
	inputs []input
}

// Program returns the program for desc, and compiles it only the first time.
func (d *Device) Program(desc ProgramDesc) (*Program, error) {
	key := fmt.Sprintf("%#v", desc)
	if p := d.programs[key]; p != nil {
		return p, nil
	}
	p := &Program{dev: d, name: cmp.Or(desc.Compute, desc.Fragment, desc.Vertex), id: gl.CreateProgram()}
	if err := p.link(desc); err != nil {
		gl.DeleteProgram(p.id)
		return nil, err
	}
	d.programs[key] = p
	return p, nil
}

// Compiled returns how many programs the device has compiled.
func (d *Device) Compiled() int { return len(d.programs) }

func (p *Program) link(desc ProgramDesc) error {
	stages := []struct {
		kind uint32
		file string
	}{{gl.COMPUTE_SHADER, desc.Compute}, {gl.VERTEX_SHADER, desc.Vertex}, {gl.FRAGMENT_SHADER, desc.Fragment}}
	for _, stage := range stages {
		if stage.file == "" {
			continue
		}
		if err := p.attach(stage.kind, stage.file, desc); err != nil {
			return err
		}
	}
	if len(desc.Captured) > 0 {
		p.capture(desc)
	}
	gl.LinkProgram(p.id)
	if log, ok := outcome(p.id, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); !ok {
		return &ShaderError{Shader: p.name, Log: log}
	}
	return p.findInputs()
}

func (p *Program) attach(kind uint32, file string, desc ProgramDesc) error {
	src, err := assemble(file, desc, p.dev.coreOnly)
	if err != nil {
		return &ShaderError{Shader: file, Log: err.Error()}
	}
	shader := gl.CreateShader(kind)
	defer gl.DeleteShader(shader)
	text, free := gl.Strs(src.text.String() + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	if log, ok := outcome(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog); !ok {
		return &ShaderError{Shader: file, Log: src.locate(log)}
	}
	gl.AttachShader(p.id, shader)
	return nil
}

func (p *Program) capture(desc ProgramDesc) {
	terminated := make([]string, len(desc.Captured))
	for i, name := range desc.Captured {
		terminated[i] = name + "\x00"
	}
	names, free := gl.Strs(terminated...)
	defer free()
	mode := uint32(gl.SEPARATE_ATTRIBS)
	if desc.Interleaved {
		mode = gl.INTERLEAVED_ATTRIBS
	}
	gl.TransformFeedbackVaryings(p.id, int32(len(terminated)), names, mode)
}

// outcome reads whether a shader compiled or a program linked, and if not, the log.
func outcome(id, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) (log string, ok bool) {
	var succeeded, length int32
	if get(id, status, &succeeded); succeeded == gl.TRUE {
		return "", true
	}
	get(id, gl.INFO_LOG_LENGTH, &length)
	text := make([]byte, length+1)
	getLog(id, int32(len(text)), &length, &text[0])
	return strings.TrimSpace(string(text[:length])), false
}
