package query

// Cond is an expression that is true, false or null. Only these can filter rows.
//
// Wherever the builder takes an any, it takes an Expr, a Cond, or a Go value for Lit.
type Cond struct{ Expr }

func node(op Op, args ...any) Expr {
	e := Expr{Op: op, Args: make([]Expr, len(args))}
	for i, arg := range args {
		e.Args[i] = Lit(arg)
	}
	return e
}

// Col returns the column of that name, in whichever of the query's tables has it.
func Col(name string) Expr { return Expr{Op: OpColumn, Name: name} }

// Param returns the parameter $name.
func Param(name string) Expr { return Expr{Op: OpParam, Name: name} }

// Call applies one of the SQL functions, such as floor or date_trunc.
func Call(name string, args ...any) Expr {
	call := node(OpCall, args...)
	call.Name = name
	return call
}

// Vec binds two or three numbers as a vector.
func Vec(components ...any) Expr { return node(OpVector, components...) }

// If is one value where the condition is true, and otherwise the other.
func If(condition Cond, then, otherwise any) Expr { return node(OpCase, condition, then, otherwise) }

// Count counts a group's rows.
func Count() Expr { return Call("count") }

// CountOf counts a group's values that are not null.
func CountOf(value Value) Expr { return Call("count", value) }

// CountDistinct counts a group's different values, null left out.
func CountDistinct(value Value) Expr {
	count := CountOf(value)
	count.Distinct = true
	return count
}

// Sum adds up a group's values.
func Sum(value Value) Expr { return Call("sum", value) }

// Avg is the mean of a group's values.
func Avg(value Value) Expr { return Call("avg", value) }

// Median is the middle one of a group's values, or halfway between the middle two.
func Median(value Value) Expr { return Call("median", value) }

// Quantile is the value at a fraction, from 0 to 1, of the way through a group's values in order: SQL's quantile_cont.
func Quantile(value Value, fraction any) Expr { return Call("quantile_cont", value, fraction) }

// Min is the least of a group's values.
func Min(value Value) Expr { return Call("min", value) }

// Max is the greatest of a group's values.
func Max(value Value) Expr { return Call("max", value) }

// As names a selected column.
func (e Expr) As(alias string) Expr {
	e.Alias = alias
	return e
}

// Cast converts to a SQL type, such as DOUBLE or DATE.
func (e Expr) Cast(typ string) Expr { return Expr{Op: OpCast, Name: typ, Args: []Expr{e}} }

// Component returns a vector's component, counted from 1.
func (e Expr) Component(number int) Expr { return node(OpIndex, e, number) }

// Add is e + other.
func (e Expr) Add(other any) Expr { return node(OpAdd, e, other) }

// Sub is e - other.
func (e Expr) Sub(other any) Expr { return node(OpSub, e, other) }

// Mul is e * other.
func (e Expr) Mul(other any) Expr { return node(OpMul, e, other) }

// Div is e / other, in floating point.
func (e Expr) Div(other any) Expr { return node(OpDiv, e, other) }

// Mod is the remainder of e / other, with the sign of e.
func (e Expr) Mod(other any) Expr { return node(OpMod, e, other) }

// Bin rounds a number down to a multiple of width.
func (e Expr) Bin(width any) Expr { return Call("floor", e.Div(width)).Mul(width) }

// Truncate rounds a date or timestamp down to a unit, such as "month".
func (e Expr) Truncate(unit string) Expr { return Call("date_trunc", unit, e) }

// Eq is e = other.
func (e Expr) Eq(other any) Cond { return Cond{node(OpEq, e, other)} }

// Ne is e <> other, which no null passes.
func (e Expr) Ne(other any) Cond { return Cond{node(OpNe, e, other)} }

// Lt is e < other.
func (e Expr) Lt(other any) Cond { return Cond{node(OpLt, e, other)} }

// Le is e <= other.
func (e Expr) Le(other any) Cond { return Cond{node(OpLe, e, other)} }

// Gt is e > other.
func (e Expr) Gt(other any) Cond { return Cond{node(OpGt, e, other)} }

// Ge is e >= other.
func (e Expr) Ge(other any) Cond { return Cond{node(OpGe, e, other)} }

// DistinctFrom is Ne with null as one more value.
func (e Expr) DistinctFrom(other any) Cond { return Cond{node(OpDistinctFrom, e, other)} }

// SameAs is Eq with null as one more value.
func (e Expr) SameAs(other any) Cond { return Cond{node(OpSameAs, e, other)} }

// IsNull is true where e has no value.
func (e Expr) IsNull() Cond { return Cond{node(OpIsNull, e)} }

// IsNotNull is true where e has a value.
func (e Expr) IsNotNull() Cond { return Cond{node(OpIsNotNull, e)} }

// IsTrue makes a condition of a bool column.
func (e Expr) IsTrue() Cond { return Cond{e} }

// Between includes both ends.
func (e Expr) Between(least, greatest any) Cond { return Cond{node(OpBetween, e, least, greatest)} }

// In is true where e equals one of the values.
func (e Expr) In(values ...any) Cond {
	if len(values) == 0 {
		return Lit(false).IsTrue()
	}
	return Cond{node(OpIn, append([]any{e}, values...)...)}
}

// Like matches text with a pattern in which % is any text and _ any character.
func (e Expr) Like(pattern any) Cond { return Cond{node(OpLike, e, pattern)} }

// ILike is Like without regard to letter case.
func (e Expr) ILike(pattern any) Cond { return Cond{node(OpILike, e, pattern)} }

// Within tests a vector against a box that includes its least corner and not its greatest.
func (e Expr) Within(least, greatest any) Cond { return Cond{Call("within", e, least, greatest)} }

// And is true where all conditions are. Absent ones are left out.
func And(conditions ...Cond) Cond { return combine(OpAnd, conditions) }

// Or is true where any condition is. Absent ones are left out.
func Or(conditions ...Cond) Cond { return combine(OpOr, conditions) }

// Not turns true to false and back. Null stays null.
func Not(condition Cond) Cond { return Cond{node(OpNot, condition)} }

func combine(op Op, conditions []Cond) Cond {
	var args []Expr
	for _, condition := range conditions {
		if condition.Op == op {
			args = append(args, condition.Args...)
		} else if !condition.IsZero() {
			args = append(args, condition.Expr)
		}
	}
	switch len(args) {
	case 0:
		return Cond{}
	case 1:
		return Cond{args[0]}
	}
	return Cond{Expr{Op: op, Args: args}}
}

// Asc sorts by e, least first and nulls last.
func (e Expr) Asc() Order { return Order{By: e} }

// Desc sorts by e, greatest first and nulls last.
func (e Expr) Desc() Order { return Order{By: e, Descending: true} }
