package feedback

import (
	"fmt"
	"reflect"

	"vitrine/engine"
	"vitrine/engine/data"
)

// Array is a list of values of one type on the GPU: a stage's input, texture or output.
type Array struct {
	dev     *engine.Device
	kind    engine.Type
	length  int
	buffer  *engine.Buffer
	texture *engine.Texture // of buffer, made on demand
}

// NewArray makes an empty array.
func NewArray(dev *engine.Device, kind engine.Type) *Array { return &Array{dev: dev, kind: kind} }

// ArrayOf uploads values, which are float32, int32 or uint32, or arrays of two to four of them such as mgl32.Vec3.
func ArrayOf[T any](dev *engine.Device, values []T) (*Array, error) {
	kind, err := elementType[T]()
	if err != nil {
		return nil, err
	}
	a := NewArray(dev, kind)
	if err := a.Resize(len(values)); err != nil {
		return nil, err
	}
	if err := a.Range().Write(data.Bytes(values)); err != nil {
		a.Release()
		return nil, err
	}
	return a, nil
}

// Read waits for the GPU and returns an array's values. T must match its type, as for ArrayOf.
func Read[T any](a *Array) ([]T, error) {
	if kind, err := elementType[T](); err != nil || kind != a.kind {
		return nil, fmt.Errorf("an array of %s cannot be read as %v", a.kind, reflect.TypeFor[T]())
	}
	if a.length == 0 {
		return nil, nil
	}
	return engine.ReadAs[T](a.Range())
}

func elementType[T any]() (engine.Type, error) {
	t := reflect.TypeFor[T]()
	kind, ok := vectorType(t)
	if !ok || int(t.Size()) != kind.Bytes() {
		return "", fmt.Errorf("an array cannot hold %v; use one to four of float32, int32 or uint32", t)
	}
	return kind, nil
}

// Len returns the number of values.
func (a *Array) Len() int { return a.length }

// Type returns the type of the values.
func (a *Array) Type() engine.Type { return a.kind }

// Resize sets the length. If the array outgrows its memory, its content is lost.
func (a *Array) Resize(length int) error {
	if size := length * a.kind.Bytes(); a.buffer == nil || a.buffer.Size() < size {
		if a.buffer != nil {
			size += length / 8 * a.kind.Bytes() // what has grown once tends to grow again
		}
		a.Release()
		if err := a.dev.Reserve(&a.buffer, size); err != nil {
			return err
		}
	}
	a.length = length
	return nil
}

// Buffer returns the array's memory, which may be longer than its values, for use as a draw's indexes.
// Like Range and Attribute, it holds until the array is next written or resized.
func (a *Array) Buffer() *engine.Buffer { return a.buffer }

// Range returns the values, for a storage block or a copy.
func (a *Array) Range() engine.Range { return a.slice(0, a.length) }

// Attribute returns the values as a draw's vertex input.
func (a *Array) Attribute() engine.Attribute {
	return engine.Attribute{Values: a.Range(), Type: a.kind}
}

func (a *Array) slice(first, count int) engine.Range {
	if a.buffer == nil {
		return engine.Range{}
	}
	return a.buffer.Slice(first*a.kind.Bytes(), count*a.kind.Bytes())
}

var texelFormats = map[engine.Type][4]engine.Format{
	engine.Float: {engine.R32F, engine.RG32F, engine.RGB32F, engine.RGBA32F},
	engine.Int:   {engine.R32I, engine.RG32I, engine.RGB32I, engine.RGBA32I},
	engine.Uint:  {engine.R32UI, engine.RG32UI, engine.RGB32UI, engine.RGBA32UI},
}

// Texture returns the values as a buffer texture, which the array owns.
func (a *Array) Texture() (_ *engine.Texture, err error) {
	if err := a.Resize(a.length); err != nil {
		return nil, err
	}
	if a.texture == nil || a.texture.Width != a.length {
		a.texture.Release()
		a.texture, err = a.dev.NewBufferTexture(a.buffer, a.length, texelFormats[a.kind.Scalar()][a.kind.Components()-1])
	}
	return a.texture, err
}

// Release frees the memory and leaves the array empty. It does nothing to nil.
func (a *Array) Release() {
	if a != nil {
		a.texture.Release()
		a.buffer.Release()
		a.texture, a.buffer, a.length = nil, nil, 0
	}
}
