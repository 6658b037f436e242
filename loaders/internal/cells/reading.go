// Package cells finds the types of columns that come as text, from all of their rows, and converts them.
package cells

import (
	"errors"
	"math/bits"
	"slices"
	"strings"
	"time"

	"vitrine/engine/data"
	"vitrine/loaders"
)

// cell holds a value's bytes, low ones first.
type cell struct{ Lo, Hi, Third uint64 }

// reading is one way to understand every cell of a column.
type reading struct {
	typ  data.ColumnType
	read func(string) (cell, bool)
	// A reading that presumes the value of an option has the next or the previous one as its rival.
	option, value string
}

const (
	optionDecimal   = "decimal"
	optionDateOrder = "date-order"
)

// Places in readings.
const (
	asInt64   = 0
	asLiteral = 3
	asPoint   = 4
	asComma   = 5
	asPair    = 6
	asTriple  = 7
	asNothing = -1 // the cells are all empty
	asText    = 31
)

// readings lists the ways in order of preference. A column that none fits is text.
var readings = slices.Concat(
	[]reading{
		asInt64: {typ: data.ColumnType{Base: data.ColInt64}, read: readInt64},
		{typ: data.ColumnType{Base: data.ColUint64}, read: readUint64},
		{typ: data.ColumnType{Base: data.ColInt128}, read: readInt128},
		asLiteral: {typ: data.ColumnType{Base: data.ColFloat64}, read: readLiteral},
		asPoint:   {data.ColumnType{Base: data.ColFloat64}, floatReader('.', ','), optionDecimal, "."},
		asComma:   {data.ColumnType{Base: data.ColFloat64}, floatReader(',', '.'), optionDecimal, ","},
		asPair:    {typ: data.ColumnType{Base: data.ColFloat64, Dims: 2}, read: vectorReader(2)},
		asTriple:  {typ: data.ColumnType{Base: data.ColFloat64, Dims: 3}, read: vectorReader(3)},
		{typ: data.ColumnType{Base: data.ColBool}, read: readBool},
		{typ: data.ColumnType{Base: data.ColTime, Scale: 6}, read: readClock},
	},
	inEachOrder(data.ColumnType{Base: data.ColDate}, dateReader),
	inEachOrder(data.ColumnType{Base: data.ColTimestamp, Scale: 6}, func(order dateOrder) func(string) (cell, bool) { return stampReader(order, time.Microsecond) }),
	inEachOrder(data.ColumnType{Base: data.ColTimestamp, Scale: 9}, func(order dateOrder) func(string) (cell, bool) { return stampReader(order, time.Nanosecond) }),
)

func inEachOrder(typ data.ColumnType, reader func(dateOrder) func(string) (cell, bool)) []reading {
	return []reading{{typ: typ, read: reader(unambiguous)}, {typ, reader(dayFirst), optionDateOrder, "dmy"}, {typ, reader(monthFirst), optionDateOrder, "mdy"}}
}

func readBool(text string) (cell, bool) {
	if strings.EqualFold(text, "true") {
		return cell{Lo: 1}, true
	}
	return cell{}, strings.EqualFold(text, "false")
}

// rivalOf returns the place of the reading that presumes the option's other value, or asText.
func rivalOf(place int) int {
	switch readings[place].value {
	case ".", "dmy":
		return place + 1
	case ",", "mdy":
		return place - 1
	}
	return asText
}

// set holds a bit for each reading that is still possible, and for text, which always is.
type set = uint32

func first(s set) int { return bits.TrailingZeros32(s) }

// allowed returns the readings that the options leave.
func allowed(opts loaders.Options) (set, error) {
	if !slices.Contains([]string{"", ".", ","}, opts.Decimal) {
		return 0, errors.New("--decimal must be . or ,")
	}
	if !slices.Contains([]string{"", "dmy", "mdy"}, opts.DateOrder) {
		return 0, errors.New("--date-order must be dmy or mdy")
	}
	chosen := map[string]string{optionDecimal: opts.Decimal, optionDateOrder: opts.DateOrder}
	possible := set(1 << asText)
	for place, r := range readings {
		overruled := opts.DateOrder != "" && r.option == "" && (r.typ.Base == data.ColDate || r.typ.Base == data.ColTimestamp)
		if !overruled && (chosen[r.option] == "" || chosen[r.option] == r.value) {
			possible |= 1 << place
		}
	}
	return possible &^ literalReadings, nil
}

// IsMissing reports whether text stands for no value when it is among numbers or dates.
func IsMissing(text string) bool {
	switch text {
	case "", Empty, "NA", "na", "N/A", "n/a", "n.a.", "NULL", "null", "Null", "None", "<NA>", "NaT", "NaN", "nan", `\N`, "-", "--", "–", "—", ".", "?",
		"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!":
		return true
	}
	return false
}

// isNeutral reports whether text suits numbers and dates alike.
func isNeutral(text string) bool {
	return IsMissing(text) || strings.EqualFold(strings.TrimPrefix(text, "-"), "infinity")
}

// Class is a rough type.
type Class int

// The classes of a cell.
const (
	Missing Class = iota
	Word
	Number
	Truth
	Moment
)

// longestValue is longer than any number or date that people write.
const longestValue = 48

// Classify tells what one cell looks like.
func Classify(text string) Class {
	if isNeutral(text) {
		return Missing
	}
	if len(text) > longestValue {
		return Word
	}
	text, _ = cutUnit(text)
	for place, r := range readings {
		if _, ok := r.read(text); ok && literalReadings>>place&1 == 0 {
			switch {
			case r.typ.IsNumber():
				return Number
			case r.typ.IsTemporal():
				return Moment
			}
			return Truth
		}
	}
	return Word
}
