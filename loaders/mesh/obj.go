package mesh

import (
	"io"
	"strconv"

	"vitrine/engine/data"
)

// WriteOBJ writes Wavefront OBJ with vertex normals.
func WriteOBJ(w io.Writer, m *data.Mesh) error {
	if _, err := io.WriteString(w, "# "+description(m)+"\n"); err != nil {
		return err
	}
	if err := writeVectors(w, "v", m.Positions); err != nil {
		return err
	}
	if err := writeVectors(w, "vn", m.Normals); err != nil {
		return err
	}
	return writeEach(w, len(m.Triangles), func(line []byte, i int) []byte {
		line = append(line, 'f')
		for _, vertex := range m.Triangles[i] {
			start := len(line) + 1
			line = strconv.AppendUint(append(line, ' '), uint64(vertex)+1, 10)
			line = append(append(line, "//"...), line[start:]...) // its normal has the same number
		}
		return append(line, '\n')
	})
}

func writeVectors(w io.Writer, keyword string, vectors [][3]float32) error {
	return writeEach(w, len(vectors), func(line []byte, i int) []byte {
		line = append(line, keyword...)
		for _, number := range vectors[i] {
			line = strconv.AppendFloat(append(line, ' '), float64(number), 'g', -1, 32)
		}
		return append(line, '\n')
	})
}
