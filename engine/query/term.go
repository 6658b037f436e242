package query

import (
	"fmt"
	"math/big"
	"slices"

	"vitrine/engine/data"
)

// facts are what is known of the values of a column or an expression before any is computed.
// They come from the data and never from a literal, so that a change of literal leaves the shaders as they are.
type facts struct {
	typ      data.ColumnType
	rep      rep
	nullable bool
	bounds   *interval   // of the stored integers, if known
	floats   *floatRange // if known
	dict     *dictionary // of text
}

func factsOf(typ data.ColumnType) facts { return facts{typ: typ, rep: naturalRep(typ)} }

// reach returns the bounds of an integer, known or not.
func (f facts) reach() *interval {
	if f.bounds != nil {
		return f.bounds
	}
	return f.rep.bounds()
}

// term is an expression whose types are checked, and which can write its own GLSL.
type term struct {
	facts
	emit     func(k *kernel) value
	parts    []*term    // in place of emit, for a vector
	constant *constant  // if the host knows the value
	source   *read      // if it is a plain column
	numbered *numbering // if there is a better key to group by
	reads    []read
	fallible bool
}

// numbering counts the values of a term that lie far apart, such as the starts of months, by consecutive integers.
type numbering struct {
	number *term
	value  func(number *term) *term
}

// read is the use of a column or, with none, of the row that a link finds.
type read struct {
	link   *link
	column *column
}

// value is a term in GLSL. Where null is true, the value's bits are arbitrary.
type value struct{ v, null string }

const never = "false"

// holds is the GLSL for a condition being true.
func (v value) holds() string {
	if v.null == never {
		return v.v
	}
	return fmt.Sprintf("(%s && !%s)", v.v, v.null)
}

// derive returns a term that is computed from others.
func derive(known facts, emit func(*kernel) value, args ...*term) *term {
	t := &term{facts: known, emit: emit}
	for _, arg := range args {
		t.fallible = t.fallible || arg.fallible
		for _, from := range arg.reads {
			if !slices.Contains(t.reads, from) {
				t.reads = append(t.reads, from)
			}
		}
	}
	return t
}

// apply is the GLSL format applied to the arguments, and null if any of them is.
func apply(known facts, format string, args ...*term) *term {
	for _, arg := range args {
		known.nullable = known.nullable || arg.nullable
	}
	return derive(known, func(k *kernel) value {
		operands, nulls := make([]any, len(args)), make([]string, len(args))
		for i, arg := range args {
			operand := k.eval(arg)
			operands[i], nulls[i] = operand.v, operand.null
		}
		return value{k.declare(known.rep.String(), format, operands...), k.anyOf(nulls...)}
	}, args...)
}

// needing marks a term as using a file of GLSL functions, and that many rounds of their loops.
func needing(file string, loops int, t *term) *term {
	return derive(t.facts, func(k *kernel) value {
		k.include(file)
		k.loops += loops
		return k.eval(t)
	}, t)
}

// with returns the same values under other facts.
func (t *term) with(change func(*facts)) *term {
	known := t.facts
	change(&known)
	return derive(known, func(k *kernel) value { return k.eval(t) }, t)
}

func (t *term) retyped(typ data.ColumnType) *term { return t.with(func(f *facts) { f.typ = typ }) }

// inRep moves an integer or a bool to a rep that holds its values.
func (t *term) inRep(to rep) *term {
	known := t.facts
	known.rep = to
	switch {
	case t.rep == to:
		return t
	case t.rep == repBool:
		known.rep, known.bounds = repInt, repBool.bounds()
		return apply(known, "int(%s)", t).inRep(to)
	case to < t.rep:
		return apply(known, to.String()+"(%s)", t)
	case to == repLong:
		return apply(known, "toLong(%s)", t)
	}
	return apply(known, "toHuge(%s)", t)
}

// key returns an integer that is ordered and equal as t is. For text that holds of equality alone.
func (t *term) key() *term {
	switch t.rep {
	case repFloat:
		return apply(facts{typ: t.typ, rep: repInt}, "keyOf(%s)", t)
	case repDouble:
		return apply(facts{typ: t.typ, rep: repLong}, "keyOf(%s)", t)
	}
	return t.inRep(max(t.rep, repInt))
}

// fromKey undoes key, for values of the kind of original.
func (t *term) fromKey(original facts) *term {
	original.nullable = t.nullable
	if original.rep.isFloat() {
		return apply(original, "fromKey(%s)", t)
	}
	return apply(original, original.rep.String()+"(%s)", t)
}

func (t *term) isNull() *term {
	if t.parts != nil {
		nulls := make([]*term, len(t.parts))
		for i, part := range t.parts {
			nulls[i] = part.isNull()
		}
		return connect(OpOr, nulls)
	}
	return derive(conditionFacts, func(k *kernel) value { return value{k.eval(t).null, never} }, t)
}

func (t *term) not() *term { return apply(conditionFacts, "!%s", t) }

// nullUnless returns t where the condition is true, and elsewhere null.
func (t *term) nullUnless(condition *term) *term {
	known := t.facts
	known.nullable = true
	return derive(known, func(k *kernel) value {
		v := k.eval(t)
		return value{v.v, k.anyOf(v.null, k.declare("bool", "!%s", k.eval(condition).holds()))}
	}, t, condition)
}

// inside tests whether an integer lies in an interval, which may be empty or reach beyond its rep.
func (t *term) inside(i *interval) *term {
	all, lo, hi := t.rep.bounds(), i.lo, i.hi
	if lo.Cmp(all.lo) < 0 {
		lo = all.lo
	}
	if hi.Cmp(all.hi) > 0 {
		hi = all.hi
	}
	if lo.Cmp(hi) > 0 {
		lo, hi = big.NewInt(1), big.NewInt(0)
	}
	return apply(conditionFacts, "!less(%[1]s, %[2]s) && !less(%[3]s, %[1]s)", t, uniformInt(lo, t.rep), uniformInt(hi, t.rep))
}

// confined returns an integer in another rep, and null where it lies outside an interval which that rep holds.
func (t *term) confined(i *interval, to rep) *term {
	if !i.contains(t.reach()) {
		t = t.nullUnless(t.inside(i))
	}
	return t.inRep(to).with(func(f *facts) { f.bounds = i })
}

// offsetFrom returns how far an integer is above lo, which must be less than 2^31.
func (t *term) offsetFrom(lo *big.Int) *term {
	return apply(factsOf(typeInt32), "int(%s) - %s", t, uniformInt(lo, repInt))
}

// uniform is a value that the host sets for each run.
func uniform(known facts, words ...uint32) *term {
	return derive(known, func(k *kernel) value { return value{k.constant(known.rep, words), never} })
}

// uniformInt keeps as many of the low bits of n as the rep has.
func uniformInt(n *big.Int, r rep) *term {
	return uniform(facts{typ: typeInt128, rep: r}, integerWords(n, r)...)
}
