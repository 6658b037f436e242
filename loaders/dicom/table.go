package dicom

import (
	"errors"

	"github.com/suyashkumar/dicom/pkg/tag"

	"vitrine/engine/data"
)

// table gives the value of each sample from a first one on. Those beyond its ends have the ends' values.
type table struct {
	first  float64
	values []uint16
}

func (t *table) at(sample float64) float64 {
	return float64(t.values[min(max(int(sample-t.first), 0), len(t.values)-1)])
}

// modalityTable returns nil if the file has none.
func (a attributes) modalityTable() (*table, error) {
	item := a.item(tag.ModalityLUTSequence, 0)
	descriptor, entries := item.words(tag.LUTDescriptor), item.words(tag.LUTData)
	if len(descriptor) != 3 {
		return nil, nil
	}
	t, count := &table{first: float64(descriptor[1])}, int(descriptor[0]-1)+1 // 0 stands for 2¹⁶
	if a.count(tag.PixelRepresentation, 0) == 1 {
		t.first = float64(int16(descriptor[1]))
	}
	if packed := entries; len(packed) < count && descriptor[2] <= 8 {
		entries = nil
		for _, pair := range packed {
			entries = append(entries, pair&0xff, pair>>8)
		}
	}
	if len(entries) < count {
		return nil, errors.New("its modality's look-up table lacks entries")
	}
	t.values = entries[:count]
	return t, nil
}

// words returns 16-bit numbers, whichever type they are stored as.
func (a attributes) words(t tag.Tag) (words []uint16) {
	if stored, ok := a.value(t).([]byte); ok {
		return data.View[uint16](stored)
	}
	for _, number := range a.numbers(t) {
		words = append(words, uint16(int(number)))
	}
	return words
}
