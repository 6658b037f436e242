package query

import (
	"slices"
	"strings"
	"time"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/panels/kit/tables"
)

// form is the kind of control that a filter gets.
type form int

const (
	asText form = iota // no control fits, so its SQL is shown
	asRange
	asValues
	asContains
)

// filter is one condition of WHERE, as a control sees it.
type filter struct {
	form    form
	field   field
	written query.Expr // as it stands in the query

	// A range has the operator BETWEEN and two bounds, or a comparison and one.
	op     query.Op
	bounds []query.Expr
	// Values may hold NULL. Negated, a filter keeps the nulls unless they are among the values.
	values   []query.Expr
	negated  bool
	contains string
}

// condition returns the filter as SQL, or nothing while no value is chosen.
func (f filter) condition() query.Expr {
	subject := f.field.expr
	switch {
	case f.form == asRange && f.bounds != nil:
		return query.Expr{Op: f.op, Args: append([]query.Expr{subject}, f.bounds...)}
	case f.form == asContains && f.contains != "":
		return containing(subject, f.contains)
	case f.form != asValues || len(f.values) == 0:
		return f.written
	case !f.negated:
		return tables.OneOf(subject, f.values).Expr
	}
	listed := slices.DeleteFunc(slices.Clone(f.values), tables.IsNull)
	switch {
	case len(listed) == 0:
		return subject.IsNotNull().Expr
	case len(listed) < len(f.values):
		return query.Not(tables.OneOf(subject, listed)).Expr
	}
	return query.Or(query.Not(tables.OneOf(subject, listed)), subject.IsNull()).Expr
}

var (
	likeEscaper   = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	likeUnescaper = strings.NewReplacer(`\\`, `\`, `\%`, `%`, `\_`, `_`)
)

// containing tests for a text in any letter case, with no character in it a wildcard.
func containing(subject query.Expr, text string) query.Expr {
	escaped := likeEscaper.Replace(text)
	test := subject.ILike("%" + escaped + "%").Expr
	if escaped != text {
		test.Args = append(test.Args, query.Lit(`\`))
	}
	return test
}

// filterOf recognises the conditions that the controls write, and the usual ways of typing them.
func filterOf(e query.Expr, fields []field) filter {
	plain := filter{written: e}
	if e.Op == query.OpOr && len(e.Args) == 2 && e.Args[1].Op == query.OpIsNull {
		f, orNull := filterOf(e.Args[0], fields), filterOf(e.Args[1], fields)
		if f.form != asValues || orNull.form != asValues || f.field.title() != orNull.field.title() || f.negated && len(f.values) == 1 {
			return plain
		}
		if f.written, f.values = e, slices.DeleteFunc(f.values, tables.IsNull); !f.negated {
			f.values = append(f.values, query.Lit(nil))
		}
		return f
	}
	f := plain
	if f.negated = e.Op == query.OpNot && e.Args[0].Op == query.OpIn; f.negated {
		e = e.Args[0]
	}
	var known bool
	if len(e.Args) > 0 {
		f.field, known = fieldFor(fields, e.Args[0])
	}
	if !known || !f.takeOperands(e) {
		return plain
	}
	return f
}

func (f *filter) takeOperands(e query.Expr) bool {
	operands := slices.Clone(e.Args[1:])
	if slices.ContainsFunc(operands, func(operand query.Expr) bool { return !isConstant(operand) }) {
		return false
	}
	switch e.Op {
	case query.OpBetween, query.OpLt, query.OpLe, query.OpGt, query.OpGe:
		f.form, f.op, f.bounds = asRange, e.Op, operands
		return f.field.ordered() && !slices.ContainsFunc(operands, func(bound query.Expr) bool {
			_, ok := f.field.place(bound)
			return !ok
		})
	case query.OpILike:
		pattern, _ := operands[0].Value.(string)
		f.form, f.contains = asContains, likeUnescaper.Replace(strings.TrimSuffix(strings.TrimPrefix(pattern, "%"), "%"))
		return f.contains != "" && containing(e.Args[0], f.contains).String() == e.String()
	case query.OpIn, query.OpEq, query.OpSameAs, query.OpNe, query.OpDistinctFrom, query.OpIsNull, query.OpIsNotNull:
		dropsNulls := f.negated || e.Op == query.OpNe || e.Op == query.OpIsNotNull
		f.form, f.values, f.negated = asValues, operands, dropsNulls || e.Op == query.OpDistinctFrom
		if dropsNulls || e.Op == query.OpIsNull {
			f.values = append(f.values, query.Lit(nil))
		}
		return true
	}
	return false
}

func isConstant(e query.Expr) bool {
	if e.Op == query.OpNegate || e.Op == query.OpCast {
		return isConstant(e.Args[0])
	}
	return e.Op == query.OpLiteral && e.Value != nil
}

// plainly spells a constant without quotes or casts.
func plainly(e query.Expr) string {
	if e.Op == query.OpCast {
		return plainly(e.Args[0])
	} else if text, ok := e.Value.(string); ok && text != "" {
		return text
	}
	return e.String()
}

// literalOf returns the constant for a cell. Dates are text, which reads better than a cast.
func literalOf(column *data.Column, row int) query.Expr {
	if column.Type.IsTemporal() && !column.IsNull(row) {
		return query.Lit(column.Text(row))
	}
	return query.Lit(column.Value(row))
}

// place returns where a constant lies on the field's number line, on which dates and times count seconds.
func (f field) place(constant query.Expr) (float64, bool) {
	if f.typ.IsTemporal() {
		return parseMoment(plainly(constant))
	}
	return tables.NumberOf(constant)
}

// constant is the reverse of place.
func (f field) constant(place float64) query.Expr {
	if f.typ.IsTemporal() {
		return query.Lit(f.spellMoment(place))
	}
	return tables.Decimal(place)
}

func (f field) spellMoment(seconds float64) string {
	moment := time.UnixMicro(int64(seconds * 1e6)).UTC()
	switch f.typ.Base {
	case data.ColDate:
		return moment.Format(time.DateOnly)
	case data.ColTime:
		return moment.Format("15:04:05.999")
	}
	return moment.Format("2006-01-02 15:04:05.999")
}

func parseMoment(text string) (float64, bool) {
	text = strings.Replace(strings.TrimSuffix(strings.TrimSpace(text), "Z"), "T", " ", 1)
	for _, day := range []string{"", "1970-01-01 "} {
		for _, layout := range []string{time.DateTime, "2006-01-02 15:04", time.DateOnly} {
			if moment, err := time.Parse(layout, day+text); err == nil {
				return float64(moment.UnixMicro()) / 1e6, true
			}
		}
	}
	return 0, false
}
