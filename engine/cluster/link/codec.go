package link

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"vitrine/internal/parallel"
)

// A picture travels in strips, which all cores work on. A black one is empty.
const stripRows = 32

// lossless stands in place of a JPEG quality.
const lossless = 0

var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderCRC(false))
		return e // the options are valid
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
		return d // the options are valid
	})
	planePool = sync.Pool{New: func() any { return new([]byte) }}

	errStrip = errors.New("a frame is damaged")
)

func stripCount(size image.Point) int { return (size.Y + stripRows - 1) / stripRows }

func stripOf(picture *image.RGBA, i int) *image.RGBA {
	area := image.Rect(0, i*stripRows, picture.Rect.Dx(), min(i*stripRows+stripRows, picture.Rect.Dy()))
	return &image.RGBA{Pix: picture.Pix[area.Min.Y*picture.Stride : area.Max.Y*picture.Stride], Stride: picture.Stride, Rect: area}
}

var blackRow = slices.Repeat([]byte{0, 0, 0, 255}, MostSide)

func isBlack(strip *image.RGBA) bool {
	for row := range slices.Chunk(strip.Pix, strip.Stride) {
		if !bytes.Equal(row, blackRow[:len(row)]) {
			return false
		}
	}
	return true
}

func encode(picture *image.RGBA, quality int) ([][]byte, error) {
	strips := make([][]byte, stripCount(picture.Rect.Size()))
	return strips, parallel.For(context.Background(), len(strips), func(i int) error {
		switch strip := stripOf(picture, i); {
		case isBlack(strip):
		case quality == lossless:
			withPlanes(strip, func(planes []byte) {
				predict(strip.Pix, planes)
				strips[i] = packer().EncodeAll(planes, nil)
			})
		default:
			var packed bytes.Buffer
			err := jpeg.Encode(&packed, strip, &jpeg.Options{Quality: quality})
			strips[i] = packed.Bytes()
			return err
		}
		return nil
	})
}

func decode(strips [][]byte, size image.Point, isLossless bool) (*image.RGBA, error) {
	picture := image.NewRGBA(image.Rectangle{Max: size})
	return picture, parallel.For(context.Background(), len(strips), func(i int) (err error) {
		switch strip := stripOf(picture, i); {
		case len(strips[i]) == 0:
			for row := range slices.Chunk(strip.Pix, strip.Stride) {
				copy(row, blackRow)
			}
		case isLossless:
			withPlanes(strip, func(planes []byte) {
				if got, failure := unpacker().DecodeAll(strips[i], planes[:0]); failure != nil || len(got) != len(planes) {
					err = errStrip
				} else {
					restore(got, strip.Pix)
				}
			})
		default:
			err = decodeJPEG(strips[i], strip)
		}
		return err
	})
}

func decodeJPEG(packed []byte, strip *image.RGBA) error {
	if config, err := jpeg.DecodeConfig(bytes.NewReader(packed)); err != nil || image.Pt(config.Width, config.Height) != strip.Rect.Size() {
		return errStrip
	}
	decoded, err := jpeg.Decode(bytes.NewReader(packed))
	if err != nil {
		return errStrip
	}
	draw.Draw(strip, strip.Rect, decoded, image.Point{}, draw.Src)
	return nil
}

func withPlanes(strip *image.RGBA, use func(planes []byte)) {
	room, length := planePool.Get().(*[]byte), len(strip.Pix)/4*3
	defer planePool.Put(room)
	*room = slices.Grow((*room)[:0], length)
	use((*room)[:length])
}

// predict turns pixels into planes of small numbers: green, and red and blue less green, each as the change from the left.
func predict(rgba, planes []byte) {
	n := len(planes) / 3
	reds, greens, blues := planes[:n], planes[n:][:n], planes[2*n:][:n]
	var r, g, b byte
	for i := range n {
		p := rgba[4*i : 4*i+3]
		reds[i], greens[i], blues[i] = p[0]-p[1]-r, p[1]-g, p[2]-p[1]-b
		r, g, b = p[0]-p[1], p[1], p[2]-p[1]
	}
}

func restore(planes, rgba []byte) {
	n := len(planes) / 3
	reds, greens, blues := planes[:n], planes[n:][:n], planes[2*n:][:n]
	var r, g, b byte
	for i := range n {
		r, g, b = r+reds[i], g+greens[i], b+blues[i]
		p := rgba[4*i : 4*i+4]
		p[0], p[1], p[2], p[3] = r+g, g, b+g, 255
	}
}
