package mesh

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"

	"vitrine/engine/data"
)

type object = map[string]any

// WriteGLB writes binary glTF. The coordinates stay the world's, though glTF's own are metres with y up.
func WriteGLB(w io.Writer, m *data.Mesh) error {
	const float, unsignedInt, headers = 5126, 5125, 12 + 8 + 8
	if len(m.Triangles) == 0 {
		return errors.New("GLB cannot hold an empty surface")
	}
	parts := [][]byte{data.Bytes(m.Positions), data.Bytes(m.Normals), data.Bytes(m.Triangles)}
	var views []object
	size, bounds := 0, m.Bounds()
	for _, part := range parts {
		views, size = append(views, object{"buffer": 0, "byteOffset": size, "byteLength": len(part)}), size+len(part)
	}
	scene, err := json.Marshal(object{
		"asset": object{"version": "2.0", "generator": description(m)},
		"scene": 0, "scenes": []object{{"nodes": []int{0}}}, "nodes": []object{{"mesh": 0}},
		"meshes":    []object{{"primitives": []object{{"attributes": object{"POSITION": 0, "NORMAL": 1}, "indices": 2, "material": 0}}}},
		"materials": []object{{"doubleSided": true, "pbrMetallicRoughness": object{"metallicFactor": 0, "roughnessFactor": 0.6}}},
		"buffers":   []object{{"byteLength": size}}, "bufferViews": views,
		"accessors": []object{
			{"bufferView": 0, "componentType": float, "type": "VEC3", "count": len(m.Positions), "min": bounds.Min, "max": bounds.Max},
			{"bufferView": 1, "componentType": float, "type": "VEC3", "count": len(m.Normals)},
			{"bufferView": 2, "componentType": unsignedInt, "type": "SCALAR", "count": 3 * len(m.Triangles)},
		},
	})
	if err != nil {
		return err
	}
	if scene = append(scene, "   "[:-len(scene)&3]...); headers+len(scene)+size > math.MaxUint32 {
		return errors.New("GLB cannot hold more than 4 GB; use .ply")
	}
	word := func(to []byte, n int) []byte { return binary.LittleEndian.AppendUint32(to, uint32(n)) }
	head := word(word(word([]byte("glTF"), 2), headers+len(scene)+size), len(scene))
	head = append(word(append(append(head, "JSON"...), scene...), size), "BIN\x00"...)
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	for _, part := range append([][]byte{head}, parts...) {
		_, _ = out.Write(part)
	}
	return out.Flush()
}
