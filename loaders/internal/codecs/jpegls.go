package codecs

// #cgo LDFLAGS: -lcharls
// #include <charls/charls.h>
import "C"

import (
	"runtime"
)

// Picture is the shape that a compressed picture must have. It is decoded little-endian, with its components side by side.
type Picture struct {
	Width, Height, Components int
	SampleSize                int // 1, 2 or 4 bytes
}

// Bytes returns the size of the decoded picture.
func (p Picture) Bytes() int { return p.Width * p.Height * p.Components * p.SampleSize }

// set stores a sample.
func (p Picture) set(pixels []byte, pixel, component int, value int32) {
	at := (pixel*p.Components + component) * p.SampleSize
	for i := range p.SampleSize {
		pixels[at+i] = byte(value >> (8 * i))
	}
}

// JPEGLS fills pixels from a JPEG-LS stream.
func (p Picture) JPEGLS(pixels, stream []byte) error {
	var pinner runtime.Pinner // the decoder keeps the stream between calls
	defer pinner.Unpin()
	pinner.Pin(address(stream))
	decoder := C.charls_jpegls_decoder_create()
	defer C.charls_jpegls_decoder_destroy(decoder)
	var frame C.charls_frame_info
	var mode C.charls_interleave_mode
	if len(stream) == 0 || C.charls_jpegls_decoder_set_source_buffer(decoder, address(stream), C.size_t(len(stream))) != 0 ||
		C.charls_jpegls_decoder_read_header(decoder) != 0 || C.charls_jpegls_decoder_get_frame_info(decoder, &frame) != 0 ||
		C.charls_jpegls_decoder_get_interleave_mode(decoder, &mode) != 0 {
		return ErrDamaged
	}
	stored := Picture{int(frame.width), int(frame.height), int(frame.component_count), int(frame.bits_per_sample+7) / 8}
	if stored.Width != p.Width || stored.Height != p.Height || stored.Components != p.Components {
		return ErrDamaged
	}
	decoded := pixels
	rearranged := stored != p || p.Components > 1 && mode == C.CHARLS_INTERLEAVE_MODE_NONE
	if rearranged {
		decoded = make([]byte, stored.Bytes())
	}
	if C.charls_jpegls_decoder_decode_to_buffer(decoder, address(decoded), C.size_t(len(decoded)), 0) != 0 {
		return ErrDamaged
	}
	for i, count := 0, p.Width*p.Height; rearranged && i < count*p.Components; i++ {
		value := int32(decoded[i*stored.SampleSize])
		if stored.SampleSize == 2 {
			value |= int32(decoded[2*i+1]) << 8
		}
		if mode == C.CHARLS_INTERLEAVE_MODE_NONE {
			p.set(pixels, i%count, i/count, value)
		} else {
			p.set(pixels, i/p.Components, i%p.Components, value)
		}
	}
	return nil
}
