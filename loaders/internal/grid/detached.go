package grid

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"vitrine/engine/data"
	"vitrine/internal/progress"
	"vitrine/loaders"
)

// mostHeaderBytes bounds a text header.
const mostHeaderBytes = 16 << 20

// HeaderLines hands the lines of a text header to more, until that returns false, and returns where the next begins.
func HeaderLines(ctx context.Context, src *loaders.Source, more func(line string) bool) (end int64, err error) {
	if first, _, _ := bytes.Cut(src.Head, []byte("\n")); bytes.Count(first, []byte("\r")) > 2 {
		return 0, errors.New("its lines end in a carriage return alone; save it with Unix or Windows line ends")
	}
	content, err := src.Open(ctx)
	if err != nil {
		return 0, err
	}
	defer content.Close()
	lines := bufio.NewReader(io.LimitReader(content, mostHeaderBytes))
	for {
		line, err := lines.ReadString('\n')
		if end += int64(len(line)); !more(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))) || err != nil {
			return end, ctx.Err()
		}
	}
}

// Stored says where and how the samples of a text header are kept.
type Stored struct {
	// Files hold equal shares of the samples. Without any, they follow the header in its own file.
	Files []string
	// Start is where they begin in each file; -1 puts them at its end.
	Start int64
	Lines int   // to skip after Start
	Skip  int64 // bytes to skip after that, once decoded; -1 puts them at the end of what gzip holds
	// Deflated is Gzip or Zlib for samples so compressed. Decode, if set, undoes another encoding.
	Deflated string
	Decode   func(io.Reader) (io.Reader, error)
	Text     bool
}

var numberPattern = regexp.MustCompile(`^([^%]*%\d{0,2}d[^%]*?)\s+(-?\d+)\s+(-?\d+)(\s+-?\d+)?(\s+\d)?$`)

// IsList reports whether the field that names the data files says that they are listed below it.
var IsList = regexp.MustCompile(`(?i)^LIST(\s+\dD?)?$`).MatchString

// DataFiles spells out a header's field that names one file, or numbered ones as "slice%03d.raw 1 40 1".
func DataFiles(field string) []string {
	const most = 1 << 20
	match := numberPattern.FindStringSubmatch(field)
	if match == nil {
		return []string{field}
	}
	var names []string
	numbers := Numbers(strings.Join(match[2:5], " ") + " 1")
	for n, last, step := Count(numbers[0]), Count(numbers[1]), Count(numbers[2]); (last-n)*step >= 0 && len(names) < most; n += step {
		names = append(names, fmt.Sprintf(match[1], n))
	}
	return append(names, field)[:max(len(names), 1)]
}

// Read reads the samples of a header.
func (s Stored) Read(ctx context.Context, header *loaders.Source, layout Layout) (*data.Volume, error) {
	if len(s.Files) == 0 {
		return s.readFile(ctx, header, layout)
	} else if len(s.Files) == 1 {
		return s.readDetached(ctx, header, s.Files[0], layout)
	}
	size, err := layout.Size()
	if err != nil {
		return nil, err
	}
	count := size / int64(layout.Type.Size())
	if count%int64(len(s.Files)) != 0 {
		return nil, fmt.Errorf("its %d samples cannot be shared evenly among its %d data files", count, len(s.Files))
	}
	share := Layout{Dims: [3]int{int(count) / len(s.Files), 1, 1}, Frames: 1, Type: layout.Type, BigEndian: layout.BigEndian}
	layout.BigEndian = false
	return Assemble(ctx, layout, len(s.Files), func(i int, samples []byte) error {
		part, err := s.readDetached(loaders.WithBrick(progress.Quiet(ctx), nil), header, s.Files[i], share)
		if err == nil {
			copy(Share(samples, i, len(s.Files)), part.Samples)
		}
		return err
	})
}

func (s Stored) readDetached(ctx context.Context, header *loaders.Source, name string, layout Layout) (*data.Volume, error) {
	path := strings.ReplaceAll(name, `\`, "/")
	if beside := filepath.Join(filepath.Dir(header.Path), filepath.Base(path)); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(header.Path), path)
	} else if _, err := os.Stat(beside); err == nil {
		path = beside // the two were moved together
	}
	loaders.Needs(ctx, path)
	src, err := loaders.Probe(path)
	if err != nil {
		return nil, fmt.Errorf("its data file %s: %w; put that beside it", name, err)
	}
	if src.Gzipped && s.Deflated == Zlib {
		s.Deflated = Gzip // MetaImage means either
	}
	src.Gzipped = src.Gzipped && s.Decode == nil && s.Deflated == "" && strings.HasSuffix(path, ".gz") // the header knows better than two bytes
	v, err := s.readFile(ctx, src, layout)
	if err != nil {
		return nil, fmt.Errorf("its data file %s: %w", name, err)
	}
	return v, nil
}

func (s Stored) readFile(ctx context.Context, src *loaders.Source, layout Layout) (*data.Volume, error) {
	if size, _ := layout.Size(); s.Start < 0 {
		s.Start = max(src.Size-size, 0)
	} else if s.Skip < 0 {
		s.Skip = int64(gzipLength(src) - uint32(size))
	}
	switch s.Deflated {
	case Gzip:
		s.Decode = func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	case Zlib:
		s.Decode = func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) }
	}
	if s.Decode == nil && !s.Text && s.Lines == 0 {
		return Read(ctx, src, s.Start+s.Skip, layout)
	}
	if s.Deflated != "" && s.Lines == 0 && !src.Gzipped {
		if v := inflateWhole(ctx, src, s.Deflated, s.Start, s.Skip, layout); v != nil {
			return v, nil
		}
	}
	file, err := src.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffered := bufio.NewReaderSize(file, 64<<10)
	_, err = buffered.Discard(int(s.Start))
	for line, skipped := 0, 0; line < s.Lines && err == nil; skipped++ {
		var b byte
		if b, err = buffered.ReadByte(); b == '\n' {
			line++
		} else if skipped > mostHeaderBytes {
			return nil, fmt.Errorf("the lines to skip take more than %d MB, which is the limit", mostHeaderBytes>>20)
		}
	}
	var stream io.Reader = buffered
	if s.Decode != nil && err == nil {
		stream, err = s.Decode(stream)
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, stream, s.Skip)
	}
	if err != nil {
		return nil, streamError(ctx, err)
	} else if s.Text {
		return ReadText(ctx, stream, layout)
	}
	return ReadStream(ctx, stream, layout)
}

// gzipLength returns what the end of a gzip stream says of its content's length, which wraps at 4 GiB.
func gzipLength(src *loaders.Source) uint32 {
	var end [4]byte
	if file, err := os.Open(src.Path); err == nil { // reading the samples reports any fault
		defer file.Close()
		_, _ = file.ReadAt(end[:], src.Size-4)
	}
	return binary.LittleEndian.Uint32(end[:])
}

// HeaderOf returns the header with an extension that belongs to a file of samples by its name, or "".
func HeaderOf(path, extension string) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".bz2")
	if ending := strings.ToLower(filepath.Ext(stem)); ending != ".raw" && ending != ".zraw" {
		return ""
	}
	header := strings.TrimSuffix(stem, filepath.Ext(stem)) + extension
	if _, err := os.Stat(header); err != nil {
		return ""
	}
	return header
}

// Paired makes a format of text headers also take the file of samples that lies beside a header with an extension.
func Paired(name, extension string, isHeader func(*loaders.Source) bool, read func(context.Context, *loaders.Source) (*data.Volume, error)) loaders.Format {
	header := func(src *loaders.Source) string {
		if isHeader(src) {
			return filepath.Clean(src.Path)
		}
		return HeaderOf(filepath.Clean(src.Path), extension)
	}
	return loaders.Format{
		Name: name, Kind: data.KindVolume, Key: header,
		Match: func(src *loaders.Source) loaders.Match { return loaders.SignatureIf(!src.Dir && header(src) != "") },
		Load: func(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
			path := header(sources[0])
			loaders.Needs(ctx, path)
			src, err := loaders.Probe(path)
			if err != nil {
				return nil, err
			}
			return read(ctx, src)
		},
	}
}
