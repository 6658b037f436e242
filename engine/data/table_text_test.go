package data_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"vitrine/engine/data"
)

func TestCellsAreSpeltAsTheLibrariesSpellThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []int64{0, 1, -1, 10, math.MinInt64}
	for range 2000 {
		numbers = append(numbers, int64(random.Uint64())>>random.IntN(64))
	}
	for i, n := range numbers {
		check := func(base data.ColumnBase, scale int, stored []byte, want string) {
			column := data.Column{Type: data.ColumnType{Base: base, Scale: scale}, Data: stored}
			if got := string(column.AppendText([]byte("x"), 0)); got != "x"+want {
				t.Fatalf("%d as %s is %s, not %s", n, column.Type, got[1:], want)
			}
		}
		wide, clock, days := data.Int128{Lo: uint64(n), Hi: int64(i%3 - 1)}, int64(uint64(n)%86400e6), int32(n%1e8)
		check(data.ColDecimal, i%25, data.Bytes([]int64{n}), data.Decimal{Units: big.NewInt(n), Scale: i % 25}.String())
		check(data.ColDecimal128, i%25, data.Bytes([]data.Int128{wide}), data.Decimal{Units: wide.Big(), Scale: i % 25}.String())
		check(data.ColInt128, 0, data.Bytes([]data.Int128{wide}), wide.Big().String())
		check(data.ColTimestamp, 6, data.Bytes([]int64{n}), time.UnixMicro(n).UTC().Format("2006-01-02T15:04:05.999999"))
		check(data.ColTime, 6, data.Bytes([]int64{clock}), time.UnixMicro(clock).UTC().Format("15:04:05.999999"))
		check(data.ColTime, 3, data.Bytes([]int64{86400e3}), "24:00:00")
		check(data.ColDate, 0, data.Bytes([]int32{days}), time.Unix(int64(days)*86400, 0).UTC().Format(time.DateOnly))
	}
}
