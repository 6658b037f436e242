package events

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/image/colornames"

	"vitrine/engine/data"
	"vitrine/loaders/internal/cells"
)

// colorKey is a colour as a file gives it: a number, or 0xRRGGBB with isRGB set.
type colorKey uint32

const isRGB colorKey = 1 << 24

func numberKey(n int64) (colorKey, bool) { return colorKey(n), n >= 0 && n < int64(isRGB) }

// parseColor reads #RRGGBB, #RGB, 0xRRGGBB, a CSS name or a number. With bareHex, 112233 is #112233.
func parseColor(text string, bareHex bool) (colorKey, bool) {
	digits, marked := strings.CutPrefix(text, "#")
	if !marked {
		if digits, marked = strings.CutPrefix(text, "0x"); !marked && !bareHex {
			if n, ok := wholeNumber(text); ok {
				return numberKey(n)
			}
		}
	}
	if len(digits) == 3 && marked {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if len(digits) == 6 {
		var rgb [3]byte
		if _, err := hex.Decode(rgb[:], []byte(digits)); err == nil {
			return isRGB | colorKey(rgb[0])<<16 | colorKey(rgb[1])<<8 | colorKey(rgb[2]), true
		}
	}
	named, ok := colornames.Map[strings.ToLower(text)]
	return isRGB | colorKey(named.R)<<16 | colorKey(named.G)<<8 | colorKey(named.B), ok
}

// wholeNumber also takes 12.0, as pandas writes integers in a column with gaps.
func wholeNumber(text string) (int64, bool) {
	if n, ok := cells.Integer(text); ok {
		return n, true
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return int64(value), err == nil && value == float64(int64(value))
}

// colorTable numbers colours as they are first met.
type colorTable struct {
	lock sync.Mutex
	keys []colorKey
	ids  map[colorKey]uint16
}

var errTooManyColors = fmt.Errorf("it has more than %d colours, which is the limit", data.MostColors)

func (t *colorTable) id(key colorKey) (uint16, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	id, known := t.ids[key]
	if !known {
		if len(t.keys) == data.MostColors {
			return 0, errTooManyColors
		}
		if t.ids == nil {
			t.ids = map[colorKey]uint16{}
		}
		id = uint16(len(t.keys))
		t.ids[key], t.keys = id, append(t.keys, key)
	}
	return id, nil
}

// palette returns the colours, and the index there of each id. Numbers up to 255 are indexes, and keep their values.
func (t *colorTable) palette() ([]color.RGBA, []uint16, error) {
	sorted := slices.Sorted(slices.Values(t.keys))
	least, most := sorted[0], sorted[len(sorted)-1]
	indexes := make([]uint16, len(t.keys))
	if least < isRGB && most >= isRGB {
		return nil, nil, errors.New("its colours are partly numbers and partly like #FF4500; use one form")
	}
	if most <= 255 {
		for id, key := range t.keys {
			indexes[id] = uint16(key)
		}
		return paletteOfSize(int(most) + 1), indexes, nil
	}
	palette := make([]color.RGBA, len(sorted))
	for id, key := range t.keys {
		index, _ := slices.BinarySearch(sorted, key)
		indexes[id], palette[index] = uint16(index), data.RGB(uint32(key))
	}
	return palette, indexes, nil
}

// paletteOfSize returns r/place's colours and, past those, others that lie far apart.
func paletteOfSize(size int) []color.RGBA {
	if size <= len(data.Palette16) {
		return slices.Clone(data.Palette16)
	}
	palette := slices.Clone(data.Palette32)
	for i := len(palette); i < size; i++ {
		palette = append(palette, data.RGB(uint32(i)*0x9E3779))
	}
	return palette
}
