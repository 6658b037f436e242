package query

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"vitrine/engine/data"
)

func init() {
	register(1, 1, func(b *binder, args []*term) *term { return b.cast(args[0], b.typeNamed(b.current.Name)) }, string(OpCast))
}

// commonType is the type that values of both convert to without being told.
func commonType(a, b data.ColumnType) (common data.ColumnType, ok bool) {
	either := func(base data.ColumnBase) bool { return a.Base == base || b.Base == base }
	counts := func(t data.ColumnType) bool { return t.IsNumber() || t.Base == data.ColBool }
	switch {
	case a.Base == b.Base:
		a.Scale = max(a.Scale, b.Scale)
		return a, true
	case a.IsTemporal() && b.IsTemporal():
		return data.ColumnType{Base: data.ColTimestamp, Scale: max(a.Scale, b.Scale)}, !either(data.ColTime)
	case !counts(a) || !counts(b):
		return a, false
	case either(data.ColFloat64):
		return typeFloat64, true
	case either(data.ColFloat32):
		return typeFloat32, true
	case a.IsDecimal() || b.IsDecimal():
		return decimalType(max(a.Scale, b.Scale)), true
	case either(data.ColUint64) || either(data.ColInt128):
		return typeInt128, true
	}
	return typeInt64, true
}

// adaptAll adapts the constants among terms to the others, and returns the type that all have in common.
func (b *binder) adaptAll(terms []*term) ([]*term, data.ColumnType) {
	lead := slices.IndexFunc(terms, func(t *term) bool { return !t.isAdaptable() })
	if lead < 0 {
		lead = max(slices.IndexFunc(terms, func(t *term) bool { return !t.isNullConstant() }), 0)
	}
	common, adapted := terms[lead].typ, make([]*term, len(terms))
	for i, t := range terms {
		var ok bool
		adapted[i] = b.adapt(t, terms[lead].typ)
		if common, ok = commonType(common, adapted[i].typ); !ok {
			b.failTypes(terms[lead], t)
		}
	}
	if common.IsDecimal() && len(terms) > 1 {
		common.Base = data.ColDecimal128
	}
	return adapted, common
}

// unify converts terms to one type, rep and dictionary.
func (b *binder) unify(terms ...*term) []*term {
	terms, common := b.adaptAll(terms)
	if common.Base == data.ColText {
		return sharingDictionary(terms)
	}
	widest := repBool
	for i, t := range terms {
		terms[i] = b.convert(t, common)
		widest = max(widest, terms[i].rep)
	}
	for i, t := range terms {
		terms[i] = t.inRep(widest)
	}
	return terms
}

// convert goes to a type that commonType could have chosen.
func (b *binder) convert(t *term, to data.ColumnType) *term {
	switch c := t.constant; {
	case t.typ == to && !to.IsDecimal():
		return t
	case t.isNullConstant():
		return nullConstant(to)
	case c != nil && t.typ.IsFloat():
		return floatConstant(c.float, to)
	case c != nil && to.IsFloat():
		value, _ := c.exact.Float64()
		return floatConstant(value, to)
	case c != nil:
		return b.exactConstant(c.exact, to)
	case t.typ.IsFloat():
		known := factsOf(to)
		if to == typeFloat64 {
			known.floats = t.floats
		}
		return apply(known, known.rep.String()+"(%s)", t)
	case to.IsFloat():
		return b.convert(toDouble(t), to)
	case to.IsInteger():
		return t.key().retyped(to)
	}
	// Decimals are scaled even by 1, so that the digits of a literal do not shape the shader.
	known := factsOf(to)
	factor := uniformInt(floorOf(inUnits(unitOf(t.typ), to)), known.rep)
	return b.keepInfinite(t, b.checked(known, "checkedMultiply(%s, %s)", t.inRep(known.rep), factor))
}

func toDouble(t *term) *term {
	whole := apply(factsOf(typeFloat64), "toDouble(%s)", t.key())
	if !t.typ.IsDecimal() {
		if t.bounds != nil {
			whole.floats = &floatRange{top: max(t.bounds.lo.BitLen(), t.bounds.hi.BitLen()) + 1, finite: true} // it may round up
		}
		return whole
	}
	return apply(factsOf(typeFloat64), "%s / %s", whole, double(math.Pow10(t.typ.Scale)))
}

var typesByName = func() map[string]data.ColumnType {
	types := map[string]data.ColumnType{"TIMESTAMP_NS": {Base: data.ColTimestamp, Scale: 9}}
	for names, typ := range map[string]data.ColumnType{
		"BOOLEAN BOOL": typeBool, "TINYINT": {Base: data.ColInt8}, "SMALLINT INT2": {Base: data.ColInt16},
		"INTEGER INT INT4": typeInt32, "BIGINT INT8 LONG": typeInt64, "HUGEINT": typeInt128,
		"UTINYINT": {Base: data.ColUint8}, "USMALLINT": {Base: data.ColUint16},
		"UINTEGER": {Base: data.ColUint32}, "UBIGINT": {Base: data.ColUint64},
		"FLOAT REAL FLOAT4": typeFloat32, "DOUBLE FLOAT8": typeFloat64, "DECIMAL NUMERIC": decimalType(3),
		"DATE": typeDate, "TIME": typeTime, "TIMESTAMP DATETIME TIMESTAMPTZ": typeTimestamp, "VARCHAR TEXT STRING": typeText,
	} {
		for name := range strings.FieldsSeq(names) {
			types[name] = typ
		}
	}
	return types
}()

func (b *binder) typeNamed(name string) data.ColumnType {
	base, sizes, sized := strings.Cut(strings.ToUpper(name), "(")
	typ, known := typesByName[base]
	if sized && typ.IsDecimal() {
		var digits int
		typ.Scale = 0
		read, _ := fmt.Sscanf(sizes, "%d,%d", &digits, &typ.Scale)
		sized = read == 0 || typ.Scale < 0 || typ.Scale > min(digits, maxDecimalDigits)
	}
	if !known || sized {
		b.fail("the type %s is not supported", name)
	}
	return typ
}

// cast also goes where values are rounded or may not fit.
func (b *binder) cast(t *term, to data.ColumnType) *term {
	t = b.adapt(t, to)
	common, related := commonType(t.typ, to)
	switch {
	case t.typ == to:
		return t
	case t.typ.Base == data.ColTimestamp && to.Base == data.ColTime:
		return b.cast(b.timeOfDay(finite(t)), to)
	case !related:
		b.fail("a cast from %s to %s is not supported", t.typ, to)
	case to.Base == data.ColBool:
		return b.compare(OpNe, t, b.number("0"))
	case to.IsFloat() || common == to && !to.IsInteger() || t.constant != nil && to.IsTemporal():
		return b.convert(t, to)
	case to.IsTemporal():
		return b.keepInfinite(t, divided("flooredQuotient", t, to).inRep(naturalRep(to)))
	case t.typ.IsFloat() && to.IsDecimal():
		scaled := []*term{b.convert(t, typeFloat64), double(math.Pow10(to.Scale))}
		return withFloats(b.checked(factsOf(to), "wholePart(rounded(%s * %s))", scaled...))
	case t.typ.IsFloat():
		t = b.checked(factsOf(typeInt128), "wholePart(roundEven(double(%s)))", t)
	case to.IsDecimal() && t.typ.Scale <= to.Scale:
		return b.convert(t, to)
	case to.IsDecimal():
		return divided("roundedQuotient", t, to)
	case t.typ.IsDecimal():
		t = divided("roundedQuotient", t, typeInt128)
	}
	t = t.key()
	if fits := bitsInterval(8*to.Size(), isSigned(to)); !fits.contains(t.reach()) {
		t = b.checked(facts{typ: to, rep: t.rep}, "(fault = %s ? 0u : OVERFLOW, %s)", t.inside(fits), t)
	}
	return t.inRep(min(t.rep, naturalRep(to))).retyped(to)
}
