package query

import "vitrine/engine"

// pass is one compiled pass of aggregate.glsl, which adds rows to the slots of their groups.
type pass struct {
	*launch
	rows     *scan
	rowsEach int
}

const (
	mostRowsEach, privateRowsEach = 32, 8192
	smallShared                   = 4096 // words, which leave most of the cache to the look-ups
)

// private reports whether each thread has a copy of the slots to itself. Each word of it takes llvmpipe
// a millisecond to compile, which only many rows repay.
func (g *grouping) private() bool {
	const fewWords, mostWords, rowsForAWord = 16, 1024, 2048
	return g.r.dev.Info.Software && g.layout.dense && g.copies(g.layout.combinations(0)) > 0 &&
		g.privateWords() <= min(max(g.rows.root.table.Rows/rowsForAWord, fewWords), mostWords)
}

func (g *grouping) privateWords() int {
	return floorPower(2*g.layout.combinations(0)*g.measureWords - 1)
}

func (g *grouping) threads() int {
	if g.private() {
		return softwareLanes
	} else if g.r.dev.Info.Software {
		return min(g.r.dev.Limits.GroupSize, 128)
	}
	return min(g.r.dev.Limits.GroupSize, 1024)
}

func (g *grouping) sharedWords() int {
	words := g.r.dev.Limits.SharedBytes / 4
	if g.layout.dense && g.layout.combinations(0)*g.measureWords <= smallShared {
		return min(words, smallShared)
	}
	return words
}

// copies returns how many times the slots fit in shared memory, as far as that helps.
func (g *grouping) copies(slots int) int {
	most := 32
	if g.r.dev.Info.Software {
		most = 1
	}
	return min(floorPower(g.sharedWords()/(slots*g.measureWords)), most)
}

func (g *grouping) compile(rows *scan, keys []*term, steps []step, title string) (pass, error) {
	k := newKernel(rows.root, "query/aggregate.glsl")
	k.fills = g
	k.include(statusFile)
	gathering, shared := "(copies != 0u)", g.sharedWords()
	if g.layout.dense {
		if gathering = "true"; g.copies(g.layout.combinations(0)) == 0 {
			gathering, shared = "false", 1
		} else if g.private() {
			shared = g.privateWords()
		}
	}
	k.define("PRIVATE", flag(g.private()))
	k.define("THREADS", g.threads())
	k.define("SLOT_WORDS", g.slotWords())
	k.define("MEASURE_WORDS", g.measureWords)
	k.define("SHARED_WORDS", shared)
	k.define("GATHERING", gathering)
	k.define("HASHED", !g.layout.dense)
	k.block("void visit(uint row)", func() {
		k.require(rows.filter, "return")
		g.enter(k, keys)
		for _, s := range steps {
			s.update(k)
		}
	})
	k.block("void merge(uint from)", func() {
		for _, s := range steps {
			s.merge(k)
		}
	})
	rowsEach := min(max(softwareLoops/2/(k.loops+1), 1), []int{mostRowsEach, privateRowsEach}[flag(g.private())])
	l, err := g.r.prepare(k, rowsEach, title)
	return pass{l, rows, rowsEach}, err
}

func (g *grouping) enter(k *kernel, keys []*term) {
	if g.layout.dense {
		k.line("enter(uint(%s));", k.eval(g.layout.denseSlot(keys, true)).v)
		return
	}
	key, hash, _ := g.layout.pack(k, keys, true)
	k.line("if (part.x != 0u && !inPart(%s)) return;", hash)
	slot := k.declare("uint", "%s(%s, %s, slotCount)", k.probe("slots", g.layout, g.slotWords(), true), key, hash)
	k.line("if (%s == NO_SLOT) { giveUp(); return; }", slot)
	k.line("enter(%s);", slot)
}

func (g *grouping) gather(p pass, slots *engine.Buffer, part keyPart, slotCount int, mayCrowd bool) error {
	check := func() error {
		if !mayCrowd {
			return nil
		}
		read, err := g.r.readStatus()
		if err == nil && read.crowded != 0 {
			return errCrowded
		}
		return err
	}
	// Short runs of rows spread a small table over more of the device.
	const enoughGroups = 256
	rowsEach := min(engine.Groups(p.rows.root.table.Rows+1, enoughGroups*g.threads()), p.rowsEach)
	if g.r.dev.Info.Software {
		rowsEach = p.rowsEach
	}
	p.args["Slots"], p.args["slotCount"], p.args["part"] = slots, slotCount, [2]uint32{part.mask, part.hash}
	p.args["copies"], p.args["rowsEach"] = g.copies(slotCount), rowsEach
	for _, rows := range p.rows.spans() {
		p.aim(scanned, rows.first)
		if err := p.dispatch(rows, g.threads()*rowsEach, check); err != nil {
			return err
		}
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}
