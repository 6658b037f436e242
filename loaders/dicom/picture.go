package dicom

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"

	"vitrine/engine/data"
	"vitrine/loaders/internal/codecs"
)

// picture is one frame of a file.
type picture struct {
	file
	index            int
	shape            codecs.Picture
	signed           bool
	slope, intercept float64
	stored           []byte // compressed, or else the samples of all the file's frames
	compressed       bool

	// A tile of a mosaic has its samples, and how far it lies from the stated position.
	decoded []byte
	shift   mgl64.Vec3

	turn  [3]float64 // orders the pictures at one place
	place mgl64.Vec3
}

func picturesOf(f file) (pictures []*picture, err error) {
	pixels, ok := f.value(tag.PixelData).(dicom.PixelDataInfo)
	plainBytes := int64(len(pixels.UnprocessedValueData))
	if f.samplesAt > 0 {
		plainBytes = f.Size - f.samplesAt
	} else if !ok {
		return nil, errors.New("it has no pixel data of whole numbers")
	}
	bits, count := f.count(tag.BitsAllocated, 0), max(f.count(tag.NumberOfFrames, 1), 1)
	shape := codecs.Picture{Width: f.count(tag.Columns, 0), Height: f.count(tag.Rows, 0), Components: f.count(tag.SamplesPerPixel, 1), SampleSize: (bits + 7) / 8}
	if !slices.Contains([]int{1, 8, 16, 32}, bits) || shape.Components < 1 || shape.Components > 4 || min(shape.Width, shape.Height) < 1 {
		return nil, fmt.Errorf("it claims %d × %d pixels of %d × %d bits", shape.Width, shape.Height, shape.Components, bits)
	}
	streams := framesOf(pixels, count)
	if needed := float64(count) * float64(shape.Bytes()/shape.SampleSize*bits) / 8; !pixels.IsEncapsulated && float64(plainBytes) < needed ||
		pixels.IsEncapsulated && len(streams) != count {
		return nil, fmt.Errorf("its pixel data does not hold %d whole frames", count)
	}
	for i := range count {
		p := &picture{file: file{f.Source, f.ofFrame(i), f.samplesAt}, index: i, shape: shape, stored: pixels.UnprocessedValueData, compressed: pixels.IsEncapsulated}
		p.signed, p.intercept = f.count(tag.PixelRepresentation, 0) == 1, p.number(tag.RescaleIntercept, 0)
		if p.slope = cmp.Or(p.number(tag.RescaleSlope, 0), p.number(tag.DoseGridScaling, 0), 1); p.compressed {
			p.stored = streams[i]
		}
		pictures = append(pictures, p)
	}
	return pictures, nil
}

// framesOf joins the fragments of compressed data. Where a frame takes several, the next starts with a stream's first marker.
func framesOf(pixels dicom.PixelDataInfo, count int) (streams [][]byte) {
	for _, fragment := range pixels.Frames {
		part := fragment.EncapsulatedData.Data
		starts := bytes.HasPrefix(part, []byte{0xff, 0xd8, 0xff}) || bytes.HasPrefix(part, []byte{0xff, 0x4f, 0xff, 0x51})
		if len(streams) == 0 || len(pixels.Frames) == count || count > 1 && starts {
			streams = append(streams, part)
		} else {
			streams[len(streams)-1] = append(streams[len(streams)-1], part...)
		}
	}
	return streams
}

// decode fills pixels with the stored integers.
func (p *picture) decode(pixels []byte) (err error) {
	if p.decoded != nil {
		copy(pixels, p.decoded)
		return nil
	}
	switch syntax := strings.TrimPrefix(p.text(tag.TransferSyntaxUID), "1.2.840.10008.1.2."); {
	case p.samplesAt > 0:
		err = p.readPlain(pixels)
	case !p.compressed:
		p.copyNative(pixels, syntax == "2")
	case syntax == "5":
		err = p.shape.RLE(pixels, p.stored)
	case syntax == "4.50" || syntax == "4.51":
		err = p.shape.JPEG(pixels, p.stored)
	case syntax == "4.57" || syntax == "4.70":
		err = p.shape.LosslessJPEG(pixels, p.stored)
	case syntax == "4.80" || syntax == "4.81":
		err = p.shape.JPEGLS(pixels, p.stored)
	case slices.Contains([]string{"4.90", "4.91", "4.201", "4.202", "4.203"}, syntax):
		err = p.shape.JPEG2000(pixels, p.stored)
	default:
		return fmt.Errorf("its transfer syntax %s is not supported; decompress it first, as with `gdcmconv --raw`", p.text(tag.TransferSyntaxUID))
	}
	// The bits above those stored may hold anything, an overlay for one.
	if spare := 8*p.shape.SampleSize - p.count(tag.BitsStored, 0); spare > 0 && spare < 8*p.shape.SampleSize {
		switch {
		case p.shape.SampleSize == 2 && p.signed:
			trim(data.View[int16](pixels), spare)
		case p.shape.SampleSize == 2:
			trim(data.View[uint16](pixels), spare)
		case p.shape.SampleSize == 1 && p.signed:
			trim(data.View[int8](pixels), spare)
		case p.shape.SampleSize == 1:
			trim(pixels, spare)
		}
	}
	return err
}

func trim[T int8 | uint8 | int16 | uint16](samples []T, spare int) {
	for i, sample := range samples {
		samples[i] = sample << (spare & 15) >> (spare & 15)
	}
}

func (p *picture) copyNative(pixels []byte, bigEndian bool) {
	size, start := p.shape.SampleSize, p.index*len(pixels)
	switch components := p.shape.Components; {
	case p.count(tag.BitsAllocated, 0) == 1:
		for i := range pixels {
			pixels[i] = p.stored[(start+i)/8] >> ((start + i) % 8) & 1
		}
	case components > 1 && p.count(tag.PlanarConfiguration, 0) == 1:
		plane := len(pixels) / components
		for at := 0; at < len(pixels); at += size {
			copy(pixels[at%plane*components+at/plane*size:][:size], p.stored[start+at:])
		}
	default:
		copy(pixels, p.stored[start:])
	}
	for at := 0; bigEndian && at < len(pixels); at += size {
		slices.Reverse(pixels[at : at+size])
	}
}
