package data

import (
	"fmt"
	"math"
)

// ColumnBase is the kind of value that a column holds.
type ColumnBase uint8

// The kinds of column, and how each stores a value. All are little-endian.
const (
	ColUnsupported ColumnBase = iota // nothing: the column is only listed
	ColBool                          // one byte, 0 or 1
	ColInt8
	ColInt16
	ColInt32
	ColInt64
	ColInt128 // Int128
	ColUint8
	ColUint16
	ColUint32
	ColUint64
	ColFloat32
	ColFloat64
	ColDecimal    // int64, the value times 10^Scale
	ColDecimal128 // Int128, the value times 10^Scale
	ColDate       // int32, days since 1970-01-01
	ColTime       // int64, 10^-Scale seconds since midnight
	ColTimestamp  // int64, 10^-Scale seconds since 1970-01-01 00:00 UTC
	ColText       // uint32, an index into the column's Dict
)

var columnBases = [...]struct {
	name string
	size int
}{
	ColUnsupported: {"unsupported", 0}, ColBool: {"bool", 1},
	ColInt8: {"int8", 1}, ColInt16: {"int16", 2}, ColInt32: {"int32", 4}, ColInt64: {"int64", 8}, ColInt128: {"int128", 16},
	ColUint8: {"uint8", 1}, ColUint16: {"uint16", 2}, ColUint32: {"uint32", 4}, ColUint64: {"uint64", 8},
	ColFloat32: {"float32", 4}, ColFloat64: {"float64", 8}, ColDecimal: {"decimal", 8}, ColDecimal128: {"decimal", 16},
	ColDate: {"date", 4}, ColTime: {"time", 8}, ColTimestamp: {"timestamp", 8}, ColText: {"text", 4},
}

var goColumnTypes = map[string]ColumnType{
	"bool": {Base: ColBool},
	"int8": {Base: ColInt8}, "int16": {Base: ColInt16}, "int32": {Base: ColInt32}, "int64": {Base: ColInt64},
	"uint8": {Base: ColUint8}, "uint16": {Base: ColUint16}, "uint32": {Base: ColUint32}, "uint64": {Base: ColUint64},
	"float32": {Base: ColFloat32}, "[2]float32": {Base: ColFloat32, Dims: 2}, "[3]float32": {Base: ColFloat32, Dims: 3},
	"float64": {Base: ColFloat64}, "[2]float64": {Base: ColFloat64, Dims: 2}, "[3]float64": {Base: ColFloat64, Dims: 3},
}

// ColumnType is the type of a column's values.
type ColumnType struct {
	Base ColumnBase
	// Scale counts the digits after the point of a decimal, or of the seconds of a time or timestamp (0 to 9).
	Scale int
	// Dims is 2 or 3 for a vector of ColFloat32 or ColFloat64, whose components lie side by side, and otherwise 0.
	Dims int
	// Source is the file's own name for an unsupported type, such as "list<string>".
	Source string
}

// Size returns the bytes that one row takes.
func (t ColumnType) Size() int { return columnBases[t.Base].size * max(t.Dims, 1) }

// IsInteger reports whether the values are whole numbers.
func (t ColumnType) IsInteger() bool { return t.Base >= ColInt8 && t.Base <= ColUint64 }

// IsFloat reports whether the values are single floating-point numbers.
func (t ColumnType) IsFloat() bool {
	return t.Dims == 0 && (t.Base == ColFloat32 || t.Base == ColFloat64)
}

// IsDecimal reports whether the values are fixed-point numbers.
func (t ColumnType) IsDecimal() bool { return t.Base == ColDecimal || t.Base == ColDecimal128 }

// IsNumber reports whether the values are integers, floats or decimals.
func (t ColumnType) IsNumber() bool { return t.IsInteger() || t.IsFloat() || t.IsDecimal() }

// IsTemporal reports whether the values are dates, times or timestamps.
func (t ColumnType) IsTemporal() bool { return t.Base >= ColDate && t.Base <= ColTimestamp }

// Infinity returns the stored integer of the date or timestamp after all others, as in DuckDB. Its negative
// is the one before all others. For other types it returns 0.
func (t ColumnType) Infinity() int64 {
	switch t.Base {
	case ColDate:
		return math.MaxInt32
	case ColTimestamp:
		return math.MaxInt64
	}
	return 0
}

func (t ColumnType) String() string {
	name := columnBases[t.Base].name
	switch {
	case t.Source != "":
		return t.Source
	case t.Dims > 0:
		return fmt.Sprintf("%s[%d]", name, t.Dims)
	case t.IsDecimal():
		return fmt.Sprintf("%s(%d)", name, t.Scale)
	}
	return name
}
