// Package mesh writes triangle meshes as STL, PLY, OBJ, GLB and VTP.
package mesh

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"vitrine/engine/data"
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
		text += " UNIT=" + strings.ReplaceAll(m.Unit, "µ", "u")
	}
	return text
}

const bufferSize = 1 << 20

// WriteSTL writes binary STL.
func WriteSTL(w io.Writer, m *data.Mesh) error {
	if len(m.Triangles) > math.MaxUint32 {
		return fmt.Errorf("STL cannot hold %d triangles", len(m.Triangles))
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriterSize(w, bufferSize)
	_, _ = out.Write(binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80.80s", description(m)), uint32(len(m.Triangles))))
	var facet [5][3]float32
	for i, triangle := range m.Triangles {
		a, b, c := m.Corners(i)
		normal := b.Sub(a).Cross(c.Sub(a))
		normal = normal.Mul(1 / (normal.Len() + math.SmallestNonzeroFloat32))
		facet[0] = [3]float32{float32(normal[0]), float32(normal[1]), float32(normal[2])}
		for corner, vertex := range triangle {
			facet[1+corner] = m.Positions[vertex]
		}
		_, _ = out.Write(data.Bytes(facet[:])[:50]) // four vectors and an empty two-byte attribute
	}
	return out.Flush()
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
	out := bufio.NewWriterSize(w, bufferSize)
	_, _ = fmt.Fprintf(out, plyHeader, description(m), len(m.Positions), len(m.Triangles))
	for i := range m.Positions {
		_, _ = out.Write(data.Bytes(m.Positions[i][:]))
		_, _ = out.Write(data.Bytes(m.Normals[i][:]))
	}
	for i := range m.Triangles {
		_ = out.WriteByte(3)
		_, _ = out.Write(data.Bytes(m.Triangles[i][:]))
	}
	return out.Flush()
}
