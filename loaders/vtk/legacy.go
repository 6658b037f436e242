package vtk

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"vitrine/engine/data"
	"vitrine/loaders/internal/grid"
)

// legacy walks through the sections of a legacy file, and over their values.
type legacy struct {
	image
	file     *os.File
	size, at int64
	lines    *bufio.Reader
	text     bool
	onCells  bool
	tuples   int
	first    [3]int // the index of the first point
}

func (l *legacy) seek(to int64) {
	l.at, l.lines = to, bufio.NewReader(io.NewSectionReader(l.file, to, max(l.size-to, 0)))
}

// words returns the next line, or nil at the end.
func (l *legacy) words() []string {
	line, err := l.lines.ReadString('\n')
	if l.at += int64(len(line)); err != nil && line == "" {
		return nil
	}
	return append(strings.Fields(line), "", "", "", "")
}

func scanLegacy(file *os.File) (_ *image, err error) {
	l := &legacy{file: file, image: image{steps: grid.Axes(nil)}}
	if l.size, err = file.Seek(0, io.SeekEnd); err != nil {
		return nil, err
	}
	l.seek(0)
	l.words() // the version
	l.words() // the title
	for words := l.words(); words != nil; words = l.words() {
		if err := l.section(words); err != nil {
			return nil, err
		}
	}
	for axis, index := range l.first {
		l.origin = l.origin.Add(l.steps[axis].Mul(float64(index)))
	}
	return &l.image, nil
}

func (l *legacy) section(words []string) error {
	if at := slices.Index(words, "vtkIdType"); at > 0 {
		words[at] = "int" // in this format, whatever the machine
	}
	numbers := append(grid.Numbers(strings.Join(words[1:], " ")), 0, 0, 0)
	// An array of a FIELD has its name, which may be a keyword, and then its components, tuples and type.
	if _, err := grid.TypeNamed(words[3]); err == nil && grid.Count(numbers[0]) > 0 {
		return l.values(words[0], words[3], grid.Count(numbers[0]), grid.Count(numbers[1]))
	}
	switch keyword := strings.ToUpper(words[0]); keyword {
	case "ASCII":
		l.text = true
	case "DATASET":
		if !strings.EqualFold(words[1], "STRUCTURED_POINTS") {
			return notAGrid(words[1])
		}
	case "DIMENSIONS":
		l.points = [3]int{grid.Count(numbers[0]), grid.Count(numbers[1]), grid.Count(numbers[2])}
	case "EXTENT":
		box, _ := parseExtent(strings.Join(words[1:], " "))
		l.points, l.first = box.points(), box.first
	case "SPACING", "ASPECT_RATIO":
		l.steps = grid.Axes(numbers)
	case "ORIGIN":
		l.origin = grid.Vector(numbers)
	case "POINT_DATA", "CELL_DATA":
		l.onCells, l.tuples = keyword == "CELL_DATA", int(min(max(numbers[0], 0), 1<<40))
	case "SCALARS":
		start := l.at
		if next := l.words(); next == nil || !strings.EqualFold(next[0], "LOOKUP_TABLE") {
			l.seek(start)
		}
		return l.values(words[1], words[2], max(grid.Count(numbers[2]), 1), l.tuples)
	case "COLOR_SCALARS":
		err := l.values(words[1], l.colorType(), grid.Count(numbers[1]), l.tuples)
		if err == nil && l.text && words[1] != "" {
			l.arrays[len(l.arrays)-1].asBytes()
		}
		return err
	case "LOOKUP_TABLE":
		return l.values("", l.colorType(), 4, grid.Count(numbers[1]))
	case "VECTORS", "NORMALS", "TENSORS", "TENSORS6", "GLOBAL_IDS":
		return l.values(words[1], words[2], map[string]int{"VECTORS": 3, "NORMALS": 3, "TENSORS": 9, "TENSORS6": 6, "GLOBAL_IDS": 1}[keyword], l.tuples)
	case "TEXTURE_COORDINATES":
		return l.values(words[1], words[3], grid.Count(numbers[1]), l.tuples)
	case "METADATA": // up to a blank line
		for words != nil && words[0] != "" {
			words = l.words()
		}
	}
	return nil
}

func (l *legacy) colorType() string {
	if l.text {
		return "float"
	}
	return "unsigned_char"
}

// asBytes undoes the way that text holds an array of bytes: as fractions of 255.
func (a *array) asBytes() {
	readFractions := a.read
	a.read = func(ctx context.Context, layout grid.Layout) (*data.Volume, error) {
		v, err := readFractions(ctx, layout)
		if err != nil {
			return nil, err
		}
		fractions := data.View[float32](v.Samples)
		v.Type, v.Samples = data.SampleUint8, make([]byte, len(fractions))
		for i, fraction := range fractions {
			v.Samples[i] = byte(min(max(fraction, 0), 1)*255 + 0.5)
		}
		return v, nil
	}
}

// values passes over an array, and notes it if it has a name and covers the grid.
func (l *legacy) values(name, typeName string, components, tuples int) error {
	typ, err := grid.TypeNamed(typeName)
	if err != nil || components < 1 || components > 1<<16 || tuples < 0 {
		return fmt.Errorf("its array %q of %d × %q cannot be read", name, components, typeName)
	}
	start, count := l.at, int64(components)*int64(tuples)
	if !l.text {
		l.seek(start + count*int64(typ.Size()))
	}
	for l.text && count > 0 {
		words := l.words()
		if words == nil {
			break
		}
		count -= int64(len(words) - 4)
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	if name != "" && tuples == l.tuples {
		l.arrays = append(l.arrays, array{name, typeName, components, l.onCells, func(ctx context.Context, layout grid.Layout) (*data.Volume, error) {
			stored := io.NewSectionReader(l.file, start, max(l.size-start, 0))
			if layout.BigEndian = true; l.text {
				return grid.ReadText(ctx, stored, layout)
			}
			return grid.ReadAt(ctx, stored, layout)
		}})
	}
	return nil
}
