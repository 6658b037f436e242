package zarr

import (
	"bytes"
	"encoding/binary"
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
func (b *buffers) decode(name string, stored []byte, size int) (decoded []byte, err error) {
	var stream io.Reader
	switch name = strings.TrimPrefix(name, "numcodecs."); name {
	case "bytes":
		return stored, nil
	case "crc32c":
		return withoutChecksum(stored)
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

func withoutChecksum(stored []byte) ([]byte, error) {
	end := len(stored) - crc32.Size
	if end < 0 || crc32.Checksum(stored[:end], crc32.MakeTable(crc32.Castagnoli)) != binary.LittleEndian.Uint32(stored[end:]) {
		return nil, codecs.ErrDamaged
	}
	return stored[:end], nil
}
