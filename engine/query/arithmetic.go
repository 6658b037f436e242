package query

import (
	"math"
	"math/big"

	"vitrine/engine/data"
)

func init() {
	register(2, 2, (*binder).addOrSubtract, string(OpAdd), string(OpSub))
	register(2, 2, (*binder).multiply, string(OpMul))
	register(2, 2, (*binder).divide, string(OpDiv), string(OpIntDiv))
	register(2, 2, (*binder).remainder, string(OpMod), "mod")
	register(1, 1, func(b *binder, args []*term) *term { return b.negate(args[0]) }, string(OpNegate))
	register(1, 1, func(b *binder, args []*term) *term {
		t := b.operands(args)[0]
		return b.choose([]*term{b.compare(OpLt, t, b.number("0")), b.negate(t), t})
	}, "abs")
	register(1, 1, func(b *binder, args []*term) *term {
		t := b.operands(args)[0]
		if t.rep.isFloat() {
			return apply(factsOf(typeInt32), "isnan(%s) ? 0 : int(sign(%[1]s))", t)
		}
		return apply(factsOf(typeInt32), "isNegative(%s) ? -1 : int(%[1]s != "+t.rep.String()+"(0u))", t)
	}, "sign")
	register(1, 1, (*binder).round, "floor", "ceil", "trunc")
	register(1, 2, (*binder).round, "round")
	for name, format := range map[string]string{
		"sqrt": "squareRoot(%s)", "exp": "exponential(%s)", "ln": "logarithm(%s)",
		"log": "logarithmTo(10.0lf, %s)", "log2": "logarithmTo(2.0lf, %s)",
	} {
		register(1, 1, func(b *binder, args []*term) *term { return b.onDoubles(typeFloat64, format, args) }, name)
	}
	register(2, 2, func(b *binder, args []*term) *term { return b.onDoubles(typeFloat64, "power(%s, %s)", args) }, "pow")
	for name, format := range map[string]string{"isnan": "isnan(%s)", "isinf": "isinf(%s)", "isfinite": "isFinite(%s)"} {
		register(1, 1, func(b *binder, args []*term) *term { return b.onDoubles(typeBool, format, args) }, name)
	}
}

// numbers checks that all arguments are numbers, and returns the type of their sum.
func (b *binder) numbers(args []*term) ([]*term, data.ColumnType) {
	common, adapted := typeInt64, make([]*term, len(args))
	for i, arg := range args {
		if adapted[i] = b.adapt(arg, typeInt64); !adapted[i].typ.IsNumber() {
			b.failTypes(args...)
		}
		common, _ = commonType(common, adapted[i].typ)
	}
	return adapted, common
}

// operands converts numbers to the type of their sum, in a rep of at least 64 bits unless that is a float.
func (b *binder) operands(args []*term) []*term {
	args, common := b.numbers(args)
	for i, arg := range args {
		args[i] = b.convert(arg, common).inRep(naturalRep(common))
	}
	return args
}

// onDoubles applies a function of floats.glsl.
func (b *binder) onDoubles(result data.ColumnType, format string, args []*term) *term {
	return withFloats(apply(factsOf(result), naturalRep(result).String()+"("+format+")", b.doubles(args)...))
}

func (b *binder) doubles(args []*term) []*term {
	args, _ = b.numbers(args)
	for i, arg := range args {
		args[i] = b.convert(arg, typeFloat64)
	}
	return args
}

func (b *binder) addOrSubtract(args []*term) *term {
	if args[0].typ.IsTemporal() || args[1].typ.IsTemporal() {
		return b.dateArithmetic(args[0], args[1])
	}
	return b.sumOf(b.current.Op, args...)
}

func (b *binder) sumOf(op Op, args ...*term) *term {
	args = b.operands(args)
	known := factsOf(args[0].typ)
	if known.rep.isFloat() {
		return onFloats(op, args[0], args[1])
	}
	return b.checked(known, map[Op]string{OpAdd: "checkedAdd(%s, %s)", OpSub: "checkedSubtract(%s, %s)"}[op], args...)
}

// onFloats adds, subtracts or multiplies. It passes on which bits the values span, so that their sum needs one pass.
func onFloats(op Op, left, right *term) *term {
	known := factsOf(left.typ)
	if a, b := left.floats, right.floats; a != nil && b != nil {
		bits := floatRange{min(a.unit, b.unit), max(a.top, b.top) + 1, a.finite && b.finite}
		if op == OpMul {
			bits.unit, bits.top = a.unit+b.unit, a.top+b.top
		}
		const normal = 126 // no float overflows or is subnormal between these powers of two
		if bits.unit >= -normal && bits.top <= normal {
			known.floats = &bits
		}
	}
	return apply(known, "%s "+string(op)+" %s", left, right)
}

func (b *binder) negate(t *term) *term {
	switch t = b.operands([]*term{t})[0]; {
	case t.isNullConstant():
		return t
	case t.constant != nil && t.typ.IsFloat():
		return floatConstant(-t.constant.float, t.typ)
	case t.constant != nil:
		return b.exactConstant(new(big.Rat).Neg(t.constant.exact), t.typ)
	case t.typ.IsFloat():
		return apply(factsOf(t.typ), "-%s", t)
	}
	return b.checked(factsOf(t.typ), "checkedSubtract("+t.rep.String()+"(0u), %s)", t)
}

func (b *binder) multiply(args []*term) *term {
	args, common := b.numbers(args)
	switch {
	case common.IsFloat():
		args = b.operands(args)
		return onFloats(OpMul, args[0], args[1])
	case common.IsDecimal():
		if common.Scale = args[0].typ.Scale + args[1].typ.Scale; common.Scale > maxDecimalDigits {
			b.fail("%s has more than %d digits after the point; cast to DOUBLE first", b.current, maxDecimalDigits)
		}
	}
	known := factsOf(common)
	return b.checked(known, "checkedMultiply(%s, %s)", args[0].inRep(known.rep), args[1].inRep(known.rep))
}

// divide works in doubles even on floats, whose quotient a GPU only approximates.
func (b *binder) divide(args []*term) *term {
	args, common := b.numbers(args)
	if common.IsInteger() && b.current.Op == OpIntDiv {
		return b.checked(factsOf(common), "truncatedQuotient(%s, %s)", b.operands(args)...)
	}
	if common == typeFloat32 {
		args = b.operands(args)
	} else {
		common = typeFloat64
	}
	known := factsOf(common)
	if b.current.Op == OpIntDiv {
		return withFloats(b.checked(known, known.rep.String()+"(%s / nonZero(%s))", b.doubles(args)...))
	}
	return apply(known, known.rep.String()+"(%s / %s)", b.doubles(args)...)
}

func (b *binder) remainder(args []*term) *term {
	args = b.operands(args)
	if args[0].rep.isFloat() {
		return needing("query/floats.glsl", 100, b.onDoubles(args[0].typ, "remainder(%s, %s)", args))
	}
	return b.checked(factsOf(args[0].typ), "remainder(%s, %s)", args...)
}

// round binds floor, ceil, trunc and round.
func (b *binder) round(args []*term) *term {
	name, digits := b.operator(), 0
	if len(args) > 1 {
		digits = b.wholeNumber(args[1], "the number of digits")
	}
	args, _ = b.numbers(args[:1])
	t := args[0]
	switch {
	case t.typ.IsFloat() && name != "round":
		return apply(factsOf(t.typ), name+"(%s)", t)
	case t.typ.IsFloat():
		power := math.Pow10(min(max(digits, -digits), 308))
		return b.onDoubles(t.typ, "roundedTo(%s, %s, %s >= 0.0lf)", []*term{t, double(power), double(float64(digits))})
	case t.typ.IsInteger() && digits >= 0:
		return t
	}
	quotient := map[string]string{"floor": "flooredQuotient", "ceil": "ceiledQuotient", "trunc": "truncatedQuotient", "round": "roundedQuotient"}[name]
	digits = max(min(digits, t.typ.Scale), t.typ.Scale-maxDecimalDigits)
	result := decimalType(max(digits, 0))
	if t.typ.IsInteger() {
		result = typeInt128
	}
	steps := dividedBy(quotient, t.inRep(repHuge), powerOfTen(t.typ.Scale-digits), result)
	if digits >= 0 {
		return steps
	}
	return b.checked(factsOf(result), "checkedMultiply(%s, %s)", steps, uniformInt(powerOfTen(-digits), repHuge))
}
