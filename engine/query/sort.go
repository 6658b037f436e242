package query

import (
	"fmt"
	"math/big"

	"vitrine/engine"
	"vitrine/engine/data"
)

// The sizes of sort.comp.
const (
	sortDigits    = 256
	segmentBlocks = 256
)

// sorted is records in order, whose last word is a row.
type sorted struct {
	store *store
	row   field
}

// sortWord is a word of a record, with how many of its bytes can differ.
type sortWord struct {
	*term
	bytes int
}

// sortWords returns words, the least significant first, whose order without sign is that asked for.
func sortWords(t *term, order Order) (words []sortWord) {
	key, flip := t.sortKey(), []string{"", "~"}[flag(order.Descending)]
	add := func(bytes int, of *term, word func(v value) string) {
		words = append(words, sortWord{derive(factsOf(typeInt32), func(k *kernel) value {
			return value{k.declare("int", "%s", word(k.eval(of))), never}
		}, of), bytes})
	}
	if size := key.reach().size(); size <= MaxRows {
		add(engine.Groups(big.NewInt(int64(size-1)).BitLen(), 8), key.offsetFrom(key.bounds.lo), func(v value) string {
			return fmt.Sprintf("%s ? 0 : %s%s", v.null, flip, v.v)
		})
	} else {
		for n := range key.rep.words() {
			add(4, key, func(v value) string {
				sign := flag(n == key.rep.words()-1) << 31
				return fmt.Sprintf("%s ? 0 : int(%s%s ^ %#xu)", v.null, flip, key.rep.split(v.v)[n], sign)
			})
		}
	}
	if t.nullable {
		add(1, key, func(v value) string { return fmt.Sprintf("int(%s != %t)", v.null, order.NullsFirst) })
	}
	return words
}

func termsOf(words []sortWord) (terms []*term) {
	for _, word := range words {
		terms = append(terms, word.term)
	}
	return terms
}

// sortRows puts a list in the order of some words, the least significant first. Rows that tie stay as they were.
func (r *run) sortRows(s *scan, list rowList, words []sortWord, step string) (rowList, error) {
	terms := append(termsOf(words), s.root.term(s.root.table.rowID))
	records, err := r.project(s, list, span{0, list.count}, make([]string, len(terms)), terms, step)
	if err != nil {
		return list, err
	}
	r.atEnd(records.Release)
	radix, err := r.newSorter(records.store, len(terms))
	if err != nil {
		return list, err
	}
	for n, word := range words {
		for digit := range word.bytes {
			if err := radix.pass(n, digit); err != nil {
				return list, err
			}
		}
	}
	result := rowList{count: list.count, order: &sorted{radix.from, field{offset: 32 * len(words), bits: 32, rep: repInt}}}
	for _, part := range list.parts {
		from := s.root.table.store.chunkOf(part.rows.first)
		window := engine.Groups(from.rows, engine.Groups(from.bytes(), scatterBytes))
		for first := part.rows.first; first < part.rows.end && part.items.rows() > 0; first += window {
			result.parts = append(result.parts, listPart{items: span{0, list.count}, rows: span{first, first + window}.clip(part.rows)})
		}
	}
	return result, nil
}

// sorter moves records between two stores, by one byte of their keys at a time.
type sorter struct {
	from, to          *store
	threads           int // of a work group
	blockRows         int
	groupRows         int // that a work group takes
	count, scan, move *launch
	tallies           []tally // for each chunk
}

// tally is the counters of a chunk's blocks, the totals of its segments, and where those begin in the output.
type tally struct {
	blocks                   int
	counters, totals, starts engine.Range
}

func (r *run) newSorter(records *store, words int) (_ *sorter, err error) {
	s := &sorter{from: records, threads: sortDigits, blockRows: 4096, groupRows: 4096}
	if r.dev.Info.Software {
		s.threads, s.blockRows = softwareLanes, min(4096, softwareLoops/(words+2))
		s.groupRows = s.threads * s.blockRows
	}
	if s.to, err = r.newStore(records.rows, 32*words); err != nil {
		return nil, err
	}
	r.atEnd(s.to.release)
	args := engine.Args{"blockRows": s.blockRows, "words": words}
	for stage, l := range map[string]**launch{"COUNT": &s.count, "SCAN": &s.scan, "MOVE": &s.move} {
		compiled, err := r.compile(fmt.Sprintf("#define %s\n#define THREADS %d\n#define SOFTWARE %d\n#define FETCHED %d\n#include %q",
			stage, s.threads, flag(r.dev.Info.Software), flag(r.fetches()), "query/sort.comp"))
		if err != nil {
			return nil, err
		}
		*l = &launch{shader: compiled, run: r, args: args}
	}
	for _, c := range records.chunks {
		t := tally{blocks: engine.Groups(c.rows, s.blockRows)}
		segments := engine.Groups(t.blocks, segmentBlocks)
		for part, count := range map[*engine.Range]int{&t.counters: t.blocks, &t.totals: segments, &t.starts: segments} {
			buffer, err := r.scratch(4 * sortDigits * count)
			if err != nil {
				return nil, err
			}
			*part = buffer.Slice(0, 4*sortDigits*count)
		}
		s.tallies = append(s.tallies, t)
	}
	return s, nil
}

func (s *sorter) pass(word, digit int) error {
	s.count.args["word"], s.count.args["shift"] = word, 8*digit
	totals := make([]engine.Download, len(s.tallies))
	for i, t := range s.tallies {
		if err := s.countDigits(i); err != nil {
			return err
		}
		totals[i] = engine.Download{From: t.totals, Into: data.Bytes(make([]uint32, t.totals.Size()/4))}
	}
	if err := s.count.run.dev.Download(totals...); err != nil {
		return err
	}
	if placeDigits(totals) < 2 {
		return nil
	}
	for i, t := range s.tallies {
		if err := t.starts.Write(totals[i].Into); err != nil {
			return err
		}
		s.aim(i)
		for _, to := range s.to.chunks {
			s.move.args["Segments"], s.move.args["Moved"], s.move.args["to"] = t.starts, to.buffer, to.uniform()
			if err := s.move.dispatch(span{0, s.from.chunks[i].rows}, s.groupRows, nil); err != nil {
				return err
			}
		}
	}
	s.from, s.to = s.to, s.from
	return nil
}

// aim binds a chunk of the records, and its counters.
func (s *sorter) aim(chunk int) {
	c, t, args := s.from.chunks[chunk], s.tallies[chunk], s.count.args
	args["Records"], args["from"], args["blocks"] = c.buffer, c.uniform(), t.blocks
	args["Counters"], args["Segments"] = t.counters, t.totals
	args["texels"] = c.buffer
}

func (s *sorter) countDigits(chunk int) error {
	s.aim(chunk)
	c, t := s.from.chunks[chunk], s.tallies[chunk]
	if err := s.count.dispatch(span{0, c.rows}, s.groupRows, nil); err != nil {
		return err
	}
	return s.scan.dispatch(span{0, t.totals.Size() / 4}, s.threads, nil)
}

// placeDigits turns each segment's count of each digit into the place of the first, and says how many digits occur.
func placeDigits(totals []engine.Download) (digits int) {
	var place uint32
	for digit := range sortDigits {
		before := place
		for _, chunk := range totals {
			counts := data.View[uint32](chunk.Into)
			for i := digit; i < len(counts); i += sortDigits {
				counts[i], place = place, place+counts[i]
			}
		}
		digits += flag(place > before)
	}
	return digits
}
