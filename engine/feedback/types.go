package feedback

import (
	"fmt"
	"reflect"

	"vitrine/engine"
)

// vectorType returns the GLSL type of a Go number, or of an array of two to four.
func vectorType(t reflect.Type) (kind engine.Type, ok bool) {
	length := 1
	if t.Kind() == reflect.Array {
		length, t = t.Len(), t.Elem()
	}
	switch zero := reflect.Zero(t); {
	case zero.CanFloat():
		kind = engine.Float
	case zero.CanInt():
		kind = engine.Int
	case zero.CanUint():
		kind = engine.Uint
	default:
		return "", false
	}
	if length > 1 {
		kind = engine.Type(fmt.Sprint(prefixes[kind], "vec", length))
	}
	return kind, length >= 1 && length <= 4
}

var prefixes = map[engine.Type]string{engine.Int: "i", engine.Uint: "u"}

func validType(kind engine.Type) bool {
	return kind != "" && (kind == kind.Scalar() || string(kind) == fmt.Sprint(prefixes[kind.Scalar()], "vec", kind.Components()) && kind.Components() > 1)
}

// uniformType returns the GLSL type that a value declares, or "".
func uniformType(value any) string {
	t := reflect.TypeOf(value)
	if t == nil {
		return ""
	}
	if kind, ok := vectorType(t); ok {
		return string(kind)
	}
	switch {
	case t.Kind() == reflect.Bool:
		return "bool"
	case t.Kind() == reflect.Array && reflect.Zero(t.Elem()).CanFloat():
		return map[int]string{9: "mat3", 16: "mat4"}[t.Len()]
	}
	return ""
}

// samplerType returns the GLSL type that reads a texture or an array, or "".
func samplerType(value any) string {
	switch value := value.(type) {
	case *Array:
		if value != nil {
			return prefixes[value.kind.Scalar()] + "samplerBuffer"
		}
	case *engine.Texture:
		if value != nil {
			return value.SamplerType()
		}
	}
	return ""
}
