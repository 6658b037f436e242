// Package mesh writes triangle meshes as STL, PLY, OBJ, GLB and VTP.
package mesh

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Writer writes a mesh in one format.
type Writer func(io.Writer, *data.Mesh) error

var writers = map[string]Writer{".stl": WriteSTL, ".ply": WritePLY, ".obj": WriteOBJ, ".glb": WriteGLB, ".vtp": WriteVTP}

// WriterFor picks the format by a path's extension.
func WriterFor(path string) (Writer, error) {
	if write := writers[strings.ToLower(filepath.Ext(path))]; write != nil {
		return write, nil
	}
	return nil, fmt.Errorf("%s: the extension names no mesh format; use one of %s", path, strings.Join(data.MeshExtensions, ", "))
}

// description states the coordinates. SPACE=RAS is the tag that 3D Slicer looks for; without it, it assumes LPS.
func description(m *data.Mesh) string {
	text := "Vitrine isosurface."
	if m.Oriented {
		text += " SPACE=RAS"
	}
	if m.Unit != "" {
		text += " UNIT=" + strings.Map(printable, spelledOut.Replace(m.Unit))
	}
	return text
}

var spelledOut = strings.NewReplacer("\u00b5", "u", "\u03bc", "u", "\u00c5", "angstrom", "\u212b", "angstrom")

// printable keeps a unit, which is a file's text, to one line and to a byte a letter.
func printable(r rune) rune {
	if r < ' ' || r > '~' {
		return '_'
	}
	return r
}

// writeEach writes what encode appends for each of some items.
func writeEach(w io.Writer, count int, encode func(to []byte, i int) []byte) error {
	const run = 1 << 14
	return parallel.Write(w, count, run, func(to []byte, first, end int) []byte {
		for i := first; i < end; i++ {
			to = encode(to, i)
		}
		return to
	})
}

// WriteSTL writes binary STL.
func WriteSTL(w io.Writer, m *data.Mesh) error {
	if len(m.Triangles) > math.MaxUint32 {
		return fmt.Errorf("STL cannot hold %d triangles", len(m.Triangles))
	}
	if _, err := w.Write(binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80.80s", description(m)), uint32(len(m.Triangles)))); err != nil {
		return err
	}
	return writeEach(w, len(m.Triangles), func(to []byte, i int) []byte {
		t := &m.Triangles[i]
		a, b, c := &m.Positions[t[0]], &m.Positions[t[1]], &m.Positions[t[2]]
		x, y, z := data.AreaVector(a, b, c)
		scale := 1 / (math.Sqrt(x*x+y*y+z*z) + math.SmallestNonzeroFloat32)
		facet := [5][3]float32{{float32(x * scale), float32(y * scale), float32(z * scale)}, *a, *b, *c}
		return append(to, data.Bytes(facet[:])[:50]...) // four vectors and an empty two-byte attribute
	})
}

const plyHeader = `ply
format binary_little_endian 1.0
comment %s
element vertex %d
property float x
property float y
property float z
property float nx
property float ny
property float nz
element face %d
property list uchar int vertex_indices
end_header
`

// WritePLY writes binary PLY with vertex normals.
func WritePLY(w io.Writer, m *data.Mesh) error {
	if len(m.Positions) > math.MaxInt32 {
		return fmt.Errorf("PLY cannot hold %d vertices", len(m.Positions))
	}
	if _, err := fmt.Fprintf(w, plyHeader, description(m), len(m.Positions), len(m.Triangles)); err != nil {
		return err
	}
	err := writeEach(w, len(m.Positions), func(to []byte, i int) []byte {
		return append(append(to, data.Bytes(m.Positions[i][:])...), data.Bytes(m.Normals[i][:])...)
	})
	if err != nil {
		return err
	}
	return writeEach(w, len(m.Triangles), func(to []byte, i int) []byte { return append(append(to, 3), data.Bytes(m.Triangles[i][:])...) })
}
