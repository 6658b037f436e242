package dicom

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"

	"github.com/suyashkumar/dicom/pkg/tag"

	"vitrine/loaders"
)

// The usual file is a header, and then plain samples up to its end. Those are read straight into the volume.

// pixelOpenings start the samples' attribute, with an explicit VR and without. Its length follows.
var pixelOpenings = []string{"\xe0\x7f\x10\x00OW\x00\x00", "\xe0\x7f\x10\x00OB\x00\x00", "\xe0\x7f\x10\x00"}

// parseHead reads such a file's attributes if its header is short, and returns where its samples begin, or else 0.
func parseHead(src *loaders.Source) (found attributes, samplesAt int64) {
	return parsePlain(src, bytes.NewReader(src.Head), src.Head, 0)
}

// parseLong does the same for a long header, of which the attributes that give the samples' size are known.
func parseLong(src *loaders.Source, known attributes) (found attributes, samplesAt int64) {
	file, err := os.Open(src.Path)
	if err != nil {
		return nil, 0 // the other way of reading it says why
	}
	defer file.Close()
	size := float64(known.count(tag.Rows, 0)*known.count(tag.Columns, 0)) * float64(known.count(tag.NumberOfFrames, 1)*known.count(tag.BitsAllocated, 0)/8)
	window := make([]byte, 16)
	from := src.Size - int64(min(size, float64(src.Size))) - int64(len(window))
	if _, err := file.ReadAt(window, from); err != nil {
		return nil, 0
	}
	return parsePlain(src, file, window, from)
}

// parsePlain looks for the samples' opening in a window on the content, which starts at an offset.
func parsePlain(src *loaders.Source, content io.ReaderAt, window []byte, offset int64) (found attributes, samplesAt int64) {
	for _, opening := range pixelOpenings {
		at := bytes.Index(window, []byte(opening))
		start := at + len(opening) + 4
		if src.Gzipped || at < 0 || start > len(window) || offset+int64(start)+int64(binary.LittleEndian.Uint32(window[start-4:])) != src.Size {
			continue
		}
		size := offset + int64(at)
		found, err := parseStream(io.NewSectionReader(content, 0, size), io.NewSectionReader(content, 0, size), size, tag.PixelData)
		if err != nil || found.count(tag.SamplesPerPixel, 1) != 1 || found.count(tag.BitsAllocated, 0) < 8 {
			break
		}
		return found, offset + int64(start)
	}
	return nil, 0
}

func (p *picture) readPlain(pixels []byte) error {
	stored, err := os.Open(p.Path)
	if err != nil {
		return err
	}
	defer stored.Close()
	_, err = stored.ReadAt(pixels, p.samplesAt+int64(p.index*len(pixels)))
	return err
}
