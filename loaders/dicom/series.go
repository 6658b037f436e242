package dicom

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/suyashkumar/dicom/pkg/tag"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders/internal/grid"
)

func readSeries(ctx context.Context, files []file) (*data.Volume, error) {
	const parseShare = 0.3
	perFile := make([][]*picture, len(files))
	err := parallel.Steps(progress.Span(ctx, 0, parseShare), len(files), func(i int) error {
		var err error
		perFile[i], err = files[i].pictures(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	pictures := slices.Concat(perFile...)
	first := pictures[0]
	if slices.ContainsFunc(pictures, func(p *picture) bool { return p.shape != first.shape }) {
		return nil, errors.New("its pictures differ in their kind of samples; export them as separate series")
	}
	s := arrange(pictures)
	v, err := s.decode(progress.Span(ctx, parseShare, 1))
	if err != nil {
		return nil, err
	}
	v.Format, v.Notes = "dicom", s.notes
	s.place(v)
	if colours := first.text(tag.PhotometricInterpretation); !slices.Contains(plainColours, colours) {
		v.Notes = append(v.Notes, "The values are shown as they are stored ("+colours+").")
	}
	return v, nil
}

// plainColours are shown as they are meant: as greys that rise with the value, or as RGB.
var plainColours = []string{"", "MONOCHROME2", "RGB", "YBR_FULL", "YBR_FULL_422", "YBR_RCT", "YBR_ICT"}

// pictures reads what the survey left of the file's attributes, and returns its frames or the tiles of its mosaic.
func (f file) pictures(ctx context.Context) (pictures []*picture, err error) {
	if f.samplesAt == 0 {
		f.attributes, f.samplesAt = parseLong(f.Source, f.attributes)
	}
	if f.samplesAt == 0 {
		f.attributes, err = parse(ctx, f.Source, tag.PixelData)
	}
	if err == nil {
		pictures, err = picturesOf(f)
	}
	if err != nil {
		return nil, damaged(f.Source, err)
	}
	if f.isMosaic() && len(pictures) == 1 {
		if pictures, err = pictures[0].tiles(); err != nil {
			return nil, fmt.Errorf("the file %s: %w", filepath.Base(f.Path), err)
		}
	}
	return pictures, nil
}

// decode keeps the stored samples where one scaling holds for all and no slice lies between two pictures.
func (s *stack) decode(ctx context.Context) (*data.Volume, error) {
	first := s.frames[0][0]
	layout := grid.Layout{Dims: [3]int{first.shape.Width, first.shape.Height, len(s.slices)}, Frames: len(s.frames), Channels: first.shape.Components, Type: first.typ}
	asStored := !slices.ContainsFunc(s.slices, func(b blend) bool { return b.toNext > 0 }) &&
		!slices.ContainsFunc(slices.Concat(s.frames...), func(p *picture) bool {
			return p.slope != first.slope || p.intercept != first.intercept || p.typ != first.typ || p.table != nil
		})
	if !asStored {
		layout.Type = data.SampleFloat32
	}
	count := len(s.slices) * len(s.frames)
	v, err := grid.Assemble(ctx, layout, count, func(i int, samples []byte) (err error) {
		pictures, b, slice := s.frames[i/len(s.slices)], s.slices[i%len(s.slices)], grid.Share(samples, i, count)
		if asStored {
			err = pictures[b.picture].decode(slice)
		} else if err = pictures[b.picture].addTo(data.View[float32](slice), 1-b.toNext); err == nil && b.toNext > 0 {
			err = pictures[b.picture+1].addTo(data.View[float32](slice), b.toNext)
		}
		if err != nil {
			return fmt.Errorf("the file %s: %w", filepath.Base(pictures[b.picture].Path), err)
		}
		return nil
	})
	if err == nil && asStored {
		v.Slope, v.Intercept = first.slope, first.intercept
	}
	return v, err
}

// addTo adds the picture's scaled values, times a weight.
func (p *picture) addTo(sum []float32, weight float64) error {
	stored, values := memory.Allocate(int64(p.shape.Bytes())), make([]float64, p.shape.Width)
	if err := p.decode(stored); err != nil {
		return err
	}
	for at := 0; at < len(sum); at += len(values) {
		p.typ.Widen(values, stored[at*p.typ.Size():])
		for i, sample := range values {
			value := sample*p.slope + p.intercept
			if p.table != nil {
				value = p.table.at(sample)
			}
			sum[at+i] += float32(weight * value)
		}
	}
	return nil
}
