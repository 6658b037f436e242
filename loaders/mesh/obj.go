package mesh

import (
	"bufio"
	"io"
	"strconv"

	"vitrine/engine/data"
)

// WriteOBJ writes Wavefront OBJ with vertex normals.
func WriteOBJ(w io.Writer, m *data.Mesh) error {
	out := bufio.NewWriterSize(w, bufferSize)
	_, _ = out.WriteString("# " + description(m) + "\n")
	vectors := func(keyword string, list [][3]float32) {
		for _, vector := range list {
			line := append(out.AvailableBuffer(), keyword...)
			for _, number := range vector {
				line = strconv.AppendFloat(append(line, ' '), float64(number), 'g', -1, 32)
			}
			_, _ = out.Write(append(line, '\n'))
		}
	}
	vectors("v", m.Positions)
	vectors("vn", m.Normals)
	for _, triangle := range m.Triangles {
		line := append(out.AvailableBuffer(), 'f')
		for _, vertex := range triangle {
			line = strconv.AppendUint(append(line, ' '), uint64(vertex)+1, 10)
			line = strconv.AppendUint(append(line, "//"...), uint64(vertex)+1, 10)
		}
		_, _ = out.Write(append(line, '\n'))
	}
	return out.Flush()
}
