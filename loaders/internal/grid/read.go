package grid

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"slices"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
)

// piece is how many bytes one core takes at a time. It is a multiple of every sample size.
const piece = 4 << 20

// Read reads the samples that start at an offset in a source's content, as a volume with unit spacing.
func Read(ctx context.Context, src *loaders.Source, offset int64, layout Layout) (*data.Volume, error) {
	if !src.Gzipped {
		file, err := os.Open(src.Path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return ReadAt(ctx, io.NewSectionReader(file, offset, max(src.Size-offset, 0)), layout)
	}
	if v := inflateWhole(ctx, src, Gzip, 0, offset, layout); v != nil {
		return v, nil
	}
	content, err := src.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if _, err := io.CopyN(io.Discard, content, offset); err != nil {
		return nil, streamError(ctx, err)
	}
	return ReadStream(ctx, content, layout)
}

// ReadAt reads uncompressed samples, on all cores.
func ReadAt(ctx context.Context, stored *io.SectionReader, layout Layout) (*data.Volume, error) {
	size, err := layout.Size()
	if err != nil {
		return nil, err
	}
	if size > stored.Size() {
		return nil, cutShort(size, stored.Size())
	}
	if brick := loaders.BrickOf(ctx); brick != nil {
		return ReadBrick(brick, layout, func(part Layout) (*data.Volume, error) { return readRows(ctx, stored, layout, brick.First, part) })
	}
	samples, err := layout.Allocate()
	if err != nil {
		return nil, err
	}
	var done atomic.Int64
	err = parallel.ForRuns(ctx, len(samples), piece, func(first, end int) error {
		part := samples[first:end]
		if _, err := stored.ReadAt(part, int64(first)); err != nil {
			return err
		}
		layout.makeLittleEndian(part)
		progress.Report(ctx, float64(done.Add(piece))/float64(size))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return layout.volume(samples), nil
}

// ReadStream reads samples from a decompressor, and goes on to its end so that it tests its checksum.
func ReadStream(ctx context.Context, stream io.Reader, layout Layout) (*data.Volume, error) {
	size, err := layout.Size()
	if err != nil {
		return nil, err
	}
	// The buffer grows eightfold as data really arrives, so a lying header reserves little.
	shift := 0
	for size>>shift > 64<<20 {
		shift += 3
	}
	var samples []byte
	for ; shift >= 0; shift -= 3 {
		grown := memory.Allocate(size >> shift)
		have := copy(grown, samples)
		samples = grown
		n, err := io.ReadFull(stream, samples[have:])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, cutShort(size, int64(have+n))
		}
		if err != nil {
			return nil, streamError(ctx, err)
		}
		if shift == 0 {
			break
		} else if err := layout.checkMemory(0); err != nil {
			return nil, err
		}
	}
	if _, err := io.CopyN(io.Discard, stream, piece); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, gzip.ErrHeader) {
		return nil, streamError(ctx, err)
	}
	return layout.finish(ctx, samples)
}

// finish wraps samples as they were stored.
func (l Layout) finish(ctx context.Context, samples []byte) (*data.Volume, error) {
	err := parallel.ForRuns(ctx, len(samples), piece, func(first, end int) error {
		l.makeLittleEndian(samples[first:end])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return l.volume(samples), nil
}

func cutShort(want, have int64) error {
	return fmt.Errorf("it is cut short: its header promises %s bytes of samples and it holds %s; copy or export it again",
		humanize.Comma(want), humanize.Comma(have))
}

func streamError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("its compressed data is damaged (%w); copy or export it again", err)
}

func (l Layout) makeLittleEndian(samples []byte) {
	if !l.BigEndian {
		return
	}
	switch size := l.StoredSize(); size {
	case 1:
	case 2:
		for i, sample := range data.View[uint16](samples) {
			data.View[uint16](samples)[i] = bits.ReverseBytes16(sample)
		}
	case 4:
		for i, sample := range data.View[uint32](samples) {
			data.View[uint32](samples)[i] = bits.ReverseBytes32(sample)
		}
	default:
		for sample := range slices.Chunk(samples, size) {
			slices.Reverse(sample)
		}
	}
}
