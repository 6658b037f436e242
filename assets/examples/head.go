package examples

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

func init() {
	register(Example{
		Name:  "head",
		Title: "Head phantom",
		About: "Raise the level to peel skin, skull and brain.",
		Kind:  data.KindVolume,
		Parts: []Part{{Generate: generateHead}},
	})
}

// Each tissue is brighter than the one around it, so that a rising level peels the head.
const (
	headFluid  = 85
	headFlesh  = 105
	headMarrow = 146
	headBone   = 165
	headCortex = 208
	headWhite  = 244
)

const headSpacing = 1.4 // mm

func generateHead(ctx context.Context) (data.Dataset, error) {
	dims, origin := [3]int{130, 166, 172}, mgl64.Vec3{-90.3, -110, -142}
	samples := make([]uint8, dims[0]*dims[1]*dims[2])
	folds := newFolds(dims, origin)
	err := parallel.For(ctx, dims[2], func(z int) error {
		for y := range dims[1] {
			start := (z*dims[1] + y) * dims[0]
			row := samples[start:][:dims[0]]
			fold := folds.row(y, z)
			// The shapes are mirrored; the folds and the grain are not.
			for x := dims[0] / 2; x < dims[0]; x++ {
				p := point{origin[0] + float64(x)*headSpacing, origin[1] + float64(y)*headSpacing, origin[2] + float64(z)*headSpacing}
				skin := skinDistance(p)
				if skin > 3 {
					x += int(skin / 2 / headSpacing)
					continue
				}
				voxel := headVoxelAt(p, skin)
				for _, side := range [2]int{x, dims[0] - 1 - x} {
					row[side] = uint8(voxel.value(fold, side, grain(start+side)) + 0.5)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	head := data.NewVolume(dims, samples)
	head.Format, head.Oriented, head.Unit = "example", true, "mm"
	head.Affine = mgl64.Translate3D(origin.Elem())
	head.SetSpacing([3]float64{headSpacing, headSpacing, headSpacing})
	return head, nil
}

// headVoxel is what a voxel shares with its mirror image.
type headVoxel struct {
	around                           float64 // the value but for the brain
	skin, cerebrum, hind, ventricles float64 // distances
	p                                point
}

func headVoxelAt(p point, skin float64) headVoxel {
	v := headVoxel{around: headFlesh * cover(skin, 2.6), skin: skin, cerebrum: far, p: p}
	if skin > 0 {
		return v
	}
	vault := vaultDistance(p)
	if vault > -12 {
		bone := max(boneDistance(p, vault), skin+3)
		v.around = blend(v.around, headBone, cover(bone, 2))
		v.around = blend(v.around, headMarrow, cover(max(bone+3.5, -vault), 1.5))
		v.around *= cover(-max(airDistance(p), skin+6), 2)
		eye := p.ball(30, 69, -17, 11.5)
		v.around = blend(v.around, headFlesh+20, cover(max(eye, skin+2), 1.2))
		v.around = blend(v.around, headFluid, cover(max(eye+2, skin+3, -p.ellipsoid(30, 75, -17, 5, 2.5, 5)), 1.2))
	}
	cavity := min(vault+6.5, spinalDistance(p)-2.5)
	v.around = blend(v.around, headFluid, cover(cavity, 1.6))
	if cavity < 1 {
		v.cerebrum, v.hind, v.ventricles = brainDistances(p, vault)
	}
	return v
}

func (v *headVoxel) value(fold *foldRow, x int, grain float64) float64 {
	value := v.around
	if v.cerebrum < far {
		depth := -v.cerebrum
		sulcus := 40.0
		if depth > -3 && depth < 24 {
			// Sulci follow the zero set of the folds, and close with depth.
			sulcus = math.Abs(fold.at(x)) + max(depth-11, 0)*0.45 - 1.1
		}
		cortex := smoothMax(v.cerebrum-0.8, -sulcus, 7)
		value = blend(value, headCortex, cover(cortex-1.3, 2))
		value = blend(value, headWhite, cover(cortex+3, 1.8))
		if v.hind < 3 {
			folia := 0.7 * math.Sin(1.15*(v.p.z-0.3*v.p.y+0.004*v.p.x*v.p.x))
			value = max(value, blend(v.around, headCortex, cover(v.hind+folia, 1.5)))
			value = blend(value, headWhite, cover(v.hind+10+5*folia, 2))
		}
		if v.p.x < 30 {
			value = blend(value, headCortex+10, cover(v.p.ellipsoid(12, -10, 2, 10, 17, 10), 2))
			value = blend(value, headWhite-8, cover(spinalDistance(v.p), 1.5))
			value = blend(value, headFluid, cover(v.ventricles, 1.4))
		}
	}
	// Grain would roughen the surfaces, so it stays in the depth of the white matter and the flesh.
	if value > headWhite-4 || v.skin < -4 && value < headFlesh+1 {
		value *= 1 + 0.02*grain
	}
	return value
}

// grain is a repeatable noise from -1 to 1.
func grain(index int) float64 {
	h := uint64(index) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29) * 0xbf58476d1ce4e5b9
	return float64(h>>56)/127.5 - 1
}
