package gadget

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"vitrine/engine/data"
	"vitrine/loaders/internal/records"
)

// Write writes one little-endian file of format 1. The gas' internal energy is zero.
func Write(w io.Writer, p *data.Particles) error {
	if most := math.MaxUint32 / 12; len(p.All) > most { // a record's length has 32 bits
		return fmt.Errorf("a Gadget file holds at most %d particles; save it as .tipsy", most)
	}
	le, h := binary.LittleEndian, header{Time: p.Time, Files: 1}
	for species, count := range p.Counts() {
		h.Counts[species], h.Totals[species] = uint32(count), uint32(count)
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	record := func(length int, content func()) {
		mark := le.AppendUint32(nil, uint32(length))
		_, _ = out.Write(mark)
		content()
		_, _ = out.Write(mark)
	}
	each := func(size int, encode func(raw []byte, i int) []byte) {
		record(size*len(p.All), func() {
			for species := range data.SpeciesCount {
				for i := range p.All {
					if p.All[i].Species == species {
						_, _ = out.Write(encode(out.AvailableBuffer(), i))
					}
				}
			}
		})
	}
	record(headerSize, func() { _ = binary.Write(out, le, h) })
	each(12, func(raw []byte, i int) []byte { return records.Append(raw, le, p.All[i].Position[:]...) })
	each(12, func(raw []byte, i int) []byte { return records.Append(raw, le, p.All[i].Velocity[:]...) })
	switch {
	case len(p.IDs) == 0:
		each(4, func(raw []byte, i int) []byte { return le.AppendUint32(raw, uint32(i+1)) })
	case slices.Max(p.IDs) <= math.MaxUint32:
		each(4, func(raw []byte, i int) []byte { return le.AppendUint32(raw, uint32(p.IDs[i])) })
	default:
		each(8, func(raw []byte, i int) []byte { return le.AppendUint64(raw, p.IDs[i]) })
	}
	each(4, func(raw []byte, i int) []byte { return records.Append(raw, le, p.All[i].Mass) })
	if energies := 4 * int(h.Counts[data.Gas]); energies > 0 {
		record(energies, func() { _, _ = out.Write(make([]byte, energies)) })
	}
	return out.Flush()
}
