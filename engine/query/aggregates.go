package query

import (
	"math"

	"vitrine/engine/data"
)

// aggregates gives each aggregate's value for a group. It is filled in init, as binding an argument leads back here.
var aggregates map[string]func(measuring) *term

func init() {
	aggregates = map[string]func(measuring) *term{
		"count":         measuring.counted,
		"min":           func(m measuring) *term { return m.extreme(true) },
		"max":           func(m measuring) *term { return m.extreme(false) },
		"sum":           func(m measuring) *term { return m.nullIfNone(m.sum()) },
		"avg":           func(m measuring) *term { return m.nullIfNone(m.mean()) },
		"variance":      func(m measuring) *term { return m.variance(1) },
		"var_pop":       func(m measuring) *term { return m.variance(0) },
		"stddev":        func(m measuring) *term { return rootOf(m.variance(1)) },
		"stddev_pop":    func(m measuring) *term { return rootOf(m.variance(0)) },
		"median":        func(m measuring) *term { return m.quantile(0.5) },
		"quantile_cont": func(m measuring) *term { return m.quantile(m.fraction()) },
	}
}

// measuring is the binding of one call of an aggregate.
type measuring struct {
	b    *binder
	g    *grouping
	call Expr
	arg  *term
}

func (b *binder) measure(g *grouping, call Expr) *term {
	if call.Name == "count" && len(call.Args) == 0 {
		return g.count
	}
	if call.Name == "quantile_cont" && len(call.Args) != 2 {
		b.fail("quantile_cont takes a value and a fraction")
	} else if call.Name != "quantile_cont" && len(call.Args) != 1 {
		b.fail("%s takes one argument", call.Name)
	}
	m := measuring{b: b, g: g, call: call}
	m.arg = m.shared("value", func() *term { return b.bind(call.Args[0]) })
	if call.Name != "count" || call.Distinct {
		b.scalar(call.Args[0], m.arg)
	}
	return aggregates[call.Name](m)
}

// shared lets the measures of one value use the same count, sum and so on.
func (m measuring) shared(what string, bind func() *term) *term {
	name := what + " of " + m.call.Args[0].String()
	if m.g.known[name] == nil {
		m.g.known[name] = bind()
	}
	return m.g.known[name]
}

func (m measuring) count() *term {
	if !m.arg.nullable {
		return m.g.count
	}
	return m.shared("count", func() *term { return m.g.counter(m.arg) })
}

func (m measuring) counted() *term {
	if m.call.Distinct {
		return m.g.countDistinct(m.arg)
	}
	return m.count()
}

func (m measuring) nullIfNone(result *term) *term {
	if !m.arg.nullable && len(m.g.keys) > 0 {
		return result
	}
	return result.nullUnless(m.count().inside(intervalOf(1, MaxRows)))
}

func (m measuring) extreme(least bool) *term {
	return m.nullIfNone(m.g.extreme(m.arg.inOrder(), least))
}

func (m measuring) refuseDistinct() {
	if m.call.Distinct {
		m.b.fail("DISTINCT is supported in count() only")
	}
}

func (m measuring) number() *term {
	if m.refuseDistinct(); !m.arg.typ.IsNumber() && m.arg.typ.Base != data.ColBool {
		m.b.failTypes(m.arg)
	}
	return m.arg
}

func (m measuring) sum() *term {
	number := m.number()
	return m.shared("sum", func() *term { return m.b.sum(m.g, number) })
}

func (m measuring) mean() *term {
	sum, known := m.sum(), factsOf(typeFloat64)
	if !sum.typ.IsFloat() {
		sum = apply(known, "toDouble(%s)", sum)
	}
	return apply(known, "%s / (double(%s) * %s)", sum, m.count(), double(math.Pow10(m.arg.typ.Scale)))
}

// variance is of a sample if the mean has taken one degree of freedom, and of a population if none.
func (m measuring) variance(taken int64) *term {
	number, count := m.number(), m.count()
	squares := m.shared("squares", func() *term { return m.g.squares(m.b.convert(number, typeFloat64), count) })
	return apply(factsOf(typeFloat64), "%s / (double(%s) - %s)", squares, count, double(float64(taken))).nullUnless(count.inside(intervalOf(taken+1, MaxRows)))
}

func rootOf(variance *term) *term {
	return withFloats(apply(factsOf(typeFloat64), "squareRoot(%s)", variance))
}

// ofGroup binds a key or an aggregate. It returns nil for other expressions, which are made of those.
func (b *binder) ofGroup(e Expr) *term {
	g, text := b.groups, e.String()
	switch {
	case e.Op == OpLiteral || e.Op == OpParam:
		return nil
	case g.known[text] != nil:
	case e.isAggregate():
		b.groups = nil
		g.known[text] = b.measure(g, e)
		b.groups = g
	case e.Op == OpColumn:
		b.fail("%s must be in GROUP BY, or inside an aggregate such as sum() or min()", e)
	}
	return g.known[text]
}
