package data

import (
	"cmp"
	"strings"
	"unicode"
)

// TableName returns what queries call the table in a file of that name:
// the part up to the first dot, with _ for what is no letter or digit.
func TableName(fileName string) string {
	stem, _, _ := strings.Cut(fileName, ".")
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, stem), "data")
}
