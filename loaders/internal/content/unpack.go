package content

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"vitrine/internal/memory"
	"vitrine/internal/progress"
	"vitrine/loaders"
)

// Watch returns a context for reading a file from start to end, and where it keeps the fraction that has been read.
func Watch(ctx context.Context) (context.Context, *float64) {
	read := new(float64)
	return progress.With(ctx, func(fraction float64) {
		*read = fraction
		progress.Report(ctx, fraction)
	}), read
}

// OpenFile opens a binary file for random access, in memory if it is gzipped.
func OpenFile(ctx context.Context, src *loaders.Source) (*os.File, error) {
	if !src.Gzipped {
		return os.Open(src.Path)
	}
	ctx, read := Watch(ctx)
	stream, err := src.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	descriptor, err := unix.MemfdCreate("unpacked", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	const step = 64 << 20
	file := os.NewFile(uintptr(descriptor), src.Path)
	for size := float64(step); err == nil; size += step {
		if _, err = io.CopyN(file, stream, step); errors.Is(err, io.EOF) {
			return file, nil
		} else if err == nil {
			// The rest is taken to unpack at the same rate, so that a hopeless file is refused early.
			if err = memory.Check(size / *read - size); err != nil {
				err = fmt.Errorf("%w; unpack it first", err)
			}
		}
	}
	return nil, errors.Join(Unreadable(err), file.Close())
}

// Unreadable explains a failure to get at a file's content.
func Unreadable(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut short; copy or download it again")
	}
	return err
}

// No table packs as well as this, but a few megabytes that do would keep a reader busy for hours.
const (
	greatestRatio = 800
	ratioFrom     = 256 << 20
)

// bounded is unpacked content, which fails when it outgrows the packed bytes that were read for it.
type bounded struct {
	io.ReadCloser
	unpacked int64
	packed   func() float64
}

func (b *bounded) Read(p []byte) (int, error) {
	if b.unpacked > ratioFrom && float64(b.unpacked) > greatestRatio*b.packed() {
		return 0, fmt.Errorf("it unpacks to more than %d times its size, which is the limit; if that is as it should be, unpack it first", greatestRatio)
	}
	n, err := b.ReadCloser.Read(p)
	b.unpacked += int64(n)
	return n, err
}
