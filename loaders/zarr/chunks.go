package zarr

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/codecs"
	"vitrine/loaders/internal/grid"
)

// mostChunkBytes bounds one decoded chunk.
const mostChunkBytes = 4 << 30

// array is the samples being put together, slowest axis first.
type array struct {
	window
	samples []byte
	fill    []byte // one sample
}

func product(lengths []int) int {
	total := 1.0
	for _, length := range lengths {
		total *= float64(length)
	}
	return int(min(total, math.MaxInt64/1024))
}

// tiling returns how many chunks cover a shape along each axis.
func tiling(shape, chunk []int) []int {
	counts := make([]int, len(shape))
	for i := range counts {
		counts[i] = (shape[i] + chunk[i] - 1) / chunk[i]
	}
	return counts
}

// unravel returns the indexes of the nth element of a shape, the last axis running fastest.
func unravel(n int, shape []int) []int {
	indexes := make([]int, len(shape))
	for i, length := range slices.Backward(shape) {
		n, indexes[i] = n/length, n%length
	}
	return indexes
}

func cornerOf(indexes, chunk, within []int) []int {
	corner := slices.Clone(within)
	for i := range corner {
		corner[i] += indexes[i] * chunk[i]
	}
	return corner
}

func readArray(ctx context.Context, folder string, axes []axis) (*data.Volume, error) {
	m, err := readMetadata(folder)
	if err != nil {
		return nil, err
	}
	layout, err := m.layout(axes)
	if err != nil {
		return nil, err
	}
	fill, err := m.fill(layout)
	if err != nil {
		return nil, fmt.Errorf("its fill value %v is no %s", m.FillValue, layout.Type)
	}
	brick := loaders.BrickOf(ctx)
	var v *data.Volume
	if w, ok := windowOf(brick, m.Shape, layout.Dims); ok && layout.Channels <= 1 {
		v, err = grid.ReadBrick(brick, layout, func(part grid.Layout) (*data.Volume, error) { return m.read(ctx, folder, part, w, fill) })
	} else {
		v, err = m.read(ctx, folder, layout, window{make([]int, len(m.Shape)), m.Shape}, fill)
	}
	if err != nil {
		return nil, err
	}
	v.Format, v.Channels = "zarr", m.channels(axes, v)
	return v, nil
}

func (m metadata) read(ctx context.Context, folder string, layout grid.Layout, w window, fill []byte) (*data.Volume, error) {
	chunk := m.Grid.Configuration.ChunkShape
	first, counts := w.chunks(chunk)
	return grid.Assemble(ctx, layout, product(counts), func(n int, samples []byte) error {
		indexes := unravel(n, counts)
		for i := range indexes {
			indexes[i] += first[i]
		}
		stored, err := os.ReadFile(filepath.Join(folder, m.key(indexes)))
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			err = array{w, samples, fill}.put(stored, m.Codecs, cornerOf(indexes, chunk, make([]int, len(chunk))), chunk)
		}
		if err != nil {
			return fmt.Errorf("its chunk %s cannot be read: %w", m.key(indexes), err)
		}
		return nil
	})
}

// put decodes a chunk into its place. A nil one was never written.
func (a array) put(stored []byte, chain []codec, corner, chunk []int) (err error) {
	strides, size := make([]int, len(chunk)), product(chunk)*len(a.fill)
	switch first, _ := a.overlap(corner, chunk); {
	case first == nil:
		return nil
	case stored == nil:
		a.copyChunk(a.fill, strides, corner, chunk)
		return nil
	case len(chain) == 1 && chain[0].Name == "sharding_indexed":
		return a.putShard(stored, chain[0].Configuration, corner, chunk)
	case size > mostChunkBytes:
		return errors.New("it is larger than 4 GB; save the array in smaller chunks")
	}
	order := make([]int, len(chunk))
	for i := range order {
		order[i] = i
	}
	for _, step := range slices.Backward(chain) {
		if step.Name == "transpose" && slices.Equal(slices.Sorted(slices.Values(step.Configuration.Order)), order) {
			order = step.Configuration.Order
		} else if stored, err = decode(step.Name, stored, size); err != nil {
			return err
		}
	}
	if len(stored) != size {
		return fmt.Errorf("it holds %d bytes, not %d", len(stored), size)
	}
	stride := len(a.fill)
	for _, axis := range slices.Backward(order) {
		strides[axis], stride = stride, stride*chunk[axis]
	}
	a.copyChunk(stored, strides, corner, chunk)
	return nil
}

func (a array) copyChunk(from []byte, strides, corner, chunk []int) {
	last, size := len(chunk)-1, len(a.fill)
	first, inside := a.overlap(corner, chunk)
	for row := range product(inside[:last]) {
		source, target := 0, 0
		for i, index := range append(unravel(row, inside[:last]), 0) {
			source, target = source+(first[i]-corner[i]+index)*strides[i], target*a.shape[i]+first[i]-a.origin[i]+index
		}
		line := a.samples[target*size:][:inside[last]*size]
		if strides[last] == size {
			copy(line, from[source:])
			continue
		}
		for x := range inside[last] {
			copy(line[x*size:][:size], from[source+x*strides[last]:])
		}
	}
}

// putShard reads a file of many chunks, which has an index of their offsets and lengths.
func (a array) putShard(shard []byte, c configuration, corner, shape []int) error {
	const entrySize, checksumSize = 16, 4
	if len(c.ChunkShape) != len(shape) || slices.Min(c.ChunkShape) < 1 {
		return errors.New("its chunks do not suit the shard")
	}
	counts := tiling(shape, c.ChunkShape)
	indexSize := product(counts) * entrySize
	if slices.ContainsFunc(c.IndexCodecs, func(step codec) bool { return step.Name == "crc32c" }) {
		indexSize += checksumSize
	}
	if indexSize > len(shard) {
		return io.ErrUnexpectedEOF
	}
	index := shard[len(shard)-indexSize:]
	if c.IndexLocation == "start" {
		index = shard
	}
	for n := range product(counts) {
		var stored []byte
		if offset, length := binary.LittleEndian.Uint64(index[n*entrySize:]), binary.LittleEndian.Uint64(index[n*entrySize+8:]); offset != math.MaxUint64 {
			if offset > uint64(len(shard)) || length > uint64(len(shard))-offset {
				return io.ErrUnexpectedEOF
			}
			stored = shard[offset : offset+length]
		}
		if err := a.put(stored, c.Codecs, cornerOf(unravel(n, counts), c.ChunkShape, corner), c.ChunkShape); err != nil {
			return err
		}
	}
	return nil
}

func decode(name string, stored []byte, size int) (decoded []byte, err error) {
	var stream io.Reader
	switch name = strings.TrimPrefix(name, "numcodecs."); name {
	case "bytes":
		return stored, nil
	case "crc32c":
		return stored[:max(len(stored)-4, 0)], nil
	case "blosc":
		decoded = make([]byte, size)
		return decoded, codecs.Blosc(decoded, stored)
	case "lz4":
		decoded = make([]byte, size)
		n, err := lz4.UncompressBlock(stored[min(len(stored), 4):], decoded) // after the decoded length
		return decoded[:max(n, 0)], err
	case "gzip":
		stream, err = gzip.NewReader(bytes.NewReader(stored))
	case "zlib":
		stream, err = zlib.NewReader(bytes.NewReader(stored))
	case "zstd":
		stream, err = zstd.NewReader(bytes.NewReader(stored), zstd.WithDecoderConcurrency(1))
	default:
		return nil, fmt.Errorf("the codec %q is not supported; save it with Blosc, Zstandard or gzip", name)
	}
	if err != nil {
		return nil, err
	}
	decoded = make([]byte, size)
	return decoded, grid.Fill(decoded, stream)
}
