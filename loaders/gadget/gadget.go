// Package gadget reads Gadget's binary snapshots, formats 1 and 2 with the header of Gadget 2 or 4, and writes format 1.
package gadget

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"

	"vitrine/engine/data"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/records"
)

func init() {
	loaders.Register(loaders.Format{Name: "Gadget", Kind: data.KindParticles, Match: match, Key: key, Load: load})
}

const headerSize = 256

type header struct {
	Counts         [data.SpeciesCount]uint32
	Masses         [data.SpeciesCount]float64 // 0 where each particle has its own
	Time, Redshift float64
	_              [2]int32
	Totals         [data.SpeciesCount]uint32
	_              int32
	Files          int32
	_              [128]byte
}

func (h header) count() (sum int) {
	for _, count := range h.Counts {
		sum += int(count)
	}
	return sum
}

// part is one file of a snapshot.
type part struct {
	header
	src      *loaders.Source
	order    binary.ByteOrder
	size     int  // of the header
	labelled bool // format 2 puts a record with a name ahead of each block
}

const labelSize = 16

func identify(src *loaders.Source) (p part, ok bool) {
	head := src.Head
	if p.labelled = len(head) > labelSize && string(head[4:8]) == "HEAD"; p.labelled {
		head = head[labelSize:]
	}
	for _, order := range records.Orders {
		if len(head) < 8 {
			break
		}
		p.src, p.order, p.size = src, order, int(order.Uint32(head))
		if p.size > min(headerSize, len(head)-8) || int(order.Uint32(head[4+p.size:])) != p.size {
			continue
		} else if p.size < headerSize {
			ok = p.decodeShort(head[4:][:p.size], order)
			return p, ok
		}
		_, err := binary.Decode(head[4:], order, &p.header)
		return p, err == nil
	}
	return p, false
}

// decodeShort reads the header of Gadget 4, whose length tells for how many species it was built.
// The counts, the totals and the masses come first, and then the time, the redshift, the box, the files and two counts of trees.
func (h *header) decodeShort(raw []byte, order binary.ByteOrder) (ok bool) {
	const perSpecies, rest = 24, 48
	n := (len(raw) - rest) / perSpecies
	if n < 1 || n > len(h.Counts) || len(raw) != n*perSpecies+rest {
		return false
	}
	word := func(i int) uint64 { return order.Uint64(raw[8*i:]) }
	for i := range n {
		if word(i) > min(word(n+i), math.MaxUint32) {
			return false
		}
		h.Counts[i], h.Totals[i], h.Masses[i] = uint32(word(i)), uint32(word(n+i)), math.Float64frombits(word(2*n+i))
	}
	h.Time, h.Files = math.Float64frombits(word(3*n)), int32(order.Uint32(raw[8*(3*n+3):]))
	return h.Files > 0
}

func match(src *loaders.Source) loaders.Match {
	if _, ok := identify(src); ok {
		return loaders.Signature
	}
	return loaders.No
}

var numbered = regexp.MustCompile(`^(.*\.)\d+(\.gz)?$`)

func key(src *loaders.Source) string {
	if p, _ := identify(src); p.Files > 1 {
		return numbered.ReplaceAllString(src.Path, "$1")
	}
	return ""
}

// findParts returns all files of the snapshot that src belongs to, as one alone would be a wrong picture.
func findParts(ctx context.Context, src *loaders.Source) ([]part, error) {
	given, _ := identify(src)
	if given.Files <= 1 || given.Counts == given.Totals && !numbered.MatchString(src.Path) {
		return []part{given}, nil
	}
	name := numbered.FindStringSubmatch(src.Path)
	if name == nil {
		return nil, fmt.Errorf("it is one of a snapshot's %d files; keep their names, which end in .0, .1 and so on", given.Files)
	}
	var parts []part
	for i := range given.Files {
		path := fmt.Sprint(name[1], i, name[2])
		loaders.Needs(ctx, path)
		sibling, err := loaders.Probe(path)
		if err != nil {
			return nil, fmt.Errorf("the snapshot has %d files, but %s: %w; put them all in one folder", given.Files, filepath.Base(path), err)
		}
		p, ok := identify(sibling)
		if !ok || p.Time != given.Time {
			return nil, errors.New(filepath.Base(path) + " is no part of the same snapshot; copy it again")
		}
		parts = append(parts, p)
	}
	return parts, nil
}

func load(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	parts, err := findParts(ctx, sources[0])
	if err != nil {
		return nil, err
	}
	total, files := 0, make([]*loaders.Source, len(parts))
	for i, p := range parts {
		total, files[i] = total+p.count(), p.src
	}
	const leastSize = 28 // a position, a velocity and an ID
	if err := records.Afford(total, leastSize, files...); err != nil {
		return nil, err
	}
	whole := &data.Particles{Format: "gadget-format1", Time: parts[0].Time, All: make([]data.Particle, total), IDs: make([]uint64, total)}
	if parts[0].labelled {
		whole.Format = "gadget-format2"
	}
	first := 0
	for i, p := range parts {
		span := progress.Span(ctx, float64(i)/float64(len(parts)), float64(i+1)/float64(len(parts)))
		if err := p.read(span, whole.All[first:][:p.count()], whole.IDs[first:]); err != nil {
			return nil, err
		}
		first += p.count()
	}
	return whole, whole.Check()
}
