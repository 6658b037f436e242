package volume

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/internal/parallel"
)

// surveyFaces finds the greatest value on each of the volume's six faces.
func (v *Volume) surveyFaces() {
	dims := v.Data.Dims
	parallel.Each(6, func(face int) {
		axis, end := face/2, face%2
		u, w := (axis+1)%3, (axis+2)%3
		greatest := math.Inf(-1)
		var at [3]int
		at[axis] = end * (dims[axis] - 1)
		for at[w] = 0; at[w] < dims[w]; at[w]++ {
			for at[u] = 0; at[u] < dims[u]; at[u]++ {
				if value := v.Data.At(v.gridFrame, at[0], at[1], at[2]); value > greatest {
					greatest = value
				}
			}
		}
		v.faceMax[axis][end] = greatest
	})
}

// showsOnlyFronts says whether every ray of a shot starts outside the surface, so that no triangle's back can be seen.
// Leaving those out more than halves the time that a software device takes.
func (s *Surface) showsOnlyFronts(view shot) bool {
	if s.extracted.Clip.cuts() && !s.extracted.Cap || s.extracted.Cleans() { // a piece may be the wall of a cavity
		return false
	}
	box, whole := s.box.box(), wholeLattice(s.volume.Data)
	for i := range 8 {
		if -mgl64.TransformCoordinate(box.Corner(i), view.voxelToEye).Z() <= view.near {
			return false
		}
	}
	eye := inverse(view.voxelToEye).Col(3)
	for axis, greatest := range s.volume.faceMax {
		openBelow := eye[axis] < box.Min[axis] && (s.box.lo[axis] > 0 || greatest[0] >= s.level)
		openAbove := eye[axis] > box.Max[axis] && (s.box.hi[axis] < whole.hi[axis] || greatest[1] >= s.level)
		if (openBelow || openAbove) && !s.extracted.Cap {
			return false
		}
	}
	return true
}
