package query

import (
	"slices"
	"strings"

	"vitrine/engine/data"
)

// binder checks the types of one query's expressions, and turns them into terms.
// Its methods stop at the first fault by a panic, which catch turns into an error.
type binder struct {
	*run
	links    []*link   // the source, then the joins
	groups   *grouping // once expressions are about groups and not rows
	current  Expr
	columns  map[read]*term
	expanded int // nodes that aliases have stood for
}

type bindFailure struct{ error }

func (b *binder) failAt(span Span, format string, args ...any) {
	panic(bindFailure{errorAt(span, format, args...)})
}

func (b *binder) fail(format string, args ...any) { b.failAt(b.current.Span, format, args...) }

func catch(work func()) (err error) {
	defer func() {
		thrown := recover()
		if failure, ok := thrown.(bindFailure); ok {
			err = failure.error
		} else if thrown != nil {
			panic(thrown)
		}
	}()
	work()
	return nil
}

// operation says how many arguments an operator or function takes, and binds it.
type operation struct {
	least, most int
	bind        func(b *binder, args []*term) *term
	vectors     bool // may be among the arguments
}

const many = 1 << 30

// operations holds the operators by their Op and the functions by name. Each file adds its own.
var operations = map[string]operation{}

func register(least, most int, bind func(*binder, []*term) *term, names ...string) {
	for _, name := range names {
		operations[name] = operation{least: least, most: most, bind: bind}
	}
}

// bind takes a resolved expression.
func (b *binder) bind(e Expr) *term {
	outer := b.current
	b.current = e
	defer func() { b.current = outer }()
	if b.groups != nil {
		if t := b.ofGroup(e); t != nil {
			return t
		}
	}
	name := string(e.Op)
	switch e.Op {
	case OpColumn:
		return b.column(e)
	case OpLiteral:
		return b.literal(e.Value)
	case OpParam:
		return b.parameter(e.Name)
	case OpStar:
		b.fail("* stands only for selected columns, and in count(*)")
	case OpCall:
		name = e.Name
	case OpAdd, OpSub:
		if len(e.Args) == 2 && (e.Args[1].isInterval() || e.Op == OpAdd && e.Args[0].isInterval()) {
			return b.shifted(e)
		}
	case OpCast:
		if e.isInterval() {
			b.fail("an INTERVAL can only be added to a date or a timestamp, or taken from one")
		}
	}
	op, known := operations[name]
	switch {
	case e.isAggregate():
		b.fail("%s cannot stand here: aggregates belong in SELECT, HAVING and ORDER BY, and not in one another", e)
	case !known:
		b.fail("the function %s() is not supported", name)
	case e.Distinct:
		b.fail("DISTINCT does not apply to %s()", name)
	case len(e.Args) < op.least || len(e.Args) > op.most:
		b.fail("%s cannot take %d arguments", name, len(e.Args))
	}
	args := make([]*term, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = b.bind(arg); !op.vectors {
			b.scalar(arg, args[i])
		}
	}
	return op.bind(b, args)
}

func (b *binder) scalar(e Expr, t *term) *term {
	if t.parts != nil {
		b.failAt(e.Span, "%s is a vector; use a component, such as %[1]s[1], or within()", e)
	}
	return t
}

// condition binds one of the conditions of a clause.
func (b *binder) condition(e Expr) *term {
	b.current = e
	return b.asCondition(b.scalar(e, b.bind(e)))
}

func (b *binder) stored(e Expr) read {
	l := b.linksFor(e)[0]
	c := l.table.rowID
	if i := slices.IndexFunc(l.table.Columns, func(info ColumnInfo) bool { return info.Name == e.Name }); i >= 0 {
		c = l.table.columns[i]
	}
	if c.typ.Base == data.ColUnsupported {
		b.fail("%s is of type %s, which queries cannot use", e, c.typ)
	}
	return read{l, c}
}

// column gives all uses of a column one term, so that it is loaded once.
func (b *binder) column(e Expr) *term {
	from := b.stored(e)
	if b.columns[from] == nil {
		b.columns[from] = from.link.term(from.column)
	}
	return b.columns[from]
}

// operator returns the name of the operator or function that is being bound.
func (b *binder) operator() string {
	if b.current.Op == OpCall {
		return b.current.Name
	}
	return string(b.current.Op)
}

func (b *binder) failTypes(args ...*term) {
	types := list(args, func(t *term) string { return t.typ.String() })
	b.fail("%s does not apply to %s, in %s", b.operator(), strings.Replace(types, ", ", " and ", 1), b.current)
}

// checked is apply for GLSL that may set fault, which ends the query with an error at the current expression.
func (b *binder) checked(known facts, format string, args ...*term) *term {
	site, unchecked := len(b.sites), apply(known, format, args...)
	b.sites = append(b.sites, b.current)
	t := derive(unchecked.facts, func(k *kernel) value {
		k.include(statusFile)
		v := k.eval(unchecked)
		k.line("report(%du, %s);", site, v.null)
		return v
	}, unchecked)
	t.fallible = true
	return withIntegers(t)
}

func withIntegers(t *term) *term { return needing("query/integers.glsl", 4, t) }

func withFloats(t *term) *term { return needing("query/floats.glsl", 40, t) }
