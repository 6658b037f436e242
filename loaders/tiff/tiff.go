// Package tiff reads TIFF stacks through libtiff: plain, BigTIFF, ImageJ, OME, MetaMorph, and folders of slices. It reads Zeiss LSM itself.
package tiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/content"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(loaders.Format{Name: "TIFF", Kind: data.KindVolume, Key: sliceKey, Load: load, Match: func(src *loaders.Source) loaders.Match {
		return loaders.SignatureIf(isTIFF(src))
	}})
}

func isTIFF(src *loaders.Source) bool {
	return slices.Contains([]string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, string(src.Head[:min(len(src.Head), 4)]))
}

var (
	numbered = regexp.MustCompile(`[a-z]*\d+`)
	channel  = regexp.MustCompile(`^(c|ch|chan|channel|w)\d`)
	depth    = regexp.MustCompile(`(^|[^a-z])z\d`)
	digits   = regexp.MustCompile(`\d+`)
)

// sliceKey gathers an OME set, and the files of one page whose names differ only in numbers, unless those count channels, or times beside z.
func sliceKey(src *loaders.Source) string {
	h, err := open(src.Path)
	if err != nil {
		return ""
	}
	defer h.close()
	if o, err := parseOME(src.Path, h.description()); err != nil || len(o.Images) > 0 {
		return o.setOf(src.Path)
	} else if _, truncated := h.shape().described(h.description()); !h.isLast() || truncated || isSTK(src.Path) {
		return ""
	}
	name := strings.ToLower(filepath.Base(src.Path))
	return fmt.Sprint(filepath.Dir(src.Path), h.shape(), numbered.ReplaceAllStringFunc(name, func(part string) string {
		if channel.MatchString(part) || part[0] == 't' && depth.MatchString(name) {
			return part
		}
		return digits.ReplaceAllString(part, "#")
	}))
}

// naturally orders names so that 9 comes before 10.
func naturally(a, b *loaders.Source) int {
	padded := func(src *loaders.Source) string {
		return digits.ReplaceAllStringFunc(filepath.Base(src.Path), func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	return strings.Compare(padded(a), padded(b))
}

// page is a picture in a file. An offset of 0 is the file's first.
type page struct {
	path    string
	offset  uint64
	plainAt int64 // where its samples lie, if it is known that they need no decoding
}

// stack is pages in the order of the volume: z runs fastest, then the channels, then time.
type stack struct {
	shape           shape
	pages           []page
	depth, channels int
	spacing         []float64
	units           [3]string
	zero            mgl64.Vec3 // the voxel at the world's origin
	notes           []string
}

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	sources = slices.SortedFunc(slices.Values(sources), naturally)
	path := sources[0].Path
	file, err := content.OpenFile(ctx, sources[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	first := firstDirectory(file)
	if first.isLSM() && len(sources) == 1 {
		return first.readLSM(ctx)
	} else if sources[0].Gzipped { // libtiff needs to seek
		path = fmt.Sprint("/proc/self/fd/", file.Fd())
	}
	h, err := open(path)
	if err != nil {
		return nil, err
	}
	defer h.close()
	description := h.description()
	if !h.toFirstPicture() {
		return nil, errDamaged
	}
	s, description := &stack{shape: h.shape(), channels: 1}, cmp.Or(description, h.description())
	s.scale(h, description)
	if h.isDeep() {
		return nil, errors.New("its pages have a depth of their own; save it with a page for each slice")
	}
	ome, err := parseOME(sources[0].Path, description)
	if err != nil {
		return nil, err
	}
	if len(ome.Images) == 0 && strings.Contains(description, "<OME") {
		s.notes = append(s.notes, "Its OME description cannot be read, so all its pages are taken as slices.")
	}
	order, truncated := s.shape.described(description)
	if count, spacing, unit := first.stk(); count > 0 && len(ome.Images) == 0 {
		if spacing != nil {
			s.spacing, s.units = spacing, [3]string{unit}
		}
		if count > 1 && h.isLast() {
			order, truncated = newPlanes(map[byte]int{'Z': count}, "Z"), true
		}
	}
	if truncated && h.isLast() && h.isCompressed() {
		return nil, errors.New("one compressed page stands for all its planes, as in a compressed MetaMorph stack; save it uncompressed")
	}
	contiguous, start, bigEndian := truncated && h.isLast(), h.firstSampleAt(), h.isBigEndian()
	if len(ome.Images) > 0 {
		err = s.fromOME(ctx, ome, path, opts)
	} else if err = s.fromPages(h, path, sources[1:]); err == nil && !contiguous {
		s.fold(order)
	}
	var v *data.Volume
	if err == nil && contiguous {
		v, err = s.readContiguous(ctx, sources[0], order, start, bigEndian)
	} else if err == nil {
		v, err = s.read(ctx, bigEndian)
	}
	if err != nil {
		return nil, err
	}
	v.Format, v.Notes, v.Channels = "tiff", s.notes, s.channels*max(v.Channels, 1)
	calibrate(v, description)
	if s.spacing != nil {
		s.place(v)
	}
	return v, nil
}

// fromPages takes the pages that are like the first, from the one that h is at, and then the first of each further file.
func (s *stack) fromPages(h handle, path string, more []*loaders.Source) error {
	others := 0
	for {
		if h.shape() == s.shape {
			s.pages = append(s.pages, page{path, h.offset(), h.plainAt(s.shape)})
		} else if !h.isThumbnail() {
			others++
		}
		if h.isLast() {
			break
		} else if !h.next() {
			return errDamaged
		}
	}
	for _, src := range more {
		s.pages = append(s.pages, page{path: src.Path})
	}
	if s.depth = len(s.pages); others > 0 {
		s.notes = append(s.notes, fmt.Sprintf("Pages of another size or type than the first were left out: %d.", others))
	}
	return nil
}

// readPlain reads pages of one file that all need no decoding.
func (s *stack) readPlain(ctx context.Context, layout grid.Layout) (*data.Volume, error) {
	file, err := os.Open(s.pages[0].path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return grid.Assemble(ctx, layout, len(s.pages), func(i int, samples []byte) error {
		if _, err := file.ReadAt(grid.Share(samples, i, len(s.pages)), s.pages[i].plainAt); err != nil {
			return fmt.Errorf("slice %d: %w", i+1, errDamaged)
		}
		return nil
	})
}

// read gives each core runs of pages, so that a file is seldom opened.
func (s *stack) read(ctx context.Context, bigEndian bool) (*data.Volume, error) {
	layout, err := s.shape.layout()
	if err != nil {
		return nil, err
	}
	layout.Dims[2], layout.Frames = s.depth, len(s.pages)/s.depth
	if !slices.ContainsFunc(s.pages, func(p page) bool { return p.plainAt == 0 }) {
		layout.BigEndian = bigEndian
		return s.readPlain(ctx, layout)
	}
	runs, done := min(4*parallel.Cores, len(s.pages)), atomic.Int64{}
	return grid.Assemble(progress.Quiet(ctx), layout, runs, func(run int, samples []byte) (err error) {
		var h handle
		opened := ""
		defer func() {
			if opened != "" {
				h.close()
			}
		}()
		for i := run * len(s.pages) / runs; i < (run+1)*len(s.pages)/runs; i++ {
			p := s.pages[i]
			if p.path != opened {
				if opened != "" {
					h.close()
				}
				opened = ""
				if h, err = open(p.path); err != nil {
					return fmt.Errorf("%s: %w", filepath.Base(p.path), err)
				}
				opened = p.path
			}
			if err := cmp.Or(ctx.Err(), h.read(cmp.Or(p.offset, h.offset()), s.shape, grid.Share(samples, i, len(s.pages)))); err != nil {
				return fmt.Errorf("slice %d: %w", i+1, err)
			}
			progress.Report(ctx, float64(done.Add(1))/float64(len(s.pages)))
		}
		return nil
	})
}
