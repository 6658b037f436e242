package volume

import "github.com/go-gl/mathgl/mgl64"

// Plane cuts away the world's points whose dot product with Normal is above Offset. The zero value cuts nothing.
type Plane struct {
	Normal mgl64.Vec3 `json:"normal"`
	Offset float64    `json:"offset"`
}

func (p Plane) cuts() bool { return p.Normal != mgl64.Vec3{} }

// inVoxels returns the plane as field.glsl has it, with distances in voxels.
func (p Plane) inVoxels(affine mgl64.Mat4) mgl64.Vec4 {
	if !p.cuts() {
		return mgl64.Vec4{0, 0, 0, -1e6} // far from everywhere
	}
	plane := affine.Transpose().Mul4x1(p.Normal.Vec4(-p.Offset))
	return plane.Mul(1 / plane.Vec3().Len())
}

// cut removes what lies beyond a plane, and splits the triangles that cross it.
func (m *hostMesh) cut(plane mgl64.Vec4) {
	beyond := make([]float32, len(m.vertices))
	for i := range m.vertices {
		beyond[i] = float32(plane.Dot(m.vertices[i].position().Vec4(1)))
	}
	made := map[[2]uint32]uint32{}
	crossing := func(in, out uint32) uint32 {
		if beyond[in] == 0 {
			return in
		}
		at, known := made[[2]uint32{in, out}]
		if !known {
			v, along := m.vertices[in], beyond[in]/(beyond[in]-beyond[out])
			for axis, far := range m.vertices[out].voxel {
				v.voxel[axis] += along * (far - v.voxel[axis])
			}
			at, m.vertices = uint32(len(m.vertices)), append(m.vertices, v)
			made[[2]uint32{in, out}] = at
		}
		return at
	}
	kept := make([][3]uint32, 0, len(m.triangles))
	for _, t := range m.triangles {
		polygon := make([]uint32, 0, 4)
		for i, a := range t {
			switch b := t[(i+1)%3]; {
			case beyond[a] <= 0 && beyond[b] <= 0:
				polygon = append(polygon, a)
			case beyond[a] <= 0:
				polygon = append(polygon, a, crossing(a, b))
			case beyond[b] <= 0:
				polygon = append(polygon, crossing(b, a))
			}
		}
		for i := 2; i < len(polygon); i++ {
			if a, b, c := polygon[0], polygon[i-1], polygon[i]; a != b && b != c && c != a {
				kept = append(kept, [3]uint32{a, b, c})
			}
		}
	}
	m.triangles = kept
}
