package dicom

import (
	"bufio"
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"

	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

// attributes is a data set, or an item of a sequence.
type attributes []*dicom.Element

const (
	unknownSize    = 1 << 40
	mostAttributes = 1 << 16
)

// parse reads a file's attributes up to one with a tag. On an error it returns those before it.
func parse(ctx context.Context, src *loaders.Source, until tag.Tag) (found attributes, err error) {
	size := src.Size
	if src.Gzipped {
		size = unknownSize
	}
	var passes [2]io.ReadCloser
	for i := range passes {
		if passes[i], err = src.Open(progress.Quiet(ctx)); err != nil {
			return nil, err
		}
		defer passes[i].Close()
	}
	return parseStream(passes[0], passes[1], size, until)
}

// parseStream takes two readers of the same content.
func parseStream(first, content io.Reader, size int64, until tag.Tag) (found attributes, err error) {
	w := walker{content: bufio.NewReader(first), size: size, order: binary.LittleEndian}
	meta, err := w.opening()
	if err != nil {
		return meta, err
	}
	start, syntax := w.at, meta.text(tag.TransferSyntaxUID)
	if _, err := io.CopyN(io.Discard, content, start); err != nil {
		return meta, err
	}
	if syntax == uid.DeflatedExplicitVRLittleEndian {
		content, size = flate.NewReader(content), unknownSize
		w.content, w.size = bufio.NewReader(flate.NewReader(w.content)), unknownSize
	}
	opening, stated := plainOpening(w.adopt(syntax)), size
	end := w.firstUntrue(until)
	if size != unknownSize {
		stated += int64(len(opening)) - start
	}
	content = &mended{io.LimitReader(content, end-start), start, w.mends}
	if found, err = parseTrusted(io.MultiReader(bytes.NewReader(opening), content), stated, until); end < size {
		err = errTooLong
	}
	if samples := found.element(tag.PixelData); w.floats && samples != nil {
		samples.Tag = tag.FloatPixelData // of either width
	}
	return append(meta, found...), err
}

func parseTrusted(content io.Reader, size int64, until tag.Tag) (found attributes, err error) {
	defer parallel.Recover(&err)
	options := []dicom.ParseOption{dicom.AllowUnknownSpecificCharacterSet(), dicom.SkipProcessingPixelDataValue()}
	if until != tag.PixelData {
		options = append(options, dicom.SkipPixelData())
	}
	parser, err := dicom.NewParser(content, size, nil, options...)
	if err != nil {
		return nil, err
	}
	for {
		element, err := parser.Next()
		if errors.Is(err, dicom.ErrorEndOfDICOM) || size == unknownSize && errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return found, err
		}
		if found = append(found, element); element.Tag.Compare(until) >= 0 {
			return found, nil
		} else if len(found) > mostAttributes { // a run of zeros reads as so many empty ones
			return found, errors.New("its attributes do not end")
		}
	}
}

// isBulky tells the samples, and the vendors' private attributes.
func isBulky(element *dicom.Element) bool {
	return element.Tag == tag.PixelData || element.Tag.Group%2 == 1
}

func (a attributes) element(t tag.Tag) *dicom.Element {
	for _, element := range a {
		if element.Tag == t && element.Value != nil {
			return element
		}
	}
	return nil
}

func (a attributes) value(t tag.Tag) any {
	if element := a.element(t); element != nil {
		return element.Value.GetValue()
	}
	return nil
}

func (a attributes) text(t tag.Tag) string {
	texts, _ := a.value(t).([]string)
	if unknown, ok := a.value(t).([]byte); ok { // it has passed through a program that did not know its type
		texts = []string{string(unknown)}
	}
	return strings.Trim(strings.Join(texts, `\`), " \x00")
}

func (a attributes) numbers(t tag.Tag) (numbers []float64) {
	switch values := a.value(t).(type) {
	case []float64:
		return values
	case []int:
		for _, value := range values {
			numbers = append(numbers, float64(value))
		}
		return numbers
	}
	// Some writers follow their locale, and put a comma for the point.
	return grid.Numbers(strings.ReplaceAll(a.text(t), ",", "."))
}

// number returns the first number of an attribute, or else a default.
func (a attributes) number(t tag.Tag, otherwise float64) float64 {
	if numbers := a.numbers(t); len(numbers) > 0 && !math.IsNaN(numbers[0]) {
		return numbers[0]
	}
	return otherwise
}

func (a attributes) count(t tag.Tag, otherwise int) int {
	return grid.Count(a.number(t, float64(otherwise)))
}

// item returns an item of a sequence, or nothing.
func (a attributes) item(t tag.Tag, index int) attributes {
	items, _ := a.value(t).([]*dicom.SequenceItemValue)
	if index >= len(items) {
		return nil
	}
	elements, _ := items[index].GetValue().([]*dicom.Element)
	return elements
}

var functionalGroups = []tag.Tag{
	tag.PlanePositionSequence, tag.PlaneOrientationSequence, tag.PixelMeasuresSequence, tag.PixelValueTransformationSequence,
	tag.FrameContentSequence, tag.SegmentIdentificationSequence,
}

// ofFrame returns a frame's attributes, the most particular first: an enhanced file keeps them in functional groups.
func (a attributes) ofFrame(frame int) (flat attributes) {
	for _, groups := range []attributes{a.item(tag.PerFrameFunctionalGroupsSequence, frame), a.item(tag.SharedFunctionalGroupsSequence, 0)} {
		for _, group := range functionalGroups {
			flat = append(flat, groups.item(group, 0)...)
		}
	}
	return append(append(flat, a...), a.item(tag.DetectorInformationSequence, 0)...)
}
