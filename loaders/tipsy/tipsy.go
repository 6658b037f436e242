// Package tipsy reads and writes Tipsy snapshots.
package tipsy

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/records"
)

func init() {
	loaders.Register(loaders.Format{Name: "Tipsy", Kind: data.KindParticles, Match: match, Load: load})
}

type header struct {
	Time        float64
	Total, Dims uint32
	Counts      [3]uint32
}

// families are in the order of a file. Each record has a mass, a position, a velocity and so many more floats.
var families = [3]struct {
	species data.Species
	extras  int
}{{data.Gas, 5}, {data.Halo, 2}, {data.Star, 4}}

func readHeader(head []byte) (h header, order binary.ByteOrder) {
	for _, order := range records.Orders {
		_, err := binary.Decode(head, order, &h)
		if err == nil && h.Dims == 3 && h.Total > 0 && int(h.Total) == int(h.Counts[0])+int(h.Counts[1])+int(h.Counts[2]) {
			return h, order
		}
	}
	return h, nil
}

func match(src *loaders.Source) loaders.Match {
	if _, order := readHeader(src.Head); order != nil {
		return loaders.Signature
	}
	return loaders.No
}

// layout holds the sizes in bytes that a header does not give, and that only the file's length tells.
type layout struct{ header, position, velocity int }

// layouts start with the usual one. 32-bit programs leave the header unpadded, and ChaNGa can write doubles.
var layouts = []layout{{32, 4, 4}, {28, 4, 4}, {32, 8, 4}, {32, 8, 8}}

func (l layout) record(extras int) int { return 4 + 3*l.position + 3*l.velocity + 4*extras }

func (l layout) length(h header) int64 {
	length := int64(l.header)
	for i, family := range families {
		length += int64(h.Counts[i]) * int64(l.record(family.extras))
	}
	return length
}

func findLayout(ctx context.Context, src *loaders.Source, h header) (layout, error) {
	length := src.Size
	if src.Gzipped {
		content, err := src.Open(ctx)
		if err != nil {
			return layout{}, err
		}
		defer content.Close()
		if length, err = io.Copy(io.Discard, io.LimitReader(content, layouts[len(layouts)-1].length(h)+1)); err != nil {
			return layout{}, fmt.Errorf("its gzip stream is damaged: %w", err)
		}
	}
	for _, l := range layouts {
		if l.length(h) == length {
			return l, nil
		}
	}
	if usual := layouts[0].length(h); length > usual {
		return layout{}, fmt.Errorf("it has more bytes than its %d particles, which take %d; write it again as standard Tipsy", h.Total, usual)
	}
	return layout{}, records.ErrCutShort
}

func load(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	src := sources[0]
	h, order := readHeader(src.Head)
	if err := records.Afford(int(h.Total), layouts[0].record(2), src); err != nil {
		return nil, err
	}
	l, err := findLayout(ctx, src, h)
	if err != nil {
		return nil, err
	}
	content, err := src.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if _, err := io.CopyN(io.Discard, content, int64(l.header)); err != nil {
		return nil, err
	}
	p := &data.Particles{Format: "tipsy", HaloName: "dark", Time: h.Time, All: make([]data.Particle, 0, h.Total)}
	mass, position, velocity := records.Floats{Order: order, Width: 4}, records.Floats{Order: order, Width: l.position}, records.Floats{Order: order, Width: l.velocity}
	for i, family := range families {
		err := records.Read(content, int(h.Counts[i]), l.record(family.extras), func(_ int, raw []byte) {
			p.All = append(p.All, data.Particle{
				Mass: mass.One(raw), Position: position.Three(raw[4:]), Velocity: velocity.Three(raw[4+3*l.position:]), Species: family.species,
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return p, p.Check()
}

// familyOf gives each species' place in families.
var familyOf = [data.SpeciesCount]int{data.Halo: 1, data.Boundary: 1, data.Disk: 2, data.Bulge: 2, data.Star: 2}

// Write writes standard, big-endian Tipsy. Fields other than mass, position and velocity are zero.
func Write(w io.Writer, p *data.Particles) error {
	h := header{Time: p.Time, Total: uint32(len(p.All)), Dims: 3}
	for species, count := range p.Counts() {
		h.Counts[familyOf[species]] += uint32(count)
	}
	padded := struct {
		Header header
		Spare  uint32
	}{Header: h}
	if err := binary.Write(w, binary.BigEndian, padded); err != nil {
		return err
	}
	for i, family := range families {
		raw := make([]byte, layouts[0].record(family.extras))
		for _, one := range p.All {
			if familyOf[one.Species] != i {
				continue
			}
			x, v := one.Position, one.Velocity
			records.Append(raw[:0], binary.BigEndian, one.Mass, x[0], x[1], x[2], v[0], v[1], v[2])
			if _, err := w.Write(raw); err != nil {
				return err
			}
		}
	}
	return nil
}
