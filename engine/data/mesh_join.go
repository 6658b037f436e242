package data

// Join adds the triangles of another mesh in the same world.
func (m *Mesh) Join(other *Mesh) {
	first := uint32(len(m.Positions))
	m.Positions, m.Normals = append(m.Positions, other.Positions...), append(m.Normals, other.Normals...)
	for _, t := range other.Triangles {
		m.Triangles = append(m.Triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
	}
}
