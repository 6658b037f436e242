package tiff

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func imageJText(description, name string) string {
	if !strings.HasPrefix(description, "ImageJ=") {
		return ""
	}
	_, rest, _ := strings.Cut(description, "\n"+name+"=")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

func imageJField(description, name string) int {
	value, _ := strconv.ParseInt(imageJText(description, name), 10, 32)
	return int(value)
}

// scale takes the size of a pixel from the resolution, unless that is in dots to the inch, which speak of paper.
func (s *stack) scale(h handle, description string) {
	x, y, metric := h.resolution()
	if s.unit = grid.Unit(imageJText(description, "unit")); s.unit == "" && metric {
		s.unit = "cm"
	}
	if depth, _ := strconv.ParseFloat(imageJText(description, "spacing"), 64); s.unit != "" || depth != 0 {
		s.spacing = []float64{1 / cmp.Or(x, 1), 1 / cmp.Or(y, x, 1), depth}
	}
}

// calibrate applies ImageJ's straight line from samples to values, by which it also stores signed ones, as of CT.
func calibrate(v *data.Volume, description string) {
	const straightLine = "0"
	line := grid.Numbers(imageJText(description, "c0") + " " + imageJText(description, "c1"))
	if function := imageJText(description, "cf"); function == straightLine && len(line) == 2 && line[1] != 0 && math.Abs(line[0]*line[1]) < math.MaxFloat32 {
		v.Intercept, v.Slope = line[0], line[1]
	} else if function != "" {
		v.Notes = append(v.Notes, "The values are shown as they are stored, without ImageJ's calibration curve.")
	}
}

// fold sorts the pages into slices, channels and times, as ImageJ or tifffile describes them.
func (s *stack) fold(description string) {
	lengths, order := map[byte]int{'C': imageJField(description, "channels"), 'Z': imageJField(description, "slices"), 'T': imageJField(description, "frames")}, "CZT"
	var shaped struct {
		Shape []int
		Axes  string
	}
	if json.Unmarshal([]byte(description), &shaped) == nil {
		outer := len(shaped.Shape) - 2 - min(s.shape.components-1, 1)
		if order = ""; len(shaped.Axes) != len(shaped.Shape) {
			shaped.Axes = "TCZ"[3-min(max(outer, 0), 3):]
		}
		for i := min(outer, len(shaped.Axes)) - 1; i >= 0; i-- {
			order, lengths[shaped.Axes[i]] = order+shaped.Axes[i:i+1], shaped.Shape[i]
		}
	}
	if lengths['Z'] <= 1 && lengths['C'] <= 1 && lengths['T'] <= 1 {
		return
	}
	planes := newPlanes(lengths, order)
	if planes.count() != len(s.pages) {
		if imageJField(description, "images") <= 1 || len(s.pages) > 1 {
			s.notes = append(s.notes, fmt.Sprintf("Its description speaks of %d pages, but it has %d. They are all taken as slices.", planes.count(), len(s.pages)))
		}
		return
	}
	stored := slices.Clone(s.pages)
	for i, p := range stored {
		s.pages[planes.place(i)] = p
	}
	s.depth, s.channels = planes.lengths['Z'], planes.lengths['C']
}

// planes is how many slices, channels and times there are, and their stored order from the fastest.
type planes struct {
	lengths map[byte]int
	order   string
}

func newPlanes(lengths map[byte]int, order string) planes {
	const most = 1 << 20
	for _, axis := range []byte("ZCT") {
		lengths[axis] = min(max(lengths[axis], 1), most)
	}
	return planes{lengths, strings.Map(func(axis rune) rune {
		if strings.ContainsRune("ZCT", axis) {
			return axis
		}
		return -1
	}, order)}
}

func (p planes) count() int { return p.lengths['Z'] * p.lengths['C'] * p.lengths['T'] }

// place returns where the nth stored plane goes in a volume.
func (p planes) place(n int) int {
	at := map[byte]int{}
	for _, axis := range []byte(p.order) {
		n, at[axis] = n/p.lengths[axis], n%p.lengths[axis]
	}
	return (at['T']*p.lengths['C']+at['C'])*p.lengths['Z'] + at['Z']
}

// readContiguous reads an ImageJ file whose one page stands for all, which lie behind it.
func (s *stack) readContiguous(ctx context.Context, src *loaders.Source, description string, start int64, bigEndian bool) (*data.Volume, error) {
	layout, err := s.shape.layout()
	if err != nil {
		return nil, err
	}
	channels, times := max(imageJField(description, "channels"), 1), max(imageJField(description, "frames"), 1)
	layout.Dims[2], layout.Frames, layout.BigEndian = imageJField(description, "images")/channels/times, channels*times, bigEndian
	if channels > 1 {
		ctx = loaders.WithBrick(ctx, nil) // their planes alternate
	}
	v, err := grid.Read(ctx, src, start, layout)
	if s.channels = channels; err != nil || channels == 1 {
		return v, err
	}
	order, stored := newPlanes(map[byte]int{'C': channels, 'Z': layout.Dims[2], 'T': times}, "CZT"), slices.Clone(v.Samples)
	for i := range order.count() {
		copy(grid.Share(v.Samples, order.place(i), order.count()), grid.Share(stored, i, order.count()))
	}
	return v, nil
}

type ome struct {
	UUID   string `xml:",attr"`
	Images []struct {
		Name   string `xml:",attr"`
		Pixels pixels
	} `xml:"Image"`
}

type pixels struct {
	SizeX, SizeY, SizeZ, SizeC, SizeT           int     `xml:",attr"`
	PhysicalSizeX, PhysicalSizeY, PhysicalSizeZ float64 `xml:",attr"`
	PhysicalSizeXUnit, PhysicalSizeZUnit        string  `xml:",attr"`
	DimensionOrder                              string  `xml:",attr"`
	TiffData                                    []tiffData
}

// tiffData maps a run of a file's pages to planes.
type tiffData struct {
	FirstZ, FirstC, FirstT int  `xml:",attr"`
	IFD, PlaneCount        *int `xml:",attr"`
	UUID                   struct {
		FileName string `xml:",attr"`
		Value    string `xml:",chardata"`
	}
}

func parseOME(description string) (o ome, ok bool) {
	ok = strings.Contains(description, "<OME") && xml.Unmarshal([]byte(description), &o) == nil && len(o.Images) > 0
	return o, ok
}

func (o ome) choose(opts loaders.Options) (pixels, error) {
	choice, wanted := &loaders.ChoiceError{Cause: fmt.Sprintf("it holds %d images", len(o.Images)), Option: "series"}, opts.Series
	for i, image := range o.Images {
		p := image.Pixels
		if opts.Series = fmt.Sprint(i + 1); opts.Series == wanted || len(o.Images) == 1 && wanted == "" {
			return p, nil
		}
		choice.Choices = append(choice.Choices, loaders.Choice{Value: opts.Series, Detail: fmt.Sprintf("%s, %d × %d × %d", image.Name, p.SizeX, p.SizeY, p.SizeZ), Options: opts})
	}
	return pixels{}, choice
}

var metres = map[string]float64{"Å": 1e-10, "nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1}

func (s *stack) fromOME(o ome, path string, opts loaders.Options) error {
	p, err := o.choose(opts)
	if err != nil {
		return err
	}
	if s.spacing = nil; p.PhysicalSizeX > 0 {
		s.unit = grid.Unit(cmp.Or(p.PhysicalSizeXUnit, "µm"))
		depth := p.PhysicalSizeZ * cmp.Or(metres[grid.Unit(cmp.Or(p.PhysicalSizeZUnit, "µm"))], 1) / cmp.Or(metres[s.unit], 1)
		s.spacing = []float64{p.PhysicalSizeX, cmp.Or(p.PhysicalSizeY, p.PhysicalSizeX), depth}
	}
	order := newPlanes(map[byte]int{'Z': p.SizeZ, 'C': p.SizeC / max(s.shape.components, 1), 'T': p.SizeT}, cmp.Or(p.DimensionOrder, "ZCT"))
	found, files := map[int]page{}, map[string][]uint64{}
	for _, run := range append(p.TiffData, tiffData{})[:max(len(p.TiffData), 1)] {
		file := path
		if run.UUID.FileName != "" && strings.TrimSpace(run.UUID.Value) != o.UUID {
			file = filepath.Join(filepath.Dir(path), run.UUID.FileName)
		}
		if files[file] == nil {
			if files[file], err = allPages(file); err != nil {
				return fmt.Errorf("its part %s: %w", filepath.Base(file), err)
			}
		}
		for plane, offset := range run.planes(order, files[file]) {
			found[plane] = page{path: file, offset: offset}
		}
	}
	for i := range order.count() {
		if s.pages = append(s.pages, found[i]); found[i].path == "" {
			return fmt.Errorf("its description speaks of %d planes, but it holds %d; copy or export it again", order.count(), len(found))
		}
	}
	s.depth, s.channels = order.lengths['Z'], order.lengths['C']
	s.shape.width, s.shape.height = p.SizeX, p.SizeY
	return nil
}

// planes returns the pages of a run by their places in the volume.
func (run tiffData) planes(order planes, offsets []uint64) map[int]uint64 {
	first, count := 0, len(offsets)
	if run.IFD != nil {
		first, count = max(*run.IFD, 0), 1
	}
	if run.PlaneCount != nil {
		count = *run.PlaneCount
	}
	start := 0
	for _, axis := range slices.Backward([]byte(order.order)) {
		start = start*order.lengths[axis] + map[byte]int{'Z': run.FirstZ, 'C': run.FirstC, 'T': run.FirstT}[axis]
	}
	found := map[int]uint64{}
	for i := 0; i < count && first+i < len(offsets) && start >= 0 && start+i < order.count(); i++ {
		found[order.place(start+i)] = offsets[first+i]
	}
	return found
}

func allPages(path string) (offsets []uint64, err error) {
	if _, err := loaders.Probe(path); err != nil {
		return nil, err
	}
	h, err := open(path)
	if err != nil {
		return nil, err
	}
	defer h.close()
	for offsets = append(offsets, h.offset()); !h.isLast(); offsets = append(offsets, h.offset()) {
		if !h.next() {
			return nil, errDamaged
		}
	}
	return offsets, nil
}
