package query

import (
	"errors"
	"fmt"
	"math/bits"
)

// grouping gathers the rows of a scan in slots, one for each group. The slots are then a table of raw words,
// from which terms decode the keys and measures.
type grouping struct {
	r      *run
	rows   *scan
	keys   []*term // as integers
	layout *keyLayout
	slots  *link

	measureWords int
	// phases are passes over the rows. A later one can read what an earlier one found for the whole group.
	phases     [][]step
	firstPhase int // of the steps that are being added
	// sequels prepare further passes, over rows that are made from those of the scan.
	sequels []func() ([]pass, error)

	keyTerms []*term // on slots, in their own types
	count    *term
	known    map[string]*term // keys and measures, by their SQL
	rankings map[string]*ranking
}

// step is one update of a slot in a pass.
type step struct {
	update func(k *kernel) // from a row
	merge  func(k *kernel) // from near[from], where a work group gathered
}

func (r *run) newGrouping(rows *scan, keys []*term) *grouping {
	g := &grouping{r: r, rows: rows, layout: &keyLayout{}, known: map[string]*term{}, rankings: map[string]*ranking{}}
	table := r.newTable(&store{session: r.Session, users: 1}, nil, nil)
	table.rowID.bounds = nil // the number of slots is not yet known
	r.atEnd(table.Release)
	g.slots = &link{label: "groups", table: table}
	for i, key := range keys {
		by := key.numbered
		if by == nil {
			by = &numbering{key.key(), func(number *term) *term { return number.fromKey(key.facts) }}
		}
		g.keys, g.layout.keys = append(g.keys, by.number), append(g.layout.keys, by.number.facts)
		g.keyTerms = append(g.keyTerms, by.value(g.unpackedKey(i)))
	}
	g.count = g.counter(nil)
	return g
}

func (g *grouping) unpackedKey(i int) *term {
	return g.layout.unpack(i, func(n int) *term {
		return g.slots.term(g.r.newColumn(factsOf(typeInt32), slotWord{g, n, false}))
	})
}

// words reserves measure words in each slot, and returns the first.
func (g *grouping) words(count int) int {
	g.measureWords += count
	return g.measureWords - count
}

func (g *grouping) slotWords() int { return g.layout.words() + g.measureWords }

func (g *grouping) addStep(phase int, s step) {
	for phase += g.firstPhase; len(g.phases) <= phase; {
		g.phases = append(g.phases, nil)
	}
	g.phases[phase] = append(g.phases[phase], s)
}

// slotWord is the accessor of a word of the slots, whose size is settled only when they are filled.
type slotWord struct {
	g       *grouping
	n       int
	measure bool
}

func (w slotWord) load(at place) string {
	return "int(" + at.read(fmt.Sprintf("%s * %du + %du", at.index, w.g.slotWords(), w.n+flag(w.measure)*w.g.layout.words())) + ")"
}

func (g *grouping) wordColumn(word int) *column {
	return g.r.newColumn(factsOf(typeInt32), slotWord{g, word, true})
}

// word is a measure word of each slot. In a pass over the rows, it is that of the row's slot, as earlier passes left it.
func (g *grouping) word(word int) *term {
	stored := g.slots.term(g.wordColumn(word))
	return derive(stored.facts, func(k *kernel) value {
		if k.fills == g {
			return value{k.declare("int", "int(slots[slotAt + %du])", word), never}
		}
		return k.eval(stored)
	}, stored)
}

// occupied returns the scan of the slots that are groups. Without keys there is one even if it has no rows.
func (g *grouping) occupied() *scan {
	if len(g.keys) == 0 {
		return &scan{root: g.slots}
	}
	return &scan{root: g.slots, filter: []*term{g.count.inside(intervalOf(1, MaxRows))}}
}

const (
	// A dense layout may have this many slots, or denseRatio for each row.
	denseSlots, denseRatio = 4096, 4
	hashGrowth             = 8
)

// run fills the slots.
func (g *grouping) run(title string) error {
	rows, combinations := g.rows.root.table.Rows, g.layout.combinations(0)
	g.layout.dense = combinations <= min(max(denseSlots, denseRatio*rows), g.r.bufferBytes()/4/g.measureWords)
	most := min(g.r.bufferBytes(), scatterBytes) / 4 / g.slotWords()
	if !g.layout.dense && most < maxProbes {
		return errors.New("the groups have too many keys and measures for this device")
	}
	if g.layout.dense {
		title += fmt.Sprintf(", in %d slots", combinations)
	} else {
		title += ", in a hash table"
	}
	var passes []pass
	for _, steps := range g.phases {
		p, err := g.compile(g.rows, g.keys, steps, title)
		if err != nil {
			return err
		}
		passes, title = append(passes, p), "Pass over the rows again for the rest of wide minima, maxima, sums and variances"
	}
	for _, prepare := range g.sequels {
		further, err := prepare()
		if err != nil {
			return err
		}
		passes = append(passes, further...)
	}
	if g.layout.dense {
		return g.fill(passes, keyPart{}, combinations, combinations)
	}
	most = min(floorPower(most), floorPower(4*max(rows, maxProbes)))
	return g.fill(passes, keyPart{}, min(max(floorPower(g.sharedWords()/g.measureWords), 2*maxProbes), most), most)
}

func floorPower(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// keyPart is the keys whose hash, under a mask, has one value. The zero value is all keys.
type keyPart struct{ mask, hash uint32 }

var errCrowded = errors.New("the hash table is full")

// fill adds a chunk of slots for one part of the keys. A hash table that runs out of room is made again larger,
// and past the most slots as two parts.
func (g *grouping) fill(passes []pass, part keyPart, slots, most int) error {
	made := g.slots.table
	if made.Rows+slots > MaxRows || part.mask == 1<<32-1 {
		return errors.New("there are too many groups")
	}
	buffer, err := g.r.take(4 * slots * g.slotWords())
	if err != nil {
		return err
	}
	err = buffer.Slice(0, 4*slots*g.slotWords()).Fill(0)
	for i := 0; err == nil && i < len(passes); i++ {
		err = g.gather(passes[i], buffer, part, slots, i == 0 && !g.layout.dense)
	}
	if err == nil {
		made.store.add(buffer, slots)
		made.Rows += slots
		return nil
	}
	g.r.giveBack(buffer)
	if !errors.Is(err, errCrowded) {
		return err
	}
	if err := g.r.status.Slice(4, 4).Fill(0); err != nil {
		return err
	}
	if slots < most {
		return g.fill(passes, part, min(slots*hashGrowth, most), most)
	}
	bit := part.mask + 1
	if err := g.fill(passes, keyPart{part.mask | bit, part.hash}, most, most); err != nil {
		return err
	}
	return g.fill(passes, keyPart{part.mask | bit, part.hash | bit}, most, most)
}
