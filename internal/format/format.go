// Package format spells numbers, sizes and times for people, in one way throughout.
package format

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
)

// Count spells an integer with separators: 1,234,567.
func Count[T ~int | ~int64](n T) string { return humanize.Comma(int64(n)) }

// Bytes spells a size: 83 MB.
func Bytes[T ~int | ~int64](n T) string { return humanize.Bytes(uint64(n)) }

// Number spells a value to four significant digits, and keeps all digits before the point.
func Number(v float64) string {
	if size := math.Abs(v); size >= 1e3 && size < 1e12 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// Duration spells how long something took: 0.42 ms, 37 ms, 1.5 s.
func Duration(d time.Duration) string {
	switch ms := d.Seconds() * 1e3; {
	case ms < 1:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 10:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
