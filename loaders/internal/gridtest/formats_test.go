package gridtest_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zlib"
	"github.com/ulikunitz/xz"

	_ "vitrine/app/open" // registers the formats
	"vitrine/engine/data"
	"vitrine/internal/corpus"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
)

func TestEveryVolumeOfTheCorpus(t *testing.T) { gridtest.CheckCorpus(t, "") }

func TestThreeEncodingsOfAScanLandOnOnePlace(t *testing.T) {
	want := gridtest.Open(t, loaders.Options{}, corpus.Path(t, "volumes/mgh.mgz"))
	for _, name := range []string{"mha.mha", "nrrd.nhdr", "nrrd.raw.gz"} {
		got := gridtest.Open(t, loaders.Options{}, corpus.Path(t, "volumes/"+name))
		if !near(got.Affine[:], want.Affine[:]) || !bytes.Equal(got.Samples, want.Samples) {
			t.Errorf("%s: %v, want %v", name, got.Affine, want.Affine)
		}
	}
}

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-3 })
}

func packed(order binary.ByteOrder, values ...any) string {
	var out []byte
	for _, value := range values {
		out, _ = binary.Append(out, order, value)
	}
	return string(out)
}

func deflated(s string) string {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write([]byte(s))
	_ = w.Close()
	return out.String()
}

func xzipped(s string) string {
	var out bytes.Buffer
	w, _ := xz.WriterConfig{DictCap: 4096}.NewWriter(&out)
	_, _ = w.Write([]byte(s))
	_ = w.Close()
	return out.String()
}

func padded(s string, length int) string { return s + strings.Repeat("\x00", length-len(s)) }

// ramp is a volume of 4 × 3 × 2 whose voxels count up from -5, 0.5 × 2 × 3 apart.
var ramp = func() (samples []int16) {
	for i := range 24 {
		samples = append(samples, int16(i-5))
	}
	return samples
}()

// tiffOf writes pages of 4 × 3 signed 16-bit samples.
func tiffOf(description string, samples []int16) string {
	file := "II*\x00" + packed(binary.LittleEndian, uint32(8))
	for page := range slices.Chunk(samples, 12) {
		const directorySize = 2 + 10*12 + 4
		at := uint32(len(file) + directorySize)
		entries := [][4]uint32{
			{256, 4, 1, 4}, {257, 4, 1, 3}, {258, 3, 1, 16}, {262, 3, 1, 1}, {270, 2, uint32(len(description) + 8), at + 40},
			{273, 4, 1, at}, {279, 4, 1, 24}, {282, 5, 1, at + 24}, {283, 5, 1, at + 32}, {339, 3, 1, 2},
		}
		file += packed(binary.LittleEndian, uint16(len(entries)))
		for _, e := range entries {
			file += packed(binary.LittleEndian, uint16(e[0]), uint16(e[1]), e[2], e[3])
		}
		next := at + 40 + uint32(len(description)+8)
		if &page[11] == &samples[len(samples)-1] {
			next = 0
		}
		file += packed(binary.LittleEndian, next, page, []uint32{2, 1, 1, 2}) + padded(description, len(description)+8)
	}
	return file
}

// writings holds ramp in every format, as files by their names. The one to open is "a…", or else the folder.
func writings() map[string]map[string]string {
	little, big := packed(binary.LittleEndian, ramp), packed(binary.BigEndian, ramp)
	text, base := strings.Trim(fmt.Sprint(ramp), "[]"), base64.StdEncoding.EncodeToString
	nrrd := "NRRD0004\r\nType: short\r\ndimension: 3\r\nsizes: 4 3 2\r\nspacings: 0.5 2 3\r\n"
	meta := "ObjectType = Image\nNDims = 3\nDimSize = 4 3 2\nElementSpacing = 0.5 2 3\nElementType = MET_SHORT\n"
	legacy := "# vtk DataFile Version 3.0\n\n%s\n\ndataset STRUCTURED_POINTS\nDIMENSIONS %s\nSPACING 0.5 2 3\n%s 24\n%s\n%s\n"
	vti := `<?xml version="1.0"?><VTKFile type="ImageData" %s><ImageData WholeExtent="0 3 0 2 0 1" Spacing="0.5 2 3">` +
		`<Piece><PointData><DataArray type="Int16" Name="v" %s</DataArray></PointData></Piece></ImageData>%s</VTKFile>`
	mrc := func(order binary.ByteOrder) string {
		return padded(packed(order, []int32{4, 3, 2, 1, 0, 0, 0, 4, 3, 2}, []float32{2, 6, 6, 90, 90, 90}, []int32{1, 2, 3}), 1024)
	}
	scale := `{"multiscales": [{"axes": ["z", "y", "x"], "datasets": [{"path": "0", "coordinateTransformations": [{"scale": [3, 2, 0.5]}]}]}]}`
	return map[string]map[string]string{
		"nrrd raw":         {"aé 東.nrrd": nrrd + "endian: big\r\nencoding: raw\r\n\r\n" + big},
		"nrrd gzipped":     {"a.nrrd.gz": nrrd + "encoding: raw\n\n" + little},
		"nrrd text":        {"a.txt": "\ufeff" + nrrd + "encoding: ASCII\n\n" + strings.ReplaceAll(text, " ", ", ")},
		"nrrd hex":         {"a.nrrd": nrrd + "encoding: hex\n\n" + hex.EncodeToString([]byte(little[:24])) + "\n" + hex.EncodeToString([]byte(little[24:]))},
		"nrrd at end":      {"v.nhdr": nrrd + "encoding: raw\nbyte skip: -1\ndata file: v.raw\n", "v.raw": "junk" + little},
		"nrrd numbered":    {"a.nhdr": nrrd + "encoding: raw\ndata file: s%02d.bin 9 10 1\n", "s09.bin": little[:24], "s10.bin": little[24:]},
		"nrrd gzip at end": {"a.nhdr": nrrd + "encoding: gzip\nbyte skip: -1\ndata file: v.gz\n", "v.gz": "junk" + little},
		"nrrd ends":        {"a.nrrd": "NRRD0001\ntype: short\nsizes: 4 3 2\naxis mins: 0 0 1\naxis maxs: 2 4 7\ncenters: cell node ???\nencoding: raw\n\n" + little},
		"nrrd units":       {"a.nrrd": strings.Replace(nrrd, "0.5 2 3", "0.5 2000 0.003", 1) + "units: \"um\" \"nm\" \"mm\"\nencoding: raw\n\n" + little},
		"mhd gzip":         {"a.mhd": meta + "CompressedData = T\nBinaryDataByteOrderMSB = 1\nElementDataFile = listeria.gz\n", "listeria.gz": big},
		"mhd numbered":     {"a.mhd": meta + "ElementDataFile = s%d 1 2\n", "s1": little[:24], "s2": little[24:]},
		"mha zlib":         {"a.mha": meta + "CompressedData = True\nElementDataFile = LOCAL\n" + deflated(little)},
		"mhd list":         {"a.mhd": meta + "ElementByteOrderMSB = True\nElementDataFile = LIST\none\ntwo\n", "one": big[:24], "two": big[24:]},
		"mgh":              {"a.mgh.gz": padded(packed(binary.BigEndian, []int32{1, 4, 3, 2, 1, 4, 0}, int16(1), []float32{0.5, 2, 3, 1, 0, 0, 0, 1, 0, 0, 0, 1}), 284) + big},
		"mrc unsigned":     {"a.map": mrc(binary.LittleEndian) + little + "trailing"},
		"mrc big":          {"a.map.gz": mrc(binary.BigEndian) + big},
		"vtk binary":       {"a.vtk": fmt.Sprintf(legacy, "BINARY", "4 3 2", "POINT_DATA", "SCALARS v short\nLOOKUP_TABLE default", big)},
		"vtk cells":        {"a.vtk": fmt.Sprintf(legacy, "ASCII", "5 4 3", "CELL_DATA", "FIELD f 1\nv 1 24 short", text)},
		"vtk extent":       {"a.vtk": strings.Replace(fmt.Sprintf(legacy, "BINARY", "1 4 0 2 0 1", "POINT_DATA", "FIELD f 2\nv 1 24 short", big+"\nid 1 1 vtkIdType\n\n\n\n\n"), "DIMENSIONS", "EXTENT", 1)},
		"vti text":         {"a.vti": fmt.Sprintf(vti, "", `format="ascii">`+text, "")},
		"vti raw": {"a.vti": fmt.Sprintf(vti, `header_type="UInt64" byte_order="BigEndian"`, `format="appended" offset="0">`,
			"<AppendedData encoding=\"raw\">\n _"+packed(binary.BigEndian, uint64(48))+big+"</AppendedData>")},
		"vti zlib": {"a.vti": fmt.Sprintf(vti, `compressor="vtkZLibDataCompressor"`, `format="binary">`+
			base([]byte(packed(binary.LittleEndian, []uint32{1, 48, 0, uint32(len(deflated(little)))})))+base([]byte(deflated(little))), "")},
		"vti lzma": {"a.vti": fmt.Sprintf(vti, `compressor="vtkLZMADataCompressor"`, `format="appended" offset="0">`, `<AppendedData encoding="base64">_`+
			base([]byte(packed(binary.LittleEndian, []uint32{1, 48, 0, uint32(len(xzipped(little)))})))+base([]byte(xzipped(little)))+"\n</AppendedData>")},
		"vti pieces": {"a.vti": `<?xml version="1.0" encoding="ISO-8859-1"?><VTKFile type="ImageData"><ImageData WholeExtent="0 9 0 9 0 9" Spacing="0.5 2 3">
			<Piece Extent="3 5 0 2 0 1"><PointData><DataArray type="Int16" format="ascii">-4 -3 -2 0 1 2 4 5 6 8 9 10 12 13 14 16 17 18
			<InformationKey><Value>99</Value></InformationKey></DataArray></PointData></Piece>
			<Piece Extent="2 3 0 2 0 1"><PointData><DataArray type="Int16" format="ascii">-5 -4 -1 0 3 4 7 8 11 12 15 16</DataArray></PointData></Piece>
			<Piece Extent="0 -1 0 -1 0 -1"/></ImageData></VTKFile>`},
		"pvti": {
			"a.pvti": `<VTKFile type="PImageData"><PImageData Spacing="0.5 2 3"><PPointData><PDataArray type="Int16" Name="v"/></PPointData>
				<Piece Extent="0 3 0 2 1 1" Source="parts/1"/><Piece Extent="0 3 0 2 0 0" Source="parts/0"/></PImageData></VTKFile>`,
			"parts/0": strings.Replace(fmt.Sprintf(vti, "", `format="binary">`+base([]byte("\x18\x00\x00\x00"+little[:24])), ""), "2 0 1", "2 0 0", 1),
			"parts/1": strings.Replace(fmt.Sprintf(vti, "", `format="binary">`+base([]byte("\x18\x00\x00\x00"+little[24:])), ""), "2 0 1", "2 1 1", 1),
		},
		"zarr 2": {
			".zattrs": scale, "0/0.0.0": deflated(big[:24]), "0/1.0.0": deflated(big[24:]),
			"0/.zarray": `{"shape": [2, 3, 4], "chunks": [1, 3, 4], "dtype": ">i2", "compressor": {"id": "zlib"}}`,
		},
		"zarr 2 nested": {
			".zattrs": strings.NewReplacer(`"z"`, `{"name": "z", "unit": "millimeter"}`, `"x"`, `{"name": "x", "unit": "micrometer"}`, "[3,", "[0.003,").Replace(scale),
			"0/0/0/0": little, "0/.zarray": `{"shape": [2, 3, 4], "chunks": [2, 3, 4], "dtype": "<i2"}`,
		},
		"zarr 2 filters": {
			".zattrs": scale, "0/0.0.0": "\xff" + strings.Repeat("\x00", 23) + "\xfb" + strings.Repeat("\x01", 23),
			"0/.zarray": `{"shape": [2, 3, 4], "chunks": [2, 3, 4], "dtype": ">i2", "filters": [{"id": "delta", "dtype": ">i2"}, {"id": "shuffle", "elementsize": 2}]}`,
		},
		"zarr 3 bare names": {
			"zarr.json": `{"node_type": "group", "attributes": {"ome": ` + scale + `}}`,
			"0/0.0.0":   deflated(little + packed(binary.LittleEndian, crc32.Checksum([]byte(little), crc32.MakeTable(crc32.Castagnoli)))),
			"0/zarr.json": `{"node_type": "array", "shape": [2, 3, 4], "data_type": "int16", "chunk_grid": {"configuration": {"chunk_shape": [2, 3, 4]}}, "chunk_key_encoding": "v2",
				"codecs": [{"name": "transpose", "configuration": {"order": [1, 2, 0]}}, {"name": "transpose", "configuration": {"order": [2, 0, 1]}}, "bytes", "crc32c", "numcodecs.zlib"]}`,
		},
		"vtk keywords": {"a.vtk": fmt.Sprintf(legacy, "ASCII", "4 3 2", "POINT_DATA", "FIELD f 2\nspacing 1 24 short", text+"\nMETADATA\nCOMPONENT_NAMES\nspacing\n\ndimensions 1 1 int\n7")},
		"stk":          {"a.stk": stkOf(1)},
		"zarr 3 sharded": {
			"zarr.json": `{"node_type": "group", "attributes": {"ome": ` + scale + `}}`,
			"0/c/0/0/0": little + packed(binary.LittleEndian, []uint64{0, 24, 24, 24}),
			"0/zarr.json": `{"node_type": "array", "shape": [2, 3, 4], "data_type": "int16", "chunk_grid": {"configuration": {"chunk_shape": [2, 3, 4]}},
				"codecs": [{"name": "sharding_indexed", "configuration": {"chunk_shape": [1, 3, 4], "codecs": [{"name": "bytes"}]}}]}`,
		},
		"imagej":       {"a.tif.gz": tiffOf("ImageJ=1.5\nimages=2\nslices=2\nunit=micron\nspacing=3\n", ramp)},
		"imagej units": {"a.tif": tiffOf("ImageJ=1.5\nimages=2\nunit=nm\nzunit=\\u00C5\nspacing=30\n", ramp)},
		"ome set": {
			"one.tif": tiffOf(`<OME><BinaryOnly MetadataFile="set.ome"/></OME>`, ramp[:12]), "two.tif": tiffOf(`<OME><BinaryOnly MetadataFile="set.ome"/></OME>`, ramp[12:]),
			"set.ome": `<OME><Image><Pixels SizeX="4" SizeY="3" SizeZ="2" PhysicalSizeX="0.5" PhysicalSizeY="2e6" PhysicalSizeYUnit="pm" PhysicalSizeZ="3">
				<TiffData><UUID FileName="one.tif">1</UUID></TiffData><TiffData FirstZ="1"><UUID FileName="two.tif">2</UUID></TiffData></Pixels></Image></OME>`,
		},
		"tiff slices": {"z10.tif": tiffOf("ImageJ=1.5\nunit=um\nspacing=3", ramp[12:]), "z9.tif": tiffOf("ImageJ=1.5\nunit=um\nspacing=3", ramp[:12])},
		"ome": {"a.ome.tif": tiffOf(`<OME><Image><Pixels SizeX="4" SizeY="3" SizeZ="2" SizeC="1" SizeT="1" DimensionOrder="XYCZT"
			PhysicalSizeX="0.5" PhysicalSizeY="2" PhysicalSizeZ="3000" PhysicalSizeZUnit="nm"><TiffData/></Pixels></Image></OME>`, ramp)},
	}
}

func save(t testing.TB, files map[string]string) (path string) {
	folder := t.TempDir()
	path = folder
	for name, content := range files {
		gridtest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		if saved := gridtest.Save(t, folder, name, []byte(content)); name[0] == 'a' {
			path = saved
		}
	}
	return path
}

func TestOneVolumeInEveryFormat(t *testing.T) {
	for name, files := range writings() {
		t.Run(name, func(t *testing.T) {
			v := gridtest.Open(t, loaders.Options{}, save(t, files))
			if v.Dims != [3]int{4, 3, 2} || v.Frames != 1 || !near(v.Spacing[:], []float64{0.5, 2, 3}) || v.Unspaced || !slices.Equal(data.View[int16](v.Samples), ramp) {
				t.Errorf("%v × %d, %v apart: %v", v.Dims, v.Frames, v.Spacing, data.View[int16](v.Samples))
			}
		})
	}
}

func TestDamageIsAnErrorAndNeverACrash(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for name, files := range writings() {
		t.Run(name, func(t *testing.T) {
			path := save(t, files)
			for file, content := range files {
				target := filepath.Join(path, file)
				if strings.HasPrefix(filepath.Base(path), "a") {
					target = filepath.Join(filepath.Dir(path), file)
				}
				for range 40 {
					damaged := []byte(content[:len(content)-random.IntN(2)*random.IntN(len(content))])
					damaged[random.IntN(len(damaged))] = "\x00\xff9- "[random.IntN(5)]
					gridtest.Must(t, os.WriteFile(target, damaged, 0o600))
					if _, err := loaders.Open(t.Context(), loaders.Options{}, path); err != nil && strings.Contains(err.Error(), "runtime error") {
						t.Fatalf("%v, from %q", err, damaged)
					}
				}
				gridtest.Save(t, filepath.Dir(target), filepath.Base(target), []byte(content))
			}
		})
	}
}

func TestChannelsAreNotSlices(t *testing.T) {
	withZeros := strings.ReplaceAll(strings.Trim(fmt.Sprint(ramp), "[]")+" ", " ", " 0 ")
	truncated := tiffOf(`{"shape": [2, 2, 3, 4], "axes": "ZCYX", "truncated": true}`, ramp[:12])
	truncated = strings.Replace(truncated, packed(binary.LittleEndian, []uint16{273, 4, 1, 0, 134}), packed(binary.LittleEndian, []uint16{273, 4, 1, 0, uint16(len(truncated))}), 1) +
		packed(binary.LittleEndian, ramp[:12], make([]int16, 12), ramp[12:], make([]int16, 12))
	for name, files := range map[string]map[string]string{
		"imagej":    {"a.tif": tiffOf("ImageJ=1.5\nimages=4\nchannels=2\nslices=2\n", slices.Concat(ramp[:12], make([]int16, 12), ramp[12:], make([]int16, 12)))},
		"nrrd":      {"a.nrrd": "NRRD0004\ntype: short\nsizes: 2 4 3 2\nkinds: list domain domain domain\nencoding: text\n\n" + withZeros},
		"old nrrd":  {"a.nrrd": "NRRD0001\ntype: short\nsizes: 2 4 3 2\nspacings: NaN 1 1 1\nencoding: text\n\n" + withZeros},
		"truncated": {"a.tif": truncated},
	} {
		v := gridtest.Open(t, loaders.Options{}, save(t, files))
		if v.Dims != [3]int{4, 3, 2} || v.Channels != 2 || !slices.Equal(data.View[int16](v.Frame(0)), ramp) || v.At(1, 1, 1, 1) != 0 {
			t.Errorf("%s: %v with %d channels", name, v.Dims, v.Channels)
		}
	}
	if v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a.tif": tiffOf("<OME><Image", ramp)})); len(v.Notes) != 1 {
		t.Errorf("of a broken description, the notes are %q", v.Notes)
	}
	folder := save(t, map[string]string{"z1_c1.tif": tiffOf("", ramp[:12]), "z2_c1.tif": tiffOf("", ramp[:12]), "z1_c2.tif": tiffOf("", ramp[:12]), "z2_c2.tif": tiffOf("", ramp[:12])})
	if lists := loaders.Split(loaders.Options{}, folder); len(lists) != 2 || !strings.HasSuffix(lists[0][1], "z2_c1.tif") {
		t.Errorf("two channels of two slices were split into %q", lists)
	}
}

func TestWorldsAreNamedOrLeftOpen(t *testing.T) {
	samples := packed(binary.LittleEndian, ramp)
	nrrd := "NRRD0004\ntype: short\nsizes: 4 3 2\nencoding: raw\nspace: %s\nspace origin: (1, 2, 3)\nspace directions: (1,0.001,0) (0, 1, 0) (0,0,1)\n\n" + samples
	mrc := padded(packed(binary.LittleEndian, []int32{4, 3, 2, 1, 1, 0, 0, 3, 2, 4}, []float32{3, 4, 12, 90, 90, 90}, []int32{3, 1, 2}), 1024) + samples
	imod := func(flags int32) string {
		return padded(padded(padded(mrc[:76], 152)+packed(binary.LittleEndian, int32(1146047817), flags), 196)+packed(binary.LittleEndian, []float32{10, 0, 0}), 1024) + samples
	}
	for _, c := range []struct {
		content  string
		opts     loaders.Options
		oriented bool
		corner   mgl64.Vec3 // of the voxel 3, 2, 1
	}{
		{fmt.Sprintf(nrrd, "RAS"), loaders.Options{}, true, mgl64.Vec3{4, 4.003, 4}},
		{fmt.Sprintf(nrrd, "left-posterior-superior"), loaders.Options{}, true, mgl64.Vec3{-4, -4.003, 4}},
		{fmt.Sprintf(nrrd, "LeftAnteriorSuperior"), loaders.Options{}, true, mgl64.Vec3{-4, 4.003, 4}},
		{fmt.Sprintf(nrrd, "scanner-xyz"), loaders.Options{}, false, mgl64.Vec3{4, 4.003, 4}},
		{mrc, loaders.Options{}, false, mgl64.Vec3{2, 2, 12}}, // its columns run along z, from 1
		{imod(4), loaders.Options{}, false, mgl64.Vec3{12, 2, 9}},
		{imod(0), loaders.Options{}, false, mgl64.Vec3{-8, 2, 9}},
		{writings()["nrrd ends"]["a.nrrd"], loaders.Options{}, false, mgl64.Vec3{1.75, 4, 5.5}},
		{tiffOf("ImageJ=1.5\nslices=2\nunit=mm\nxorigin=1\nzorigin=-2\n", ramp), loaders.Options{}, false, mgl64.Vec3{1, 4, 3}},
		{samples, loaders.Options{As: data.KindVolume, Shape: []int{4, 3, 2}, Type: "int16", Spacing: []float64{2}, Orientation: "pil"}, true, mgl64.Vec3{-2, -6, -4}},
	} {
		v := gridtest.Open(t, c.opts, save(t, map[string]string{"a": c.content}))
		if got := mgl64.TransformCoordinate(mgl64.Vec3{3, 2, 1}, v.Affine); v.Oriented != c.oriented || !near(got[:], c.corner[:]) {
			t.Errorf("%.70q: the corner is at %v, not %v", c.content, got, c.corner)
		}
	}
}

func TestANIfTIWithoutVoxelSizesSaysSo(t *testing.T) {
	head := padded(padded(packed(binary.LittleEndian, int32(348)), 40)+packed(binary.LittleEndian, []int16{3, 4, 3, 2}), 70) + "\x04"
	file := padded(padded(head, 344)+"n+1", 352) + packed(binary.LittleEndian, ramp)
	if v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a.nii": file})); !v.Unspaced || v.At(0, 3, 2, 1) != 18 {
		t.Errorf("got %+v", v)
	}
}

func TestZarrAxesGoByTheirNames(t *testing.T) {
	files := writings()["zarr 2"]
	files[".zattrs"] = strings.Replace(files[".zattrs"], `"z", "y", "x"`, `"x", "y", "z"`, 1)
	if v := gridtest.Open(t, loaders.Options{}, save(t, files)); v.Affine.Col(0) != (mgl64.Vec4{0, 0, 0.5, 0}) || v.Affine.Col(2) != (mgl64.Vec4{3, 0, 0, 0}) {
		t.Errorf("the affine is %v", v.Affine)
	}
	files[".zattrs"] = strings.Replace(files[".zattrs"], `"z"`, `"c"`, 1)
	gridtest.Refused(t, save(t, files), "not its last ones")
}

func TestVTKsTextHoldsBytesAsFractions(t *testing.T) {
	file := "# vtk DataFile Version 5.1\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 1 1\nPOINT_DATA 3\nCOLOR_SCALARS v 1\n0.00392157 0.819608 1\n"
	if v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a.vtk": file})); v.Type != data.SampleUint8 || !bytes.Equal(v.Samples, []byte{1, 209, 255}) {
		t.Errorf("got %v of %v", v.Samples, v.Type)
	}
}

func TestNumbersAsVTKPrintsThem(t *testing.T) {
	for array, want := range map[string]string{"SCALARS v float\n-nan": "NaN", "SCALARS v char\n251": "-5", "TENSORS6 v int\n1 2 3 4 5 6": "6", "TEXTURE_COORDINATES v 2 int\n1 2": "2"} {
		v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a.vtk": "# vtk DataFile Version 5.1\n\nASCII\nDIMENSIONS 1 1 1\nPOINT_DATA 1\n" + array}))
		if got := fmt.Sprint(v.At(v.Frames-1, 0, 0, 0)); got != want {
			t.Errorf("%q ends in %s", array, got)
		}
	}
}

func TestPlainZarrArrays(t *testing.T) {
	array := func(more string) string {
		return save(t, map[string]string{"c/0/0/0": "abcdefghijkl", "zarr.json": `{"node_type": "array", "shape": [2, 2, 3], "data_type": "uint8",
			"chunk_grid": {"configuration": {"chunk_shape": [2, 2, 3]}}, ` + more + "}"})
	}
	for names, want := range map[string]string{`["c", "y", "x"]`: "abcdef", `["y", "x", "c"]`: "adgj", `[null, "y", "x"]`: "abcdefghijkl"} {
		if v := gridtest.Open(t, loaders.Options{}, array(`"dimension_names": `+names)); string(v.Frame(0)) != want || max(v.Channels, 1) != v.Frames {
			t.Errorf("%s: the first of %d channels is %q", names, v.Channels, v.Frame(0))
		}
	}
	gridtest.Refused(t, array(`"chunk_key_encoding": {"name": "fanout"}`), "fanout")
	gridtest.Refused(t, array(`"storage_transformers": ["sparse"]`), "sparse")
	gridtest.Refused(t, array(`"codecs": [{"name": "numcodecs.delta", "configuration": {"dtype": "i2"}}]`), "another type")
}

func TestTheFilesThatAnotherLeadsToAreTold(t *testing.T) {
	all := writings()
	all["analyze"] = map[string]string{"a.hdr": padded(padded(padded(packed(binary.LittleEndian, int32(348)), 40)+packed(binary.LittleEndian, []int16{1, 1}), 70)+"\x02", 348), "a.img": "x"}
	for _, c := range [][3]string{{"mhd list", "a.mhd", "one two"}, {"nrrd at end", "v.raw", "v.nhdr"}, {"ome set", "one.tif", "set.ome two.tif"}, {"analyze", "a.hdr", "a.img"}} {
		folder := t.TempDir()
		for name, content := range all[c[0]] {
			gridtest.Save(t, folder, name, []byte(content))
		}
		var told sync.Map
		_, err := loaders.Open(loaders.WithNeeds(t.Context(), func(path string) { told.Store(path, true) }), loaders.Options{}, filepath.Join(folder, c[1]))
		for name := range strings.FieldsSeq(c[2]) {
			if _, ok := told.Load(filepath.Join(folder, name)); !ok || err != nil {
				t.Errorf("%s: no word of %s: %v", c[0], name, err)
			}
		}
	}
}

func TestImageJsCalibration(t *testing.T) {
	if v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a.tif": tiffOf("ImageJ=1.5\ncf=0\nc0=-32768.0\nc1=1.0\n", ramp)})); v.At(0, 0, 0, 0) != -32773 {
		t.Errorf("-5 is read as %v", v.At(0, 0, 0, 0))
	}
}

func TestBareSamples(t *testing.T) {
	samples := packed(binary.LittleEndian, ramp)
	if v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a_4x3x2_int16.raw": samples})); v.At(0, 3, 2, 1) != 18 || !v.Unspaced {
		t.Errorf("got %+v", v)
	}
	gridtest.Refused(t, save(t, map[string]string{"a.raw": samples}), "--shape")
	gridtest.Refused(t, save(t, map[string]string{"a_4x3x2_uint8.raw": samples}), "24 bytes are left over")
	gridtest.Refused(t, save(t, map[string]string{"a_4000x3000x2000_uint8.raw": samples}), "cut short")
}

// fuzzFormats takes its seeds from the writings that are one file, and whose names start with one of the prefixes.
func fuzzFormats(f *testing.F, prefixes ...string) {
	var seeds [][]byte
	for _, name := range slices.Sorted(maps.Keys(writings())) {
		if files := writings()[name]; len(files) == 1 && slices.Contains(prefixes, strings.Fields(name)[0]) {
			seeds = append(seeds, []byte(slices.Collect(maps.Values(files))[0]))
		}
	}
	gridtest.Fuzz(f, "volume", data.KindVolume, seeds...)
}

func FuzzTextHeaders(f *testing.F)   { fuzzFormats(f, "nrrd", "mha") }
func FuzzBinaryHeaders(f *testing.F) { fuzzFormats(f, "mgh", "mrc") }
func FuzzVTK(f *testing.F)           { fuzzFormats(f, "vtk", "vti") }
func FuzzTIFF(f *testing.F)          { fuzzFormats(f, "imagej", "ome", "stk") }

func FuzzZarr(f *testing.F) {
	old, sharded := writings()["zarr 2"], writings()["zarr 3 sharded"]
	f.Add(old[".zattrs"], old["0/.zarray"], old["0/0.0.0"], false)
	f.Add(sharded["zarr.json"], sharded["0/zarr.json"], sharded["0/c/0/0/0"], true)
	f.Fuzz(func(t *testing.T, group, array, chunk string, current bool) {
		files := map[string]string{".zattrs": group, "0/.zarray": array, "0/0.0.0": chunk}
		if current {
			files = map[string]string{"zarr.json": group, "0/zarr.json": array, "0/c/0/0/0": chunk}
		}
		gridtest.Survives(t, loaders.Options{}, save(t, files))
	})
}

func TestZarrChunksThatWereNeverWritten(t *testing.T) {
	array := `{"node_type": "array", "shape": [2, 2], "chunk_grid": {"configuration": {"chunk_shape": [1, 2]}}, "data_type": %q, "fill_value": %s}`
	for _, c := range [][3]string{
		{"float16", "-1.5", "-1.5"}, {"float32", `"0x7fc00000"`, "NaN"}, {"float64", `"-Infinity"`, "-Inf"}, {"int8", "7.0", "7"},
		{"uint64", "18446744073709551615", "1.8446744073709552e+19"}, {"bool", "true", "1"},
	} {
		if v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"zarr.json": fmt.Sprintf(array, c[0], c[1])})); fmt.Sprint(v.At(0, 1, 1, 0)) != c[2] {
			t.Errorf("%s filled with %s holds %v", c[0], c[1], v.At(0, 1, 1, 0))
		}
	}
}
