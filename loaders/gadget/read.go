package gadget

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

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
		{"header", "HEAD", 1, p.size / 4, func(int, records.Floats, []byte) {}},
		{"positions", "POS ", len(all), 3, func(i int, f records.Floats, raw []byte) { all[i].Position = f.Three(raw) }},
		{"velocities", "VEL ", len(all), 3, func(i int, f records.Floats, raw []byte) { all[i].Velocity = f.Three(raw) }},
		{"IDs", "ID  ", len(all), 1, func(i int, f records.Floats, raw []byte) {
			if ids[i] = uint64(p.order.Uint32(raw)); f.Width == 8 {
				ids[i] = p.order.Uint64(raw)
			}
		}},
		{"masses", "MASS", len(ownMass), 1, func(i int, f records.Floats, raw []byte) { all[ownMass[i]].Mass = f.One(raw) }},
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
	name, label    string
	count, numbers int
	visit          func(index int, f records.Floats, raw []byte)
}

// find reads up to a block's content, and returns its length. Format 2 may have blocks of other names in between.
func (p part) find(r io.Reader, b block) (length uint32, err error) {
	lead, wanted := 4, true
	if p.labelled {
		lead += labelSize
	}
	for {
		err := records.Read(r, 1, lead, func(_ int, raw []byte) {
			length, wanted = p.order.Uint32(raw[lead-4:]), !p.labelled || strings.Trim(string(raw[4:8]), " \x00") == strings.TrimSpace(b.label)
		})
		if err == nil && !wanted {
			_, err = io.CopyN(io.Discard, r, int64(length)+4)
		}
		if errors.Is(err, records.ErrCutShort) || errors.Is(err, io.EOF) {
			return 0, fmt.Errorf("it has no block of %s: %w", b.name, records.ErrCutShort)
		} else if err != nil || wanted {
			return length, err
		}
	}
}

func (p part) readBlock(r io.Reader, b block) error {
	var after uint32
	before, err := p.find(r, b)
	if err != nil {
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
