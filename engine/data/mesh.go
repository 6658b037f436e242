package data

import (
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/internal/parallel"
)

// Mesh is an indexed triangle mesh in world coordinates.
type Mesh struct {
	Positions [][3]float32
	Normals   [][3]float32 // one a position, of unit length
	Triangles [][3]uint32  // anticlockwise seen from the side that the normals point to
	Oriented  bool         // the world is RAS
	Unit      string
}

// Corners returns the positions of a triangle's vertices.
func (m *Mesh) Corners(triangle int) (a, b, c mgl64.Vec3) {
	t := m.Triangles[triangle]
	return m.position(t[0]), m.position(t[1]), m.position(t[2])
}

func (m *Mesh) position(vertex uint32) mgl64.Vec3 {
	p := m.Positions[vertex]
	return mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}
}

// Bounds returns the least box around the mesh, which is zero for an empty one.
func (m *Mesh) Bounds() Box {
	if len(m.Positions) == 0 {
		return Box{}
	}
	box := emptyBox()
	for vertex := range m.Positions {
		box.include(m.position(uint32(vertex)))
	}
	return box
}

// Measure returns the area, and the volume behind the triangles, which is negative for a cavity.
// The volume has a meaning only if the mesh is closed.
func (m *Mesh) Measure() (area, volume float64) {
	box := m.Bounds()
	centre := mgl64.Vec3(box.Min).Add(box.Max).Mul(0.5)
	const share = 1 << 16
	sums := make([][2]float64, (len(m.Triangles)+share-1)/share)
	parallel.Each(len(sums), func(i int) {
		var sum [2]float64
		for triangle := i * share; triangle < min((i+1)*share, len(m.Triangles)); triangle++ {
			a, b, c := m.Corners(triangle)
			normal := b.Sub(a).Cross(c.Sub(a))
			sum[0] += normal.Len()
			sum[1] += normal.Dot(a.Sub(centre))
		}
		sums[i] = sum
	})
	for _, sum := range sums {
		area, volume = area+sum[0], volume+sum[1]
	}
	return area / 2, volume / 6
}

// MeshExtensions names the formats that a mesh can be saved in.
var MeshExtensions = []string{".stl", ".ply", ".obj", ".glb", ".vtp"}
