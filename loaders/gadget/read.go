package gadget

import (
	"context"
	"fmt"
	"io"

	"vitrine/engine/data"
	"vitrine/loaders/internal/records"
)

func (p part) read(ctx context.Context, all []data.Particle, ids []uint64) error {
	content, err := p.src.Open(ctx)
	if err != nil {
		return err
	}
	defer content.Close()
	var ownMass []int32 // the particles that the mass block is for
	i := 0
	for species, count := range p.Counts {
		for range count {
			all[i].Species, all[i].Mass = data.Species(species), float32(p.Masses[species])
			if p.Masses[species] == 0 {
				ownMass = append(ownMass, int32(i))
			}
			i++
		}
	}
	for _, b := range []block{
		{"header", 1, headerSize / 4, func(int, records.Floats, []byte) {}},
		{"positions", len(all), 3, func(i int, f records.Floats, raw []byte) { all[i].Position = f.Three(raw) }},
		{"velocities", len(all), 3, func(i int, f records.Floats, raw []byte) { all[i].Velocity = f.Three(raw) }},
		{"IDs", len(all), 1, func(i int, f records.Floats, raw []byte) {
			if ids[i] = uint64(p.order.Uint32(raw)); f.Width == 8 {
				ids[i] = p.order.Uint64(raw)
			}
		}},
		{"masses", len(ownMass), 1, func(i int, f records.Floats, raw []byte) { all[ownMass[i]].Mass = f.One(raw) }},
	} {
		if b.count == 0 {
			continue
		}
		if err := p.readBlock(content, b); err != nil {
			return err
		}
	}
	return nil
}

// block is a Fortran record of count items, each so many numbers. Its length tells whether they have 4 or 8 bytes.
type block struct {
	name           string
	count, numbers int
	visit          func(index int, f records.Floats, raw []byte)
}

func (p part) readBlock(r io.Reader, b block) error {
	var before, after uint32
	lead := 4
	if p.labelled {
		lead += labelSize
	}
	if err := records.Read(r, 1, lead, func(_ int, raw []byte) { before = p.order.Uint32(raw[lead-4:]) }); err != nil {
		return err
	}
	for _, width := range []int{4, 8} {
		if uint32(b.count*b.numbers*width) != before { // lengths wrap at 4 GiB
			continue
		}
		f := records.Floats{Order: p.order, Width: width}
		if err := records.Read(r, b.count, b.numbers*width, func(i int, raw []byte) { b.visit(i, f, raw) }); err != nil {
			return err
		}
		if err := records.Read(r, 1, 4, func(_ int, raw []byte) { after = p.order.Uint32(raw) }); err != nil || after == before {
			return err
		}
	}
	return fmt.Errorf("its block of %s does not fit the header's %d particles; the file is damaged, so copy or write it again", b.name, b.count)
}
