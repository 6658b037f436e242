package mesh_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders/mesh"
)

var oneTriangle = &data.Mesh{
	Positions: [][3]float32{{0, 0, 0.1}, {2, 0, 0.1}, {0, -3, 0.1}}, Normals: [][3]float32{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
	Triangles: [][3]uint32{{0, 2, 1}}, Oriented: true,
}

func encoded(t *testing.T, name string) []byte {
	var out bytes.Buffer
	write, err := mesh.WriterFor(name)
	if err != nil || write(&out, oneTriangle) != nil {
		t.Fatal(name, err)
	}
	return out.Bytes()
}

func TestOBJCountsFromOne(t *testing.T) {
	text := string(encoded(t, "a.OBJ"))
	if !strings.Contains(text, "SPACE=RAS\nv 0 0 0.1\nv 2 0 0.1\nv 0 -3 0.1\nvn ") || !strings.HasSuffix(text, "f 1//1 3//3 2//2\n") {
		t.Error(text)
	}
}

func TestGLBViewsFindTheirData(t *testing.T) {
	file := encoded(t, "a.glb")
	length := binary.LittleEndian.Uint32(file[12:])
	var scene struct {
		BufferViews []struct{ ByteOffset, ByteLength int }
	}
	if err := json.Unmarshal(file[20:20+length], &scene); err != nil || length%4 != 0 || int(binary.LittleEndian.Uint32(file[8:])) != len(file) {
		t.Fatalf("%v: %q", err, file)
	}
	view := scene.BufferViews[2]
	if got := file[28+length:][view.ByteOffset:][:view.ByteLength]; !slices.Equal(got, data.Bytes([]uint32{0, 2, 1})) {
		t.Errorf("the indexes are %v", got)
	}
}

func TestVTPOffsetsFindTheirData(t *testing.T) {
	head, appended, _ := bytes.Cut(encoded(t, "a.vtp"), []byte(`<AppendedData encoding="raw">_`))
	var file struct {
		Arrays []struct {
			Offset int `xml:"offset,attr"`
		} `xml:"PolyData>Piece>Polys>DataArray"`
	}
	if err := xml.Unmarshal(append(slices.Clone(head), "</VTKFile>"...), &file); err != nil {
		t.Fatal(err)
	}
	if got := appended[file.Arrays[0].Offset:][:20]; !slices.Equal(got, data.Bytes([]uint32{12, 0, 0, 2, 1})) {
		t.Errorf("the connectivity is %v", got)
	}
}
