package query_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"vitrine/engine/data"
)

// maker draws tables with every type, and the values at which types break.
type maker struct{ *rand.Rand }

func newMaker(seed uint64) maker { return maker{rand.New(rand.NewPCG(seed, 7))} }

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func drawn[T any](rows int, draw func(row int) T) []T {
	values := make([]T, rows)
	for row := range values {
		values[row] = draw(row)
	}
	return values
}

func typed[T any](name string, typ data.ColumnType, rows int, draw func(int) T) *data.Column {
	return &data.Column{Name: name, Type: typ, Data: data.Bytes(drawn(rows, draw))}
}

func (m maker) around(size int64) int64 { return m.Int64N(2*size+1) - size }

func (m maker) withNulls(c *data.Column, share float64) *data.Column {
	c.Null = drawn(c.Len(), func(int) bool { return m.Float64() < share })
	return c
}

var words = []string{"", "a", "A", "ab", "abc", "b", "b_c", "50%", "it's", "É", "é", "zebra", " pad ", "日本", "İß"}

// facts has rows that point into the table of dims by index, by number and by name. Some find nothing.
func (m maker) facts(rows, dimRows int) *data.Table {
	odd := func(usual float64) float64 {
		if m.IntN(40) > 0 {
			return usual
		}
		return pick(m, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1, -1, 0.5)
	}
	columns := []*data.Column{
		data.ColumnOf("flag", drawn(rows, func(int) bool { return m.IntN(3) == 0 })),
		data.ColumnOf("tiny", drawn(rows, func(int) int8 { return int8(m.around(4)) })),
		data.ColumnOf("short", drawn(rows, func(int) uint16 { return uint16(m.IntN(300) * m.IntN(200)) })),
		data.ColumnOf("mid", drawn(rows, func(int) int32 { return int32(m.around(pick[int64](m, 10, 1000, math.MaxInt32))) })),
		data.ColumnOf("unsigned", drawn(rows, func(int) uint32 { return m.Uint32() >> pick(m, 0, 28) })),
		data.ColumnOf("narrow", drawn(rows, func(int) int64 { return 5_000_000_000 + m.around(20) })),
		data.ColumnOf("long", drawn(rows, func(int) int64 { return pick(m, m.around(5), 1<<53+m.around(2), m.around(1<<61), m.around(1<<33)) })),
		data.ColumnOf("ulong", drawn(rows, func(int) uint64 { return pick(m, m.Uint64(), math.MaxUint64, m.Uint64N(5)) })),
		typed("huge", data.ColumnType{Base: data.ColInt128}, rows, func(int) data.Int128 {
			return data.Int128{Lo: pick(m, m.Uint64(), 3), Hi: m.around(pick[int64](m, 1, 1<<40))}
		}),
		data.ColumnOf("single", drawn(rows, func(int) float32 { return float32(odd(float64(m.around(40)) / 10)) })),
		data.ColumnOf("plain", drawn(rows, func(int) float32 { return m.Float32() })),
		data.ColumnOf("dbl", drawn(rows, func(int) float64 { return odd(m.NormFloat64() * math.Pow10(int(m.around(pick[int64](m, 1, 14))))) })),
		typed("money", data.ColumnType{Base: data.ColDecimal, Scale: 2}, rows, func(int) int64 { return m.around(pick[int64](m, 300, 1e7)) }),
		typed("fine", data.ColumnType{Base: data.ColDecimal128, Scale: 5}, rows, func(int) data.Int128 {
			units := m.around(1e7)
			return data.Int128{Lo: uint64(units), Hi: units >> 63}
		}),
		typed("day", data.ColumnType{Base: data.ColDate}, rows, func(int) int32 { return int32(18300 + m.around(pick[int64](m, 70, 90000))) }),
		typed("moment", data.ColumnType{Base: data.ColTimestamp, Scale: 6}, rows, func(int) int64 {
			return 18300*86400e6 + m.around(pick[int64](m, 5e12, 4e15))
		}),
		typed("clock", data.ColumnType{Base: data.ColTime, Scale: 6}, rows, func(int) int64 { return m.Int64N(86400e6) }),
		data.TextColumn("word", drawn(rows, func(int) string { return pick(m, words...) })),
		data.TextColumn("other", drawn(rows, func(int) string { return pick(m, pick(m, words[3:9]...), "new") })),
		data.ColumnOf("ref", drawn(rows, func(int) int32 { return int32(m.IntN(dimRows+4) - 2) })),
		data.TextColumn("ref_name", drawn(rows, func(int) string { return fmt.Sprint("n", m.IntN(dimRows+3)) })),
	}
	for _, c := range columns {
		m.withNulls(c, pick(m, 0, 0.1, 0.1, 0.5))
	}
	return data.NewTable(append(columns,
		data.ColumnOf("safe", drawn(rows, func(int) uint32 { return uint32(m.IntN(max(dimRows, 1))) })),
		m.withNulls(data.ColumnOf("spot", drawn(rows, func(int) [2]float32 { return [2]float32{m.Float32(), m.Float32()} })), 0.1),
	)...)
}

// dims has unique keys: one that counts up, one that is dense, one that is sparse, and one of text.
func (m maker) dims(rows int) *data.Table {
	table, order := m.facts(rows, rows), m.Perm(rows)
	table.Columns = append(table.Columns,
		data.ColumnOf("id", drawn(rows, func(row int) int64 { return int64(row) + 1 })),
		m.withNulls(data.ColumnOf("dense", drawn(rows, func(row int) int32 { return int32(order[row]) })), 0.1),
		data.ColumnOf("sparse", drawn(rows, func(row int) int64 { return int64(order[row]) * 1_000_000_007 })),
		m.withNulls(data.TextColumn("name", drawn(rows, func(row int) string { return fmt.Sprint("n", order[row]) })), pick(m, 0, 0.1)),
	)
	return table
}
