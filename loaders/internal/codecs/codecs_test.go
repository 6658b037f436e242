package codecs

import (
	"bytes"
	"testing"
)

// The seeds hold the picture 128, 129: by one literal run, and by the differences 0 and 1 under the codes 0 and 10.
var (
	runLengths = append(append([]byte{1, 0, 0, 0, 64}, make([]byte, 59)...), 1, 128, 129)
	lossless   = []byte("\xff\xd8\xff\xc3\x00\x0b\x08\x00\x01\x00\x02\x01\x01\x11\x00" +
		"\xff\xc4\x00\x15\x00\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01" +
		"\xff\xda\x00\x08\x01\x01\x00\x01\x00\x00\x5f\xff\xd9")
)

func TestOurOwnDecoders(t *testing.T) {
	p, first, second := Picture{2, 1, 1, 1}, make([]byte, 2), make([]byte, 2)
	if p.RLE(first, runLengths) != nil || p.LosslessJPEG(second, lossless) != nil || !bytes.Equal(first, []byte{128, 129}) || !bytes.Equal(first, second) {
		t.Errorf("got %v and %v", first, second)
	}
}

func FuzzOurOwnDecoders(f *testing.F) {
	f.Add(runLengths, uint8(1), uint8(0), uint8(0))
	f.Add(lossless, uint8(1), uint8(0), uint8(0))
	f.Fuzz(func(_ *testing.T, stream []byte, width, height, kind uint8) {
		p := Picture{int(width%16) + 1, int(height%16) + 1, int(kind%4) + 1, 1 << (kind / 4 % 3)}
		_, _ = p.RLE(make([]byte, p.Bytes()), stream), p.LosslessJPEG(make([]byte, p.Bytes()), stream) // any answer but a panic will do
	})
}
