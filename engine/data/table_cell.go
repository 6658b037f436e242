package data

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Int128 is a two's complement integer, laid out as in Arrow and DuckDB.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Big returns the same number.
func (n Int128) Big() *big.Int {
	high := big.NewInt(n.Hi)
	return high.Lsh(high, 64).Add(high, new(big.Int).SetUint64(n.Lo))
}

// Decimal is the exact number Units / 10^Scale.
type Decimal struct {
	Units *big.Int
	Scale int
}

// Rat returns the same number.
func (d Decimal) Rat() *big.Rat {
	return new(big.Rat).SetFrac(d.Units, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(d.Scale)), nil))
}

func (d Decimal) String() string { return d.Rat().FloatString(d.Scale) }

// MarshalJSON writes a number with all its digits.
func (d Decimal) MarshalJSON() ([]byte, error) { return []byte(d.String()), nil }

// Value returns a cell as nil, bool, int64, uint64 (ColUint64 only), *big.Int (ColInt128), float32, float64, Decimal,
// time.Time (in UTC; an infinite one is a float64), time.Duration (a time of day), string, []float32 or []float64.
func (c *Column) Value(row int) any {
	if c.IsNull(row) {
		return nil
	}
	if end := c.Type.Infinity(); end != 0 && (c.Int(row) == end || c.Int(row) == -end) {
		return math.Inf(int(c.Int(row)))
	}
	cell := c.Data[row*c.Type.Size():][:c.Type.Size()]
	switch c.Type.Base {
	case ColBool:
		return cell[0] != 0
	case ColUint64:
		return View[uint64](cell)[0]
	case ColInt128:
		return View[Int128](cell)[0].Big()
	case ColFloat32:
		return scalarOrVector(View[float32](cell))
	case ColFloat64:
		return scalarOrVector(View[float64](cell))
	case ColDecimal:
		return Decimal{big.NewInt(c.Int(row)), c.Type.Scale}
	case ColDecimal128:
		return Decimal{View[Int128](cell)[0].Big(), c.Type.Scale}
	case ColDate:
		return time.Unix(c.Int(row)*86400, 0).UTC()
	case ColTime:
		return time.Duration(c.Int(row) * int64(math.Pow10(9-c.Type.Scale)))
	case ColTimestamp:
		ticks, perSecond := c.Int(row), int64(math.Pow10(c.Type.Scale))
		return time.Unix(ticks/perSecond, ticks%perSecond*(1e9/perSecond)).UTC()
	case ColText:
		return c.Dict[c.Int(row)]
	default:
		return c.Int(row)
	}
}

func scalarOrVector[T float32 | float64](components []T) any {
	if len(components) == 1 {
		return components[0]
	}
	return components
}

// Int returns the stored integer of a cell of at most 64 bits: the number, units, days, ticks or dictionary index.
func (c *Column) Int(row int) int64 {
	switch c.Type.Base {
	case ColInt8:
		return int64(int8(c.Data[row]))
	case ColBool, ColUint8:
		return int64(c.Data[row])
	case ColInt16:
		return int64(View[int16](c.Data)[row])
	case ColUint16:
		return int64(View[uint16](c.Data)[row])
	case ColInt32, ColDate:
		return int64(View[int32](c.Data)[row])
	case ColUint32, ColText:
		return int64(View[uint32](c.Data)[row])
	default:
		return View[int64](c.Data)[row]
	}
}

// Float returns a cell's place on a number line, for plots: dates and times count seconds.
// It is NaN for null, text and vectors.
func (c *Column) Float(row int) float64 {
	switch value := c.Value(row).(type) {
	case bool, int64:
		return float64(c.Int(row))
	case uint64:
		return float64(value)
	case float32:
		return float64(value)
	case float64:
		return value
	case *big.Int:
		nearest, _ := value.Float64()
		return nearest
	case Decimal:
		nearest, _ := value.Rat().Float64()
		return nearest
	case time.Time:
		return float64(value.Unix()) + float64(value.Nanosecond())/1e9
	case time.Duration:
		return value.Seconds()
	}
	return math.NaN()
}

// Text returns a cell with all its digits, dates and times in ISO 8601, and null as "".
func (c *Column) Text(row int) string {
	switch value := c.Value(row).(type) {
	case nil:
		return ""
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case float32:
		return floatText(float64(value), 32)
	case float64:
		return floatText(value, 64)
	case []float32:
		return vectorText(value, 32)
	case []float64:
		return vectorText(value, 64)
	case time.Duration:
		return time.Time{}.Add(value).Format("15:04:05.999999999")
	case time.Time:
		if c.Type.Base == ColDate {
			return value.Format(time.DateOnly)
		}
		return value.Format("2006-01-02T15:04:05.999999999")
	default:
		return fmt.Sprint(value)
	}
}

func floatText(value float64, bits int) string {
	switch size := math.Abs(value); {
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.FormatFloat(value, 'e', -1, bits)
	}
	return strconv.FormatFloat(value, 'f', -1, bits)
}

func vectorText[T float32 | float64](components []T, bits int) string {
	texts := make([]string, len(components))
	for i, component := range components {
		texts[i] = floatText(float64(component), bits)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
