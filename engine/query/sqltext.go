package query

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// keywords are the words that DuckDB's grammar does not take for a name everywhere, in sorted order.
	keywords = strings.Fields(`all analyse analyze and anti any array as asc asof asymmetric at authorization between
		bigint binary bit boolean both by case cast char character check coalesce collate collation column columns
		concurrently constraint create cross dec decimal default deferrable desc describe distinct do else end except
		exists extract false fetch float for foreign freeze from full generated glob group grouping grouping_id having
		ilike in initially inner inout int integer intersect interval into is isnull join lambda lateral leading left
		like limit map national natural nchar none not notnull null nullif numeric offset on only or order out outer
		overlaps overlay pivot pivot_longer pivot_wider placing position positional precision primary qualify real
		references returning right row select semi setof show similar smallint some struct substring summarize
		symmetric table tablesample then time timestamp to trailing treat trim true try_cast tuple union unique unpack
		unpivot using values varchar variadic verbose when where window with xmlattributes xmlconcat xmlelement
		xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable`)
)

// QuoteName writes the name of a table or column for SQL, in quotes only where it needs them.
func QuoteName(name string) string {
	if _, reserved := slices.BinarySearch(keywords, strings.ToLower(name)); plainName.MatchString(name) && !reserved {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// How tightly operators bind, loosest first.
const (
	bindsOr = iota + 1
	bindsAnd
	bindsNot
	bindsCompare
	bindsConcat
	bindsAdd
	bindsMul
	bindsNegate
	bindsAtom
)

func (e Expr) tightness() int {
	switch e.Op {
	case OpOr:
		return bindsOr
	case OpAnd:
		return bindsAnd
	case OpNot:
		return bindsNot
	case OpEq, OpNe, OpLt, OpLe, OpGt, OpGe, OpDistinctFrom, OpSameAs, OpIsNull, OpIsNotNull, OpBetween, OpIn, OpLike, OpILike:
		return bindsCompare
	case OpConcat:
		return bindsConcat
	case OpAdd, OpSub:
		return bindsAdd
	case OpMul, OpDiv, OpIntDiv, OpMod:
		return bindsMul
	case OpNegate:
		return bindsNegate
	}
	if number, ok := e.Value.(Number); ok && strings.HasPrefix(string(number), "-") {
		return bindsNegate
	}
	return bindsAtom
}

// operand writes an argument, in brackets unless it binds more tightly than that.
func (e Expr) operand(i, than int) string {
	switch {
	case i >= len(e.Args):
		return "?"
	case e.Args[i].tightness() <= than:
		return "(" + e.Args[i].String() + ")"
	}
	return e.Args[i].String()
}

func list[T any](items []T, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return strings.Join(texts, ", ")
}

// String returns the expression as SQL, without its alias.
func (e Expr) String() string {
	own := e.tightness()
	switch e.Op {
	case "":
		return ""
	case OpColumn:
		return e.qualifier() + QuoteName(e.Name)
	case OpStar:
		return e.qualifier() + "*"
	case OpLiteral:
		return literalText(e.Value)
	case OpParam:
		return "$" + e.Name
	case OpCall:
		return e.callText()
	case OpCast:
		return fmt.Sprintf("CAST(%s AS %s)", e.operand(0, 0), e.Name)
	case OpCase:
		return e.caseText()
	case OpVector:
		return "[" + list(e.Args, Expr.String) + "]"
	case OpIndex:
		return e.operand(0, bindsNegate) + "[" + e.operand(1, 0) + "]"
	case OpNegate:
		return "-" + e.operand(0, own)
	case OpNot:
		if len(e.Args) == 1 && slices.Contains([]Op{OpIn, OpBetween, OpLike, OpILike}, e.Args[0].Op) {
			return e.Args[0].testText("NOT ")
		}
		return "NOT " + e.operand(0, own)
	case OpIn, OpBetween, OpLike, OpILike, OpIsNull, OpIsNotNull:
		return e.testText("")
	case OpAdd, OpSub, OpMul, OpDiv, OpIntDiv, OpMod, OpConcat:
		return fmt.Sprintf("%s %s %s", e.operand(0, own-1), e.Op, e.operand(1, own))
	}
	operands := make([]string, len(e.Args))
	for i := range operands {
		operands[i] = e.operand(i, own)
	}
	return strings.Join(operands, " "+string(e.Op)+" ")
}

func (e Expr) qualifier() string {
	if e.Table == "" {
		return ""
	}
	return QuoteName(e.Table) + "."
}

func literalText(value any) string {
	switch v := value.(type) {
	case nil:
		return "NULL"
	case Number:
		return string(v)
	case bool:
		return strings.ToUpper(fmt.Sprint(v))
	}
	return "'" + strings.ReplaceAll(fmt.Sprint(value), "'", "''") + "'"
}

func (e Expr) callText() string {
	args := list(e.Args, Expr.String)
	if e.Distinct {
		args = "DISTINCT " + args
	} else if e.Name == "count" {
		args = cmp.Or(args, "*")
	}
	if !plainName.MatchString(e.Name) {
		return QuoteName(e.Name) + "(" + args + ")"
	}
	return e.Name + "(" + args + ")"
}

func (e Expr) caseText() string {
	text := "CASE"
	for i := 0; i+1 < len(e.Args); i += 2 {
		text += fmt.Sprintf(" WHEN %s THEN %s", e.Args[i], e.Args[i+1])
	}
	if otherwise := e.operand(max(len(e.Args)-1, 0), 0); otherwise != "NULL" {
		text += " ELSE " + otherwise
	}
	return text + " END"
}

func (e Expr) testText(not string) string {
	text := fmt.Sprintf("%s %s%s", e.operand(0, bindsCompare), not, e.Op)
	switch {
	case len(e.Args) < 2:
		return text
	case e.Op == OpIn:
		return text + " (" + list(e.Args[1:], Expr.String) + ")"
	case e.Op == OpBetween:
		return text + " " + e.operand(1, bindsCompare) + " AND " + e.operand(2, bindsCompare)
	case len(e.Args) > 2:
		return text + " " + e.operand(1, bindsCompare) + " ESCAPE " + e.operand(2, bindsCompare)
	}
	return text + " " + e.operand(1, bindsCompare)
}

// String returns the query as SQL, one clause a line.
func (q Query) String() string {
	columns := cmp.Or(list(q.Columns, func(e Expr) string { return e.String() + aliasText(e.Alias) }), "*")
	if q.Distinct {
		columns = "DISTINCT " + columns
	}
	lines := []string{"SELECT " + columns, "FROM " + q.Source.sql()}
	for _, join := range q.Joins {
		lines = append(lines, join.sql())
	}
	for _, clause := range [][2]string{
		{"WHERE", conditionText(q.Filter)}, {"GROUP BY", list(q.Keys, Expr.String)}, {"HAVING", conditionText(q.GroupFilter)},
		{"ORDER BY", list(q.Order, Order.sql)}, {"LIMIT", q.Take.String()}, {"OFFSET", q.Skip.String()},
	} {
		if clause[1] != "" {
			lines = append(lines, clause[0]+" "+clause[1])
		}
	}
	return strings.Join(lines, "\n")
}

// conditionText gives each condition of an AND its own line.
func conditionText(e Expr) string {
	if e.Op != OpAnd {
		return e.String()
	}
	lines := make([]string, len(e.Args))
	for i := range lines {
		lines[i] = e.operand(i, bindsAnd)
	}
	return strings.Join(lines, "\n  AND ")
}

func aliasText(alias string) string {
	if alias == "" {
		return ""
	}
	return " AS " + QuoteName(alias)
}

func (s Source) sql() string {
	if s.Query != nil {
		return "(" + s.Query.String() + ")" + aliasText(s.Alias)
	}
	return QuoteName(s.Name) + aliasText(s.Alias)
}

func (j Join) sql() string {
	text := "JOIN " + j.Source.sql()
	if j.Left {
		text = "LEFT " + text
	}
	if len(j.Using) > 0 {
		return text + " USING (" + list(j.Using, QuoteName) + ")"
	}
	return text + " ON " + j.On.String()
}

func (o Order) sql() string {
	text := o.By.String()
	if o.Descending {
		text += " DESC"
	}
	if o.NullsFirst {
		text += " NULLS FIRST"
	}
	return text
}
