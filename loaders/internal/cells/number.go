package cells

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

func isDigit(b byte) bool { return b-'0' < 10 }

// isCode tells digits that name something from digits that count: 007, +4930123456 and 0E0.
func isCode(text string) bool {
	digits := text
	if text[0] == '-' || text[0] == '+' {
		digits = text[1:]
	}
	run := 0
	for run < len(digits) && isDigit(digits[run]) {
		run++
	}
	switch {
	case run > 1 && digits[0] == '0':
		return true
	case run == len(digits):
		return text[0] == '+' && run > 7
	}
	return digits[run] == 'E' && run+1 < len(digits) && isDigit(digits[run+1])
}

// Integer reads a whole number that is written in plain digits.
func Integer(text string) (int64, bool) {
	digits := strings.TrimPrefix(text, "-")
	if len(digits) == 0 || len(digits) > 18 || !isDigit(digits[0]) || digits[0] == '0' && len(digits) > 1 {
		n, err := strconv.ParseInt(strings.Replace(text, "−", "-", 1), 10, 64)
		return n, err == nil && !isCode(text)
	}
	var n int64
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return 0, false
		}
		n = n*10 + int64(digits[i]-'0')
	}
	if len(digits) < len(text) {
		n = -n
	}
	return n, true
}

// GroupedInteger also reads one with any mark between its thousands, for a column that can have no fractions.
func GroupedInteger(text string) (int64, bool) {
	n, ok := Integer(text)
	if !ok {
		n, ok = Integer(undress(text, '.', ','))
	}
	if !ok {
		n, ok = Integer(undress(text, ',', '.'))
	}
	return n, ok
}

func readInt64(text string) (cell, bool) {
	n, ok := Integer(text)
	return cell{Lo: uint64(n)}, ok
}

func readUint64(text string) (cell, bool) {
	n, err := strconv.ParseUint(text, 10, 64)
	return cell{Lo: n}, err == nil && !isCode(text)
}

func readInt128(text string) (cell, bool) {
	const longest = 40
	if len(text) > longest || isCode(text) {
		return cell{}, false
	}
	n, ok := new(big.Int).SetString(text, 10)
	if !ok || n.BitLen() > 126 {
		return cell{}, false
	}
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return cell{Lo: low.Uint64(), Hi: uint64(n.Rsh(n, 64).Int64())}, true
}

// floatReader reads numbers that have one mark before their fraction and may have the other between thousands.
func floatReader(decimal, group byte) func(string) (cell, bool) {
	return func(text string) (cell, bool) {
		value, ok := quickFloat(text, decimal)
		if !ok && strings.IndexByte(text, group) < 0 {
			value, ok = plainFloat(strings.Replace(text, string(decimal), ".", 1))
		}
		if !ok {
			value, ok = plainFloat(undress(text, decimal, group))
		}
		return cell{Lo: math.Float64bits(value)}, ok
	}
}

func plainFloat(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	// ParseFloat also takes Go's own spellings: 0x1p4 and 1_000.
	return value, err == nil && !isCode(text) && strings.IndexByte(text, '_') < 0 && strings.IndexByte(text, 'x') < 0 && strings.IndexByte(text, 'X') < 0
}

var typographic = strings.NewReplacer("−", "-", "\u00a0", "'", "\u202f", "'", "\u2009", "'", "’", "'")

// undress returns the plain spelling of a number as it is printed for people: 1,234.5, 1 234,5, (7.50), 7.50- or −7.
// It is "" if the thousands are out of place.
func undress(text string, decimal, group byte) string {
	text = typographic.Replace(width.Fold.String(text))
	whole, fraction, hasFraction := strings.Cut(text, string(decimal))
	if hasFraction {
		whole = strings.ReplaceAll(whole, " ", "'")
	}
	marks := string(group) + "'"
	if hasFraction || strings.ContainsAny(whole, marks) { // (1) and 5- are no amounts
		last := &fraction
		if !hasFraction {
			last = &whole
		}
		if strings.HasPrefix(whole, "(") && strings.HasSuffix(*last, ")") {
			*last = strings.TrimSuffix(*last, ")")
			whole = "-" + whole[1:]
		} else if strings.HasSuffix(*last, "-") {
			*last = strings.TrimSuffix(*last, "-")
			whole = "-" + whole
		}
	}
	if at := strings.IndexAny(whole, marks); at >= 0 {
		groups := strings.Split(whole, whole[at:at+1])
		if !areThousands(groups) || !hasFraction && whole[at] == '.' && isAddress(groups) {
			return ""
		}
		whole = strings.Join(groups, "")
	}
	if hasFraction {
		whole += "." + fraction
	}
	return whole
}

// cutUnit parts an amount such as -$7.50 or 12 % from its sign.
func cutUnit(text string) (number string, unit rune) {
	at := strings.IndexAny(text, "$€£¥₹%")
	if at < 0 {
		return text, 0
	}
	unit, size := utf8.DecodeRuneInString(text[at:])
	before, after := strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+size:])
	if before+after == "" || strings.Trim(before, "-(") != "" && strings.Trim(after, ")") != "" {
		return text, 0
	}
	return before + after, unit
}

func areThousands(groups []string) bool {
	first := strings.TrimLeft(groups[0], "+-")
	if len(first) == 0 || len(first) > 3 || first[0] == '0' {
		return false
	}
	for i, group := range groups[1:] {
		lakh := len(group) == 2 && len(first) < 3 && i < len(groups)-2
		if len(group) != 3 && !lakh {
			return false
		}
	}
	return true
}

// isAddress spots 192.168.100.200.
func isAddress(groups []string) bool {
	for _, group := range groups {
		if n, _ := strconv.Atoi(group); n > 255 {
			return false
		}
	}
	return len(groups) == 4
}
