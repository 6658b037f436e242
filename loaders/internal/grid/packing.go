package grid

import (
	"encoding/binary"
	"math"

	"vitrine/engine/data"
)

// Half unpacks IEEE half-precision numbers to float32.
var Half = &Packing{Size: 2, Unpack: func(dst, src []byte) {
	out := data.View[uint32](dst)
	for i, half := range data.View[uint16](src) {
		magnitude := uint32(half&0x7fff) << 13
		if half&0x7c00 == 0x7c00 {
			magnitude |= 0x7f800000
		} else {
			magnitude = math.Float32bits(math.Float32frombits(magnitude) * 0x1p112)
		}
		out[i] = uint32(half&0x8000)<<16 | magnitude
	}
}}

// LongDouble rounds x86's 80-bit numbers, padded to 16 bytes, to float64.
var LongDouble = &Packing{Size: 16, Unpack: func(dst, src []byte) {
	out := data.View[float64](dst)
	for i := range out {
		mantissa, top := binary.LittleEndian.Uint64(src[16*i:]), binary.LittleEndian.Uint16(src[16*i+8:])
		out[i] = math.Ldexp(float64(mantissa), int(top&0x7fff)-16383-63)
		if top&0x7fff == 0x7fff && mantissa<<1 != 0 {
			out[i] = math.NaN()
		}
		if top&0x8000 != 0 {
			out[i] = -out[i]
		}
	}
}}

// Accumulate turns stored differences, each from the sample before, into samples.
func (l Layout) Accumulate(stored []byte) {
	l.makeLittleEndian(stored)
	switch size := l.Type.Size(); {
	case l.Type == data.SampleFloat32:
		accumulate[float32](stored)
	case l.Type == data.SampleFloat64:
		accumulate[float64](stored)
	case size == 1:
		accumulate[uint8](stored)
	case size == 2:
		accumulate[uint16](stored)
	case size == 4:
		accumulate[uint32](stored)
	default:
		accumulate[uint64](stored)
	}
	l.makeLittleEndian(stored) // and back
}

func accumulate[T data.Sample](stored []byte) {
	samples := data.View[T](stored)
	for i := 1; i < len(samples); i++ {
		samples[i] += samples[i-1]
	}
}
