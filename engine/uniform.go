package engine

import (
	"fmt"
	"reflect"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// uniformShape sets the uniforms of one GLSL type.
type uniformShape interface {
	setter(location int32, length int) func(any) error
}

type scalar interface {
	float32 | float64 | int32 | uint32 | int64 | uint64
}

type shapeOf[T scalar] struct {
	components int
	upload     func(location, count int32, values *T)
}

var uniformShapes = map[uint32]uniformShape{
	gl.FLOAT:              shapeOf[float32]{1, gl.Uniform1fv},
	gl.FLOAT_VEC2:         shapeOf[float32]{2, gl.Uniform2fv},
	gl.FLOAT_VEC3:         shapeOf[float32]{3, gl.Uniform3fv},
	gl.FLOAT_VEC4:         shapeOf[float32]{4, gl.Uniform4fv},
	gl.FLOAT_MAT2:         shapeOf[float32]{4, byColumn(gl.UniformMatrix2fv)},
	gl.FLOAT_MAT3:         shapeOf[float32]{9, byColumn(gl.UniformMatrix3fv)},
	gl.FLOAT_MAT4:         shapeOf[float32]{16, byColumn(gl.UniformMatrix4fv)},
	gl.DOUBLE:             shapeOf[float64]{1, gl.Uniform1dv},
	gl.DOUBLE_VEC2:        shapeOf[float64]{2, gl.Uniform2dv},
	gl.DOUBLE_VEC3:        shapeOf[float64]{3, gl.Uniform3dv},
	gl.DOUBLE_VEC4:        shapeOf[float64]{4, gl.Uniform4dv},
	gl.BOOL:               shapeOf[int32]{1, gl.Uniform1iv},
	gl.INT:                shapeOf[int32]{1, gl.Uniform1iv},
	gl.INT_VEC2:           shapeOf[int32]{2, gl.Uniform2iv},
	gl.INT_VEC3:           shapeOf[int32]{3, gl.Uniform3iv},
	gl.INT_VEC4:           shapeOf[int32]{4, gl.Uniform4iv},
	gl.UNSIGNED_INT:       shapeOf[uint32]{1, gl.Uniform1uiv},
	gl.UNSIGNED_INT_VEC2:  shapeOf[uint32]{2, gl.Uniform2uiv},
	gl.UNSIGNED_INT_VEC3:  shapeOf[uint32]{3, gl.Uniform3uiv},
	gl.UNSIGNED_INT_VEC4:  shapeOf[uint32]{4, gl.Uniform4uiv},
	gl.INT64_ARB:          shapeOf[int64]{1, gl.Uniform1i64vARB},
	gl.UNSIGNED_INT64_ARB: shapeOf[uint64]{1, gl.Uniform1ui64vARB},
}

func byColumn(upload func(int32, int32, bool, *float32)) func(int32, int32, *float32) {
	return func(location, count int32, values *float32) { upload(location, count, false, values) }
}

// setter takes one value, or for an array any number of them: the compiler may have trimmed its unused end.
func (s shapeOf[T]) setter(location int32, length int) func(any) error {
	var numbers []T
	return func(value any) error {
		var ok bool
		if numbers, ok = flatten(numbers[:0], reflect.ValueOf(value)); !ok || len(numbers)%s.components != 0 {
			return fmt.Errorf("takes %d numbers, not %#v", s.components, value)
		}
		if len(numbers) > 0 {
			s.upload(location, int32(min(len(numbers)/s.components, length)), &numbers[0])
		}
		return nil
	}
}

// flatten appends the numbers in v, and reports whether it holds nothing else.
func flatten[T scalar](numbers []T, v reflect.Value) (_ []T, ok bool) {
	switch {
	case v.CanInt():
		return append(numbers, T(v.Int())), true
	case v.CanUint():
		return append(numbers, T(v.Uint())), true
	case v.CanFloat():
		return append(numbers, T(v.Float())), true
	case v.Kind() == reflect.Bool && v.Bool():
		return append(numbers, 1), true
	case v.Kind() == reflect.Bool:
		return append(numbers, 0), true
	}
	var count int
	var element func(int) reflect.Value
	switch v.Kind() {
	case reflect.Array, reflect.Slice:
		count, element = v.Len(), v.Index
	case reflect.Struct:
		count, element = v.NumField(), v.Field
	default:
		return numbers, false
	}
	for i := range count {
		if numbers, ok = flatten(numbers, element(i)); !ok {
			return numbers, false
		}
	}
	return numbers, true
}
