package nifti

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
)

// fields are values by their offsets in the specification's tables.
type fields map[int]any

func (f fields) encode(order binary.ByteOrder, size int) []byte {
	file := make([]byte, size)
	for offset, value := range f {
		if _, err := binary.Encode(file[offset:], order, value); err != nil {
			panic(err)
		}
	}
	return file
}

var samples = []int16{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -300}

func version1() fields {
	return fields{
		0: int32(348), 40: []int16{4, 3, 2, 1, 2}, 70: int16(4), 76: []float32{-1, 2, 3, 4}, 108: []float32{352, 0.5, 10},
		254: int16(1), 280: []float32{0, 3, 0, 7, -2, 0, 0, 8, 0, 0, 4, 9}, 344: []byte("n+1"), 352: samples,
	}
}

func version2() fields {
	return fields{
		0: int32(540), 4: []byte("n+2\x00\r\n\x1a\n"), 12: int16(4), 16: []int64{4, 3, 2, 1, 2}, 104: []float64{-1, 2, 3, 4},
		168: int64(544), 176: []float64{0.5, 10}, 348: int32(1), 400: []float64{0, 3, 0, 7, -2, 0, 0, 8, 0, 0, 4, 9}, 544: samples,
	}
}

func changed(changes fields) []byte {
	file := version1().encode(binary.LittleEndian, 376)
	for offset, value := range changes {
		copy(file[offset:], fields{0: value}.encode(binary.LittleEndian, binary.Size(value)))
	}
	return file
}

var sform = mgl64.Mat4{0, -2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 7, 8, 9, 1}

func TestCorpus(t *testing.T) { gridtest.CheckCorpus(t, "nifti") }

func TestEveryWayToSaveGivesOneVolume(t *testing.T) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		dir := t.TempDir()
		save := func(name string, content []byte) string { return gridtest.Save(t, dir, name, content) }
		pair := version1()
		pair[344], pair[108] = []byte("ni1"), []float32{0, 0.5, 10}
		whole := pair.encode(order, 376)
		hdr, img := save("pair.hdr", whole[:348]), save("pair.img.gz", whole[352:])
		save("LOUD.IMG", whole[352:])
		for _, paths := range [][]string{
			{save("one.nii", version1().encode(order, 376))}, {save("größe.nii.gz", version1().encode(order, 376))},
			{save("no extension", version2().encode(order, 568))}, {hdr}, {img}, {img, hdr}, {save("LOUD.HDR", whole[:348])},
		} {
			v := gridtest.Open(t, loaders.Options{}, paths...)
			if v.Dims != [3]int{3, 2, 1} || v.Frames != 2 || v.Affine != sform || v.Spacing != [3]float64{2, 3, 4} ||
				!v.Oriented || v.At(0, 1, 1, 0) != 12 || v.At(1, 2, 1, 0) != -140 {
				t.Errorf("%v, %v: %+v", order, paths, v)
			}
		}
	}
}

func TestGeometry(t *testing.T) {
	quarterTurn := []float32{0, 0, math.Sqrt2 / 2, 1, 2, 3}
	qform := mgl64.Mat4{0, 2, 0, 0, -3, 0, 0, 0, 0, 0, -4, 0, 1, 2, 3, 1}
	for name, c := range map[string]struct {
		changes  fields
		want     mgl64.Mat4
		oriented bool
	}{
		"sform first":  {fields{252: int16(1), 256: quarterTurn}, sform, true},
		"qform":        {fields{252: []int16{1, 0}, 256: quarterTurn}, qform, true},
		"empty sform":  {fields{252: int16(1), 256: quarterTurn, 280: make([]float32, 12)}, qform, true},
		"neither":      {fields{254: int16(0)}, mgl64.Scale3D(2, 3, 4), false},
		"no pixdim[3]": {fields{254: int16(0), 88: float32(0)}, mgl64.Scale3D(2, 3, 1), false},
	} {
		v := gridtest.Open(t, loaders.Options{}, gridtest.Save(t, t.TempDir(), "a.nii", changed(c.changes)))
		if v.Oriented != c.oriented || !v.Affine.ApproxFuncEqual(c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("%s: oriented %v\n%v", name, v.Oriented, v.Affine)
		}
	}
}

func TestUnsetSlopeMeansNoScaling(t *testing.T) {
	for _, slope := range []float32{0, float32(math.NaN())} {
		v := gridtest.Open(t, loaders.Options{}, gridtest.Save(t, t.TempDir(), "a.nii", changed(fields{112: slope})))
		if got := v.At(0, 2, 0, 0); got != 2 {
			t.Errorf("slope %v: got %v", slope, got)
		}
	}
}

func TestColoursBecomeFrames(t *testing.T) {
	file := changed(fields{40: []int16{3, 2, 1, 1}, 70: int16(128), 352: []byte{1, 2, 3, 4, 5, 6}})
	v := gridtest.Open(t, loaders.Options{}, gridtest.Save(t, t.TempDir(), "a.nii", file))
	if v.Frames != 3 || !slices.Equal(v.Samples, []byte{1, 4, 2, 5, 3, 6}) || v.Slope != 1 {
		t.Errorf("%+v", v)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct {
		cause string
		file  []byte
	}{
		{"cut short", changed(nil)[:370]},
		{"cut short", changed(nil)[:200]},
		{"cut short", changed(fields{40: []int16{3, 2000, 2000, 1000}})},
		{"cut short", changed(fields{40: []int16{3, 32767, 32767, 32767}})},
		{"damaged", changed(fields{40: []int16{7, 32767, 32767, 32767, 32767, 32767, 32767, 32767}})},
		{"damaged", changed(fields{42: int16(-3)})},
		{"damaged", changed(fields{108: float32(-9)})},
		{"9 dimensions", changed(fields{40: int16(9)})},
		{"no voxels", changed(fields{42: int16(0)})},
		{"complex", changed(fields{70: int16(32)})},
		{"datatype", changed(fields{70: int16(77)})},
		{"a.img beside it", changed(fields{344: []byte("ni1")})},
	} {
		gridtest.Refused(t, gridtest.Save(t, t.TempDir(), "a.nii", c.file), c.cause)
		gridtest.Refused(t, gridtest.Save(t, t.TempDir(), "a.nii.gz", c.file), c.cause)
	}
}

func TestWrongChecksumIsRefused(t *testing.T) {
	dir := t.TempDir()
	packed, err := os.ReadFile(gridtest.Save(t, dir, "a.nii.gz", changed(nil)))
	gridtest.Must(t, err)
	packed[len(packed)-6]++
	gridtest.Refused(t, gridtest.Save(t, dir, "b.nii", packed), "damaged")
}

func TestAnyHeaderOpensOrFails(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		file := changed(nil)
		for at, value := range rapid.MapOfN(rapid.IntRange(40, 347), rapid.Byte(), 1, 30).Draw(r, "damage") {
			file[at] = value
		}
		if dataset, err := loaders.Open(t.Context(), loaders.Options{}, gridtest.Save(t, dir, "a.nii", file)); err == nil {
			if info := fmt.Sprint(dataset.Info()); info == "" {
				r.Fatal("no description")
			}
		}
	})
}

func FuzzNIfTI(f *testing.F) {
	gridtest.Fuzz(f, "scan.nii", data.KindVolume, version1().encode(binary.LittleEndian, 376), version2().encode(binary.BigEndian, 568))
}
