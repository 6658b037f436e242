package query

import "vitrine/engine/data"

func init() {
	for _, op := range []Op{OpAnd, OpOr} {
		register(1, many, func(b *binder, args []*term) *term {
			for i, arg := range args {
				args[i] = b.asCondition(arg)
			}
			return connect(op, args)
		}, string(op))
	}
	register(1, 1, func(b *binder, args []*term) *term { return b.asCondition(args[0]).not() }, string(OpNot))
	register(3, many, (*binder).choose, string(OpCase))
	register(3, 3, (*binder).choose, "if")
	register(1, many, func(b *binder, args []*term) *term {
		var branches []*term
		for _, arg := range args[:len(args)-1] {
			branches = append(branches, arg.isNull().not(), arg)
		}
		return b.choose(append(branches, args[len(args)-1]))
	}, "coalesce")
	register(2, 2, func(b *binder, args []*term) *term {
		equal := b.compare(OpEq, args[0], args[1])
		return args[0].nullUnless(derive(conditionFacts, func(k *kernel) value { return value{"!" + k.eval(equal).holds(), never} }, equal))
	}, "nullif")
}

func (b *binder) asCondition(t *term) *term {
	if t = b.adapt(t, typeBool); t.typ.Base != data.ColBool && !t.typ.IsNumber() {
		b.fail("a condition is needed in %s, but this is %s", b.current, t.typ)
	}
	return b.cast(t, typeBool)
}

// connect joins conditions by AND or OR. It computes each only while the answer is open.
func connect(op Op, conditions []*term) *term {
	if len(conditions) == 1 {
		return conditions[0]
	}
	known, deciding := conditionFacts, ""
	if op == OpAnd {
		deciding = "!"
	}
	for _, condition := range conditions {
		known.nullable = known.nullable || condition.nullable
	}
	return derive(known, func(k *kernel) value {
		decided, unknown := k.declare("bool", "false"), never
		if known.nullable {
			unknown = k.declare("bool", "false")
		}
		for i, condition := range conditions {
			k.unless(decided, i, func() {
				v := k.eval(condition)
				k.line("%s = %s;", decided, value{deciding + v.v, v.null}.holds())
				if known.nullable {
					k.line("%s = (%[1]s || %s) && !%s;", unknown, v.null, decided)
				}
			})
		}
		return value{k.declare("bool", "%s%s", deciding, decided), unknown}
	}, conditions...)
}

// unless writes the nth of some steps that end once a flag is set.
func (k *kernel) unless(flag string, n int, step func()) {
	if n == 0 {
		step()
	} else {
		k.block("if (!"+flag+")", step)
	}
}

// unionOf returns the facts that hold for values from any of some unified terms.
func unionOf(terms ...*term) facts {
	known := terms[0].facts
	known.floats = nil
	for _, t := range terms[1:] {
		known.nullable, known.bounds = known.nullable || t.nullable, known.bounds.union(t.bounds)
	}
	return known
}

// choose binds CASE. Only the branch that is taken is computed, so the others cannot fail.
func (b *binder) choose(args []*term) *term {
	if len(args)%2 == 0 {
		b.fail("CASE needs a value for each condition, and one for ELSE")
	}
	var conditions, choices []*term
	for i := 0; i+1 < len(args); i += 2 {
		conditions, choices = append(conditions, b.asCondition(args[i])), append(choices, args[i+1])
	}
	choices = b.unify(append(choices, args[len(args)-1])...)
	known := unionOf(choices...)
	return derive(known, func(k *kernel) value {
		done, result := k.declare("bool", "false"), value{k.declare(known.rep.String(), "%s", known.rep.zero()), never}
		if known.nullable {
			result.null = k.declare("bool", "true")
		}
		for i, choice := range choices {
			take := func() {
				v := k.eval(choice)
				k.line("%s = %s;", result.v, v.v)
				if known.nullable {
					k.line("%s = %s;", result.null, v.null)
				}
			}
			k.unless(done, i, func() {
				if i == len(conditions) {
					take()
					return
				}
				k.line("%s = %s;", done, k.eval(conditions[i]).holds())
				k.block("if ("+done+")", take)
			})
		}
		return result
	}, append(conditions, choices...)...)
}
