package query

import (
	"fmt"
	"math/big"
	"math/bits"
)

// total adds up integers of that many bits, sign apart, in as many words as no number of rows can overflow.
// Of gives the GLSL of a uvec4.
func (g *grouping) total(phase, valueBits int, unlessNull *term, of func(k *kernel) string) (first, words int) {
	words = (valueBits + bits.Len(uint(g.rows.root.table.Rows)) + 32) / 32
	first = g.words(words)
	add := func(k *kernel, limb func(n int) string) {
		carry := k.declare("uint", "0u")
		for n := range words {
			k.line("addLimb(%du, %s, %s);", first+n, limb(n), carry)
		}
	}
	g.addStep(phase, step{
		update: func(k *kernel) {
			k.unlessNull(unlessNull, func() {
				limbs := repHuge.split(k.declare("uvec4", "%s", of(k)))
				limbs = append(limbs, "uint(int("+limbs[3]+") >> 31)")
				add(k, func(n int) string { return limbs[n] })
			})
		},
		merge: func(k *kernel) { add(k, func(n int) string { return fmt.Sprintf("near[from + %du]", first+n) }) },
	})
	return first, words
}

func (b *binder) sum(g *grouping, of *term) *term {
	if of.rep.isFloat() {
		return g.floatSum(of)
	}
	reach, wide := of.reach(), of.inRep(repHuge)
	first, words := g.total(0, max(reach.lo.BitLen(), reach.hi.BitLen()), of, func(k *kernel) string { return k.eval(wide).v })
	known := facts{typ: typeInt128, rep: repHuge}
	if of.typ.IsDecimal() {
		known.typ = decimalType(of.typ.Scale)
	}
	if words <= 2 {
		known.rep = []rep{1: repInt, 2: repLong}[words]
	}
	sum := g.joined(known, first, min(words, 4))
	if words > 4 {
		return b.checked(known, "(fault = int(%s.w) >> 31 == %s ? 0u : OVERFLOW, %[1]s)", sum, g.word(first+4))
	}
	return sum
}

// sumBits is the precision of a float sum: with a sign and 31 bits for the rows, it fills four words.
const sumBits = 96

func (r *floatRange) fitsASum() bool { return r != nil && r.top-r.unit <= sumBits }

// floatSum adds in fixed point, so the order of the rows cannot change it. That is exact where the values are known
// to span few enough bits. Otherwise a first pass finds each group's largest, and bits far below it are dropped.
func (g *grouping) floatSum(of *term) *term {
	parts := func(k *kernel) string {
		return k.once([2]any{"parts", of}, func() value { return value{v: k.declare("Parts", "partsOf(%s)", k.eval(of).v)} }).v
	}
	var unit *term
	var unitOfRow func(k *kernel) string
	phase, valueBits := 0, sumBits
	if known := of.floats; known.fitsASum() {
		unit, valueBits = uniformInt(big.NewInt(int64(known.unit)), repInt), known.top-known.unit
		unitOfRow = func(k *kernel) string { return k.eval(unit).v }
	} else {
		const bias = 1200 // makes every exponent positive
		top, mantissaBits := g.words(1), map[rep]int{repFloat: 24, repDouble: 53}[of.rep]
		g.addStep(0, raise(top, func(k *kernel) string {
			return fmt.Sprintf("%s || %s.special != 0u ? 0u : uint(%[2]s.exponent + %d)", k.eval(of).null, parts(k), mantissaBits+bias)
		}))
		format := fmt.Sprintf("%%s - %d", bias+sumBits)
		phase, unit = 1, apply(factsOf(typeInt32), format, g.word(top))
		unitOfRow = func(*kernel) string { return fmt.Sprintf(format, fmt.Sprintf("int(slots[slotAt + %du])", top)) }
	}
	first, words := g.total(phase, valueBits, of, func(k *kernel) string { return "fixedPoint(" + parts(k) + ", " + unitOfRow(k) + ")" })
	sum := apply(factsOf(typeFloat64), "scaled(toDouble(%s), %s)", g.joined(factsOf(typeInt128), first, words), unit)
	if of.floats != nil && of.floats.finite {
		return sum
	}
	special := g.words(1)
	g.addStep(0, step{
		update: func(k *kernel) { k.line("flagWord(%du, %s ? 0u : %s.special);", special, k.eval(of).null, parts(k)) },
		merge:  func(*kernel) {},
	})
	return apply(sum.facts, "%s != 0 ? specialValue(uint(%[1]s)) : %s", g.word(special), sum)
}

// squares adds up the squared distances from each group's mean, in passes after those that find the mean.
// The sum of the distances themselves makes up for the mean's rounding.
func (g *grouping) squares(of, count *term) *term {
	known := factsOf(typeFloat64)
	mean := apply(known, "%s / double(%s)", g.floatSum(of), count)
	distance := apply(known, "%s - %s", of, mean)
	g.firstPhase = 1 + flag(!of.floats.fitsASum())
	sum, squares := g.floatSum(distance), g.floatSum(apply(known, "%s * %[1]s", distance))
	g.firstPhase = 0
	corrected := apply(known, "%s - %s * (%[2]s / double(%s))", squares, sum, count)
	// Equal values leave only rounding where a GPU's division is not exact. One unequal among 2³¹ leaves far more.
	return apply(known, "%[1]s < %[2]s * %[3]s ? 0.0lf : %[1]s", corrected, squares, double(0x1p-46))
}
