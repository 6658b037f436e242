package tiff

import (
	"encoding/binary"
	"os"
)

// directory is a page's tags as they are stored, in a little-endian file that is no BigTIFF.
// Zeiss and MetaMorph write such files, and break rules that libtiff relies on.
type directory struct {
	file    *os.File
	entries map[uint16]entry
	next    uint32
}

type entry struct {
	Tag, Type    uint16
	Count, Value uint32
}

// decodeAt leaves what is not in the file zero.
func decodeAt(file *os.File, offset int64, into any) (ok bool) {
	stored := make([]byte, binary.Size(into))
	_, missing := file.ReadAt(stored, offset)
	_, err := binary.Decode(stored, binary.LittleEndian, into)
	return missing == nil && err == nil
}

// firstDirectory has no entries for a file of another kind.
func firstDirectory(file *os.File) directory {
	const classic = 'I' | 'I'<<8 | '*'<<16
	var head [2]uint32
	if decodeAt(file, 0, &head); head[0] != classic {
		return directory{}
	}
	return directoryAt(file, head[1])
}

// directoryAt has no entries if they are not all there.
func directoryAt(file *os.File, offset uint32) directory {
	var count uint16
	decodeAt(file, int64(offset), &count)
	d, entries := directory{file: file, entries: map[uint16]entry{}}, make([]entry, count)
	if decodeAt(file, int64(offset)+2, entries) && decodeAt(file, int64(offset)+2+int64(binary.Size(entries)), &d.next) {
		for _, e := range entries {
			d.entries[e.Tag] = e
		}
	}
	return d
}

// number returns a tag's only value, or 0.
func (d directory) number(tag uint16) int {
	const short = 3
	if d.entries[tag].Type == short {
		return int(uint16(d.entries[tag].Value))
	}
	return int(d.entries[tag].Value)
}

// longs returns the first 32-bit words at the offset that a tag gives.
func (d directory) longs(tag uint16, count int) []uint32 {
	words := make([]uint32, count)
	decodeAt(d.file, int64(d.entries[tag].Value), words)
	return words
}
