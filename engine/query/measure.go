package query

import (
	"fmt"
	"math/big"
	"slices"
)

// unlessNull writes an update that nulls take no part in. The term may be nil.
func (k *kernel) unlessNull(t *term, update func()) {
	if t == nil || !t.nullable {
		update()
		return
	}
	k.block("if (!"+k.eval(t.isNull()).v+")", update)
}

func counting(word int, of *term) step {
	return step{
		update: func(k *kernel) { k.unlessNull(of, func() { k.line("addWord(%du, 1u);", word) }) },
		merge:  func(k *kernel) { k.line("if (near[from + %du] != 0u) addWord(%[1]du, near[from + %[1]du]);", word) },
	}
}

func raise(word int, to func(k *kernel) string) step {
	return step{
		update: func(k *kernel) { k.line("raiseWord(%du, %s);", word, to(k)) },
		merge:  func(k *kernel) { k.line("raiseWord(%du, near[from + %[1]du]);", word) },
	}
}

func (g *grouping) countIn(word int) *term {
	return g.word(word).with(func(f *facts) { f.typ, f.bounds = typeInt64, intervalOf(0, int64(g.rows.root.table.Rows)) })
}

// counter counts the values of a term, or if that is nil the rows.
func (g *grouping) counter(of *term) *term {
	word := g.words(1)
	g.addStep(0, counting(word, of))
	return g.countIn(word)
}

// countDistinct groups by the value too, and counts those finer groups.
func (g *grouping) countDistinct(of *term) *term {
	finer, word := g.r.newGrouping(g.rows, append(slices.Clone(g.keys), of)), g.words(1)
	g.sequels = append(g.sequels, func() ([]pass, error) {
		if err := finer.run("Find the distinct values of each group"); err != nil {
			return nil, err
		}
		keys := make([]*term, len(g.keys))
		for i := range keys {
			keys[i] = finer.unpackedKey(i)
		}
		found := finer.occupied()
		found.filter = append(found.filter, finer.keyTerms[len(keys)].isNull().not())
		p, err := g.compile(found, keys, []step{counting(word, nil)}, "Count them")
		return []pass{p}, err
	})
	return g.countIn(word)
}

// joined returns an integer from consecutive words, the lowest first. It repeats the sign in those that are lacking.
func (g *grouping) joined(known facts, first, count int) *term {
	words, parts := make([]*term, count), make([]string, known.rep.words())
	for i := range parts {
		parts[i] = fmt.Sprintf("%%[%d]s >> 31", count)
		if i < count {
			words[i], parts[i] = g.word(first+i), fmt.Sprintf("%%[%d]s", i+1)
		}
	}
	return apply(known, known.rep.compose(parts), words...)
}

// extreme finds the greatest key a word at a time from the top, as atomics are 32 bits wide:
// each pass looks at the rows that tie in the words before. The least key is the greatest complement.
func (g *grouping) extreme(of *term, least bool) *term {
	key := of.key()
	words := key.rep.words()
	mask := new(big.Int).Lsh(big.NewInt(1), uint(32*words-1))
	if least {
		mask.Not(mask)
	}
	first, biased := g.words(words), apply(key.facts, "%s ^ %s", key, uniformInt(mask, key.rep))
	for phase := range words {
		word := words - 1 - phase
		g.addStep(phase, raise(first+word, func(k *kernel) string {
			v := k.eval(biased)
			parts, out := key.rep.split(v.v), v.null
			for higher := word + 1; higher < words; higher++ {
				out += fmt.Sprintf(" || %s != slots[slotAt + %du]", parts[higher], first+higher)
			}
			return fmt.Sprintf("%s ? 0u : %s", out, parts[word])
		}))
	}
	raw := facts{typ: key.typ, rep: key.rep}
	return apply(raw, "%s ^ %s", g.joined(raw, first, words), uniformInt(mask, key.rep)).fromKey(of.facts)
}
