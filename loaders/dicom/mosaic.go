package dicom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/suyashkumar/dicom/pkg/tag"

	"vitrine/internal/memory"
	"vitrine/loaders/internal/grid"
)

// isMosaic reports whether the picture is all the slices of a Siemens scan, laid side by side in a square.
func (a attributes) isMosaic() bool {
	return slices.Contains(strings.Split(a.text(tag.ImageType), `\`), "MOSAIC")
}

// private returns an attribute of the block that its creator has reserved in a group.
func (a attributes) private(group uint16, creator string, element uint16) any {
	for block := uint16(0x10); block < 0x20; block++ {
		if a.text(tag.Tag{Group: group, Element: block}) == creator {
			return a.value(tag.Tag{Group: group, Element: block<<8 | element})
		}
	}
	return nil
}

// csaNumbers returns the numbers of an entry in Siemens' private image header.
func (a attributes) csaNumbers(name string) (numbers []float64) {
	const entrySize, itemSize = 84, 16
	header, _ := a.private(0x29, "SIEMENS CSA HEADER", 0x10).([]byte)
	at := bytes.Index(header, []byte(name+"\x00"))
	if at < 0 || at+entrySize > len(header) {
		return nil
	}
	items, rest := binary.LittleEndian.Uint32(header[at+entrySize-8:]), header[at+entrySize:]
	for ; items > 0 && len(rest) >= itemSize; items-- {
		length := min(int(binary.LittleEndian.Uint32(rest[4:])), len(rest)-itemSize)
		text, _, _ := bytes.Cut(rest[itemSize:][:length], []byte{0})
		numbers, rest = append(numbers, grid.Numbers(string(text))...), rest[min(itemSize+(length+3)&^3, len(rest)):]
	}
	return numbers
}

// tileCount falls back on the second place that has it, as anonymisers drop the first.
func (a attributes) tileCount() int {
	if count := a.csaNumbers("NumberOfImagesInMosaic"); len(count) > 0 {
		return grid.Count(count[0])
	}
	switch count := a.private(0x19, "SIEMENS MR HEADER", 0x0a).(type) {
	case []int:
		return append(count, 0)[0]
	case []byte:
		return int(binary.LittleEndian.Uint16(append(count, 0, 0)))
	}
	return 0
}

// tiles takes a mosaic apart.
func (p *picture) tiles() ([]*picture, error) {
	count := p.tileCount()
	side := int(math.Ceil(math.Sqrt(float64(max(count, 0)))))
	if side < 1 || p.shape.Width%side != 0 || p.shape.Height%side != 0 {
		return nil, errors.New("it is a Siemens mosaic that does not rightly say how many slices it holds; export it again with its private attributes")
	}
	if err := memory.Check(2 * float64(p.shape.Bytes())); err != nil {
		return nil, err
	}
	whole := make([]byte, p.shape.Bytes())
	if err := p.decode(whole); err != nil {
		return nil, err
	}
	tile := *p
	tile.shape.Width, tile.shape.Height, tile.stored = p.shape.Width/side, p.shape.Height/side, nil
	tile.attributes = slices.DeleteFunc(slices.Clone(p.attributes), isBulky)

	// The stated position is the corner that the whole mosaic would have around the first slice's centre.
	across, down, _ := p.orientation()
	spacing := append(p.numbers(tag.PixelSpacing), 1, 1)
	corner := across.Mul(spacing[1] * float64(p.shape.Width-tile.shape.Width) / 2).Add(down.Mul(spacing[0] * float64(p.shape.Height-tile.shape.Height) / 2))
	step := across.Cross(down).Normalize().Mul(math.Abs(p.number(tag.SpacingBetweenSlices, p.number(tag.SliceThickness, 1))))
	if stated := p.csaNumbers("SliceNormalVector"); len(stated) == 3 && step.Dot(mgl64.Vec3(stated)) < 0 {
		step = step.Mul(-1)
	}
	tiles, row := make([]*picture, count), tile.shape.Bytes()/tile.shape.Height
	for i := range tiles {
		tile.shift, tile.decoded = corner.Add(step.Mul(float64(i))), make([]byte, 0, tile.shape.Bytes())
		for y := range tile.shape.Height {
			tile.decoded = append(tile.decoded, whole[((i/side*tile.shape.Height+y)*side+i%side)*row:][:row]...)
		}
		tiles[i] = new(tile)
	}
	return tiles, nil
}
