package dicom

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"

	"vitrine/engine/data"
	"vitrine/loaders/internal/codecs"
	"vitrine/loaders/internal/grid"
)

// picture is one frame of a file.
type picture struct {
	file
	index            int
	shape            codecs.Picture
	typ              data.SampleType
	slope, intercept float64
	table            *table // takes their place, if there is one
	stored           []byte // compressed, or else the samples of all the file's frames
	compressed       bool

	// A tile of a mosaic has its samples, and how far it lies from the stated position.
	decoded []byte
	shift   mgl64.Vec3

	turn  [3]float64 // orders the pictures at one place
	place mgl64.Vec3
}

func picturesOf(f file) (pictures []*picture, err error) {
	floats := f.value(tag.FloatPixelData)
	pixels, ok := f.value(tag.PixelData).(dicom.PixelDataInfo)
	if !ok {
		pixels, ok = floats.(dicom.PixelDataInfo)
	}
	plainBytes := int64(len(pixels.UnprocessedValueData))
	if f.samplesAt > 0 {
		plainBytes = f.Size - f.samplesAt
	} else if !ok {
		return nil, errors.New("it has no pixel data")
	}
	bits, count := f.count(tag.BitsAllocated, 0), max(f.count(tag.NumberOfFrames, 1), 1)
	shape := codecs.Picture{Width: f.count(tag.Columns, 0), Height: f.count(tag.Rows, 0), Components: f.count(tag.SamplesPerPixel, 1), SampleSize: (bits + 7) / 8}
	typ, err := grid.Integers(shape.SampleSize, f.count(tag.PixelRepresentation, 0) == 1)
	if floats != nil {
		typ, err = grid.TypeNamed(fmt.Sprint("float", bits))
	}
	if err != nil || bits != 1 && bits%8 != 0 || shape.Components < 1 || shape.Components > 4 || min(shape.Width, shape.Height) < 1 {
		return nil, fmt.Errorf("it claims %d × %d pixels of %d × %d bits", shape.Width, shape.Height, shape.Components, bits)
	}
	streams, needed := framesOf(pixels, count), float64(count)*float64(shape.Bytes()/shape.SampleSize*bits)/8
	if f.text(tag.PhotometricInterpretation) == "YBR_FULL_422" && !pixels.IsEncapsulated && bits == 8 && float64(plainBytes) < needed {
		pixels.UnprocessedValueData = withAllColours(pixels.UnprocessedValueData)
		plainBytes = int64(len(pixels.UnprocessedValueData))
	}
	if !pixels.IsEncapsulated && float64(plainBytes) < needed ||
		pixels.IsEncapsulated && len(streams) != count {
		return nil, fmt.Errorf("its pixel data does not hold %d whole frames", count)
	}
	if f.text(tag.TransferSyntaxUID) == uid.ExplicitVRBigEndian {
		f.swapBytes(pixels.UnprocessedValueData, shape.SampleSize)
	}
	table, err := f.modalityTable()
	if err != nil {
		return nil, err
	}
	for i := range count {
		p := &picture{file: file{f.Source, f.ofFrame(i), f.samplesAt}, index: i, shape: shape, typ: typ, table: table, stored: pixels.UnprocessedValueData, compressed: pixels.IsEncapsulated}
		p.intercept = p.number(tag.RescaleIntercept, 0)
		if p.slope = cmp.Or(p.number(tag.RescaleSlope, 0), p.number(tag.DoseGridScaling, 0), 1); p.compressed {
			p.stored = streams[i]
		}
		pictures = append(pictures, p)
	}
	return pictures, nil
}

// swapBytes makes big-endian samples little-endian. Bytes that are stored in words come in swapped pairs.
func (a attributes) swapBytes(stored []byte, size int) {
	if samples := a.element(tag.PixelData); samples != nil && samples.RawValueRepresentation == "OW" {
		size = max(size, 2)
	}
	for sample := range slices.Chunk(stored, size) {
		slices.Reverse(sample)
	}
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

// decode fills pixels with the stored samples, and colours as RGB.
func (p *picture) decode(pixels []byte) (err error) {
	if p.decoded != nil {
		copy(pixels, p.decoded)
		return nil
	}
	colours := p.text(tag.PhotometricInterpretation)
	switch syntax := strings.TrimPrefix(p.text(tag.TransferSyntaxUID), "1.2.840.10008.1.2."); {
	case p.samplesAt > 0:
		err = p.readPlain(pixels)
	case !p.compressed:
		p.copyNative(pixels)
	case syntax == "5":
		err = p.shape.RLE(pixels, p.stored)
	case syntax == "4.50" || syntax == "4.51":
		return p.shape.JPEG(pixels, p.stored, colours == "RGB")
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
		if trim := trimmers[p.typ]; trim != nil {
			trim(pixels, spare)
		}
	}
	if strings.HasPrefix(colours, "YBR_FULL") && p.shape.Components == 3 && p.typ == data.SampleUint8 {
		for c := range slices.Chunk(pixels, 3) {
			c[0], c[1], c[2] = color.YCbCrToRGB(c[0], c[1], c[2])
		}
	}
	return err
}

var trimmers = map[data.SampleType]func([]byte, int){
	data.SampleInt8: trim[int8], data.SampleUint8: trim[uint8], data.SampleInt16: trim[int16], data.SampleUint16: trim[uint16],
	data.SampleInt32: trim[int32], data.SampleUint32: trim[uint32], data.SampleInt64: trim[int64], data.SampleUint64: trim[uint64],
}

func trim[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64](pixels []byte, spare int) {
	samples := data.View[T](pixels)
	for i, sample := range samples {
		samples[i] = sample << (spare & 63) >> (spare & 63)
	}
}

// withAllColours gives each pixel the colour that it shares with its neighbour.
func withAllColours(pairs []byte) []byte {
	all := make([]byte, 0, len(pairs)/2*3)
	for pair := range slices.Chunk(pairs[:len(pairs)&^3], 4) {
		all = append(all, pair[0], pair[2], pair[3], pair[1], pair[2], pair[3])
	}
	return all
}

func (p *picture) copyNative(pixels []byte) {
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
}
