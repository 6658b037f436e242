package numpy

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
)

func npy(descr, fortran, shape string, samples any) []byte {
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }  \n", descr, fortran, shape)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(text))), text...)
	file, err := binary.Append(file, order, samples)
	if err != nil {
		panic(err)
	}
	return file
}

func npz(t testing.TB, arrays map[string][]byte) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, array := range arrays {
		w, err := archive.Create(name + ".npy")
		gridtest.Must(t, err)
		_, err = w.Write(array)
		gridtest.Must(t, err)
	}
	gridtest.Must(t, archive.Close())
	return file.Bytes()
}

func open(t *testing.T, opts loaders.Options, file []byte) *data.Volume {
	t.Helper()
	return gridtest.Open(t, opts, gridtest.Save(t, t.TempDir(), "array", file))
}

func TestCorpus(t *testing.T) { gridtest.CheckCorpus(t, "np") }

func TestEveryRealType(t *testing.T) {
	for code, c := range map[string]struct {
		samples any
		want    []float64
	}{
		"b1": {[]bool{true, false}, []float64{1, 0}},
		"u1": {[]uint8{1, 255}, []float64{1, 255}},
		"i1": {[]int8{1, -128}, []float64{1, -128}},
		"u2": {[]uint16{1, 65534}, []float64{1, 65534}},
		"i2": {[]int16{1, -300}, []float64{1, -300}},
		"u4": {[]uint32{1, 4e9}, []float64{1, 4e9}},
		"i4": {[]int32{1, -2e9}, []float64{1, -2e9}},
		"u8": {[]uint64{1, 1e19}, []float64{1, 1e19}},
		"i8": {[]int64{1, -1e18}, []float64{1, -1e18}},
		"f2": {[]uint16{0x3e00, 0x8001, 0x7bff, 0xfc00}, []float64{1.5, -0x1p-24, 65504, math.Inf(-1)}},
		"f4": {[]float32{1, -0.25}, []float64{1, -0.25}},
		"f8": {[]float64{1, -1e300}, []float64{1, -1e300}},
	} {
		for _, order := range []string{"<", ">"} {
			v := open(t, loaders.Options{}, npy(order+code, "False", fmt.Sprint("1, 1, ", len(c.want)), c.samples))
			got := make([]float64, len(c.want))
			if v.Values(got, 0, 0, 0, 0); !slices.Equal(got, c.want) {
				t.Errorf("%s%s: got %v, want %v", order, code, got, c.want)
			}
		}
	}
	if got := open(t, loaders.Options{}, npy("<f16", "False", "1, 1", []uint64{0xc0 << 56, 0xc000})).At(0, 0, 0, 0); got != -3 {
		t.Errorf("long double: got %v, want -3", got)
	}
}

func TestShapes(t *testing.T) {
	counting := make([]uint8, 210)
	for i := range counting {
		counting[i] = uint8(i)
	}
	for _, c := range []struct {
		fortran, shape string
		want           [5]int // dims, frames, and the value at x = 1
	}{
		{"False", "5, 6, 7", [5]int{7, 6, 5, 1, 1}},
		{"True", "5, 6, 7", [5]int{5, 6, 7, 1, 1}},
		{"False", "5L, 6L", [5]int{6, 5, 1, 1, 1}},
		{"False", "2, 3, 5, 7", [5]int{7, 5, 3, 2, 1}},
		{"False", "1, 5, 6, 7, 1", [5]int{7, 6, 5, 1, 1}},
		{"False", "5, 2, 7, 3", [5]int{7, 2, 5, 3, 3}},
	} {
		v := open(t, loaders.Options{}, npy("|u1", c.fortran, c.shape, counting))
		if got := [5]int{v.Dims[0], v.Dims[1], v.Dims[2], v.Frames, int(v.At(0, 1, 0, 0))}; got != c.want {
			t.Errorf("(%s), Fortran %s: got %v, want %v", c.shape, c.fortran, got, c.want)
		}
	}
}

func TestSpacingOption(t *testing.T) {
	file := npy("|u1", "False", "1, 1, 1", uint8(1))
	if v := open(t, loaders.Options{Spacing: []float64{1, 2, 3}}, file); v.Affine.At(2, 2) != 3 || v.Spacing[1] != 2 {
		t.Errorf("%+v", v)
	}
	for _, bad := range [][]float64{{0}, {1, 2}, {1, math.NaN(), 1}, {1, 1, math.Inf(1)}} {
		if _, err := loaders.Open(t.Context(), loaders.Options{Spacing: bad}, gridtest.Save(t, t.TempDir(), "a", file)); err == nil {
			t.Errorf("spacing %v was taken", bad)
		}
	}
}

func TestChoosingAnArray(t *testing.T) {
	arrays := map[string][]byte{
		"scan":   npy("|u1", "False", "1, 1, 2", []uint8{7, 8}),
		"affine": npy("<f4", "False", "4, 4", make([]float32, 16)),
		"note":   npy("<U1", "False", "", uint32('a')),
	}
	if got := open(t, loaders.Options{}, npz(t, arrays)).At(0, 0, 0, 0); got != 7 {
		t.Errorf("the only volume starts with %v", got)
	}
	arrays["mask"] = npy("|b1", "False", "1, 1, 2", []uint8{1, 0})
	path := gridtest.Save(t, t.TempDir(), "a.npz", npz(t, arrays))
	_, err := loaders.Open(t.Context(), loaders.Options{}, path)
	choice, ok := errors.AsType[*loaders.ChoiceError](err)
	if !ok || len(choice.Choices) != 2 || !strings.Contains(err.Error(), "--array") {
		t.Fatalf("got %v", err)
	}
	for _, c := range choice.Choices {
		if got := gridtest.Open(t, c.Options, path).At(0, 0, 0, 0); got != map[string]float64{"scan": 7, "mask": 1}[c.Value] {
			t.Errorf("%s starts with %v", c.Value, got)
		}
	}
}

func TestBadFiles(t *testing.T) {
	good := npy("|u1", "False", "2, 2, 2", make([]byte, 8))
	for _, c := range []struct {
		cause string
		file  []byte
	}{
		{"cut short", good[:len(good)-1]},
		{"header", good[:30]},
		{"cut short", npy("<f8", "False", "9000, 9000, 9000", uint8(0))},
		{"impossibly large", npy("<f8", "False", "4294967296, 4294967296, 4294967296", uint8(0))},
		{"no voxels", npy("<f8", "False", "0, 3, 3", uint8(0))},
		{"complex", npy("<c8", "False", "1, 1, 1", uint64(0))},
		{"no plain numbers", npy("|O", "False", "1, 1, 1", uint64(0))},
		{"reshape", npy("|u1", "False", "8,", uint64(0))},
	} {
		gridtest.Refused(t, gridtest.Save(t, t.TempDir(), "a.npy", c.file), c.cause)
		gridtest.Refused(t, gridtest.Save(t, t.TempDir(), "a.npz", npz(t, map[string][]byte{"a": c.file})), c.cause)
	}
	gridtest.Refused(t, gridtest.Save(t, t.TempDir(), "a.npz", npz(t, map[string][]byte{"a": good})[:60]), "cut short")
}

func FuzzNumPy(f *testing.F) {
	array := npy(">f2", "True", "2, 1, 3, 1, 2", make([]uint16, 12))
	gridtest.Fuzz(f, "array", data.KindVolume, array, npy("|u1", "False", "5, 1, 2, 2, 3", make([]byte, 60)), npz(f, map[string][]byte{"a": array}))
}
