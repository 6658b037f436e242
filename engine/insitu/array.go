package insitu

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"vitrine/engine/insitu/wire"
)

// Number is a type that arrays may hold.
type Number interface {
	~uint8 | ~int8 | ~uint16 | ~int16 | ~uint32 | ~int32 | ~uint64 | ~int64 | ~int | ~float32 | ~float64
}

// Array is numbers where the simulation keeps them. The zero value stands for a property that it lacks.
type Array struct {
	first        unsafe.Pointer
	kind         reflect.Kind
	size, stride int // in bytes
	count        int
}

// Values is the array of a slice.
func Values[T Number](values []T) Array { return Strided(unsafe.SliceData(values), 0, len(values)) }

// Member is the array of one field of a slice of structs, or one element of a slice of arrays.
func Member[S any, T Number](all []S, field func(*S) *T) Array {
	if len(all) == 0 {
		return Values[T](nil)
	}
	return Strided(field(&all[0]), int(unsafe.Sizeof(all[0])), len(all))
}

// Strided is the array of count numbers that lie stride bytes apart, or side by side if that is 0. Nothing checks that they exist.
func Strided[T Number](first *T, stride, count int) Array {
	a := Array{first: unsafe.Pointer(first), kind: reflect.TypeFor[T]().Kind(), size: int(unsafe.Sizeof(*first)), count: count}
	a.stride = cmp.Or(stride, a.size)
	return a
}

func (a Array) typeName() string {
	if a.kind == reflect.Int {
		return fmt.Sprint("int", 8*a.size)
	}
	return a.kind.String()
}

// packer copies arrays as they lie, which is fastest. Those that interleave are copied once.
type packer struct {
	arrays []placed
	spans  []span
}

type placed struct {
	span
	described *wire.Array
}

type span struct {
	first          unsafe.Pointer
	length, offset int
}

// add describes numbers of some shape, whose neighbours along each axis are pitch places apart in the array.
func (p *packer) add(described *wire.Array, a Array, dims, pitch [3]int) error {
	described.Type = a.typeName()
	places, ok := wire.Reach(dims, pitch, 1)
	switch {
	case !ok || a.stride < 0 || float64(places)*float64(a.stride) > wire.MostBytes:
		return errors.New("has a negative or impossibly large shape or stride")
	case places == 0:
		return nil
	case a.first == nil:
		return errors.New("is missing")
	case places > a.count:
		return fmt.Errorf("holds %d numbers, and needs %d", a.count, places)
	}
	for axis, step := range pitch {
		described.Strides[axis] = step * a.stride
	}
	p.arrays = append(p.arrays, placed{span{first: a.first, length: (places-1)*a.stride + a.size}, described})
	return nil
}

// layOut gives the arrays their offsets, and returns the length of all.
func (p *packer) layOut() (length int) {
	// Copying is fastest between like places in a cache line.
	const line = 64
	slices.SortFunc(p.arrays, func(a, b placed) int { return cmp.Compare(uintptr(a.first), uintptr(b.first)) })
	for _, a := range p.arrays {
		if n := len(p.spans); n == 0 || uintptr(a.first) >= uintptr(p.spans[n-1].first)+uintptr(p.spans[n-1].length) {
			p.spans = append(p.spans, span{first: a.first, offset: length + int((uintptr(a.first)-uintptr(length))%line)})
		}
		last := &p.spans[len(p.spans)-1]
		within := int(uintptr(a.first) - uintptr(last.first))
		last.length, a.described.Offset = max(last.length, within+a.length), last.offset+within
		length = last.offset + last.length
	}
	return length
}

func (p *packer) copyTo(body []byte) {
	for _, s := range p.spans {
		copy(body[s.offset:], unsafe.Slice((*byte)(s.first), s.length))
	}
}

// reset lets go of the simulation's memory.
func (p *packer) reset() {
	clear(p.arrays)
	clear(p.spans)
	p.arrays, p.spans = p.arrays[:0], p.spans[:0]
}
