// Package codecs decompresses blocks of samples, mostly through the system's libraries.
package codecs

// #cgo LDFLAGS: -lblosc
// #include <blosc.h>
import "C"

import (
	"errors"
	"unsafe"
)

// ErrDamaged says that compressed data does not give what it should.
var ErrDamaged = errors.New("its compressed data is damaged; copy or export it again")

func address(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// Blosc fills block from a Blosc buffer.
func Blosc(block, packed []byte) error {
	var size C.size_t
	if C.blosc_cbuffer_validate(address(packed), C.size_t(len(packed)), &size) != 0 || int(size) != len(block) ||
		int(C.blosc_decompress_ctx(address(packed), address(block), size, 1)) != len(block) {
		return ErrDamaged
	}
	return nil
}
