package data

import (
	"math"
	"math/big"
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
	if c.isInfinite(row) {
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
	case ColDate, ColTimestamp:
		return c.moment(row)
	case ColTime:
		return time.Duration(c.Int(row) * int64(math.Pow10(9-c.Type.Scale)))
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

func (c *Column) isInfinite(row int) bool {
	end := c.Type.Infinity()
	return end != 0 && (c.Int(row) == end || c.Int(row) == -end)
}

// moment returns a date, a timestamp, or a time on the first day of 1970.
func (c *Column) moment(row int) time.Time {
	if c.Type.Base == ColDate {
		return time.Unix(c.Int(row)*86400, 0).UTC()
	}
	ticks, perSecond := c.Int(row), int64(math.Pow10(c.Type.Scale))
	return time.Unix(ticks/perSecond, ticks%perSecond*(1e9/perSecond)).UTC()
}
