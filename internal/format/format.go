// Package format spells numbers, sizes and times for people, in one way throughout.
package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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

// NumberIn is Number with the further digits that tell apart the values of a narrow span, such as a town's latitudes.
func NumberIn(v, span float64) string {
	whole := math.Floor(math.Log10(math.Abs(v))) + 1
	digits := whole - math.Floor(math.Log10(span)) + 3
	if !(digits > 4) || math.IsInf(digits, 0) {
		return Number(v)
	}
	const most = 16
	if whole <= most+1 {
		digits = max(digits, whole)
	}
	return strconv.FormatFloat(v, 'g', int(min(digits, max(most, min(whole, most+1)))), 64)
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

// Short spells a value in about five characters, for a tick or a cell: 0.25, 812, 12.3k, 4.5M.
func Short(v float64) string {
	if size := math.Abs(v); size < 1e4 || size >= 1e15 {
		return Number(v)
	}
	scaled, prefix := humanize.ComputeSI(v)
	return strconv.FormatFloat(math.Round(scaled*10)/10, 'f', -1, 64) + prefix
}

// Plural spells a count of things whose plural ends in s: 1 row, 1,200 rows.
func Plural[T ~int | ~int64](n T, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return Count(n) + " " + thing + "s"
}

// Sentence turns the cause in an error into a sentence.
func Sentence(cause string) string {
	first, size := utf8.DecodeRuneInString(cause)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(cause[size:], ".") + "."
}
