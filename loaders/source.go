package loaders

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/gzip"

	"vitrine/internal/progress"
)

// headSize is how much of a file its format is told by.
const headSize = 16 << 10

// Source is a file or folder about to be read.
type Source struct {
	Path    string
	Dir     bool
	Size    int64  // on disk
	Gzipped bool   // Head and Open undo it
	Head    []byte // the start of the content
}

// Probe looks at the start of a file. Its errors give the cause without the path.
func Probe(path string) (*Source, error) {
	src, err := probe(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	return src, err
}

func probe(path string) (*Source, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	src := &Source{Path: path, Dir: stat.IsDir(), Size: stat.Size()}
	if src.Dir {
		return src, nil
	}
	if !stat.Mode().IsRegular() {
		return nil, errors.New("it is a pipe or a device; save its content to a file first")
	}
	if err := src.readHead(); err != nil {
		return nil, err
	}
	if src.Gzipped = bytes.HasPrefix(src.Head, []byte{0x1f, 0x8b, 8}); src.Gzipped {
		if err := src.readHead(); err != nil && len(src.Head) == 0 {
			return nil, fmt.Errorf("its gzip stream is damaged: %w", err)
		}
	}
	return src, nil
}

func (s *Source) readHead() error {
	s.Head = nil
	content, err := s.Open(context.Background())
	if err != nil {
		return err
	}
	defer content.Close()
	head := bytes.NewBuffer(make([]byte, 0, min(s.Size, headSize)+bytes.MinRead))
	_, err = head.ReadFrom(io.LimitReader(content, headSize))
	s.Head = head.Bytes()
	return err
}

// Open streams the content from its start, reporting progress to ctx and stopping when it is cancelled.
func (s *Source) Open(ctx context.Context) (io.ReadCloser, error) {
	file, err := os.Open(s.Path)
	if err != nil {
		return nil, err
	}
	content := progress.Reader(ctx, file, s.Size)
	if s.Gzipped {
		if content, err = gzip.NewReader(bufio.NewReaderSize(content, 64<<10)); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return struct {
		io.Reader
		io.Closer
	}{content, file}, nil
}
