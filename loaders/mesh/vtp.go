package mesh

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"

	"vitrine/engine/data"
)

const vtpHeader = `<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData>%s
<Piece NumberOfPoints="%d" NumberOfPolys="%d">
<Points><DataArray type="Float32" NumberOfComponents="3" format="appended" offset="%d"/></Points>
<PointData Normals="Normals"><DataArray type="Float32" Name="Normals" NumberOfComponents="3" format="appended" offset="%d"/></PointData>
<Polys>
<DataArray type="UInt32" Name="connectivity" format="appended" offset="%d"/>
<DataArray type="Int64" Name="offsets" format="appended" offset="%d"/>
</Polys>
</Piece>
</PolyData>
<AppendedData encoding="raw">_`

// vtpSpace is the field in which 3D Slicer looks for the coordinates: "RAS", as character codes.
const vtpSpace = `
<FieldData><Array type="String" Name="SPACE" NumberOfTuples="1" format="ascii">82 65 83 0</Array></FieldData>`

// WriteVTP writes VTK's XML poly data with vertex normals.
func WriteVTP(w io.Writer, m *data.Mesh) error {
	ends := make([]int64, len(m.Triangles))
	for i := range ends {
		ends[i] = 3 * int64(i+1)
	}
	parts := [][]byte{data.Bytes(m.Positions), data.Bytes(m.Normals), data.Bytes(m.Triangles), data.Bytes(ends)}
	fields, offset := []any{"", len(m.Positions), len(m.Triangles)}, 0
	if m.Oriented {
		fields[0] = vtpSpace
	}
	for _, part := range parts {
		fields, offset = append(fields, offset), offset+8+len(part)
	}
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	_, _ = fmt.Fprintf(out, vtpHeader, fields...)
	for _, part := range parts {
		_, _ = out.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(part))))
		_, _ = out.Write(part)
	}
	_, _ = out.WriteString("\n</AppendedData>\n</VTKFile>\n")
	return out.Flush()
}
