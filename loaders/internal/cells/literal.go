package cells

import (
	"math"
	"strconv"
	"strings"

	"vitrine/loaders"
)

// Empty stands for the text "" among the cells of a literal column. It is no UTF-8, and so no other text.
const Empty = "\xff"

const literalReadings set = 1<<asLiteral | 1<<asPair | 1<<asTriple

// NewLiteralColumn returns a column for a format that tells numbers and lists from text, and null from Empty.
// Its numbers depend on no option, and its texts stay as they are.
func NewLiteralColumn(name string, opts loaders.Options) (*Column, error) {
	column, err := NewColumn(name, opts)
	column.possible.Or(literalReadings)
	column.tidy = func(text string) string { return strings.TrimPrefix(text, Empty) }
	return column, err
}

// Quoted says that a cell of a literal column is text. Unless it stands for no value, the column is then read as in CSV.
func (c *Column) Quoted(text string) {
	if c.possible.Load()&literalReadings != 0 && !c.isNull(text) && !isNeutral(text) {
		c.possible.And(^literalReadings)
	}
}

// Bare says that a cell of a literal column is no string. A point in it is a decimal point, whatever the column's strings have.
func (c *Column) Bare(text string) {
	if c.isPossible(asComma) && strings.IndexByte(text, '.') >= 0 {
		c.ruleOut(asComma)
	}
}

func readLiteral(text string) (cell, bool) {
	value, ok := quickFloat(text, '.')
	if !ok {
		var err error
		value, err = strconv.ParseFloat(text, 64)
		ok = err == nil
	}
	return cell{Lo: math.Float64bits(value)}, ok
}

// vectorReader reads a list of so many numbers, written without spaces.
func vectorReader(dims int) func(string) (cell, bool) {
	return func(text string) (cell, bool) {
		rest, ok := strings.CutPrefix(text, "[")
		var axes [3]uint64
		for axis := 0; axis < dims && ok; axis++ {
			end := ","
			if axis == dims-1 {
				end = "]"
			}
			var number string
			number, rest, ok = strings.Cut(rest, end)
			if number == `"NaN"` {
				number = "NaN"
			}
			value, isNumber := readLiteral(number)
			isRounded := math.Abs(math.Float64frombits(value.Lo)) >= 1<<53 && !strings.ContainsAny(number, ".eE")
			axes[axis], ok = value.Lo, ok && isNumber && !isRounded
		}
		return cell{axes[0], axes[1], axes[2]}, ok
	}
}
