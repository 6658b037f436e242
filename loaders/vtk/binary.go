package vtk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/loaders/internal/grid"
)

var errDamaged = errors.New("its data is damaged or cut short; copy or export it again")

// unbase decodes base64 up to the first thing that is none. VTK pads in the middle, where it joins a header to its data.
func unbase(ctx context.Context, encoded *io.SectionReader) (*io.SectionReader, error) {
	most := encoded.Size()/4*3 + 3
	if err := memory.Check(float64(most)); err != nil {
		return nil, err
	}
	decoded, room := memory.Allocate(most)[:0], make([]byte, min(encoded.Size()+4, 1<<20))
	for held, failure := 0, error(nil); failure == nil && ctx.Err() == nil; { // what is missing shows as data cut short
		var n int
		n, failure = io.ReadFull(encoded, room[held:])
		text := room[:0]
		for _, b := range room[:held+n] {
			if b > ' ' {
				text = append(text, b)
			}
		}
		for len(text) >= 4 {
			end := len(text) &^ 3
			if padding := bytes.IndexByte(text[:end], '='); padding >= 0 {
				end = padding&^3 + 4
			}
			var err error
			if decoded, err = base64.StdEncoding.AppendDecode(decoded, text[:end]); err != nil {
				failure, end = err, len(text)
			}
			text = text[end:]
		}
		held = copy(room, text)
	}
	return io.NewSectionReader(bytes.NewReader(decoded), 0, int64(len(decoded))), ctx.Err()
}

func (d *document) readBinary(ctx context.Context, stored *io.SectionReader, layout grid.Layout) (*data.Volume, error) {
	var order binary.ByteOrder = binary.LittleEndian
	if layout.BigEndian {
		order = binary.BigEndian
	}
	word := make([]byte, 4, 8)
	if d.root["header_type"] == "UInt64" {
		word = word[:8]
	}
	at := int64(0)
	next := func() int64 {
		if _, err := stored.ReadAt(word, at); err != nil {
			return -1
		}
		if at += int64(len(word)); len(word) == 4 {
			return int64(order.Uint32(word))
		}
		return int64(order.Uint64(word))
	}
	blocks := next()
	if d.root["compressor"] == "" {
		return grid.ReadAt(ctx, io.NewSectionReader(stored, at, stored.Size()-at), layout)
	}
	blockSize, _ := next(), next() // the last block's size follows from the grid's
	if blocks < 1 || blocks > stored.Size()/4 || blockSize < 1 || blockSize > 1<<32 {
		return nil, errDamaged
	}
	starts := []int64{at + blocks*int64(len(word))}
	for range blocks {
		size := next()
		if starts = append(starts, starts[len(starts)-1]+size); size < 0 || size > stored.Size() || starts[len(starts)-1] > stored.Size() {
			return nil, errDamaged
		}
	}
	if size, err := layout.Size(); err != nil || size > blocks*blockSize || size <= (blocks-1)*blockSize {
		return nil, cmp.Or(err, errDamaged)
	}
	return grid.Assemble(ctx, layout, int(blocks), func(i int, samples []byte) error {
		packed := make([]byte, starts[i+1]-starts[i])
		defer memory.Dropped(len(packed))
		if _, err := stored.ReadAt(packed, starts[i]); err != nil {
			return errDamaged
		}
		return d.inflate(samples[int64(i)*blockSize:min(int64(i+1)*blockSize, int64(len(samples)))], packed)
	})
}

func (d *document) inflate(block, packed []byte) (err error) {
	var stream io.Reader
	switch compressor := d.root["compressor"]; compressor {
	case "vtkZLibDataCompressor":
		stream, err = zlib.NewReader(bytes.NewReader(packed))
	case "vtkLZMADataCompressor":
		stream, err = xz.NewReader(bytes.NewReader(packed))
	case "vtkLZ4DataCompressor":
		if n, err := lz4.UncompressBlock(packed, block); err != nil || n != len(block) {
			return errDamaged
		}
		return nil
	default:
		return fmt.Errorf("its compressor %q is not supported; save it with zlib, LZ4 or LZMA", compressor)
	}
	if err != nil || grid.Fill(block, stream) != nil {
		return errDamaged
	}
	return nil
}
