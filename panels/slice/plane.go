package slice

import (
	"image"
	"math"

	"gioui.org/f32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/panels/kit/volumes"
)

// plane is a family of slices: the volume's own planes that lie closest to a world plane.
// Oblique and tilted scans thus show their voxels as acquired.
type plane struct {
	axis      int        // the voxel axis that the slices are counted along
	right, up mgl64.Vec3 // unit vectors of the picture
}

// Screen directions for the slices across the world's x, y and z. Anatomy follows the radiological
// convention, with the patient's right at the left. Plain arrays show their first row at the top.
var (
	anatomicalViews = [3][2]mgl64.Vec3{{{0, -1, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, 1, 0}}}
	arrayViews      = [3][2]mgl64.Vec3{{{0, 1, 0}, {0, 0, 1}}, {{1, 0, 0}, {0, 0, 1}}, {{1, 0, 0}, {0, -1, 0}}}
)

func planeAcross(v *data.Volume, worldAxis int) plane {
	wanted := arrayViews[worldAxis]
	if v.Oriented {
		wanted = anatomicalViews[worldAxis]
	}
	voxelAxes := matchAxes(v.Affine)
	along := func(direction mgl64.Vec3) mgl64.Vec3 {
		step := v.Affine.Col(voxelAxes[volumes.Dominant(direction)]).Vec3()
		return step.Mul(math.Copysign(1/step.Len(), step.Dot(direction)))
	}
	right, up := along(wanted[0]), along(wanted[1])
	return plane{axis: voxelAxes[worldAxis], right: right, up: up.Sub(right.Mul(up.Dot(right))).Normalize()}
}

// matchAxes gives each world axis the voxel axis of its own that runs most nearly along it.
func matchAxes(affine mgl64.Mat4) (best [3]int) {
	bestFit := -1.0
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		fit := 0.0
		for world, voxel := range order {
			fit += math.Abs(affine.Col(voxel).Vec3().Normalize()[world])
		}
		if fit > bestFit {
			best, bestFit = order, fit
		}
	}
	return best
}

// fittingHeight returns half the world height of a picture that just holds a whole slice.
func (p plane) fittingHeight(v *data.Volume, aspect float64) float64 {
	const margin = 1.08
	var width, height float64
	for axis, length := range v.Dims {
		if edge := v.Affine.Col(axis).Vec3().Mul(float64(length)); axis != p.axis {
			width += math.Abs(edge.Dot(p.right))
			height += math.Abs(edge.Dot(p.up))
		}
	}
	return margin * max(height, width/aspect) / 2
}

// mapping ties a viewport's pixels to a plane in the world.
type mapping struct {
	bounds            image.Rectangle
	origin, right, up mgl64.Vec3 // as in volume.Slice
}

func (m mapping) world(at f32.Point) mgl64.Vec3 {
	x := 2*(float64(at.X)-float64(m.bounds.Min.X))/float64(m.bounds.Dx()) - 1
	y := 1 - 2*(float64(at.Y)-float64(m.bounds.Min.Y))/float64(m.bounds.Dy())
	return m.origin.Add(m.right.Mul(x)).Add(m.up.Mul(y))
}

func (m mapping) screen(world mgl64.Vec3) image.Point {
	const farOut = 4 // keeps a point that is out of sight within an int
	offset := world.Sub(m.origin)
	x := mgl64.Clamp(offset.Dot(m.right)/m.right.LenSqr(), -farOut, farOut)
	y := mgl64.Clamp(offset.Dot(m.up)/m.up.LenSqr(), -farOut, farOut)
	return m.bounds.Min.Add(image.Pt(int((x+1)/2*float64(m.bounds.Dx())), int((1-y)/2*float64(m.bounds.Dy()))))
}
