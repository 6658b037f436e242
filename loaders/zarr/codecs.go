package zarr

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"vitrine/internal/memory"
	"vitrine/loaders/internal/codecs"
	"vitrine/loaders/internal/grid"
)

var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

// buffers is the memory that one chunk passes through.
type buffers []*[]byte

func (b *buffers) take(size int) []byte {
	buffer := spareBuffers.Get().(*[]byte)
	if *b = append(*b, buffer); len(*buffer) < size {
		*buffer = memory.Allocate(int64(size))
	}
	return (*buffer)[:size:size]
}

func (b *buffers) giveBack() {
	for _, buffer := range *b {
		spareBuffers.Put(buffer)
	}
}

var zstandard = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true)) // the options are valid
	return decoder
})

// decode undoes one codec. A compressed chunk must come to size bytes.
func (b *buffers) decode(step codec, layout grid.Layout, stored []byte, size int) (decoded []byte, err error) {
	var stream io.Reader
	switch c, name := step.Configuration, strings.TrimPrefix(step.Name, "numcodecs."); name {
	case "bytes":
		return stored, nil
	case "crc32c":
		return withoutChecksum(stored)
	case "delta":
		if typeName(c.Dtype) != layout.Type.String() || layout.Packing != nil || cmp.Or(c.Astype, c.Dtype) != c.Dtype || strings.HasPrefix(c.Dtype, ">") != layout.BigEndian {
			return nil, errors.New("a delta filter of another type than the array's is not supported; save it without")
		}
		layout.Accumulate(stored)
		return stored, nil
	case "shuffle":
		return b.unshuffle(stored, cmp.Or(c.ElementSize, 4))
	case "blosc":
		decoded = b.take(size)
		return decoded, codecs.Blosc(decoded, stored)
	case "lz4":
		decoded = b.take(size)
		n, err := lz4.UncompressBlock(stored[min(len(stored), 4):], decoded) // after the decoded length
		return decoded[:max(n, 0)], err
	case "zstd":
		return zstandard().DecodeAll(stored, b.take(size)[:0])
	case "gzip":
		stream, err = gzip.NewReader(bytes.NewReader(stored))
	case "zlib":
		stream, err = zlib.NewReader(bytes.NewReader(stored))
	default:
		return nil, fmt.Errorf("the codec %q is not supported; save it with Blosc, Zstandard or gzip", name)
	}
	if err != nil {
		return nil, err
	}
	decoded = b.take(size)
	return decoded, grid.Fill(decoded, stream)
}

// unshuffle takes the first bytes of all elements, then the second and so on, and puts each element together.
func (b *buffers) unshuffle(stored []byte, width int) ([]byte, error) {
	if width < 1 || len(stored) == 0 || len(stored)%width != 0 {
		return nil, codecs.ErrDamaged
	}
	decoded, count := b.take(len(stored)), len(stored)/width
	for place := range width {
		for i, value := range stored[place*count:][:count] {
			decoded[i*width+place] = value
		}
	}
	return decoded, nil
}

func checksumBytes(chain []codec) (size int) {
	for _, step := range chain {
		if strings.TrimPrefix(step.Name, "numcodecs.") == "crc32c" {
			size += crc32.Size
		}
	}
	return size
}

func withoutChecksum(stored []byte) ([]byte, error) {
	end := len(stored) - crc32.Size
	if end < 0 || crc32.Checksum(stored[:end], crc32.MakeTable(crc32.Castagnoli)) != binary.LittleEndian.Uint32(stored[end:]) {
		return nil, codecs.ErrDamaged
	}
	return stored[:end], nil
}
