package volume

import (
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/engine/view"
)

// locateSurface finds, to within a block, a box and a ball that hold all that reaches the default level.
func (v *Volume) locateSurface(found *surveyed) {
	// Only the two ends of each row of blocks can be outermost.
	var ends []mgl64.Vec3
	held := data.Box{Min: v.Data.Extent().Max}
	for row := range found.dims[1] * found.dims[2] {
		first, last := -1, -1
		for x, block := range found.blocks[row*found.dims[0]:][:found.dims[0]] {
			if block.lo <= block.hi && max(block.lo*v.Data.Slope, block.hi*v.Data.Slope)+v.Data.Intercept >= v.DefaultLevel {
				if last = x; first < 0 {
					first = x
				}
			}
		}
		for _, x := range []int{first, last} {
			if x >= 0 {
				ends = append(ends, mgl64.Vec3{float64(x) + 0.5, float64(row%found.dims[1]) + 0.5, float64(row/found.dims[1]) + 0.5}.Mul(blockSize))
			}
		}
	}
	for _, middle := range ends {
		for axis, length := range v.Data.Dims {
			held.Min[axis] = min(held.Min[axis], middle[axis]-blockSize/2)
			held.Max[axis] = max(held.Max[axis], min(middle[axis]+blockSize/2, float64(length-1)))
		}
	}
	if len(ends) == 0 {
		held = v.Data.Extent()
	}
	half := mgl64.Vec3{0.5, 0.5, 0.5}
	v.bounds = data.Box{Min: held.Corner(0).Sub(half), Max: held.Corner(7).Add(half)}.Transform(v.Data.Affine)
	centre := v.bounds.Corner(0).Add(v.bounds.Corner(7)).Mul(0.5)
	for _, middle := range ends {
		v.radius = max(v.radius, mgl64.TransformCoordinate(middle, v.Data.Affine).Sub(centre).Len()+blockSize/4*mgl64.Vec3(v.Data.Spacing).Len())
	}
}

// Fit centres the surface of the default level, and comes as close as shows all of it.
func (v *Volume) Fit(camera view.Camera, aspect float64) view.Camera {
	camera = camera.Fit(v.bounds.Min, v.bounds.Max, aspect)
	if lens := view.Lens * min(aspect, 1); v.radius > 0 {
		camera.Distance = min(camera.Distance, v.radius*mgl64.Vec2{1, lens}.Len()/lens)
	}
	return camera
}
