package mesh

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"vitrine/engine/data"
)

func written(t *testing.T, name string) []byte {
	t.Helper()
	write, err := WriterFor(name)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	err = write(&file, &data.Mesh{
		Positions: [][3]float32{{0, 0, 5}, {2, 0, 5}, {0, 3, 5}},
		Normals:   [][3]float32{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}},
		Triangles: [][3]uint32{{1, 2, 0}},
		Oriented:  true, Unit: "µm",
	})
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func encode(values ...any) (encoded []byte) {
	for _, value := range values {
		encoded, _ = binary.Append(encoded, binary.LittleEndian, value)
	}
	return encoded
}

func TestSTL(t *testing.T) {
	file := written(t, "a.STL")
	if header := string(file[:80]); !strings.Contains(header, "SPACE=RAS UNIT=um") || strings.HasPrefix(header, "solid") {
		t.Errorf("header %q", header)
	}
	if want := encode(uint32(1), []float32{0, 0, 1, 2, 0, 5, 0, 3, 5, 0, 0, 5}, uint16(0)); !bytes.Equal(file[80:], want) {
		t.Errorf("got %v, want %v", file[80:], want)
	}
}

func TestPLY(t *testing.T) {
	header, body, _ := strings.Cut(string(written(t, "a.ply")), "end_header\n")
	for _, want := range []string{"SPACE=RAS", "element vertex 3\n", "element face 1\n"} {
		if !strings.Contains(header, want) {
			t.Errorf("no %q in %q", want, header)
		}
	}
	if want := encode([]float32{0, 0, 5, 0, 0, 1, 2, 0, 5, 0, 1, 0, 0, 3, 5, 1, 0, 0}, uint8(3), []int32{1, 2, 0}); body != string(want) {
		t.Errorf("got %v, want %v", []byte(body), want)
	}
}

func TestUnknownExtension(t *testing.T) {
	if _, err := WriterFor("a.txt"); err == nil || !strings.Contains(err.Error(), ".stl") {
		t.Errorf("got %v", err)
	}
}

func TestAUnitStaysWithinItsComment(t *testing.T) {
	for unit, want := range map[string]string{"Å": "UNIT=angstrom ", "毫米": "UNIT=__ ", "mm\nv 0 0 0": "UNIT=mm_v 0 0 0 "} {
		var file bytes.Buffer
		if err := WriteSTL(&file, &data.Mesh{Unit: unit}); err != nil || file.Len() != 84 || !strings.Contains(file.String(), want) {
			t.Errorf("%q gives %q, %v", unit, file.String(), err)
		}
	}
}
