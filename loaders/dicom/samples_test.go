package dicom_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
)

const (
	components, colours, columns, bits, signed = 0x00280002, 0x00280004, 0x00280011, 0x00280100, 0x00280103
	table, descriptor, entries                 = 0x00283000, 0x00283002, 0x00283006
	undefined, item, itemEnd, sequenceEnd      = uint32(math.MaxUint32), uint32(0xe000fffe), uint64(0xe00dfffe), uint64(0xe0ddfffe)
)

func us(values ...uint16) string { return "US" + le(values) }

func content(t testing.TB, changes tags) string {
	file, err := os.ReadFile(slice(t, t.TempDir(), "a", changes))
	gridtest.Must(t, err)
	return string(file)
}

// firstRow returns the values of each channel's.
func firstRow(t *testing.T, file string) (values []float64) {
	v := gridtest.Open(t, loaders.Options{}, gridtest.Save(t, t.TempDir(), "a", []byte(file)))
	for i := range v.Frames * v.Dims[0] {
		values = append(values, v.At(i/v.Dims[0], i%v.Dims[0], 0, 0))
	}
	return values
}

// kinds returns files by the first row that they hold.
func kinds(t testing.TB) map[string]string {
	// A sequence of unknown type is implicit, even in an explicit file.
	unknown := le(undefined, item, undefined, uint32(0x11500008), uint32(2)) + "12" + le(itemEnd, sequenceEnd)
	return map[string]string{
		"[0 NaN -1.5]": content(t, tags{bits: us(32), signed: "", 0x7fe00008: "OF" + le([]float32{0, float32(math.NaN()), -1.5, 5: 0})}),
		"[0 0.1 0]":    string(deflated(t, content(t, tags{bits: us(64), signed: "", 0x7fe00009: "OD" + le([]float64{1: 0.1, 5: 0})}))),
		"[-2 3 0]":     content(t, tags{bits: us(32), bitsStored: us(24), pixels: "OW" + le([]uint32{0xfffffe, 0x7000003, 5: 0})}),
		"[10 60000 30]": content(t, tags{
			table: sequence(tags{descriptor: us(3, 0xffff, 16), entries: us(10, 60000, 30)}), pixels: "OW" + le([]int16{-9, 0, 9, 5: 0}),
		}),
		"[7 8 9]": content(t, tags{table: sequence(tags{descriptor: us(3, 0, 8), entries: "OW\x07\x08\x09"}), pixels: "OW" + le([]int16{0, 1, 2, 5: 0})}),
		"[1 1 1]": content(t, tags{0x00191001: "UV" + le(uint64(7)), 0x7fe00001: "OV" + le(uint64(0)), pixels: filled(1)}),
		"[2 2 2]": strings.Replace(content(t, tags{0x00191001: "UNmark", pixels: filled(2)}), le(uint32(4))+"mark", unknown, 1),
		"[254 255 0 24 0 24]": content(t, tags{
			components: us(3), colours: "CSYBR_FULL_422", columns: us(2), bits: us(8), signed: us(0), pixels: "OB" + strings.Repeat("\x4c\x64\x55\xff", 2),
		}),
	}
}

func TestKindsOfSamples(t *testing.T) {
	for want, file := range kinds(t) {
		if got := fmt.Sprint(firstRow(t, file)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBigEndianBytesInWords(t *testing.T) {
	for vr, stored := range map[string]string{"OB": "abcd", "OW": "badc"} {
		file := []byte(opening("1.2.840.10008.1.2.2"))
		for _, attribute := range [][2]uint16{{0x10, 1}, {0x11, 3}, {0x100, 8}} {
			file, _ = binary.Append(file, binary.BigEndian, []uint16{0x28, attribute[0], 'U'<<8 | 'S', 2, attribute[1]})
		}
		if got := firstRow(t, string(file)+"\x7f\xe0\x00\x10"+vr+"\x00\x00\x00\x00\x00\x04"+stored); !slices.Equal(got, []float64{'a', 'b', 'c'}) {
			t.Errorf("%s holds %v", vr, got)
		}
	}
}

func TestAJPEGThatNamesNoColours(t *testing.T) {
	picture := image.NewYCbCr(image.Rect(0, 0, 1, 2), image.YCbCrSubsampleRatio444)
	picture.Y, picture.Cb, picture.Cr = []byte{128, 128}, []byte{96, 96}, []byte{192, 192}
	var stream bytes.Buffer
	gridtest.Must(t, jpeg.Encode(&stream, picture, &jpeg.Options{Quality: 100}))
	stream.Write(make([]byte, stream.Len()%2))
	r, g, b := color.YCbCrToRGB(128, 96, 192)
	for name, want := range map[string][]float64{"RGB": {128, 96, 192}, "YBR_FULL": {float64(r), float64(g), float64(b)}} {
		file := content(t, tags{components: us(3), colours: "CS" + name, columns: us(1), bits: us(8), signed: us(0)})
		file = strings.Replace(file, opening(explicit), opening("1.2.840.10008.1.2.4.50"), 1) +
			"\xe0\x7f\x10\x00OB\x00\x00" + le(undefined, item, uint32(0), item, uint32(stream.Len()), stream.Bytes(), sequenceEnd)
		if got := firstRow(t, file); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, not %v", name, got, want)
		}
	}
}
