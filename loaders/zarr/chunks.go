package zarr

import (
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

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/codecs"
	"vitrine/loaders/internal/grid"
)

// mostFiles bounds the chunks or shards of an array, as each is looked for, also where none was written.
const mostFiles = 1 << 22

var errTooFine = errors.New("save it in larger chunks, or in shards")

// array is the samples being put together, slowest axis first.
type array struct {
	window
	layout  grid.Layout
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
	if axes == nil {
		axes = m.axes()
	}
	layout, err := m.layout(axes)
	if err != nil {
		return nil, err
	}
	fill, err := m.fill(layout)
	if err != nil {
		return nil, fmt.Errorf("its fill value %s is no %s", m.FillValue, layout.Type)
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
	if _, err := layout.Size(); err == nil && product(counts) > mostFiles {
		return nil, fmt.Errorf("it is cut into %d files, and the limit is %d; %w", product(counts), mostFiles, errTooFine)
	}
	return grid.Assemble(ctx, layout, product(counts), func(n int, samples []byte) error {
		indexes := unravel(n, counts)
		for i := range indexes {
			indexes[i] += first[i]
		}
		corner := cornerOf(indexes, chunk, make([]int, len(chunk)))
		if err := (array{w, layout, samples, fill}).putFile(ctx, filepath.Join(folder, m.key(indexes)), m.Codecs, corner, chunk); err != nil {
			return fmt.Errorf("its chunk %s cannot be read: %w", m.key(indexes), err)
		}
		return nil
	})
}

func (a array) putFile(ctx context.Context, path string, chain []codec, corner, chunk []int) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return a.put(ctx, nil, chain, corner, chunk)
	} else if err != nil {
		return err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return err
	}
	return a.put(ctx, io.NewSectionReader(file, 0, stat.Size()), chain, corner, chunk)
}

// put decodes a chunk into its place. A nil one was never written.
func (a array) put(ctx context.Context, source *io.SectionReader, chain []codec, corner, chunk []int) error {
	strides, size := make([]int, len(chunk)), product(chunk)*len(a.fill)
	switch first, _ := a.overlap(corner, chunk); {
	case first == nil:
		return nil
	case source == nil:
		if slices.Max(a.fill) != 0 { // zeros are there already, and take no memory
			a.copyChunk(a.fill, strides, corner, chunk)
		}
		return nil
	case len(chain) == 1 && chain[0].Name == "sharding_indexed":
		return a.putShard(ctx, source, chain[0].Configuration, corner, chunk)
	case slices.ContainsFunc(chain, func(step codec) bool { return step.Name == "sharding_indexed" }):
		return errors.New("codecs around a whole shard are not supported; save it with them inside")
	}
	if err := memory.Check(float64(size) + float64(source.Size())); err != nil {
		return fmt.Errorf("%w; save the array in smaller chunks", err)
	}
	var borrowed buffers
	defer borrowed.giveBack()
	stored := borrowed.take(int(source.Size()))
	_, err := io.ReadFull(source, stored)
	if err != nil {
		return err
	}
	order := make([]int, len(chunk))
	for i := range order {
		order[i] = i
	}
	for i, step := range slices.Backward(chain) {
		if turn := step.Configuration.Order; step.Name == "transpose" && slices.Equal(slices.Sorted(slices.Values(turn)), slices.Sorted(slices.Values(order))) {
			for at, axis := range order {
				order[at] = turn[axis]
			}
		} else if stored, err = borrowed.decode(step, a.layout, stored, size+checksumBytes(chain[:i])); err != nil {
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
	indexes := make([]int, len(chunk))
	for range product(inside[:last]) {
		source, target := 0, 0
		for i, index := range indexes {
			source, target = source+(first[i]-corner[i]+index)*strides[i], target*a.shape[i]+first[i]-a.origin[i]+index
		}
		for i := last - 1; i >= 0; i-- {
			if indexes[i]++; indexes[i] < inside[i] {
				break
			}
			indexes[i] = 0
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
func (a array) putShard(ctx context.Context, shard *io.SectionReader, c configuration, corner, shape []int) error {
	const entrySize = 16
	if !suits(c.ChunkShape, shape) {
		return errors.New("its chunks do not suit the shard")
	}
	counts := tiling(shape, c.ChunkShape)
	indexSize := product(counts)*entrySize + checksumBytes(c.IndexCodecs)
	var order binary.ByteOrder = binary.LittleEndian
	if isBigEndian(c.IndexCodecs) {
		order = binary.BigEndian
	}
	size, at := uint64(shard.Size()), shard.Size()-int64(indexSize)
	if at < 0 {
		return codecs.ErrDamaged
	} else if c.IndexLocation == "start" {
		at = 0
	}
	index := make([]byte, indexSize)
	if _, err := shard.ReadAt(index, at); err != nil {
		return err
	}
	if checksumBytes(c.IndexCodecs) > 0 {
		if _, err := withoutChecksum(index); err != nil {
			return err
		}
	}
	return parallel.Steps(progress.Quiet(ctx), product(counts), func(n int) error {
		var stored *io.SectionReader
		if offset, length := order.Uint64(index[n*entrySize:]), order.Uint64(index[n*entrySize+8:]); offset != math.MaxUint64 {
			if offset > size || length > size-offset {
				return codecs.ErrDamaged
			}
			stored = io.NewSectionReader(shard, int64(offset), int64(length))
		}
		return a.put(ctx, stored, c.Codecs, cornerOf(unravel(n, counts), c.ChunkShape, corner), c.ChunkShape)
	})
}
