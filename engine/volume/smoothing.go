package volume

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/internal/memory"
	"vitrine/internal/parallel"
)

// Taubin's filter steps toward the neighbours' mean and then a little further back, so that only ripples shrink.
const shrinkStep, swellStep = 0.63, -0.634

// inShares cuts a count into runs, and visits them on all cores.
func inShares(count int, visit func(first, end int)) {
	const share = 1 << 14
	parallel.Runs(count, share, visit)
}

// neighbours lists for each vertex, from its start to the next one's, the corner that follows it in each of its triangles.
func (m *hostMesh) neighbours() (starts []int, list []uint32) {
	starts, list = memory.Make[int](len(m.vertices)+1), memory.Make[uint32](3*len(m.triangles))
	for _, t := range m.triangles {
		for _, v := range t {
			starts[v]++
		}
	}
	for v := range m.vertices {
		starts[v+1] += starts[v]
	}
	for _, t := range m.triangles {
		for i, v := range t {
			starts[v]--
			list[starts[v]] = t[(i+1)%3]
		}
	}
	return starts, list
}

// smooth moves all vertices that are not pinned, and renews their normals. It stops early if ctx ends.
func (m *hostMesh) smooth(ctx context.Context, passes int, affine mgl64.Mat4, pinned func(mgl64.Vec3) bool) {
	starts, list := m.neighbours()
	free := make([]bool, len(m.vertices))
	inShares(len(free), func(first, end int) {
		for i := first; i < end; i++ {
			free[i] = !pinned(m.vertices[i].position())
		}
	})
	relax := func(to, from []vertex, step float32) {
		inShares(len(from), func(first, end int) {
			for i := first; i < end; i++ {
				if !free[i] {
					continue
				}
				var x, y, z float32
				p, around := from[i].voxel, list[starts[i]:starts[i+1]]
				for _, other := range around {
					q := &from[other].voxel
					x, y, z = x+(q[0]-p[0]), y+(q[1]-p[1]), z+(q[2]-p[2])
				}
				weight := step / float32(len(around))
				to[i].voxel = [3]float32{p[0] + weight*x, p[1] + weight*y, p[2] + weight*z}
			}
		})
	}
	between := memory.Make[vertex](len(m.vertices))
	copy(between, m.vertices)
	for pass := 0; pass < passes && ctx.Err() == nil; pass++ {
		relax(between, m.vertices, shrinkStep)
		relax(m.vertices, between, swellStep)
	}
	sums, toWorld := memory.Make[mgl64.Vec3](len(m.vertices)), normalsToWorld(affine)
	for _, t := range m.triangles {
		area := m.areaVector(t)
		for _, v := range t {
			sum := &sums[v]
			sum[0], sum[1], sum[2] = sum[0]+area[0], sum[1]+area[1], sum[2]+area[2]
		}
	}
	inShares(len(sums), func(first, end int) {
		for i := first; i < end; i++ {
			if free[i] && sums[i] != (mgl64.Vec3{}) {
				m.vertices[i].setNormal(toWorld.Mul3x1(sums[i]))
			}
		}
	})
}

func (v *vertex) position() mgl64.Vec3 {
	return mgl64.Vec3{float64(v.voxel[0]), float64(v.voxel[1]), float64(v.voxel[2])}
}

// setNormal folds a direction onto the octahedron, as in normal.glsl.
func (v *vertex) setNormal(n mgl64.Vec3) {
	x, y, z := n.Mul(1 / (math.Abs(n[0]) + math.Abs(n[1]) + math.Abs(n[2]))).Elem()
	if z < 0 {
		x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
	}
	v.normal = [2]int16{int16(math.Round(x * math.MaxInt16)), int16(math.Round(y * math.MaxInt16))}
}
