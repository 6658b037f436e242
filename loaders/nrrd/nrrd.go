// Package nrrd reads NRRD volumes, with the header attached or detached.
package nrrd

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(grid.Paired("NRRD", ".nhdr", func(src *loaders.Source) bool {
		return bytes.HasPrefix(bytes.TrimPrefix(src.Head, []byte("\ufeff")), []byte("NRRD00"))
	}, read))
}

// header holds the fields by their names, in lower case and without spaces.
type header struct {
	fields map[string]string
	listed []string // the lines after "data file: LIST"
	end    int64
}

func read(ctx context.Context, src *loaders.Source) (v *data.Volume, err error) {
	h := header{fields: map[string]string{}}
	h.end, err = grid.HeaderLines(ctx, src, func(line string) bool {
		if grid.IsList(h.fields["datafile"]) && line != "" {
			h.listed = append(h.listed, line)
		} else if name, value, ok := strings.Cut(line, ":"); ok && !strings.HasPrefix(value, "=") {
			h.fields[strings.ToLower(strings.ReplaceAll(name, " ", ""))] = strings.TrimSpace(value)
		}
		return line != ""
	})
	if err != nil {
		return nil, err
	}
	layout, spatial, err := h.layout()
	if err != nil {
		return nil, err
	}
	stored, err := h.stored()
	if err != nil {
		return nil, err
	}
	if v, err = stored.Read(ctx, src, layout); err != nil {
		return nil, err
	}
	v.Format = "nrrd"
	h.place(v, spatial)
	return v, nil
}

var directionPattern = regexp.MustCompile(`\([^)]*\)|\S+`)

func (h header) directions() []string {
	return directionPattern.FindAllString(h.fields["spacedirections"], -1)
}

// layout also returns the first of the axes that run through space. Those before it hold channels.
func (h header) layout() (layout grid.Layout, spatial int, err error) {
	if layout.Type, err = grid.TypeNamed(h.fields["type"]); err != nil {
		return layout, 0, err
	}
	var sizes []int
	var inSpace []bool
	kinds, directions := strings.Fields(strings.ToLower(h.fields["kinds"])), h.directions()
	spacings := grid.Numbers(h.fields["spacings"])
	if len(kinds) == 0 && len(spacings) > 2 && math.IsNaN(spacings[0]) && !math.IsNaN(spacings[1]) {
		kinds = []string{"list"} // as files from before there were kinds mark their channels
	}
	for axis, size := range grid.Numbers(h.fields["sizes"]) {
		isSpace := axis >= len(kinds) || slices.Contains([]string{"domain", "space", "???", "none"}, kinds[axis])
		if axis < len(directions) {
			isSpace = strings.HasPrefix(directions[axis], "(")
		}
		sizes, inSpace = append(sizes, grid.Count(size)), append(inSpace, isSpace)
	}
	if spatial = slices.Index(inSpace, true); spatial < 0 {
		return layout, 0, errors.New("its header gives no sizes of axes in space")
	}
	after := spatial + slices.Index(append(inSpace[spatial:], false), false)
	if after-spatial < 3 && slices.Contains(inSpace[after:], true) {
		return layout, 0, errors.New("an axis that is not in space lies between two that are; move it first or last, as with `unu permute`")
	}
	layout.Shape(slices.Concat([]int{1, 1, 1}, sizes[:spatial]))
	layout.Channels = layout.Frames
	layout.Shape(slices.Concat(sizes[spatial:after], []int{1, 1}[:max(3-(after-spatial), 0)], sizes[after:]))
	layout.BigEndian = strings.EqualFold(h.fields["endian"], "big")
	return layout, spatial, nil
}

func (h header) stored() (s grid.Stored, err error) {
	skip := func(field string) int64 { return grid.Offset(h.fields[field]) }
	s = grid.Stored{Files: h.listed, Lines: int(skip("lineskip")), Skip: skip("byteskip")}
	if name := h.fields["datafile"]; name == "" {
		s.Start = h.end
	} else if s.Files == nil {
		s.Files = grid.DataFiles(name)
	}
	switch encoding := strings.ToLower(h.fields["encoding"]); encoding {
	case "raw":
		if s.Skip < 0 {
			s.Start, s.Lines, s.Skip = -1, 0, 0
		}
	case "ascii", "text", "txt":
		s.Text = true
	case "gzip", "gz":
		s.Deflated = grid.Gzip
	case "bzip2", "bz2":
		s.Decode = func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(bufio.NewReader(r)), nil }
	case "hex":
		s.Decode = func(r io.Reader) (io.Reader, error) {
			return hex.NewDecoder(transform.NewReader(r, runes.Remove(runes.In(unicode.White_Space)))), nil
		}
	default:
		return s, fmt.Errorf("its encoding %q is none that NRRD defines", encoding)
	}
	if s.Skip < 0 && s.Deflated == "" {
		return s, errors.New("a byte skip of -1 needs the raw or the gzip encoding")
	}
	return s, nil
}

var spaces = map[string]grid.Space{
	"ras": grid.RAS, "rightanteriorsuperior": grid.RAS, "las": grid.LAS, "leftanteriorsuperior": grid.LAS,
	"lps": grid.LPS, "leftposteriorsuperior": grid.LPS,
}

func (h header) place(v *data.Volume, spatial int) {
	name := strings.NewReplacer("-", "", " ", "").Replace(strings.ToLower(h.fields["space"]))
	origin := grid.Vector(grid.Numbers(h.fields["spaceorigin"]))
	if directions := h.directions(); len(directions) > spatial {
		var steps [3]mgl64.Vec3
		for axis := range min(len(directions)-spatial, 3) {
			if strings.HasPrefix(directions[spatial+axis], "(") {
				steps[axis] = grid.Vector(grid.Numbers(directions[spatial+axis]))
			}
		}
		grid.Place(v, steps, origin, spaces[strings.TrimSuffix(strings.TrimSuffix(name, "time"), "t")])
	} else {
		h.placeAlongAxes(v, spatial, origin)
	}
	units := unitPattern.FindAllString(h.fields["spaceunits"], -1)
	if perAxis := unitPattern.FindAllString(h.fields["units"], -1); units == nil && len(perAxis) > spatial {
		units = perAxis[spatial:]
	}
	if grid.SetUnits(v, units...); v.Unit == "" && v.Oriented {
		v.Unit = "mm"
	}
}

var unitPattern = regexp.MustCompile(`"[^"]*"|\S+`)

// placeAlongAxes reads the older fields. An axis' ends are its outer samples if it is centred on nodes, or else their cells' edges.
func (h header) placeAlongAxes(v *data.Volume, spatial int, origin mgl64.Vec3) {
	centres, spacing, known := strings.Fields(cmp.Or(h.fields["centers"], h.fields["centerings"])), make([]float64, 3), false
	for axis := range spacing {
		number := func(field string) float64 {
			if numbers := grid.Numbers(h.fields[field]); spatial+axis < len(numbers) {
				return numbers[spatial+axis]
			}
			return math.NaN()
		}
		first, margin := number("axismins"), 0.5
		if spatial+axis < len(centres) && strings.EqualFold(centres[spatial+axis], "node") {
			margin = 0
		}
		if spacing[axis] = number("spacings"); math.IsNaN(spacing[axis]) {
			spacing[axis] = (number("axismaxs") - first) / max(number("sizes")-1+2*margin, 1)
		}
		if known = known || math.Abs(spacing[axis]) > 0; !math.IsNaN(first + spacing[axis]) {
			origin[axis] = first + margin*spacing[axis]
		}
	}
	if known {
		grid.Place(v, grid.Axes(spacing), origin, grid.Space{})
	}
}
