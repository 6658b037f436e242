// Package metaimage reads ITK's MetaImage volumes: .mha, and .mhd with its data files.
package metaimage

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

var signature = regexp.MustCompile(`(?i)\A\x{feff}?\s*(\w+ *=.*\s+)*NDims *=`)

func init() {
	loaders.Register(grid.Paired("MetaImage", ".mhd", func(src *loaders.Source) bool { return signature.Match(src.Head) }, read))
}

// header holds the fields by their names in lower case.
type header map[string]string

// is goes by the first letter, as MetaIO does.
func (h header) is(name string) bool { return strings.IndexAny(h[name], "Tt1") == 0 }

func read(ctx context.Context, src *loaders.Source) (*data.Volume, error) {
	h, stored := header{}, grid.Stored{}
	listing := func() bool { return grid.IsList(h["elementdatafile"]) }
	end, err := grid.HeaderLines(ctx, src, func(line string) bool {
		if listing() && line != "" {
			stored.Files = append(stored.Files, line)
		} else if name, value, ok := strings.Cut(line, "="); ok {
			h[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
		}
		return h["elementdatafile"] == "" || listing()
	})
	if err != nil {
		return nil, err
	}
	stored.Start, stored.Text = grid.Offset(h["headersize"]), h["binarydata"] != "" && !h.is("binarydata")
	switch name := h["elementdatafile"]; {
	case name == "":
		return nil, errors.New("its header ends before ElementDataFile; copy or export it again")
	case strings.EqualFold(name, "LOCAL") && stored.Start == 0:
		stored.Start = end
	case !strings.EqualFold(name, "LOCAL") && !listing():
		stored.Files = grid.DataFiles(name)
	}
	if h.is("compresseddata") {
		stored.Deflated = grid.Zlib
	}
	layout, err := h.layout()
	if err != nil {
		return nil, err
	}
	v, err := stored.Read(ctx, src, layout)
	if err != nil {
		return nil, err
	}
	v.Format = "metaimage"
	h.place(v)
	return v, nil
}

func (h header) layout() (layout grid.Layout, err error) {
	var sizes []int
	for _, size := range grid.Numbers(h["dimsize"]) {
		sizes = append(sizes, grid.Count(size))
	}
	if len(sizes) == 0 {
		return layout, errors.New("its header gives no DimSize")
	}
	layout.Shape(sizes)
	layout.Channels = grid.Count(grid.Vector(grid.Numbers(h["elementnumberofchannels"]))[0])
	layout.BigEndian = h.is("elementbyteordermsb") || h.is("binarydatabyteordermsb")
	name := strings.TrimSuffix(strings.ToUpper(h["elementtype"]), "_ARRAY")
	if name == "MET_LONG" || name == "MET_ULONG" { // of 32 bits, whatever the machine
		name = strings.Replace(name, "LONG", "INT", 1)
	}
	layout.Type, err = grid.TypeNamed(name)
	return layout, err
}

// place takes a file with a direction matrix to be in ITK's world, which is LPS.
func (h header) place(v *data.Volume) {
	spacing := grid.Numbers(cmp.Or(h["elementspacing"], h["elementsize"]))
	matrix := grid.Numbers(cmp.Or(h["transformmatrix"], h["orientation"], h["rotation"]))
	steps, space, dims := grid.Axes(spacing), grid.Space{}, len(grid.Numbers(h["dimsize"]))
	if dims >= 3 && len(matrix) == dims*dims {
		for axis := range steps {
			steps[axis] = mgl64.Vec3(matrix[axis*dims:]).Mul(steps[axis][axis])
		}
		space, v.Unit = grid.LPS, "mm"
	}
	grid.Place(v, steps, grid.Vector(grid.Numbers(cmp.Or(h["offset"], h["position"], h["origin"]))), space)
	v.Unspaced, v.Unit = v.Unspaced || spacing == nil, cmp.Or(grid.Unit(h["distanceunits"]), v.Unit)
}
