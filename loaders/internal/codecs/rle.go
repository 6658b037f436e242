package codecs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/color"
	"image/jpeg"
)

// RLE fills pixels from DICOM's run-length coding: a PackBits segment for each byte of each component, the highest first.
func (p Picture) RLE(pixels, stream []byte) error {
	const headerSize = 64
	segments := p.Components * p.SampleSize
	if len(stream) < headerSize || int(binary.LittleEndian.Uint32(stream)) != segments || 4*segments >= headerSize {
		return ErrDamaged
	}
	for segment := range segments {
		packed := stream[min(int(binary.LittleEndian.Uint32(stream[4+4*segment:])), len(stream)):]
		at := segment/p.SampleSize*p.SampleSize + p.SampleSize - 1 - segment%p.SampleSize
		for at < len(pixels) {
			if len(packed) < 2 || int8(packed[0]) >= 0 && len(packed) < int(packed[0])+2 {
				return ErrDamaged
			}
			count, step, used := int(packed[0])+1, 1, int(packed[0])+2
			if packed[0] == 128 {
				count, used = 0, 1
			} else if packed[0] > 128 {
				count, step, used = 257-int(packed[0]), 0, 2
			}
			for i := 0; i < count && at < len(pixels); i, at = i+1, at+segments {
				pixels[at] = packed[1+i*step]
			}
			packed = packed[used:]
		}
	}
	return nil
}

// JPEG fills pixels from an ordinary JPEG stream of 8 bits. Its components are RGB already if it says so, or if rgb does and it is silent.
func (p Picture) JPEG(pixels, stream []byte, rgb bool) error {
	config, err := jpeg.DecodeConfig(bytes.NewReader(stream))
	if _, unsupported := errors.AsType[jpeg.UnsupportedError](err); unsupported {
		return errors.New("lossy JPEG of 12 bits is not supported; decompress it first, as with `gdcmconv --raw`")
	} else if err != nil || config.Width != p.Width || config.Height != p.Height {
		return ErrDamaged
	}
	picture, err := jpeg.Decode(bytes.NewReader(stream))
	if err != nil {
		return ErrDamaged
	}
	head, _, _ := bytes.Cut(stream, []byte{0xff, 0xda}) // before its scan; an Adobe marker of less than 14 bytes says nothing
	rgb = rgb && !bytes.Contains(head, []byte("JFIF\x00")) && !bytes.Contains(head, []byte("\x0eAdobe"))
	for pixel := range p.Width * p.Height {
		stored := picture.At(pixel%p.Width, pixel/p.Width)
		c := color.RGBAModel.Convert(stored).(color.RGBA)
		if three, ok := stored.(color.YCbCr); ok && rgb {
			c.R, c.G, c.B = three.Y, three.Cb, three.Cr
		}
		for i, value := range []uint8{c.R, c.G, c.B}[:min(p.Components, 3)] {
			p.set(pixels, pixel, i, int32(value))
		}
	}
	return nil
}
