package query

import "vitrine/engine/data"

// resize copies integers to another width, in bytes. They must fit it.
func resize(to []byte, toSize int, from []byte, fromSize int, signed bool) {
	switch {
	case toSize == fromSize:
		copy(to, from)
	case fromSize == 16:
		for i := range len(from) / 16 {
			copy(to[i*toSize:][:toSize], from[i*16:])
		}
	case fromSize == 8:
		resizeFrom[int64, uint64](to, toSize, from, signed)
	case fromSize == 4:
		resizeFrom[int32, uint32](to, toSize, from, signed)
	case fromSize == 2:
		resizeFrom[int16, uint16](to, toSize, from, signed)
	default:
		resizeFrom[int8, uint8](to, toSize, from, signed)
	}
}

func resizeFrom[Signed, Unsigned integer](to []byte, toSize int, from []byte, signed bool) {
	if signed {
		resizeValues(to, toSize, data.View[Signed](from))
	} else {
		resizeValues(to, toSize, data.View[Unsigned](from))
	}
}

func resizeValues[From integer](to []byte, toSize int, from []From) {
	switch toSize {
	case 1:
		convertAll(data.View[uint8](to), from)
	case 2:
		convertAll(data.View[uint16](to), from)
	case 4:
		convertAll(data.View[uint32](to), from)
	case 8:
		convertAll(data.View[uint64](to), from)
	default:
		wide := data.View[data.Int128](to)
		for i, value := range from {
			wide[i] = data.Int128{Lo: uint64(value), Hi: int64(min(value, 0)) >> 63}
		}
	}
}

func convertAll[To, From integer](to []To, from []From) {
	to = to[:len(from)]
	for i, value := range from {
		to[i] = To(value)
	}
}
