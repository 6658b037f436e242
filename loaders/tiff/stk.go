package tiff

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// A MetaMorph stack has one page, and its other planes lie behind the first.
const (
	stkSettings = 33628 // pairs of an ID and a value or an offset
	stkPlanes   = 33629 // has the count of the planes, and starts with their distance
)

// isSTK reports whether a file is a MetaMorph stack of several planes.
func isSTK(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return firstDirectory(file).entries[stkPlanes].Count > 1
}

// stk returns the count of the planes in a MetaMorph stack, or 0, and their spacing if they are calibrated.
func (d directory) stk() (count int, spacing []float64, unit string) {
	const calibrated, width, height, unitName, mostSettings = 3, 4, 5, 6, 1 << 12
	settings := map[uint32]uint32{}
	if count = int(d.entries[stkPlanes].Count); count == 0 {
		return 0, nil, ""
	}
	for pair := range slices.Chunk(d.longs(stkSettings, 2*int(min(d.entries[stkSettings].Count, mostSettings))), 2) {
		settings[pair[0]] = pair[1]
	}
	if settings[calibrated] == 0 || settings[width] == 0 {
		return count, nil, ""
	}
	for _, at := range []uint32{settings[width], cmp.Or(settings[height], settings[width]), d.entries[stkPlanes].Value} {
		var fraction [2]int32
		decodeAt(d.file, int64(at), &fraction)
		spacing = append(spacing, float64(fraction[0])/float64(cmp.Or(fraction[1], 1)))
	}
	var name struct {
		Length  uint32
		Letters [16]byte
	}
	if at := settings[unitName]; at != 0 {
		decodeAt(d.file, int64(at), &name)
	}
	unit = strings.TrimRight(string(name.Letters[:min(name.Length, 16)]), "\x00")
	return count, spacing, strings.ToValidUTF8(unit, "µ") // its text is Windows'
}
