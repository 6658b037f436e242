package dicom_test

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/loaders"
	_ "vitrine/loaders/dicom"
	"vitrine/loaders/internal/gridtest"
)

// tags maps group<<16 | element to a value: its VR and its bytes.
type tags map[uint32]string

const (
	description, thickness, series, seriesNumber, instance = 0x0008103e, 0x00180050, 0x0020000e, 0x00200011, 0x00200013
	position, orientation, frames, spacing                 = 0x00200032, 0x00200037, 0x00280008, 0x00280030
	bitsStored, intercept, slope, pixels                   = 0x00280101, 0x00281052, 0x00281053, 0x7fe00010
)

func (t tags) encode() (out string) {
	for _, tag := range slices.Sorted(maps.Keys(t)) {
		vr, value := t[tag][:2], t[tag][2:]
		value += strings.Repeat("\x00", len(value)%2)
		out += le(uint16(tag>>16), uint16(tag)) + vr
		if vr[0] == 'O' || vr == "UN" || vr == "UV" || vr == "SQ" {
			out += le(uint16(0), uint32(len(value))) + value
		} else {
			out += le(uint16(len(value))) + value
		}
	}
	return out
}

func le(values ...any) string {
	var out []byte
	for _, value := range values {
		out, _ = binary.Append(out, binary.LittleEndian, value)
	}
	return string(out)
}

func sequence(items ...tags) string {
	out := "SQ"
	for _, item := range items {
		out += le(uint32(0xe000fffe), uint32(len(item.encode()))) + item.encode()
	}
	return out
}

func filled(values ...int16) string {
	out := "OW"
	for _, value := range values {
		out += le(slices.Repeat([]int16{value}, 6))
	}
	return out
}

// slice writes a picture of 3 × 2, with changes to the usual attributes; "" leaves one out.
func slice(t testing.TB, folder, name string, changes tags) string {
	all := tags{
		series: "UI1.2.3", thickness: "DS9", orientation: `DS1\0\0\0\1\0`, spacing: `DS0.5\0.25`, 0x00280002: "US" + le(uint16(1)),
		0x00280010: "US" + le(uint16(2)), 0x00280011: "US" + le(uint16(3)), 0x00280100: "US" + le(uint16(16)), 0x00280103: "US" + le(uint16(1)),
	}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ uint32, value string) bool { return value == "" })
	gridtest.Must(t, os.MkdirAll(folder, 0o700))
	return gridtest.Save(t, folder, name, []byte(opening(explicit)+all.encode()))
}

const explicit = "1.2.840.10008.1.2.1"

func opening(syntax string) string {
	meta := tags{0x00020010: "UI" + syntax}.encode()
	return strings.Repeat("\x00", 128) + "DICM" + tags{0x00020000: "UL" + le(uint32(len(meta)))}.encode() + meta
}

// deflated turns a file of slice's into that transfer syntax.
func deflated(t testing.TB, file string) []byte {
	out := bytes.NewBufferString(opening(explicit + ".99"))
	w, _ := flate.NewWriter(out, flate.BestSpeed)
	_, err := io.WriteString(w, strings.TrimPrefix(file, opening(explicit)))
	gridtest.Must(t, errors.Join(err, w.Close()))
	return out.Bytes()
}

// stack writes slices at these heights, each filled with its height, under names and numbers in no order.
func stack(t *testing.T, folder string, changes tags, heights ...int16) string {
	for i, number := range rand.New(rand.NewPCG(1, 1)).Perm(len(heights)) {
		own := tags{instance: fmt.Sprint("IS", number), position: fmt.Sprintf(`DS10\20\%d`, heights[i]), pixels: filled(heights[i])}
		maps.Copy(own, changes)
		slice(t, folder, fmt.Sprint("IM", number), own)
	}
	return folder
}

func column(t *testing.T, path string, opts loaders.Options, frame int) (values []float64, step mgl64.Vec3, notes string) {
	v := gridtest.Open(t, opts, path)
	for z := range v.Dims[2] {
		values = append(values, v.At(frame, 2, 1, z))
	}
	return values, v.Affine.Col(2).Vec3(), strings.Join(v.Notes, " ")
}

func TestASegmentationLeavesOutItsEmptySlices(t *testing.T) {
	frame := func(segment uint16, height int) tags {
		return tags{0x00209113: sequence(tags{position: fmt.Sprintf(`DS0\0\%d`, height)}), 0x0062000a: sequence(tags{0x0062000b: "US" + le(segment)})}
	}
	path := slice(t, t.TempDir(), "seg", tags{0x00180088: "DS2", frames: "IS3", pixels: filled(1, 1, 1), 0x52009230: sequence(frame(1, 8), frame(1, 0), frame(2, 4))})
	for segment, want := range [][]float64{{1, 0, 0, 0, 1}, {0, 0, 1, 0, 0}} {
		if values, step, notes := column(t, path, loaders.Options{}, segment); !slices.Equal(values, want) || step != (mgl64.Vec3{0, 0, 2}) || notes != "" {
			t.Errorf("segment %d is %v, %v apart: %s", segment+1, values, step, notes)
		}
	}
}

func TestAttributesOfAnUnknownType(t *testing.T) {
	if values, _, _ := column(t, stack(t, t.TempDir(), tags{slope: "UN10"}, 1, 2), loaders.Options{}, 0); !slices.Equal(values, []float64{10, 20}) {
		t.Errorf("got %v", values)
	}
}

func TestSlicesThatDoNotLineUp(t *testing.T) {
	folder := stack(t, t.TempDir(), nil, 0, 2)
	slice(t, folder, "odd", tags{position: `DS15\20\1`, pixels: filled(1)})
	if _, _, notes := column(t, folder, loaders.Options{}, 0); !strings.Contains(notes, "to the side") {
		t.Errorf("the notes are %q", notes)
	}
	slice(t, folder, "odd", tags{position: `DS10\20\1`, spacing: `DS0.6\0.3`, pixels: filled(1)})
	gridtest.Refused(t, folder, "2 series")
}

func TestOrderAndSpacingComeFromPositions(t *testing.T) {
	folder := stack(t, t.TempDir(), tags{orientation: `DS1\0.002\0\0\1\0`}, -4, -2, 0, 2, 4)
	if values, step, notes := column(t, folder, loaders.Options{}, 0); !slices.Equal(values, []float64{-4, -2, 0, 2, 4}) || step != (mgl64.Vec3{0, 0, 2}) || notes != "" {
		t.Errorf("%v, %v apart: %s", values, step, notes)
	}
	// DICOM's x runs to the patient's left, and the first spacing is that of the rows.
	v := gridtest.Open(t, loaders.Options{}, folder)
	if corner := mgl64.TransformCoordinate(mgl64.Vec3{2, 1, 0}, v.Affine); corner.Sub(mgl64.Vec3{-10.5, -20.501, -4}).Len() > 1e-4 || !v.Oriented {
		t.Errorf("the corner is at %v", corner)
	}
}

func TestUnevenSlicesAreInterpolatedAndSaySo(t *testing.T) {
	values, step, notes := column(t, stack(t, t.TempDir(), nil, 0, 1, 2, 5), loaders.Options{}, 0)
	if fmt.Sprintf("%.3f", values) != "[0.000 1.000 2.000 3.000 4.000 5.000]" || step.Z() != 1 || !strings.Contains(notes, "between 1 and 3 mm") {
		t.Errorf("%v, %v apart: %s", values, step, notes)
	}
}

func TestATiltedGantryShearsTheStack(t *testing.T) {
	folder := stack(t, t.TempDir(), tags{orientation: `DS1\0\0\0\0.8\-0.6`}, 0, 3, 6)
	v := gridtest.Open(t, loaders.Options{}, folder)
	if v.Affine.Col(2).Vec3() != (mgl64.Vec3{0, 0, 3}) || v.Affine.Col(1).Vec3().Sub(mgl64.Vec3{0, -0.4, -0.3}).Len() > 1e-9 {
		t.Errorf("got %v", v.Affine)
	}
}

func TestEnhancedFramesAreNotStretched(t *testing.T) {
	frame := func(z int) tags { return tags{0x00209113: sequence(tags{position: fmt.Sprintf(`DS0\0\0.%d`, z)})} }
	path := slice(t, t.TempDir(), "all.dcm.gz", tags{
		frames: "IS3", orientation: "", spacing: "", pixels: filled(3, 1, 2), 0x52009230: sequence(frame(3), frame(1), frame(2)),
		0x52009229: sequence(tags{0x00209116: sequence(tags{orientation: `DS1\0\0\0\1\0`}), 0x00289110: sequence(tags{spacing: `DS1\1`})}),
	})
	if values, step, _ := column(t, path, loaders.Options{}, 0); !slices.Equal(values, []float64{1, 2, 3}) || step.Sub(mgl64.Vec3{0, 0, 0.1}).Len() > 1e-9 {
		t.Errorf("%v, %v apart", values, step)
	}
	if _, _, notes := column(t, slice(t, t.TempDir(), "bare", tags{frames: "IS2", thickness: "", pixels: filled(1, 2)}), loaders.Options{}, 0); !strings.Contains(notes, "no positions") {
		t.Errorf("frames with no place say %q", notes)
	}
}

func TestSignScalingAndTime(t *testing.T) {
	folder := t.TempDir()
	for i, factor := range []int{1, 2, 3, 4} {
		slice(t, folder, fmt.Sprint(9-i), tags{
			instance: fmt.Sprint("IS", i), position: fmt.Sprintf(`DS0\0\%d`, i%2), bitsStored: "US" + le(uint16(12)),
			slope: fmt.Sprint("DS", factor), intercept: "DS0,5", pixels: filled(0x4fff), // -1, under an overlay's bit
		})
	}
	if later, _, _ := column(t, folder, loaders.Options{}, 1); !slices.Equal(later, []float64{-2.5, -3.5}) {
		t.Errorf("the second frame holds %v", later)
	}
}

func TestAHospitalExportAsksForTheSeries(t *testing.T) {
	root := t.TempDir()
	stack(t, filepath.Join(root, "Müller", "ST1", "SE2"), tags{seriesNumber: "IS2", description: "LOThorax", thickness: "DS1.25"}, 0, 1, 2)
	stack(t, filepath.Join(root, "Müller", "ST1", "SE1"), tags{seriesNumber: "IS1", series: "UI1.9", 0x00080008: `CSORIGINAL\LOCALIZER`}, 7)
	slice(t, root, "report", tags{series: "UI1.8", 0x00280010: "", 0x00280011: ""})
	gridtest.Save(t, root, "README.TXT", []byte("Not for diagnosis."))
	for _, path := range []string{root, slice(t, root, "DICOMDIR", tags{0x00280010: "", 0x00280011: ""})} {
		_, err := loaders.Open(t.Context(), loaders.Options{}, path)
		choice, ok := errors.AsType[*loaders.ChoiceError](err)
		if !ok || len(choice.Choices) != 2 || !strings.HasSuffix(choice.Choices[0].Detail, "scout") || choice.Choices[1].Detail != "Thorax, 3 slices of 3 × 2, 1.25 mm thick" {
			t.Fatalf("got %v", err)
		}
		if values, _, _ := column(t, path, choice.Choices[1].Options, 0); !slices.Equal(values, []float64{0, 1, 2}) {
			t.Errorf("the chosen series holds %v", values)
		}
	}
}

func TestASliceThatIsCutShortIsNamed(t *testing.T) {
	folder := stack(t, t.TempDir(), nil, 0, 1, 2)
	whole, _ := os.ReadFile(filepath.Join(folder, "IM1"))
	for _, length := range []int{len(whole) - 3, 200} {
		gridtest.Save(t, folder, "IM1", whole[:length])
		if _, err := loaders.Open(t.Context(), loaders.Options{}, folder); err == nil || !strings.Contains(err.Error(), "IM1 is damaged") {
			t.Errorf("cut to %d bytes: %v", length, err)
		}
	}
}

// mosaic holds three slices of 3 × 1 that count from a value, and run against the normal of their rows and columns.
func mosaic(from int16) tags {
	entry := func(name string, values ...string) string {
		out := name + strings.Repeat("\x00", 76-len(name)) + le(uint32(len(values)), uint32(77))
		for _, value := range values {
			out += le([]uint32{5, 5, 77, 5}) + fmt.Sprintf("%-4s\x00\x00\x00\x00", value)
		}
		return out
	}
	return tags{
		0x00080008: `CSORIGINAL\PRIMARY\M\MOSAIC`, 0x00280011: "US" + le(uint16(6)), 0x00180088: "DS2", position: `DS10\20\30`, instance: fmt.Sprint("IS", from),
		0x00290011: "LOSIEMENS CSA HEADER",
		0x00291110: "OBSV10" + strings.Repeat("\x00", 20<<10) + entry("NumberOfImagesInMosaic", "3") + entry("SliceNormalVector", "0", "0", "-1"),
		pixels:     "OW" + le([]int16{0, 0, from, 0, 0, from + 1, 0, 0, from + 2, 99, 99, 99}),
	}
}

func TestSiemensMosaicsAreTakenApart(t *testing.T) {
	folder := t.TempDir()
	slice(t, folder, "later", mosaic(20))
	slice(t, folder, "sooner.gz", mosaic(10))
	v := gridtest.Open(t, loaders.Options{}, folder)
	if v.Dims != [3]int{3, 1, 3} || v.Frames != 2 || v.At(0, 2, 0, 0) != 12 || v.At(0, 2, 0, 2) != 10 || v.At(1, 2, 0, 1) != 21 {
		t.Fatalf("%v × %d: %v", v.Dims, v.Frames, v.Samples)
	}
	if first := mgl64.TransformCoordinate(mgl64.Vec3{0, 0, 2}, v.Affine); first != (mgl64.Vec3{-10.375, -20.25, 30}) || v.Spacing[2] != 2 {
		t.Errorf("the first tile starts at %v, and the slices are %v apart", first, v.Spacing[2])
	}
	anonymous := mosaic(1)
	anonymous[0x00291110] = ""
	gridtest.Refused(t, slice(t, t.TempDir(), "bare", anonymous), "how many slices")
	anonymous[0x00190010], anonymous[0x0019100a] = "LOSIEMENS MR HEADER", "US"+le(uint16(3))
	if v := gridtest.Open(t, loaders.Options{}, slice(t, t.TempDir(), "counted", anonymous)); v.Dims[2] != 3 {
		t.Errorf("by the other count it has %v voxels", v.Dims)
	}
}

func FuzzDICOM(f *testing.F) {
	small := mosaic(1)
	small[0x00291110] = strings.Replace(small[0x00291110], strings.Repeat("\x00", 20<<10), "", 1)
	frame := func(z int) tags { return tags{0x00209113: sequence(tags{position: fmt.Sprintf(`DS0\0\%d`, z)})} }
	var seeds [][]byte
	for _, changes := range []tags{
		small, {position: `DS0\0\0`, slope: "DS2", bitsStored: "US" + le(uint16(12)), pixels: filled(1)},
		{frames: "IS3", pixels: filled(3, 1, 2), 0x52009230: sequence(frame(7), frame(1), frame(2))},
		{0x00280002: "US" + le(uint16(3)), 0x00280006: "US" + le(uint16(1)), pixels: filled(1, 2, 3)},
	} {
		file := content(f, changes)
		seeds = append(seeds, []byte(file), deflated(f, file))
	}
	for _, file := range kinds(f) {
		seeds = append(seeds, []byte(file))
	}
	gridtest.Fuzz(f, "picture", data.KindVolume, seeds...)
}

func TestALengthThatIsNotTrueReservesNothing(t *testing.T) {
	const private = 0x00091001
	lie := "OBfour"
	for _, changes := range []tags{{private: lie}, {0x00081140: sequence(tags{private: lie})}} {
		changes[pixels] = filled(1)
		whole, err := os.ReadFile(slice(t, t.TempDir(), "true", changes))
		gridtest.Must(t, err)
		if values, _, _ := column(t, gridtest.Save(t, t.TempDir(), "deflated", deflated(t, string(whole))), loaders.Options{}, 0); !slices.Equal(values, []float64{1}) {
			t.Errorf("deflated, the true file holds %v", values)
		}
		lying := strings.Replace(string(whole), le(uint32(4))+"four", le(uint32(3e9))+"four", 1)
		for name, content := range map[string][]byte{"lying": []byte(lying), "lying.gz": []byte(lying), "deflated": deflated(t, lying)} {
			gridtest.Refused(t, gridtest.Save(t, t.TempDir(), name, content), "longer than the rest")
		}
	}
}
