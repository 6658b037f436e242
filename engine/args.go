package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// Args gives a program's inputs by their names in GLSL, where they need no binding or location:
//
//   - a uniform takes a number, a bool, or an array, slice or struct of them, such as a vector or a matrix;
//   - a sampler or an image, but no array of them, takes a *Texture;
//   - a usamplerBuffer also takes a *Buffer, as its words, which llvmpipe reads far faster than a storage block;
//   - a storage block, by the block's name, takes a *Buffer or a Range;
//   - a vertex input takes an Attribute.
//
// An input that the program uses must be given. Other names are ignored, as compilers drop unused inputs.
type Args map[string]any

// Attribute feeds a vertex input from a buffer.
type Attribute struct {
	Values      Range
	Type        Type
	Stride      int // bytes from one value to the next; 0 is tightly packed
	PerInstance bool
}

// input is one thing that a program reads, and how to give it a value.
type input struct {
	name string
	set  func(value any) error
}

func (p *Program) use(args Args) error {
	gl.UseProgram(p.id)
	for _, in := range p.inputs {
		value, given := args[in.name]
		if !given {
			return fmt.Errorf("shader %s: no value for %q", p.name, in.name)
		}
		if err := in.set(value); err != nil {
			return fmt.Errorf("shader %s: %q %w", p.name, in.name, err)
		}
	}
	return nil
}

func (p *Program) findInputs() error {
	for index := range p.count(gl.SHADER_STORAGE_BLOCK) {
		gl.ShaderStorageBlockBinding(p.id, index, index)
		p.inputs = append(p.inputs, input{p.resource(gl.SHADER_STORAGE_BLOCK, index), p.dev.storageSetter(index)})
	}
	for index := range p.count(gl.PROGRAM_INPUT) {
		if name := p.resource(gl.PROGRAM_INPUT, index); !strings.HasPrefix(name, "gl_") {
			p.inputs = append(p.inputs, input{name, attributeSetter(uint32(p.property(gl.PROGRAM_INPUT, index, gl.LOCATION)))})
		}
	}
	var samplers, images uint32
	for index := range p.count(gl.UNIFORM) {
		in := input{name: p.resource(gl.UNIFORM, index)}
		kind, location := uint32(p.property(gl.UNIFORM, index, gl.TYPE)), p.property(gl.UNIFORM, index, gl.LOCATION)
		switch shape, numeric := uniformShapes[kind]; {
		case location < 0:
			continue
		case numeric:
			in.name = strings.TrimSuffix(in.name, "[0]")
			in.set = shape.setter(location, int(p.property(gl.UNIFORM, index, gl.ARRAY_SIZE)))
		case kind >= gl.IMAGE_1D && kind <= gl.UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY:
			gl.ProgramUniform1i(p.id, location, int32(images))
			in.set = imageSetter(images)
			images++
		default:
			gl.ProgramUniform1i(p.id, location, int32(samplers))
			in.set = samplerSetter(samplers, kind)
			samplers++
		}
		p.inputs = append(p.inputs, in)
	}
	return check("inspecting " + p.name)
}

func (p *Program) count(kind uint32) uint32 {
	var count int32
	gl.GetProgramInterfaceiv(p.id, kind, gl.ACTIVE_RESOURCES, &count)
	return uint32(count)
}

func (p *Program) property(kind, index, property uint32) (value int32) {
	gl.GetProgramResourceiv(p.id, kind, index, 1, &property, 1, nil, &value)
	return value
}

func (p *Program) resource(kind, index uint32) string {
	name := make([]byte, p.property(kind, index, gl.NAME_LENGTH)+1)
	gl.GetProgramResourceName(p.id, kind, index, int32(len(name)), nil, &name[0])
	return gl.GoStr(&name[0])
}

var errReleased = errors.New("is nil or released")

func (d *Device) storageSetter(binding uint32) func(any) error {
	return func(value any) error {
		r, ok := value.(Range)
		if buffer, whole := value.(*Buffer); whole && buffer != nil {
			r, ok = buffer.Range, true
		}
		switch {
		case !ok:
			return fmt.Errorf("takes a buffer or a range, not %#v", value)
		case r.buffer == nil || r.buffer.id == 0:
			return errReleased
		case r.size > d.Limits.BufferBytes:
			return fmt.Errorf("has %d bytes, past this device's limit of %d", r.size, d.Limits.BufferBytes)
		case r.offset%d.Limits.StorageAlignment != 0:
			return fmt.Errorf("starts at byte %d, which is no multiple of %d", r.offset, d.Limits.StorageAlignment)
		}
		r.bind(gl.SHADER_STORAGE_BUFFER, binding)
		return nil
	}
}

func textureSetter(bind func(*Texture)) func(any) error {
	return func(value any) error {
		t, ok := value.(*Texture)
		if !ok {
			return fmt.Errorf("takes a texture, not %T", value)
		}
		if t == nil || t.id == 0 {
			return errReleased
		}
		bind(t)
		return nil
	}
}

func samplerSetter(unit, kind uint32) func(any) error {
	set := textureSetter(func(t *Texture) { gl.BindTexture(t.target, t.id) })
	return func(value any) (err error) {
		gl.ActiveTexture(gl.TEXTURE0 + unit) // first, as making a texture binds it
		if buffer, _ := value.(*Buffer); buffer != nil && buffer.id != 0 && kind == gl.UNSIGNED_INT_SAMPLER_BUFFER {
			if value, err = buffer.asWords(); err != nil {
				return err
			}
		}
		return set(value)
	}
}

func imageSetter(unit uint32) func(any) error {
	return textureSetter(func(t *Texture) {
		gl.BindImageTexture(unit, t.id, 0, t.Depth > 0, 0, gl.READ_WRITE, formats[t.Format].internal)
	})
}

func attributeSetter(location uint32) func(any) error {
	return func(value any) error {
		a, ok := value.(Attribute)
		if !ok {
			return fmt.Errorf("takes an Attribute, not %T", value)
		}
		if a.Values.buffer == nil || a.Values.buffer.id == 0 {
			return errReleased
		}
		gl.BindBuffer(gl.ARRAY_BUFFER, a.Values.buffer.id)
		size, stride, offset := int32(a.Type.Components()), int32(a.Stride), uintptr(a.Values.offset)
		switch a.Type.Scalar() {
		case Int:
			gl.VertexAttribIPointerWithOffset(location, size, gl.INT, stride, offset)
		case Uint:
			gl.VertexAttribIPointerWithOffset(location, size, gl.UNSIGNED_INT, stride, offset)
		default:
			gl.VertexAttribPointerWithOffset(location, size, gl.FLOAT, false, stride, offset)
		}
		var divisor uint32
		if a.PerInstance {
			divisor = 1
		}
		gl.VertexAttribDivisor(location, divisor)
		gl.EnableVertexAttribArray(location)
		return nil
	}
}
