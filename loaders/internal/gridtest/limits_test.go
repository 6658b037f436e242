package gridtest_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"vitrine/loaders"
)

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	packer, _ := zstd.NewWriter(nil)
	pack := func(text string, times int) string {
		return strings.Repeat(string(packer.EncodeAll(bytes.Repeat([]byte(text), 1<<22/len(text)), nil)), times)
	}
	var keys strings.Builder
	for i := range 10_001 {
		fmt.Fprintf(&keys, "{\"k%d\": 1}\n", i)
	}
	zarr := `{"shape": [%d, %[1]d, %[1]d], "chunks": [%d, %[2]d, %[2]d], "dtype": "|u1", "fill_value": 1}`
	huge := packed(binary.LittleEndian, []uint32{1, 1 << 31, 0, 1}) + "x"
	for _, c := range []struct {
		says  string
		files map[string]string
	}{
		{"800 times its size", map[string]string{"a.jsonl.zst": pack("{\"a\": 1}\n", 1000)}},
		{"first line is longer", map[string]string{"a.csv.zst": pack("x", 1000)}},
		{"more than 200000 columns", map[string]string{"a.csv": strings.Repeat("1,", 200_001) + "1\n"}},
		{"different keys", map[string]string{"a.jsonl": keys.String()}},
		{"not enough memory", map[string]string{".zarray": fmt.Sprintf(zarr, 100_000, 1000)}},
		{"larger chunks", map[string]string{".zarray": fmt.Sprintf(zarr, 200, 1)}},
		{"not enough memory", map[string]string{"a.nrrd": "NRRD0004\ntype: float\nsizes: 99999 99999 99999\nencoding: text\n\n1"}},
		{"attributes do not end", map[string]string{"a.dcm.gz": padded(strings.Repeat("\x00", 128)+"DICM", 1<<20)}},
		{"damaged", map[string]string{"a.vti": `<VTKFile type="ImageData" compressor="vtkZLibDataCompressor"><ImageData WholeExtent="0 9999 0 9999 0 9999"><Piece>
			<PointData><DataArray type="Int8" format="appended"/></PointData></Piece></ImageData><AppendedData encoding="raw">_` + huge}},
	} {
		if _, err := loaders.Open(t.Context(), loaders.Options{}, save(t, c.files)); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
	}
}
