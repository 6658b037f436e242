// Package content undoes what wraps the content of a table file: compression and text encoding.
package content

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"vitrine/internal/progress"
	"vitrine/loaders"
)

const zipMagic = "PK\x03\x04"

var decompressors = map[string]func(io.Reader) (io.Reader, error){
	"\x28\xb5\x2f\xfd": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	"\xfd7zXZ\x00":     func(r io.Reader) (io.Reader, error) { return xz.NewReader(bufio.NewReader(r)) },
	"BZh":              func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil },
}

type readCloser struct {
	io.Reader
	io.Closer
}

// isPacked reports whether the source's head is yet to be decompressed.
func isPacked(src *loaders.Source) bool {
	for magic := range decompressors {
		if bytes.HasPrefix(src.Head, []byte(magic)) {
			return true
		}
	}
	return bytes.HasPrefix(src.Head, []byte(zipMagic))
}

// Open streams a file's bytes, decompressed.
func Open(ctx context.Context, src *loaders.Source) (io.ReadCloser, error) {
	ctx, read := Watch(ctx)
	stream, err := unpack(ctx, src)
	if err != nil {
		return nil, err
	}
	return &bounded{ReadCloser: stream, packed: func() float64 { return *read * float64(src.Size) }}, nil
}

func unpack(ctx context.Context, src *loaders.Source) (io.ReadCloser, error) {
	if bytes.HasPrefix(src.Head, []byte(zipMagic)) {
		return openZip(ctx, src.Path)
	}
	file, err := src.Open(ctx)
	if err != nil {
		return nil, err
	}
	for magic, decompress := range decompressors {
		if bytes.HasPrefix(src.Head, []byte(magic)) {
			plain, err := decompress(file)
			if err != nil {
				return nil, errors.Join(err, file.Close())
			}
			return readCloser{plain, file}, nil
		}
	}
	return file, nil
}

func openZip(ctx context.Context, path string) (io.ReadCloser, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut short (%w); copy or download it again", err)
	}
	members := slices.DeleteFunc(slices.Clone(archive.File), func(member *zip.File) bool {
		return member.FileInfo().IsDir() || strings.HasPrefix(filepath.Base(member.Name), ".")
	})
	if len(members) != 1 {
		return nil, errors.Join(fmt.Errorf("the archive holds %d files; unpack it", len(members)), archive.Close())
	}
	member, err := members[0].Open()
	if err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	return readCloser{progress.Reader(ctx, member, members[0].FileInfo().Size()), archive}, nil
}

// Extension returns the lower-case extension that stands before any extension of a compression.
func Extension(path string) string {
	extension := filepath.Ext(path)
	if lower := strings.ToLower(extension); !slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz", ".zip"}, lower) {
		return lower
	}
	return Extension(strings.TrimSuffix(path, extension))
}
