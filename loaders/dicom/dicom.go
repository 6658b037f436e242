// Package dicom reads DICOM series: a folder, loose files, a multi-frame file, or a hospital's export.
package dicom

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suyashkumar/dicom/pkg/tag"

	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
)

func init() {
	loaders.Register(loaders.Format{Name: "DICOM", Kind: data.KindVolume, Match: match, Load: load, Key: func(*loaders.Source) string { return "all" }})
}

// match also knows the old files with no preamble, by their first attribute: of group 8, and short.
func match(src *loaders.Source) loaders.Match {
	const preamble = 128
	head := src.Head
	if len(head) < preamble+4 {
		return loaders.No
	} else if string(head[preamble:preamble+4]) == "DICM" {
		return loaders.Refined // the preamble may be a TIFF header
	}
	return loaders.SignatureIf(head[0] == 8 && head[1] == 0 && head[3] == 0 && head[7] == 0 && bytes.Contains(head, []byte("1.2.840.10008.")))
}

// file is one file of a series.
type file struct {
	*loaders.Source
	attributes
	samplesAt int64 // where its plain samples lie, if they were left in the file
}

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	if folder := filepath.Dir(sources[0].Path); len(sources) == 1 && strings.EqualFold(filepath.Base(sources[0].Path), "DICOMDIR") {
		loaders.Needs(ctx, folder)
		sources = filesBeside(folder)
	}
	const surveyShare = 0.2
	files, err := survey(progress.Span(ctx, 0, surveyShare), sources)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(sortIntoSeries(files), opts)
	if err != nil {
		return nil, err
	}
	return readSeries(progress.Span(ctx, surveyShare, 1), chosen)
}

func filesBeside(folder string) (sources []*loaders.Source) {
	for _, path := range slices.Concat(loaders.Split(loaders.Options{}, folder)...) {
		if src, err := loaders.Probe(path); err == nil && match(src) != loaders.No {
			sources = append(sources, src)
		}
	}
	return sources
}

// survey finds the files that hold pictures. Reports and directories, which have none, are passed over.
func survey(ctx context.Context, sources []*loaders.Source) ([]file, error) {
	files := make([]file, len(sources))
	err := parallel.Steps(ctx, len(sources), func(i int) error {
		var err error
		found, samplesAt := parseHead(sources[i])
		if samplesAt == 0 {
			found, err = parse(ctx, sources[i], tag.BitsAllocated)
		}
		files[i] = file{sources[i], found, samplesAt}
		const directory, reports = "1.2.840.10008.1.3.10", "1.2.840.10008.5.1.4.1.1.88."
		if class := found.text(tag.MediaStorageSOPClassUID); err == nil || class == directory || strings.HasPrefix(class, reports) {
			return nil
		}
		return damaged(sources[i], err)
	})
	if err != nil {
		return nil, err
	}
	if files = slices.DeleteFunc(files, func(f file) bool { return f.count(tag.Columns, 0) == 0 }); len(files) == 0 {
		return nil, errors.New("there are no pictures in this DICOM data, only reports or the like")
	}
	return files, nil
}

func damaged(src *loaders.Source, cause error) error {
	return fmt.Errorf("the file %s is damaged or cut short (%w); copy it again, or take it out", filepath.Base(src.Path), cause)
}

// sortIntoSeries also parts what cannot be stacked, such as a scout that was stored with its scan.
func sortIntoSeries(files []file) (series [][]file) {
	seen := map[string]bool{}
	for _, f := range files {
		instance := f.text(tag.SOPInstanceUID) + f.text(tag.ImagePositionPatient) + f.text(tag.InstanceNumber)
		if f.text(tag.SOPInstanceUID) != "" && seen[instance] {
			continue // a copy
		}
		seen[instance] = true
		if i := slices.IndexFunc(series, func(s []file) bool { return stackable(s[0], f) }); i >= 0 {
			series[i] = append(series[i], f)
		} else {
			series = append(series, []file{f})
		}
	}
	slices.SortStableFunc(series, func(a, b []file) int {
		return cmp.Or(cmp.Compare(a[0].count(tag.SeriesNumber, 0), b[0].count(tag.SeriesNumber, 0)), len(b)-len(a))
	})
	return series
}

func stackable(a, b file) bool {
	near := func(x, y float64) bool { return math.Abs(x-y) < 1e-2 }
	return a.text(tag.SeriesInstanceUID) == b.text(tag.SeriesInstanceUID) &&
		a.count(tag.Rows, 0) == b.count(tag.Rows, 0) && a.count(tag.Columns, 0) == b.count(tag.Columns, 0) &&
		slices.EqualFunc(a.numbers(tag.ImageOrientationPatient), b.numbers(tag.ImageOrientationPatient), near) &&
		slices.EqualFunc(a.numbers(tag.PixelSpacing), b.numbers(tag.PixelSpacing), func(x, y float64) bool { return !(math.Abs(x/y-1) > 2e-3) })
}

// choose takes the only series, or the one that the user names by its number or its UID.
func choose(series [][]file, opts loaders.Options) ([]file, error) {
	if len(series) == 1 && opts.Series == "" {
		return series[0], nil
	}
	choice := &loaders.ChoiceError{Cause: fmt.Sprintf("there are %d series here", len(series)), Option: "series"}
	if opts.Series != "" {
		choice.Cause = fmt.Sprintf("there is no series %q here", opts.Series)
	}
	wanted, repeats := opts.Series, map[int]int{}
	for _, files := range series {
		number := files[0].count(tag.SeriesNumber, 0)
		opts.Series = fmt.Sprint(number)
		if repeats[number]++; repeats[number] > 1 {
			opts.Series = fmt.Sprint(number, ".", repeats[number])
		}
		if wanted != "" && (wanted == opts.Series || wanted == files[0].text(tag.SeriesInstanceUID)) {
			return files, nil
		}
		choice.Choices = append(choice.Choices, loaders.Choice{Value: opts.Series, Detail: describe(files), Options: opts})
	}
	return nil, choice
}

func describe(files []file) string {
	first, count := files[0], 0
	for _, f := range files {
		count += max(f.count(tag.NumberOfFrames, 1), 1)
	}
	words := []string{
		strings.TrimSpace(first.text(tag.Modality) + " " + cmp.Or(first.text(tag.SeriesDescription), "without a description")),
		fmt.Sprintf("%s of %d × %d", format.Plural(count, "slice"), first.count(tag.Columns, 0), first.count(tag.Rows, 0)),
	}
	if thickness := first.number(tag.SliceThickness, 0); thickness > 0 {
		words = append(words, format.Number(thickness)+" mm thick")
	}
	if strings.Contains(first.text(tag.ImageType), "LOCALIZER") {
		words = append(words, "scout")
	}
	return strings.Join(words, ", ")
}
