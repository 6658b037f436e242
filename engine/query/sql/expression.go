package sql

import (
	"cmp"
	"fmt"
	"strings"

	"vitrine/engine/query"
)

// operators maps node types, and the names of functions that stand for operators.
var operators = map[string]query.Op{
	"COMPARE_EQUAL": query.OpEq, "COMPARE_NOTEQUAL": query.OpNe,
	"COMPARE_LESSTHAN": query.OpLt, "COMPARE_LESSTHANOREQUALTO": query.OpLe,
	"COMPARE_GREATERTHAN": query.OpGt, "COMPARE_GREATERTHANOREQUALTO": query.OpGe,
	"COMPARE_DISTINCT_FROM": query.OpDistinctFrom, "COMPARE_NOT_DISTINCT_FROM": query.OpSameAs,
	"COMPARE_BETWEEN": query.OpBetween, "COMPARE_IN": query.OpIn,
	"OPERATOR_IS_NULL": query.OpIsNull, "OPERATOR_IS_NOT_NULL": query.OpIsNotNull,
	"CONJUNCTION_AND": query.OpAnd, "CONJUNCTION_OR": query.OpOr, "OPERATOR_NOT": query.OpNot,
	"CASE_EXPR": query.OpCase, "ARRAY_EXTRACT": query.OpIndex,
	"ARRAY_CONSTRUCTOR": query.OpVector, "list_value": query.OpVector,
	"+": query.OpAdd, "-": query.OpSub, "*": query.OpMul, "/": query.OpDiv, "//": query.OpIntDiv, "%": query.OpMod, "||": query.OpConcat,
	"~~": query.OpLike, "like_escape": query.OpLike, "~~*": query.OpILike, "ilike_escape": query.OpILike,
}

// negations maps the NOT forms of operators to the plain ones.
var negations = map[string]query.Op{
	"COMPARE_NOT_IN": query.OpIn, "COMPARE_NOT_BETWEEN": query.OpBetween,
	"!~~": query.OpLike, "not_like_escape": query.OpLike, "!~~*": query.OpILike, "not_ilike_escape": query.OpILike,
}

var synonyms = map[string]string{
	"count_star": "count", "mean": "avg", "^": "pow", "**": "pow", "power": "pow", "ceiling": "ceil", "log10": "log",
	"datetrunc": "date_trunc", "datepart": "date_part", "substr": "substring", "len": "length", "ifnull": "coalesce",
	"stddev_samp": "stddev", "var_samp": "variance",
}

var refusedClasses = map[string]string{
	"WINDOW": "a window function (OVER)", "SUBQUERY": "a subquery outside FROM and JOIN", "COLLATE": "COLLATE", "LAMBDA": "a lambda",
}

func (r *reader) exprs(nodes []node) (exprs []query.Expr) {
	for _, n := range nodes {
		exprs = append(exprs, r.expr(n))
	}
	return exprs
}

func (r *reader) optional(n *node) query.Expr {
	if n == nil {
		return query.Expr{}
	}
	return r.expr(*n)
}

func (r *reader) expr(n node) query.Expr {
	e := r.bare(n)
	e.Alias, e.Span = n.Alias, n.span()
	// The parser places some operators at their keyword alone, and others nowhere.
	for _, arg := range e.Args {
		if e.Span.End == 0 {
			e.Span = arg.Span
		} else if arg.Span.End > 0 {
			e.Span = query.Span{Start: min(e.Span.Start, arg.Span.Start), End: max(e.Span.End, arg.Span.End)}
		}
	}
	return e
}

func (r *reader) bare(n node) query.Expr {
	switch n.Class {
	case "CONSTANT":
		return r.literal(n)
	case "PARAMETER":
		return query.Param(n.Identifier)
	case "COLUMN_REF":
		if len(n.Names) > 2 {
			r.refuse(n.span(), "a name of more than two parts")
		}
		column := query.Col(n.Names[len(n.Names)-1])
		if len(n.Names) > 1 {
			column.Table = n.Names[0]
		}
		return column
	case "STAR":
		if n.AllColumns || len(n.Exclude)+len(n.ExcludeOf)+len(n.Replace)+len(n.Rename) > 0 {
			r.refuse(n.span(), "* with EXCLUDE, REPLACE, RENAME or COLUMNS")
		}
		return query.Expr{Op: query.OpStar, Table: n.Relation}
	case "CAST":
		return r.cast(n)
	case "FUNCTION":
		return r.call(n)
	}
	if construct, refused := refusedClasses[n.Class]; refused {
		r.refuse(n.span(), construct)
		return query.Expr{}
	}
	args := r.exprs(n.Children)
	for _, check := range n.Checks {
		args = append(args, r.expr(check.When), r.expr(check.Then))
	}
	for _, child := range []*node{n.Left, n.Right, n.Input, n.Lower, n.Upper, n.Else} {
		if child != nil {
			args = append(args, r.expr(*child))
		}
	}
	if n.Type == "OPERATOR_COALESCE" {
		return query.Expr{Op: query.OpCall, Name: "coalesce", Args: args}
	}
	e, known := operator(n.Type, n, args)
	if !known {
		r.refuse(n.span(), "this kind of expression")
	}
	return e
}

func operator(name string, n node, args []query.Expr) (e query.Expr, known bool) {
	if op, negated := negations[name]; negated {
		return query.Expr{Op: query.OpNot, Args: []query.Expr{{Op: op, Args: args, Span: n.span()}}}, true
	}
	op, known := operators[name]
	switch {
	case op == query.OpAdd && len(args) == 1:
		return args[0], true
	case op == query.OpSub && len(args) == 1:
		op = query.OpNegate
	}
	return query.Expr{Op: op, Args: args}, known
}

func (r *reader) literal(n node) query.Expr {
	switch text := n.Literal.Text; n.Literal.Kind {
	case "INTEGER", "NUMERIC":
		return query.Lit(query.Number(strings.ReplaceAll(text, "_", "")))
	case "STRING":
		return query.Lit(text)
	case "BOOLEAN":
		return query.Lit(text == "true")
	case "NULL_LITERAL":
	default:
		r.refuse(n.span(), "this kind of literal")
	}
	return query.Lit(nil)
}

func (r *reader) cast(n node) query.Expr {
	if n.TryCast || n.CastType == nil {
		r.refuse(n.span(), "this kind of cast")
		return query.Expr{}
	}
	var sizes []string
	for _, child := range n.CastType.Children {
		sizes = append(sizes, cmp.Or(child.Literal.Text, child.TypeName))
	}
	name := strings.ToUpper(n.CastType.TypeName)
	if len(sizes) > 0 {
		name += "(" + strings.Join(sizes, ",") + ")"
	}
	return r.expr(*n.Child).Cast(name)
}

func (r *reader) call(n node) query.Expr {
	name := strings.ToLower(n.Function)
	var args []query.Expr
	orders := n.OrderBys.Orders
	if name == "quantile_cont" && len(n.Arguments) == 1 && len(orders) == 1 && orders[0].Type != "DESCENDING" {
		args, orders = append(args, r.expr(orders[0].Expression)), nil // percentile_cont(0.5) WITHIN GROUP (ORDER BY x)
	}
	if n.Schema != "" && n.Schema != "main" || n.ExportState || len(orders) > 0 {
		r.refuse(n.span(), "this form of "+name+"()")
	}
	for _, arg := range n.Arguments {
		if arg.Name != "" {
			r.refuse(n.span(), "a named argument")
		}
		args = append(args, r.expr(arg.Expression))
	}
	if strings.HasPrefix(name, "to_") && strings.HasSuffix(name, "s") {
		return r.interval(n, strings.TrimPrefix(name, "to_"), args)
	}
	if e, known := operator(name, n, args); known {
		if len(args) < 2 && name != "list_value" && (len(args) == 0 || name != "+" && name != "-") {
			r.fail(n.span(), name+" needs a value on each side")
		}
		return e
	}
	call := query.Expr{Op: query.OpCall, Name: cmp.Or(synonyms[name], name), Args: args, Distinct: n.Distinct}
	if n.Filter == nil {
		return call
	}
	if len(args) == 0 {
		call.Args = []query.Expr{query.Lit(true)}
	}
	if !(query.Expr{Op: query.OpCall, Name: call.Name}).HasAggregate() {
		r.refuse(n.span(), "FILTER on "+name+"()")
	}
	call.Args[0] = query.If(r.expr(*n.Filter).IsTrue(), call.Args[0], nil) // aggregates pass over nulls
	return call
}

// interval turns INTERVAL 2 DAY, which the parser gives as to_days(2) with casts, into INTERVAL '2 days'.
func (r *reader) interval(n node, unit string, args []query.Expr) query.Expr {
	for len(args) == 1 && (args[0].Op == query.OpCast || args[0].Op == query.OpCall && args[0].Name == "trunc") {
		args = args[0].Args
	}
	if len(args) != 1 || args[0].Op != query.OpLiteral {
		r.fail(n.span(), "an INTERVAL must be constant; to a date you can add a number of days")
		return query.Expr{}
	}
	return query.Lit(fmt.Sprint(args[0].Value, " ", unit)).Cast("INTERVAL")
}
