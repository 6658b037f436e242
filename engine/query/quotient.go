package query

import (
	"math/big"
	"strings"

	"vitrine/engine/data"
)

// divided goes to a type with a larger unit, by one of the quotients of wide.glsl.
func divided(quotient string, t *term, to data.ColumnType) *term {
	return dividedBy(quotient, t, floorOf(inUnits(unitOf(to), t.typ)), to)
}

func dividedBy(quotient string, t *term, divisor *big.Int, to data.ColumnType) *term {
	known := facts{typ: to, rep: max(t.rep, naturalRep(t.typ), repLong)}
	if t.typ.IsDecimal() {
		known.rep = repHuge
	}
	if known.rep == repLong && strings.HasPrefix(quotient, "floored") {
		if steps := shortQuotient(t, divisor); steps != nil {
			return fromQuotient(quotient, t, steps, divisor, to)
		}
	}
	return withIntegers(apply(known, quotient+"(%s, %s)", t.inRep(known.rep), uniformInt(divisor, known.rep)))
}

// shortQuotient divides quickly and rounds down, if the bounds say that the quotient is small. Otherwise it is nil.
func shortQuotient(t *term, divisor *big.Int) *term {
	bounds := t.reach().mapped(func(n *big.Int) *big.Int { return new(big.Int).Div(n, divisor) })
	if !bitsInterval(31, true).contains(bounds) || !repLong.bounds().contains(&interval{new(big.Int).Sub(t.reach().lo, divisor), t.reach().hi}) {
		return nil
	}
	size, _ := divisor.Float64()
	known := facts{typ: typeInt32, rep: repInt, bounds: bounds}
	return needing("query/integers.glsl", 0, apply(known, "shortQuotient(%s, %s, %s)", t.inRep(repLong), uniformInt(divisor, repLong), double(1/size)))
}

func fromQuotient(wanted string, t, steps *term, divisor *big.Int, to data.ColumnType) *term {
	multiple := func(steps *term) *term { return times(steps, divisor, to) }
	switch wanted {
	case "flooredMultiple":
		whole := multiple(steps)
		whole.numbered = &numbering{steps, multiple}
		return whole
	case "flooredRemainder":
		known := facts{typ: to, rep: repLong, bounds: &interval{new(big.Int), plus(divisor, -1)}}
		return apply(known, "add(%s, negate(%s))", t.inRep(repLong), multiple(steps))
	}
	return steps.retyped(to)
}

// times multiplies in 64 bits, where that cannot overflow.
func times(t *term, factor *big.Int, to data.ColumnType) *term {
	known := facts{typ: to, rep: repLong, bounds: t.reach().mapped(func(n *big.Int) *big.Int { return new(big.Int).Mul(n, factor) })}
	return needing("query/integers.glsl", 0, apply(known, "multiply(%s, %s)", t.inRep(repLong), uniformInt(factor, repLong)))
}
