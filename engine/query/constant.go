package query

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"vitrine/engine/data"
)

// constant is a value that the host knows. The term's type says which field holds it.
type constant struct {
	null  bool
	exact *big.Rat // an integer, a decimal, a bool as 0 or 1, or a date or time in seconds
	float float64
	text  string
	// untyped marks a number that was given as text, and that is text where text is wanted.
	untyped bool
}

const maxDecimalDigits = 38

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// unitOf is what a stored 1 stands for.
func unitOf(typ data.ColumnType) *big.Rat {
	if typ.Base == data.ColDate {
		return big.NewRat(86400, 1)
	}
	return new(big.Rat).SetFrac(big.NewInt(1), powerOfTen(typ.Scale))
}

func inUnits(value *big.Rat, typ data.ColumnType) *big.Rat {
	return new(big.Rat).Quo(value, unitOf(typ))
}

func floorOf(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

func ceilOf(r *big.Rat) *big.Int { return new(big.Int).Neg(floorOf(new(big.Rat).Neg(r))) }

func (t *term) knownAs(c constant) *term {
	t.constant = &c
	return t
}

func (t *term) isNullConstant() bool { return t.constant != nil && t.constant.null }

// unknown returns the term as if the host did not know its value.
func (t *term) unknown() *term { return t.with(func(*facts) {}) }

func nullConstant(typ data.ColumnType) *term {
	known := factsOf(typ)
	known.nullable = true
	if typ.Base == data.ColText {
		known.dict = &dictionary{}
	}
	return derive(known, func(*kernel) value { return value{known.rep.zero(), "true"} }).knownAs(constant{null: true})
}

func (b *binder) exactConstant(value *big.Rat, typ data.ColumnType) *term {
	known, stored := factsOf(typ), floorOf(inUnits(value, typ))
	if !known.rep.bounds().contains(&interval{stored, stored}) {
		b.fail("a value in %s is too large for %s", b.current, typ)
	}
	exact := new(big.Rat).Mul(new(big.Rat).SetInt(stored), unitOf(typ))
	return uniform(known, integerWords(stored, known.rep)...).knownAs(constant{exact: exact})
}

func floatConstant(value float64, typ data.ColumnType) *term {
	if typ.Base == data.ColFloat32 {
		return uniform(factsOf(typ), math.Float32bits(float32(value))).knownAs(constant{float: float64(float32(value))})
	}
	bits := math.Float64bits(value)
	return uniform(factsOf(typ), uint32(bits), uint32(bits>>32)).knownAs(constant{float: value})
}

func double(value float64) *term { return floatConstant(value, typeFloat64) }

func textConstant(text string) *term {
	known := facts{typ: typeText, rep: repInt, bounds: intervalOf(0, 0), dict: &dictionary{values: []string{text}}}
	return derive(known, func(*kernel) value { return value{"0", never} }).knownAs(constant{text: text})
}

func (b *binder) literal(value any) *term {
	switch v := value.(type) {
	case nil:
		return nullConstant(typeInt32)
	case bool:
		return b.exactConstant(big.NewRat(int64(flag(v)), 1), typeBool)
	case string:
		return textConstant(v)
	case Untyped:
		if !numberPattern.MatchString(string(v)) {
			return textConstant(string(v))
		}
		t := b.number(string(v))
		t.constant.text, t.constant.untyped = string(v), true
		return t
	case Number:
		return b.number(string(v))
	}
	b.fail("a query cannot hold a Go value of type %T", value)
	return nil
}

func (b *binder) parameter(name string) *term {
	value, given := b.params[name]
	if !given {
		b.fail("the parameter $%s has no value", name)
	}
	if _, isExpr := value.(Value); isExpr {
		b.fail("the parameter $%s must be a value, not an expression", name)
	}
	e := parameterLiteral(value)
	e.Span = b.current.Span
	return b.bind(e)
}

// parameterLiteral is Lit, but a float stays a float of its size whatever its digits are.
func parameterLiteral(value any) Expr {
	switch v := reflect.ValueOf(value); {
	case v.CanFloat():
		return Lit(fmt.Sprint(value)).Cast(map[int]string{32: "FLOAT", 64: "DOUBLE"}[v.Type().Bits()])
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		return vectorOf(v, parameterLiteral)
	}
	return Lit(value)
}

var numberPattern = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func (b *binder) number(text string) *term {
	whole, fraction, isDecimal := strings.Cut(strings.TrimLeft(text, "+-"), ".")
	if !numberPattern.MatchString(text) || strings.ContainsAny(text, "eE") || len(whole+fraction) > maxDecimalDigits {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			b.fail("%s is not a number", literalText(text))
		}
		return double(value)
	}
	units, _ := new(big.Int).SetString(strings.Replace(text, ".", "", 1), 10)
	typ := typeInt64
	if isDecimal {
		typ = decimalType(len(fraction))
	} else if !units.IsInt64() {
		typ = typeInt128
	}
	return b.exactConstant(new(big.Rat).SetFrac(units, powerOfTen(len(fraction))), typ)
}

// adapt gives a constant that has no type of its own, null or text, the kind of type that it meets.
func (b *binder) adapt(t *term, to data.ColumnType) *term {
	c := t.constant
	switch {
	case c == nil:
		return t
	case c.null:
		return nullConstant(to)
	case t.typ.Base != data.ColText && (!c.untyped || to.IsNumber() || to.Base == data.ColBool):
		return t
	case to.Base == data.ColText:
		return textConstant(c.text)
	case to.Base == data.ColBool:
		truth, err := strconv.ParseBool(strings.ToLower(c.text))
		if err != nil {
			b.fail("%s is neither true nor false", literalText(c.text))
		}
		return b.literal(truth)
	case to.IsTemporal():
		return b.moment(strings.TrimSpace(c.text), to)
	}
	return b.number(strings.TrimSpace(c.text))
}

func (t *term) isAdaptable() bool {
	return t.constant != nil && (t.constant.null || t.constant.untyped || t.typ.Base == data.ColText)
}

// moment reads a date, a time or a timestamp.
func (b *binder) moment(text string, typ data.ColumnType) *term {
	layouts, example := []string{"2006-1-2", "2006/1/2"}, "2024-01-31 18:30:00"
	for _, clock := range []string{"15:4:5", "15:4"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
			layouts = append(layouts, "2006-1-2 "+clock+zone, "2006-1-2T"+clock+zone, "2006/1/2 "+clock+zone)
		}
	}
	if typ.Base == data.ColTime {
		layouts, example = []string{"15:4:5", "15:4"}, "18:30:00"
	}
	for _, layout := range layouts {
		at, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if typ.Base == data.ColTime {
			at = at.AddDate(1970, 0, 0)
		}
		if typ.Base != data.ColDate {
			if typ.Scale = 6; at.Nanosecond()%1000 != 0 {
				typ.Scale = 9
			}
		}
		return b.exactConstant(new(big.Rat).Add(big.NewRat(at.Unix(), 1), big.NewRat(int64(at.Nanosecond()), 1e9)), typ)
	}
	b.fail("%s is not a %s; write it like '%s'", literalText(text), typ, example)
	return nil
}

// wholeNumber returns an argument that must be a constant integer.
func (b *binder) wholeNumber(t *term, what string) int {
	if t = b.adapt(t, typeInt64); t.constant != nil && t.typ.IsFloat() && t.constant.float == math.Trunc(t.constant.float) {
		return int(min(max(t.constant.float, -MaxRows), MaxRows))
	}
	if t.constant == nil || t.constant.null || !t.typ.IsInteger() {
		b.fail("%s must be a constant whole number", what)
	}
	value, _ := t.constant.exact.Float64()
	return int(min(max(value, -MaxRows), MaxRows))
}

// word returns an argument that must be constant text.
func (b *binder) word(t *term, what string) string {
	if t = b.adapt(t, typeText); t.constant == nil || t.constant.null || t.typ.Base != data.ColText {
		b.fail("%s must be constant text", what)
	}
	return t.constant.text
}
