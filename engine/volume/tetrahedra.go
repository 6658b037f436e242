package volume

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
)

// A cell's corners are numbered by their offsets: x + 2y + 4z. Each tetrahedron is a walk along
// the axes from corner 0 to corner 7, so neighbouring cells cut their common face alike, and every
// edge runs from a voxel, its owner, in one of the seven directions 1 to 7.
var tetrahedra = [6][4]int{{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}}

// caseSize is the length of a row of the case table: up to twelve triangles, and last their number.
const caseSize = 16

// caseTable lists the triangles for each set of corners that are inside.
func caseTable(dev *engine.Device) (*feedback.Array, error) {
	table := make([]uint32, 256*caseSize)
	for inside := range 256 {
		row := table[inside*caseSize:][:0]
		for _, corners := range tetrahedra {
			for _, triangle := range cut(corners, inside) {
				row = append(row, packTriangle(triangle, corners))
			}
		}
		table[(inside+1)*caseSize-1] = uint32(len(row))
	}
	return feedback.ArrayOf(dev, table)
}

// edge joins a corner that is inside to one that is outside.
type edge struct{ in, out int }

// packTriangle writes a byte for each edge: its direction and, three bits up, which of the tetrahedron's
// first three corners owns it. The top byte holds the second and third of those, or 0 where they own none.
func packTriangle(triangle [3]edge, corners [4]int) (packed uint32) {
	for i, e := range triangle {
		owner := slices.Index(corners[:], e.in&e.out)
		packed |= uint32(e.in^e.out|owner<<3)<<(8*i) | uint32(corners[owner])<<(21+3*owner)
	}
	return packed
}

func (e edge) ends() (in, out mgl64.Vec3) {
	cell := data.Box{Max: [3]float64{1, 1, 1}}
	return cell.Corner(e.in), cell.Corner(e.out)
}

func (e edge) middle() mgl64.Vec3 {
	in, out := e.ends()
	return in.Add(out).Mul(0.5)
}

// cut returns the triangles in a tetrahedron, anticlockwise from outside.
func cut(corners [4]int, inside int) [][3]edge {
	var crossed []edge
	for _, in := range corners {
		for _, out := range corners {
			if inside>>in&1 == 1 && inside>>out&1 == 0 {
				crossed = append(crossed, edge{in, out})
			}
		}
	}
	// Of four edges, the first faces the last, so each run of three is half of their quadrilateral.
	var triangles [][3]edge
	for i := 0; i+3 <= len(crossed); i++ {
		t := [3]edge(crossed[i:])
		in, out := t[0].ends()
		if a, b, c := t[0].middle(), t[1].middle(), t[2].middle(); b.Sub(a).Cross(c.Sub(a)).Dot(out.Sub(in)) < 0 {
			t[1], t[2] = t[2], t[1]
		}
		triangles = append(triangles, t)
	}
	return triangles
}
