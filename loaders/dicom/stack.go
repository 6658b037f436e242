package dicom

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/suyashkumar/dicom/pkg/tag"

	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/loaders/internal/grid"
)

// stack is a series' pictures in their order through space and time.
type stack struct {
	frames   [][]*picture // each in order along the normal
	slices   []blend      // of the volume
	steps    [3]mgl64.Vec3
	origin   mgl64.Vec3
	space    grid.Space
	spaced   bool
	segments int // of a segmentation, whose frames they are
	notes    []string
}

// blend makes a slice of a picture, and a fraction of the next.
type blend struct {
	picture int
	toNext  float64
}

// orientation returns the directions of a picture's rows and columns. They need not be quite square to each other.
func (p *picture) orientation() (across, down mgl64.Vec3, ok bool) {
	cosines := p.numbers(tag.ImageOrientationPatient)
	if len(cosines) != 6 {
		return across, down, false
	}
	across, down = mgl64.Vec3(cosines[:3]), mgl64.Vec3(cosines[3:])
	return across.Normalize(), down.Normalize(), across.Cross(down).Len() > 0.5
}

// position returns where a picture's first pixel lies. An older multi-frame file gives only that of its first frame.
func (p *picture) position(normal mgl64.Vec3) (at mgl64.Vec3, ok bool) {
	stated := p.numbers(tag.ImagePositionPatient)
	if len(stated) != 3 || !(mgl64.Vec3(stated).Len() < math.MaxFloat32) {
		return at, false
	}
	offsets, gap := p.numbers(tag.GridFrameOffsetVector), p.number(tag.SpacingBetweenSlices, p.number(tag.SliceThickness, 0))
	switch at = mgl64.Vec3(stated).Add(p.shift); {
	case p.index == 0 || p.item(tag.PerFrameFunctionalGroupsSequence, p.index).item(tag.PlanePositionSequence, 0) != nil:
		return at, true
	case p.index < len(offsets):
		return at.Add(normal.Mul(offsets[p.index] - offsets[0])), !math.IsNaN(offsets[p.index] - offsets[0])
	}
	return at.Add(normal.Mul(float64(p.index) * gap)), gap != 0
}

// arrange orders pictures by where they lie. Their numbers and stated thickness count only where that is unknown.
func arrange(pictures []*picture) *stack {
	for _, p := range pictures {
		frame := cmp.Or(p.number(tag.ReferencedSegmentNumber, 0), p.number(tag.TemporalPositionIndex, 0), p.number(tag.TemporalPositionIdentifier, 0))
		p.turn = [3]float64{frame, p.number(tag.EchoNumbers, 0), p.number(tag.InstanceNumber, 0)}
	}
	slices.SortStableFunc(pictures, func(a, b *picture) int { return slices.Compare(a.turn[:], b.turn[:]) })
	first := pictures[0]
	spacing := first.numbers(tag.PixelSpacing)
	if len(spacing) != 2 {
		spacing = first.numbers(tag.ImagerPixelSpacing)
	}
	s := &stack{frames: [][]*picture{pictures}, spaced: len(spacing) == 2}
	spacing = append(spacing, 1, 1)
	thickness := math.Abs(cmp.Or(first.number(tag.SpacingBetweenSlices, 0), first.number(tag.SliceThickness, 0)))
	s.steps = grid.Axes([]float64{spacing[1], spacing[0], thickness}) // the first is the distance between rows

	across, down, placed := first.orientation()
	normal := across.Cross(down).Normalize()
	for _, p := range pictures {
		var known bool
		p.place, known = p.position(normal)
		ownAcross, ownDown, _ := p.orientation()
		placed = placed && known && ownAcross.Dot(across) > 0.999 && ownDown.Dot(down) > 0.999
	}
	if placed {
		s.steps, s.space = [3]mgl64.Vec3{across.Mul(s.steps[0][0]), down.Mul(s.steps[1][1]), normal.Mul(s.steps[2][2])}, grid.LPS
		if first.number(tag.ReferencedSegmentNumber, 0) > 0 {
			s.frames[0], s.segments = withEmptySlices(pictures, normal)
		}
		s.sortAlong(normal)
		return s
	}
	for i := range pictures {
		s.slices = append(s.slices, blend{picture: i})
	}
	if len(pictures) > 1 && thickness > 0 {
		s.notes = append(s.notes, "The slices have no positions, so they are in stored order, and their distance is the one that the header states.")
	} else if len(pictures) > 1 {
		s.notes = append(s.notes, "The slices have no positions and no thickness, so they are in stored order, 1 apart.")
	}
	return s
}

const samePlace = 1e-3 // mm

func byDepth(normal mgl64.Vec3) func(a, b *picture) int {
	return func(a, b *picture) int { return cmp.Compare(a.place.Dot(normal), b.place.Dot(normal)) }
}

func (s *stack) sortAlong(normal mgl64.Vec3) {
	pictures := slices.Clone(s.frames[0])
	depth := func(p *picture) float64 { return p.place.Dot(normal) }
	slices.SortStableFunc(pictures, byDepth(normal))
	// Pictures at one place are the frames of a series in time, or its echoes.
	var places [][]*picture
	for i, p := range pictures {
		if i == 0 || depth(p)-depth(pictures[i-1]) > samePlace {
			places = append(places, nil)
		}
		places[len(places)-1] = append(places[len(places)-1], p)
	}
	s.frames = make([][]*picture, len(slices.MinFunc(places, func(a, b []*picture) int { return len(a) - len(b) })))
	depths := make([]float64, len(places))
	for i, place := range places {
		slices.SortStableFunc(place, func(a, b *picture) int { return cmp.Or(slices.Compare(a.turn[:], b.turn[:]), a.index-b.index) })
		for frame := range s.frames {
			s.frames[frame] = append(s.frames[frame], place[frame])
		}
		depths[i] = depth(place[0])
	}
	if extra := len(pictures) - len(places)*len(s.frames); extra > 0 {
		s.notes = append(s.notes, fmt.Sprintf("Some places were scanned more often than others; %s left out.", format.Plural(extra, "later picture")))
	}
	s.space, s.origin = grid.LPS, places[0][0].place
	if s.cut(depths); len(s.slices) > 1 {
		// From end to end, and not along the normal: a tilted gantry shears the stack.
		s.steps[2] = places[len(places)-1][0].place.Sub(s.origin).Mul(1 / float64(len(s.slices)-1))
	}
	if slices.ContainsFunc(pictures, func(p *picture) bool {
		return p.place.Sub(s.origin).Cross(s.steps[2].Normalize()).Len() > s.steps[0].Len()
	}) {
		s.notes = append(s.notes, "Some slices lie more than a pixel to the side of the others, and are shown in line with them.")
	}
}

// cut takes the pictures as the slices if they are evenly spaced, and otherwise lays even slices through them.
func (s *stack) cut(depths []float64) {
	const tolerance, mostGrowth = 0.05, 4
	last, span := len(depths)-1, depths[len(depths)-1]-depths[0]
	least, most, even := math.Inf(1), 0.0, true
	for i := range last {
		least, most = min(least, depths[i+1]-depths[i]), max(most, depths[i+1]-depths[i])
		even = even && math.Abs((depths[i]-depths[0])/span*float64(last)-float64(i)) < tolerance
	}
	count := len(depths)
	if !even {
		count = int(math.Round(min(span/least, mostGrowth*float64(last)))) + 1
		s.notes = append(s.notes, fmt.Sprintf("The slices lie between %s and %s mm apart, so %d even ones were interpolated from the %d.",
			format.Number(least), format.Number(most), count, len(depths)))
	}
	for i := range count {
		b := blend{picture: i}
		if !even {
			at := depths[0] + span*float64(i)/float64(count-1)
			after, _ := slices.BinarySearch(depths, at)
			b.picture = min(max(after-1, 0), last-1)
			b.toNext = min((at-depths[b.picture])/(depths[b.picture+1]-depths[b.picture]), 1)
		}
		s.slices = append(s.slices, b)
	}
}

func (s *stack) place(v *data.Volume) {
	v.Channels = max(v.Channels, s.segments)
	if grid.Place(v, s.steps, s.origin, s.space); s.spaced {
		v.Unit = "mm"
	} else {
		v.Unspaced = true
	}
}
