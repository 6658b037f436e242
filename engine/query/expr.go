package query

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"vitrine/engine/data"
)

// Op says what a node of an expression is. Operators are spelt as in SQL.
type Op string

// The kinds of node, and the fields of Expr that each uses.
const (
	OpColumn  Op = "column"    // Table (may be empty) and Name; the name rowid is the row's index
	OpStar    Op = "*columns"  // Table (may be empty)
	OpLiteral Op = "literal"   // Value: nil, bool, string or Number
	OpParam   Op = "parameter" // Name
	OpCall    Op = "call"      // Name, in lower case, Args and Distinct; count(*) has no Args
	OpCast    Op = "CAST"      // Args[0] as the type Name, such as DOUBLE or DECIMAL(9,2)
	OpCase    Op = "CASE"      // Args: condition, value, ..., and the value for ELSE
	OpVector  Op = "vector"    // Args: two or three components
	OpIndex   Op = "index"     // Args: a vector, and a component's number from 1

	OpEq           Op = "="
	OpNe           Op = "<>"
	OpLt           Op = "<"
	OpLe           Op = "<="
	OpGt           Op = ">"
	OpGe           Op = ">="
	OpDistinctFrom Op = "IS DISTINCT FROM"
	OpSameAs       Op = "IS NOT DISTINCT FROM"
	OpIsNull       Op = "IS NULL"
	OpIsNotNull    Op = "IS NOT NULL"
	OpBetween      Op = "BETWEEN" // Args: value, least, greatest
	OpIn           Op = "IN"      // Args: value, then the list
	OpLike         Op = "LIKE"    // Args: text, pattern, and perhaps the escape character
	OpILike        Op = "ILIKE"
	OpAnd          Op = "AND" // any number of Args
	OpOr           Op = "OR"
	OpNot          Op = "NOT" // also wraps IN, BETWEEN and LIKE for their NOT forms

	OpNegate Op = "negate"
	OpAdd    Op = "+"
	OpSub    Op = "-"
	OpMul    Op = "*"
	OpDiv    Op = "/"
	OpIntDiv Op = "//"
	OpMod    Op = "%"
	OpConcat Op = "||"
)

// Expr is a node of an expression tree. The zero value stands for an absent clause.
type Expr struct {
	Op       Op
	Args     []Expr
	Table    string
	Name     string
	Value    any
	Distinct bool
	// Alias names a selected column.
	Alias string
	Span  Span

	links []Join // that a column of a Link brings into the query
}

// Number is a numeric literal as it is written: an integer, a decimal, or with an exponent a double.
type Number string

// Untyped is a parameter as a user typed it: text where text is compared with it, and otherwise what it looks like.
type Untyped string

// Params gives a query's named parameters: nil, bools, numbers, strings, time.Time, time.Duration (a time of day),
// data.Decimal, *big.Int, Number, Untyped, or arrays and slices of two or three numbers.
type Params map[string]any

// Value is an Expr or a Cond.
type Value interface{ expr() Expr }

func (e Expr) expr() Expr { return e }

// IsZero reports whether the expression is absent.
func (e Expr) IsZero() bool { return e.Op == "" }

// Walk calls visit on each node, parents first, and leaves out the children of one for which it returns false.
func (e Expr) Walk(visit func(Expr) bool) {
	if visit(e) {
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// Conjuncts lists the conditions that e joins by AND.
func (e Expr) Conjuncts() []Expr {
	if e.IsZero() {
		return nil
	}
	if e.Op != OpAnd {
		return []Expr{e}
	}
	var all []Expr
	for _, arg := range e.Args {
		all = append(all, arg.Conjuncts()...)
	}
	return all
}

// Has reports whether any node of e matches.
func (e Expr) Has(match func(Expr) bool) bool {
	return match(e) || slices.ContainsFunc(e.Args, func(arg Expr) bool { return arg.Has(match) })
}

// HasAggregate reports whether e calls an aggregate, such as count or sum.
func (e Expr) HasAggregate() bool { return e.Has(Expr.isAggregate) }

func (e Expr) isAggregate() bool {
	return e.Op == OpCall && aggregates[e.Name] != nil
}

// Lit returns the literal for a Go value of one of the types of Params. An Expr or a Cond stays as it is.
func Lit(value any) Expr {
	literal := func(value any) Expr { return Expr{Op: OpLiteral, Value: value} }
	switch v := value.(type) {
	case Value:
		return v.expr()
	case nil, bool, string, Number, Untyped:
		return literal(v)
	case data.Decimal, *big.Int:
		return literal(Number(fmt.Sprint(v)))
	case time.Time:
		text := v.UTC().Format("2006-01-02 15:04:05.999999999")
		if v.Nanosecond()%1000 != 0 {
			return literal(text).Cast("TIMESTAMP_NS")
		}
		return literal(text).Cast("TIMESTAMP")
	case time.Duration:
		return literal(time.Time{}.Add(v).Format("15:04:05.999999999"))
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return literal(Number(strconv.FormatInt(v.Int(), 10)))
	case v.CanUint():
		return literal(Number(strconv.FormatUint(v.Uint(), 10)))
	case v.CanFloat():
		return floatLiteral(v.Float(), v.Type().Bits())
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		return vectorOf(v, Lit)
	}
	return literal(value) // the type checker refuses it
}

func vectorOf(components reflect.Value, convert func(any) Expr) Expr {
	vector := Expr{Op: OpVector}
	for i := range components.Len() {
		vector.Args = append(vector.Args, convert(components.Index(i).Interface()))
	}
	return vector
}

// floatLiteral writes what a person would, so that the tree means the same as its SQL.
func floatLiteral(value float64, bits int) Expr {
	size := math.Abs(value)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Lit(fmt.Sprint(value)).Cast("DOUBLE")
	}
	if size != 0 && (size < 1e-6 || size >= 1e15) {
		return Lit(Number(strconv.FormatFloat(value, 'e', -1, bits)))
	}
	text := strconv.FormatFloat(value, 'f', -1, bits)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return Lit(Number(text))
}
