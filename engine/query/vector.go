package query

import (
	"strings"

	"vitrine/engine/data"
)

func init() {
	register(0, many, (*binder).vector, string(OpVector))
	operations[string(OpIndex)] = operation{2, 2, func(b *binder, args []*term) *term {
		parts, n := b.components(args[0]), b.wholeNumber(args[1], "a vector's index")
		if n < 1 || n > len(parts) {
			b.fail("the components of %s count from 1 to %d", b.current.Args[0], len(parts))
		}
		return parts[n-1]
	}, true}
	operations["within"] = operation{3, 3, (*binder).within, true}
}

// vector keeps the types of its components, so that box tests are exact. Only a result converts them.
func (b *binder) vector(args []*term) *term {
	if len(args) < 2 || len(args) > 3 {
		b.fail("a vector has 2 or 3 components, and other lists are not supported")
	}
	parts, common := b.numbers(args)
	if !common.IsFloat() {
		common = typeFloat64
	}
	known := factsOf(common)
	known.typ.Dims = len(parts)
	for _, part := range parts {
		known.nullable = known.nullable || part.nullable
	}
	t := derive(known, nil, parts...)
	t.parts = parts
	return t
}

// components also reads a vector from text such as "[1, 2]" or "1,2".
func (b *binder) components(t *term) []*term {
	if t.constant != nil && t.typ.Base == data.ColText {
		var parts []*term
		for text := range strings.SplitSeq(strings.Trim(t.constant.text, "[] "), ",") {
			parts = append(parts, textConstant(text))
		}
		t = b.vector(parts)
	}
	if t.parts == nil {
		b.fail("%s needs a vector, such as [x, y, z], and not %s", b.current, t.typ)
	}
	return t.parts
}

func (b *binder) within(args []*term) *term {
	point, least, greatest := b.components(args[0]), b.components(args[1]), b.components(args[2])
	if len(least) != len(point) || len(greatest) != len(point) {
		b.fail("the corners of the box need %d components, as the point has", len(point))
	}
	var tests []*term
	for i, component := range point {
		tests = append(tests, b.compare(OpGe, component, least[i]), b.compare(OpLt, component, greatest[i]))
	}
	return connect(OpAnd, tests)
}

// storable converts a vector's components to its type, as a result holds them.
func (b *binder) storable(t *term) *term {
	if t.parts == nil || t.source != nil {
		return t
	}
	parts := make([]*term, len(t.parts))
	for i, part := range t.parts {
		parts[i] = b.convert(part, data.ColumnType{Base: t.typ.Base})
	}
	return b.vector(parts)
}
