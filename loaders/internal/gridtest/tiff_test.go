package gridtest_test

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
)

// tags holds a tag, a type, a count and a value for each.
type tags [][4]uint32

// picture describes 4 × 3 samples.
func picture(bits uint32, more tags) tags {
	all := append(tags{{256, 4, 1, 4}, {257, 4, 1, 3}, {258, 3, 1, bits}}, more...)
	slices.SortStableFunc(all, func(a, b [4]uint32) int { return int(a[0]) - int(b[0]) })
	return all
}

// tiffWith puts the content at the offset 8, and the pages behind it.
func tiffWith(content string, pages ...tags) string {
	file := "II*\x00" + packed(binary.LittleEndian, uint32(8+len(content))) + content
	for i, page := range pages {
		file += packed(binary.LittleEndian, uint16(len(page)))
		for _, e := range page {
			file += packed(binary.LittleEndian, uint16(e[0]), uint16(e[1]), e[2], e[3])
		}
		file += packed(binary.LittleEndian, uint32((len(file)+4)*min(len(pages)-1-i, 1)))
	}
	return file
}

func stkOf(compression uint32) string {
	const fractions, unit, settings, planes = 56, 72, 80, 112
	content := packed(binary.LittleEndian, ramp, []uint32{1, 2, 2, 1, 3}, []byte("\xb5m\x00\x00"),
		[]uint32{3, 1, 4, fractions, 5, fractions + 8, 6, unit}, []uint32{6, 2, 11: 0})
	return tiffWith(content, picture(16, tags{{259, 3, 1, compression}, {273, 4, 1, 8}, {279, 4, 1, 24}, {339, 3, 1, 2}, {33628, 4, 4, settings}, {33629, 5, 2, planes}}))
}

func TestMetaMorphStacks(t *testing.T) {
	folder := save(t, map[string]string{"t1.stk": stkOf(1), "t2.stk": stkOf(1)})
	if lists := loaders.Split(loaders.Options{}, folder); len(lists) != 2 || gridtest.Open(t, loaders.Options{}, lists[0]...).Unit != "µm" {
		t.Errorf("two stacks in µm were split into %q", lists)
	}
	gridtest.Refused(t, save(t, map[string]string{"a.stk": stkOf(5)}), "MetaMorph")
}

// lsmOf has two times of two slices with two channels. Each strip counts up from a hundred times its place in the file.
func lsmOf(scan uint16, compression uint32) string {
	const info, bits = 8, 98
	content := packed(binary.LittleEndian, []int32{4: 2, 6: 2, 9: 0}, []float64{0.5e-6, 2e-6, 3e-6, 5: 0}, scan, []uint16{16, 16})
	var pages []tags
	for plane := range uint16(4) {
		var starts []uint32
		for channel := range uint16(2) {
			first := 100 * (2*plane + channel)
			strip := packed(binary.LittleEndian, slices.Repeat([]uint16{first, first + 1, first + 2, first + 3}, 3))
			if compression == 5 {
				var out bytes.Buffer
				w := lzw.NewWriter(&out, lzw.MSB, 8) // the same as TIFF's while its codes stay short
				_, _ = w.Write([]byte(packed(binary.LittleEndian, slices.Repeat([]uint16{first, 1, 1, 1}, 3))))
				_ = w.Close()
				strip = out.String()
			}
			starts, content = append(starts, uint32(8+len(content))), content+strip
		}
		page := picture(0, tags{{259, 3, 1, compression}, {273, 4, 2, uint32(8 + len(content))}, {277, 3, 1, 2}, {317, 3, 1, 2}, {34412, 1, 90, info}})
		page[2] = [4]uint32{258, 3, 2, bits}
		pages, content = append(pages, page, picture(8, tags{{254, 4, 1, 1}, {273, 4, 1, 8}})), content+packed(binary.LittleEndian, starts)
	}
	return tiffWith(content, pages...)
}

func TestZeissLSM(t *testing.T) {
	for _, compression := range []uint32{1, 5} {
		v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a.lsm": lsmOf(6, compression)}))
		if v.Dims != [3]int{4, 3, 2} || v.Frames != 4 || v.Channels != 2 || !near(v.Spacing[:], []float64{0.5, 2, 3}) || v.Unit != "µm" || v.Notes != nil {
			t.Fatalf("got %+v", v)
		}
		if got := []float64{v.At(0, 3, 2, 1), v.At(1, 0, 1, 0), v.At(2, 1, 0, 0), v.At(3, 2, 2, 1)}; !slices.Equal(got, []float64{203, 100, 401, 702}) {
			t.Errorf("compression %d gives %v", compression, got)
		}
	}
	gridtest.Refused(t, save(t, map[string]string{"a.lsm": lsmOf(1, 1)}), "along a line")
	whole := lsmOf(6, 1)
	gridtest.Refused(t, save(t, map[string]string{"a.lsm": whole[:len(whole)-200]}), "cut short")
}

func FuzzLSM(f *testing.F) {
	gridtest.Fuzz(f, "volume", data.KindVolume, []byte(lsmOf(6, 1)), []byte(lsmOf(0, 5)))
}

func TestThumbnailsAndTilesThatAreLeftOut(t *testing.T) {
	thumbnail := tags{{254, 4, 1, 1}, {256, 4, 1, 1}, {257, 4, 1, 1}, {258, 3, 1, 8}, {273, 4, 1, 8}, {279, 4, 1, 1}}
	tiled := func(offset, length uint32) tags {
		return picture(8, tags{{259, 3, 1, 8}, {322, 3, 1, 16}, {323, 3, 1, 16}, {324, 4, 1, offset}, {325, 4, 1, length}})
	}
	tile := deflated(strings.Repeat("x", 256))
	v := gridtest.Open(t, loaders.Options{}, save(t, map[string]string{"a.tif": tiffWith(tile, thumbnail, tiled(8, uint32(len(tile))), tiled(0, 0))}))
	if string(v.Samples) != padded("xxxxxxxxxxxx", 24) || v.Notes != nil {
		t.Errorf("got %q: %s", v.Samples, v.Notes)
	}
}
