package data

import (
	"math"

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

// meshShare is how many vertices or triangles one core takes at a time.
const meshShare = 1 << 16

// Bounds returns the least box around the mesh, which is zero for an empty one.
func (m *Mesh) Bounds() Box {
	if len(m.Positions) == 0 {
		return Box{}
	}
	box := emptyBox()
	for _, part := range parallel.Shares(len(m.Positions), meshShare, func(first, end int) Box { return boundsOf(m.Positions[first:end]) }) {
		box.include(part.Min)
		box.include(part.Max)
	}
	return box
}

func boundsOf(points [][3]float32) (box Box) {
	for axis := range 3 {
		least, most := points[0][axis], points[0][axis]
		for i := range points {
			if x := points[i][axis]; x < least {
				least = x
			} else if x > most {
				most = x
			}
		}
		box.Min[axis], box.Max[axis] = float64(least), float64(most)
	}
	return box
}

// AreaVector is twice a triangle's area times its normal. It is spelt out, as Go keeps no arrays in registers.
func AreaVector(a, b, c *[3]float32) (x, y, z float64) {
	ax, ay, az := float64(a[0]), float64(a[1]), float64(a[2])
	ux, uy, uz := float64(b[0])-ax, float64(b[1])-ay, float64(b[2])-az
	vx, vy, vz := float64(c[0])-ax, float64(c[1])-ay, float64(c[2])-az
	return uy*vz - uz*vy, uz*vx - ux*vz, ux*vy - uy*vx
}

// Measure returns the area, and the volume behind the triangles, which is negative for a cavity.
// The volume has a meaning only if the mesh is closed.
func (m *Mesh) Measure() (area, volume float64) {
	box := m.Bounds()
	centre := mgl64.Vec3(box.Min).Add(box.Max).Mul(0.5)
	sums := parallel.Shares(len(m.Triangles), meshShare, func(first, end int) [2]float64 {
		var areas, volumes float64
		for i := first; i < end; i++ {
			t := &m.Triangles[i]
			a := &m.Positions[t[0]]
			x, y, z := AreaVector(a, &m.Positions[t[1]], &m.Positions[t[2]])
			areas += math.Sqrt(x*x + y*y + z*z)
			volumes += x*(float64(a[0])-centre[0]) + y*(float64(a[1])-centre[1]) + z*(float64(a[2])-centre[2])
		}
		return [2]float64{areas, volumes}
	})
	for _, sum := range sums {
		area, volume = area+sum[0], volume+sum[1]
	}
	return area / 2, volume / 6
}

// Join adds the triangles of another mesh in the same world.
func (m *Mesh) Join(other *Mesh) {
	first := uint32(len(m.Positions))
	m.Positions, m.Normals = append(m.Positions, other.Positions...), append(m.Normals, other.Normals...)
	for _, t := range other.Triangles {
		m.Triangles = append(m.Triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
	}
}

// MeshExtensions names the formats that a mesh can be saved in.
var MeshExtensions = []string{".stl", ".ply", ".obj", ".glb", ".vtp"}
