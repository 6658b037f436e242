package query

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// blockRows is one goroutine's share of a column at a time.
const blockRows = 1 << 17

// inBlocks calls work in parallel on spans that cover the rows, and returns what each gave.
func inBlocks[T any](rows int, work func(span) T) []T {
	results := make([]T, engine.Groups(rows, blockRows))
	parallel.Each(len(results), func(i int) { results[i] = work(span{i * blockRows, min((i+1)*blockRows, rows)}) })
	return results
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// surveyIntegers returns the range of the values that are not null, and whether they count up by one.
func surveyIntegers[T integer](raw []byte, null []bool) (bounds *interval, sequential bool) {
	values := data.View[T](raw)
	extremes := slices.Concat(inBlocks(len(values), func(block span) []T {
		for null != nil && block.rows() > 0 && null[block.first] {
			block.first++
		}
		if block.rows() == 0 {
			return nil
		}
		lo, hi := values[block.first], values[block.first]
		for i, value := range values[block.first:block.end] {
			if (value < lo || value > hi) && (null == nil || !null[block.first+i]) {
				lo, hi = min(lo, value), max(hi, value)
			}
		}
		return []T{lo, hi}
	})...)
	if len(extremes) == 0 {
		return intervalOf(0, 0), false
	}
	exact := func(value T) *big.Int {
		if value < 0 {
			return big.NewInt(int64(value))
		}
		return new(big.Int).SetUint64(uint64(value))
	}
	bounds = &interval{exact(slices.Min(extremes)), exact(slices.Max(extremes))}
	sequential = null == nil && bounds.size() == len(values)
	for i := 1; sequential && i < len(values); i++ {
		sequential = values[i] > values[i-1]
	}
	return bounds, sequential
}

func surveyColumn(raw []byte, size int, signed bool, null []bool) (bounds *interval, sequential bool) {
	surveys := map[int]func([]byte, []bool) (*interval, bool){
		1: surveyIntegers[uint8], 2: surveyIntegers[uint16], 4: surveyIntegers[uint32], 8: surveyIntegers[uint64],
		-1: surveyIntegers[int8], -2: surveyIntegers[int16], -4: surveyIntegers[int32], -8: surveyIntegers[int64],
	}
	if signed {
		size = -size
	}
	return surveys[size](raw, null)
}

// floatRange says that every finite value is a multiple of 2^unit and smaller than 2^top.
type floatRange struct {
	unit, top int
	finite    bool
}

// surveyFloats reads the bits of floats that have that many of them for the fraction.
func surveyFloats[T uint32 | uint64](raw []byte, null []bool, fraction int) *floatRange {
	values := data.View[T](raw)
	special := int(^T(0) >> 1 >> fraction)
	empty := floatRange{unit: math.MaxInt32, finite: true}
	all := empty
	for _, found := range inBlocks(len(values), func(block span) floatRange {
		found, implied, shift := empty, uint64(1)<<fraction, uint(fraction)&63
		for i, value := range values[block.first:block.end] {
			size := uint64(value << 1 >> 1)
			exponent := int(size >> shift)
			unit := max(exponent, 1) + bits.TrailingZeros64(size|implied)
			if (unit >= found.unit && exponent <= found.top) || size == 0 || (null != nil && null[block.first+i]) {
				continue
			}
			if exponent == special {
				found.finite = false
			} else {
				found.unit, found.top = min(found.unit, unit), max(found.top, exponent)
			}
		}
		return found
	}) {
		all = floatRange{min(all.unit, found.unit), max(all.top, found.top), all.finite && found.finite}
	}
	top := all.top + 1 - special/2
	return &floatRange{min(all.unit-special/2-fraction, top), top, all.finite}
}
