package query

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"vitrine/engine/data"
)

func init() {
	for _, op := range []Op{OpEq, OpNe, OpLt, OpLe, OpGt, OpGe} {
		register(2, 2, func(b *binder, args []*term) *term { return b.compare(op, args[0], args[1]) }, string(op))
	}
	register(2, 2, func(b *binder, args []*term) *term { return b.same(args[0], args[1]) }, string(OpSameAs))
	register(2, 2, func(b *binder, args []*term) *term { return b.same(args[0], args[1]).not() }, string(OpDistinctFrom))
	register(3, 3, func(b *binder, args []*term) *term {
		return connect(OpAnd, []*term{b.compare(OpGe, args[0], args[1]), b.compare(OpLe, args[0], args[2])})
	}, string(OpBetween))
	register(2, many, (*binder).in, string(OpIn))
	register(1, many, (*binder).extreme, "least", "greatest")
	operations[string(OpIsNull)] = operation{1, 1, func(_ *binder, args []*term) *term { return args[0].isNull() }, true}
	operations[string(OpIsNotNull)] = operation{1, 1, func(_ *binder, args []*term) *term { return args[0].isNull().not() }, true}
}

var mirrored = map[Op]Op{OpEq: OpEq, OpNe: OpNe, OpLt: OpGt, OpLe: OpGe, OpGt: OpLt, OpGe: OpLe}

func (b *binder) compare(op Op, left, right *term) *term {
	pair, _ := b.adaptAll([]*term{left, right})
	left, right = pair[0], pair[1]
	switch {
	case left.isNullConstant() || right.isNullConstant():
		return nullConstant(typeBool)
	case op == OpNe:
		return b.compare(OpEq, left, right).not()
	case right.constant != nil && left.typ.Base == data.ColText:
		return compareText(op, left, right.constant.text)
	case right.constant != nil && (left.constant == nil || !right.typ.IsFloat()):
		return compareConstant(op, left, right)
	case left.constant != nil:
		return b.compare(mirrored[op], right.unknown(), left)
	}
	pair = b.unify(left, right)
	if op == OpEq {
		return apply(conditionFacts, "%s == %s", pair[0].key(), pair[1].key())
	}
	format := map[Op]string{OpLt: "less(%s, %s)", OpGe: "!less(%s, %s)", OpGt: "less(%[2]s, %[1]s)", OpLe: "!less(%[2]s, %[1]s)"}[op]
	return apply(conditionFacts, format, pair[0].sortKey(), pair[1].sortKey())
}

// beyond is past every key.
var beyond = new(big.Int).Lsh(big.NewInt(1), 200)

// compareConstant turns a comparison into a range of t's own keys. So it costs no conversion, loses no digit,
// and has the same shader for every constant.
func compareConstant(op Op, t, c *term) *term {
	floor, ceil := keysAround(t, c)
	passing := interval{new(big.Int).Neg(beyond), beyond}
	switch op {
	case OpLt:
		passing.hi = plus(ceil, -1)
	case OpLe:
		passing.hi = floor
	case OpGt:
		passing.lo = plus(floor, 1)
	case OpGe:
		passing.lo = ceil
	default:
		passing = interval{ceil, floor}
	}
	return t.key().inside(&passing)
}

// keysAround returns the keys of t's type that are next to a constant. They are equal if the type has that value.
func keysAround(t, c *term) (floor, ceil *big.Int) {
	value, exact := c.constant.float, c.constant.exact
	if exact != nil {
		value, _ = exact.Float64()
	}
	switch {
	case t.rep == repDouble:
		key := floatKey(math.Float64bits(value), 64, math.Float64bits(math.Inf(1)))
		return key, key
	case t.rep == repFloat:
		nearest := float32(value)
		key := floatKey(uint64(math.Float32bits(nearest)), 32, uint64(math.Float32bits(float32(math.Inf(1)))))
		if exact == nil && float64(nearest) < value {
			return key, plus(key, 1)
		} else if exact == nil && float64(nearest) > value {
			return plus(key, -1), key
		}
		return key, key
	case math.IsInf(value, -1):
		exact = new(big.Rat).SetInt(new(big.Int).Neg(beyond))
	case math.IsInf(value, 1) || math.IsNaN(value):
		exact = new(big.Rat).SetInt(beyond)
	case exact == nil && t.typ.IsDecimal():
		// A double stands for its shortest digits, so that 0.1 finds the decimal 0.1.
		exact, _ = new(big.Rat).SetString(strconv.FormatFloat(value, 'e', -1, 8*c.typ.Size()))
	case exact == nil:
		exact = new(big.Rat).SetFloat64(value)
	}
	units := inUnits(exact, t.typ)
	return floorOf(units), ceilOf(units)
}

// floatKey is keyOf of values.glsl.
func floatKey(bits uint64, width int, infinity uint64) *big.Int {
	size := bits &^ (1 << (width - 1))
	switch {
	case size > infinity:
		return big.NewInt(int64(infinity) + 1)
	case size != bits:
		return big.NewInt(-int64(size))
	}
	return big.NewInt(int64(size))
}

// sortKey is key, with text in alphabetical order too.
func (t *term) sortKey() *term { return t.inOrder().key() }

// same is IS NOT DISTINCT FROM.
func (b *binder) same(left, right *term) *term {
	equal := b.compare(OpEq, left, right)
	return derive(conditionFacts, func(k *kernel) value {
		return value{k.declare("bool", "%s && %s || %s", k.eval(left).null, k.eval(right).null, k.eval(equal).holds()), never}
	}, left, right, equal)
}

func (b *binder) in(args []*term) *term {
	args, _ = b.adaptAll(args)
	var tests, constants []*term
	for _, item := range args[1:] {
		if item.constant != nil && !item.constant.null && args[0].constant == nil {
			constants = append(constants, item)
		} else {
			tests = append(tests, b.compare(OpEq, args[0], item))
		}
	}
	if len(constants) > 0 {
		tests = append(tests, inConstants(args[0], constants))
	}
	return connect(OpOr, tests)
}

// inConstants searches a sorted list, whose length does not shape the shader.
func inConstants(t *term, constants []*term) *term {
	if t.typ.Base == data.ColText {
		texts := map[string]bool{}
		for _, c := range constants {
			texts[c.constant.text] = true
		}
		return t.textIs(nil, func(text string) bool { return texts[text] })
	}
	key := t.key()
	var keys []*big.Int
	for _, c := range constants {
		if floor, ceil := keysAround(t, c); floor.Cmp(ceil) == 0 && key.rep.bounds().contains(&interval{floor, ceil}) {
			keys = append(keys, floor)
		}
	}
	slices.SortFunc(keys, (*big.Int).Cmp)
	var words []uint32
	for _, n := range keys {
		words = append(words, integerWords(n, key.rep)...)
	}
	known := conditionFacts
	known.nullable = t.nullable
	return derive(known, func(k *kernel) value {
		wanted, start, found := k.eval(key), k.lookup(words), k.declare("bool", "false")
		k.loops += 26
		k.block("for (uint lo = 0u, hi = "+k.uint(len(keys))+"; lo < hi;)", func() {
			k.line("uint middle = (lo + hi) / 2u, at = %s + middle * %du;", start, key.rep.words())
			item := k.declare(key.rep.String(), "%s", key.rep.compose([]string{"lookups[at]", "lookups[at + 1u]", "lookups[at + 2u]", "lookups[at + 3u]"}))
			k.line("%s = %[1]s || %s == %s;", found, item, wanted.v)
			k.line("if (less(%s, %s)) lo = middle + 1u; else hi = middle;", item, wanted.v)
		})
		return value{found, wanted.null}
	}, key)
}

// extreme binds least and greatest, which pass over nulls.
func (b *binder) extreme(args []*term) *term {
	args = b.unify(args...)
	better := "less(%[1]s, %[2]s)"
	if b.operator() == "greatest" {
		better = "less(%[2]s, %[1]s)"
	}
	best := args[0].inOrder()
	for _, arg := range args[1:] {
		former, next := best, arg.inOrder()
		wins := apply(conditionFacts, better, next.key(), former.key())
		known := unionOf(former, next)
		known.nullable = former.nullable && next.nullable
		best = derive(known, func(k *kernel) value {
			a, c := k.eval(former), k.eval(next)
			picked := k.declare(known.rep.String(), "%s || %s ? %s : %s", a.null, k.eval(wins).holds(), c.v, a.v)
			return value{picked, k.declare("bool", "%s && %s", a.null, c.null)}
		}, former, next)
	}
	return best
}
