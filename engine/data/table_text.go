package data

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"time"
)

// Text returns a cell with all its digits, dates and times in ISO 8601, and null as "".
func (c *Column) Text(row int) string {
	if c.Type.Base == ColText && !c.IsNull(row) {
		return c.Dict[c.Int(row)]
	}
	return string(c.AppendText(make([]byte, 0, 32), row))
}

// AppendText adds a cell's Text to a buffer.
func (c *Column) AppendText(to []byte, row int) []byte {
	switch base := c.Type.Base; {
	case c.IsNull(row):
		return to
	case base == ColText:
		return append(to, c.Dict[c.Int(row)]...)
	case base == ColBool:
		return strconv.AppendBool(to, c.Data[row] != 0)
	case base == ColUint64:
		return strconv.AppendUint(to, View[uint64](c.Data)[row], 10)
	case base == ColFloat32:
		return appendFloats(to, View[float32](c.Data), row, c.Type.Dims, 32)
	case base == ColFloat64:
		return appendFloats(to, View[float64](c.Data), row, c.Type.Dims, 64)
	case base == ColDecimal:
		return appendDecimal(to, c.Int(row), c.Type.Scale)
	case base == ColInt128 || base == ColDecimal128:
		if n := View[Int128](c.Data)[row]; n.Hi == int64(n.Lo)>>63 {
			return appendDecimal(to, int64(n.Lo), c.Type.Scale)
		}
		return fmt.Append(to, c.Value(row))
	case base < ColDate:
		return strconv.AppendInt(to, c.Int(row), 10)
	case base == ColTime && c.Int(row) == 86400*int64(math.Pow10(c.Type.Scale)):
		return append(to, "24:00:00"...) // the day's end, in PostgreSQL and DuckDB
	case c.isInfinite(row):
		return appendFloat(to, math.Inf(int(c.Int(row))), 64)
	}
	// Of all layouts, this one has a quick path.
	start := len(to)
	to = c.moment(row).AppendFormat(to, time.RFC3339Nano)
	switch c.Type.Base {
	case ColDate:
		return to[:len(to)-len("T00:00:00Z")]
	case ColTime:
		to = append(to[:start], to[start+len("1970-01-01T"):]...)
	}
	return to[:len(to)-len("Z")]
}

func appendDecimal(to []byte, units int64, scale int) []byte {
	size := uint64(units)
	if units < 0 {
		to, size = append(to, '-'), -size
	}
	digits := strconv.AppendUint(make([]byte, 0, 20), size, 10)
	whole := max(len(digits)-scale, 0)
	if to = append(to, digits[:whole]...); whole == 0 {
		to = append(to, '0')
	}
	if scale > 0 {
		to = append(to, '.')
	}
	for range scale - len(digits) {
		to = append(to, '0')
	}
	return append(to, digits[whole:]...)
}

func appendFloat(to []byte, value float64, bits int) []byte {
	switch size := math.Abs(value); {
	case math.IsInf(value, 1):
		return append(to, "Infinity"...)
	case math.IsInf(value, -1):
		return append(to, "-Infinity"...)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(to, value, 'e', -1, bits)
	}
	return strconv.AppendFloat(to, value, 'f', -1, bits)
}

func appendFloats[T float32 | float64](to []byte, values []T, row, dims, bits int) []byte {
	if dims == 0 {
		return appendFloat(to, float64(values[row]), bits)
	}
	separator := "["
	for _, component := range values[row*dims:][:dims] {
		to, separator = appendFloat(append(to, separator...), float64(component), bits), ", "
	}
	return append(to, ']')
}

// Texts returns the texts of some rows of a text column, with "" for null.
// Gathering and touching them ahead of their use lets the cache's misses in a large dictionary overlap.
func (c *Column) Texts(first, end int) []string {
	texts := make([]string, end-first)
	for i, code := range View[uint32](c.Data)[first:end] {
		if c.Null == nil || !c.Null[first+i] {
			texts[i] = c.Dict[code]
		}
	}
	var touched byte
	for _, text := range texts {
		if text != "" {
			touched += text[0]
		}
	}
	runtime.KeepAlive(touched)
	return texts
}
