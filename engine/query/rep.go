package query

import (
	"math/big"
	"strings"

	"vitrine/engine/data"
)

// rep is the GLSL type that holds a value. An integer's depends on its range, not only on its SQL type.
type rep uint8

const (
	repBool rep = iota
	repInt
	repLong
	repHuge
	repFloat
	repDouble
)

func (r rep) String() string {
	return [...]string{"bool", "int", "uvec2", "uvec4", "float", "double"}[r]
}

func (r rep) words() int { return [...]int{1, 1, 2, 4, 1, 2}[r] }

func (r rep) isFloat() bool { return r >= repFloat }

var repBounds = [...]*interval{intervalOf(0, 1), bitsInterval(32, true), bitsInterval(64, true), bitsInterval(128, true)}

// bounds is the range of a rep that is no float.
func (r rep) bounds() *interval { return repBounds[r] }

// split returns the GLSL for the words of a value, the lowest first.
func (r rep) split(value string) []string {
	switch r {
	case repBool, repInt:
		return []string{"uint(" + value + ")"}
	case repFloat:
		return []string{"floatBitsToUint(" + value + ")"}
	case repDouble:
		value = "unpackDouble2x32(" + value + ")"
	}
	return []string{value + ".x", value + ".y", value + ".z", value + ".w"}[:r.words()]
}

// compose undoes split, and drops the words that do not fit.
func (r rep) compose(words []string) string {
	joined := strings.Join(words[:r.words()], ", ")
	switch r {
	case repFloat:
		return "uintBitsToFloat(" + joined + ")"
	case repDouble:
		return "packDouble2x32(uvec2(" + joined + "))"
	}
	return r.String() + "(" + joined + ")"
}

func (r rep) zero() string { return r.compose([]string{"0u", "0u", "0u", "0u"}) }

var (
	typeBool       = data.ColumnType{Base: data.ColBool}
	typeInt32      = data.ColumnType{Base: data.ColInt32}
	typeInt64      = data.ColumnType{Base: data.ColInt64}
	typeInt128     = data.ColumnType{Base: data.ColInt128}
	typeFloat32    = data.ColumnType{Base: data.ColFloat32}
	typeFloat64    = data.ColumnType{Base: data.ColFloat64}
	typeDate       = data.ColumnType{Base: data.ColDate}
	typeTime       = data.ColumnType{Base: data.ColTime, Scale: 6}
	typeTimestamp  = data.ColumnType{Base: data.ColTimestamp, Scale: 6}
	typeText       = data.ColumnType{Base: data.ColText}
	conditionFacts = facts{typ: typeBool, rep: repBool}
)

func decimalType(scale int) data.ColumnType {
	return data.ColumnType{Base: data.ColDecimal128, Scale: scale}
}

// naturalRep holds every value of a type.
func naturalRep(typ data.ColumnType) rep {
	switch typ.Base {
	case data.ColBool:
		return repBool
	case data.ColFloat32:
		return repFloat
	case data.ColFloat64:
		return repDouble
	case data.ColUint64, data.ColInt128, data.ColDecimal128:
		return repHuge
	case data.ColUint32, data.ColInt64, data.ColDecimal, data.ColTime, data.ColTimestamp:
		return repLong
	}
	return repInt
}

func isSigned(typ data.ColumnType) bool {
	return typ.Base != data.ColText && (typ.Base < data.ColUint8 || typ.Base > data.ColUint64)
}

func integerWords(n *big.Int, r rep) []uint32 {
	words, mask := make([]uint32, r.words()), big.NewInt(1<<32-1)
	for i := range words {
		word := new(big.Int).Rsh(n, uint(32*i))
		words[i] = uint32(word.And(word, mask).Uint64())
	}
	return words
}
