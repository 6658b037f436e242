package dicom

import (
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/suyashkumar/dicom/pkg/tag"
)

// withEmptySlices completes a segmentation, which leaves out the slices where a segment is empty, and counts its segments.
func withEmptySlices(pictures []*picture, normal mgl64.Vec3) (_ []*picture, segmentCount int) {
	const mostPictures = 1 << 18
	var depths []float64
	for _, p := range pictures {
		depths = append(depths, p.place.Dot(normal))
	}
	sorted := slices.Sorted(slices.Values(depths))
	gap, first := math.Inf(1), pictures[slices.Index(depths, sorted[0])]
	for i, depth := range sorted[1:] {
		if depth-sorted[i] > samePlace {
			gap = min(gap, depth-sorted[i])
		}
	}
	if stated := math.Abs(first.number(tag.SpacingBetweenSlices, 0)); stated > 0 && stated < gap && gap < math.Inf(1) {
		gap /= math.Round(gap / stated)
	}
	// Slices are counted from one to the next, as the rounding of the gap would add up.
	places, segments := []mgl64.Vec3{first.place}, map[float64]map[int]bool{}
	for _, p := range slices.SortedFunc(slices.Values(pictures), byDepth(normal)) {
		last := places[len(places)-1]
		steps := math.Round(p.place.Sub(last).Dot(normal) / gap)
		for i := 1.0; i <= steps && len(places) <= mostPictures; i++ {
			places = append(places, last.Add(p.place.Sub(last).Mul(i/steps)))
		}
		if segments[p.turn[0]] == nil {
			segments[p.turn[0]] = map[int]bool{}
		}
		segments[p.turn[0]][len(places)-1] = true
	}
	if len(places)*len(segments) > mostPictures {
		return pictures, 0
	}
	for _, segment := range slices.Sorted(maps.Keys(segments)) {
		for i, place := range places {
			if !segments[segment][i] {
				empty := *first
				empty.decoded, empty.place, empty.turn[0] = []byte{}, place, segment
				pictures = append(pictures, &empty)
			}
		}
	}
	return pictures, len(segments)
}
