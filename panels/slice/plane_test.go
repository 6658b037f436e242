package slice

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

func TestAnyStoredOrderShowsTheSameAnatomy(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		v := &data.Volume{Oriented: true, Affine: mgl64.Ident4()}
		order, tilt := random.Perm(3), mgl64.Rotate3DX(0.3*random.Float64()).Mul3(mgl64.Rotate3DZ(0.3*random.Float64()))
		for voxel, world := range order {
			step := mgl64.Vec3{0, 0.1 * random.Float64(), 0} // sheared
			step[world] = float64(1-2*random.IntN(2)) * (0.5 + 3*random.Float64())
			v.Affine.SetCol(voxel, tilt.Mul3x1(step).Vec4(0))
		}
		// Sagittal: posterior to the right. Coronal and axial: the patient's left to the right.
		for world, want := range [3][2]mgl64.Vec3{{{0, -1, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, 1, 0}}} {
			p := planeAcross(v, world)
			if order[p.axis] != world || p.right.Dot(want[0]) < 0.8 || p.up.Dot(want[1]) < 0.8 || math.Abs(p.right.Dot(p.up)) > 1e-9 {
				t.Fatalf("across axis %d of %v: %+v", world, v.Affine, p)
			}
			if inVoxels := v.Affine.Mat3().Inv().Mul3x1(p.right.Add(p.up)); math.Abs(inVoxels[p.axis]) > 1e-9 {
				t.Fatalf("the picture leaves its slice by %g", inVoxels[p.axis])
			}
		}
	}
}
