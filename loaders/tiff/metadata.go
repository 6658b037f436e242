package tiff

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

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
	number := func(name string) float64 {
		value, _ := strconv.ParseFloat(imageJText(description, name), 64)
		return value
	}
	x, y, metric := h.resolution()
	unit, depth := grid.Unit(imageJText(description, "unit")), number("spacing")
	if unit == "" && metric {
		unit = "cm"
	} else if unit != "" && imageJField(description, "slices") > 1 {
		depth = cmp.Or(depth, 1) // which ImageJ leaves unsaid
	}
	if unit != "" || depth != 0 {
		s.spacing, s.units = []float64{1 / cmp.Or(x, 1), 1 / cmp.Or(y, x, 1), depth}, [3]string{unit, imageJText(description, "yunit"), imageJText(description, "zunit")}
		s.zero = [3]float64{number("xorigin"), number("yorigin"), number("zorigin")}
	}
}

// place takes the slices to be a pixel apart if the file does not say.
func (s *stack) place(v *data.Volume) {
	guessed := s.spacing[2] == 0
	if guessed {
		s.spacing[2], s.units[2] = s.spacing[0], ""
	}
	grid.Place(v, grid.Axes(s.spacing), mgl64.Diag3(mgl64.Vec3(s.spacing)).Mul3x1(s.zero).Mul(-1), grid.Space{})
	if grid.SetUnits(v, s.units[:]...); guessed && v.Dims[2] > 1 {
		v.Notes = append(v.Notes, "The file does not say how far apart its slices are; a pixel's width is assumed.")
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

// described returns the planes as ImageJ or tifffile describes them, and whether one page may stand for all, as it does past 4 GB.
func (s shape) described(description string) (_ planes, truncated bool) {
	images, channels, times := imageJField(description, "images"), max(imageJField(description, "channels"), 1), max(imageJField(description, "frames"), 1)
	lengths, order := map[byte]int{'C': channels, 'Z': cmp.Or(imageJField(description, "slices"), images/channels/times), 'T': times}, "CZT"
	var shaped struct {
		Shape     []int
		Axes      string
		Truncated bool
	}
	if json.Unmarshal([]byte(description), &shaped) == nil && len(shaped.Shape) > 0 {
		outer := len(shaped.Shape) - 2
		if s.components > 1 || shaped.Shape[outer+1] == 1 && s.width > 1 {
			outer--
		}
		if order = ""; len(shaped.Axes) != len(shaped.Shape) {
			shaped.Axes = "TCZ"[3-min(max(outer, 0), 3):]
		}
		for i := min(outer, len(shaped.Axes)) - 1; i >= 0; i-- {
			order, lengths[shaped.Axes[i]] = order+shaped.Axes[i:i+1], shaped.Shape[i]
		}
	}
	return newPlanes(lengths, order), images > 1 || shaped.Truncated
}

// fold sorts the pages into slices, channels and times.
func (s *stack) fold(planes planes) {
	if planes.count() != len(s.pages) {
		if planes.count() > 1 {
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
		if strings.ContainsRune("ZCT", axis) && lengths[byte(axis)] > 1 {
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

// readContiguous reads a file whose one page stands for all, which lie behind it.
func (s *stack) readContiguous(ctx context.Context, src *loaders.Source, order planes, start int64, bigEndian bool) (*data.Volume, error) {
	layout, err := s.shape.layout()
	if err != nil {
		return nil, err
	}
	layout.Dims[2], layout.Frames, layout.BigEndian = order.lengths['Z'], order.lengths['C']*order.lengths['T'], bigEndian
	inOrder := slices.Contains([]string{"", "Z", "C", "T", "ZC", "ZT", "CT", "ZCT"}, order.order)
	if !inOrder {
		ctx = loaders.WithBrick(ctx, nil)
	}
	v, err := grid.Read(ctx, src, start, layout)
	if s.channels = order.lengths['C']; err != nil || inOrder {
		return v, err
	}
	stored := slices.Clone(v.Samples)
	for i := range order.count() {
		copy(grid.Share(v.Samples, order.place(i), order.count()), grid.Share(stored, i, order.count()))
	}
	return v, nil
}
