package parquet

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"vitrine/engine/data"
	"vitrine/loaders/internal/columns"
)

// timeUnit returns the coarsest of Parquet's units that holds so many digits of a second.
func timeUnit(scale int) arrow.TimeUnit { return max(arrow.TimeUnit((scale+2)/3), arrow.Millisecond) }

func arrowType(typ data.ColumnType) arrow.DataType {
	if typ.Dims > 0 {
		return arrow.ListOf(columns.SameLayout[typ.Base])
	}
	switch typ.Base {
	case data.ColBool:
		return arrow.FixedWidthTypes.Boolean
	case data.ColText:
		return arrow.BinaryTypes.String
	case data.ColInt128, data.ColDecimal, data.ColDecimal128:
		// 38 digits, as 18 do not cover all of an int64.
		return &arrow.Decimal128Type{Precision: 38, Scale: int32(typ.Scale)}
	case data.ColTime:
		return &arrow.Time64Type{Unit: max(timeUnit(typ.Scale), arrow.Microsecond)}
	case data.ColTimestamp:
		return &arrow.TimestampType{Unit: timeUnit(typ.Scale)}
	}
	return columns.SameLayout[typ.Base]
}

func toArrow(column *data.Column, first, rows int) arrow.Array {
	typ, size := arrowType(column.Type), column.Type.Size()
	cells := column.Data[first*size:][:rows*size]
	buffers, nulls := [][]byte{nil, cells}, 0
	if column.Null != nil {
		buffers[0] = bitmap(rows, func(row int) bool { return !column.Null[first+row] })
		nulls = rows - bitutil.CountSetBits(buffers[0], 0, rows)
	}
	var children []arrow.ArrayData
	switch typ := typ.(type) {
	case *arrow.BooleanType:
		buffers[1] = bitmap(rows, func(row int) bool { return cells[row] != 0 })
	case *arrow.StringType:
		texts, ends := column.Texts(first, first+rows), make([]int32, rows+1)
		for row, cell := range texts {
			ends[row+1] = ends[row] + int32(len(cell))
		}
		text := make([]byte, ends[rows])
		for row, cell := range texts {
			copy(text[ends[row]:], cell)
		}
		buffers = append(buffers[:1], data.Bytes(ends), text)
	case *arrow.ListType:
		var components []byte
		ends := make([]int32, rows+1)
		for row := range rows {
			if !column.IsNull(first + row) {
				components = append(components, cells[row*size:][:size]...)
			}
			ends[row+1] = int32(len(components) / size * column.Type.Dims)
		}
		buffers[1] = data.Bytes(ends)
		children = append(children, array.NewData(typ.Elem(), int(ends[rows]), []*memory.Buffer{nil, memory.NewBufferBytes(components)}, nil, 0, 0))
	case *arrow.Decimal128Type:
		if column.Type.Base == data.ColDecimal {
			buffers[1] = mapped(cells, func(units int64) data.Int128 { return data.Int128{Lo: uint64(units), Hi: units >> 63} })
		}
	case arrow.TemporalWithUnit:
		if factor := int64(math.Pow10(3*int(typ.TimeUnit()) - column.Type.Scale)); factor > 1 {
			buffers[1] = mapped(cells, func(ticks int64) int64 { return ticks * factor })
		}
	}
	wrapped := make([]*memory.Buffer, len(buffers))
	for i, buffer := range buffers {
		if i > 0 || nulls > 0 {
			wrapped[i] = memory.NewBufferBytes(buffer)
		}
	}
	return array.MakeFromData(array.NewData(typ, rows, wrapped, children, nulls, 0))
}

func bitmap(rows int, set func(row int) bool) []byte {
	bits := make([]byte, (rows+7)/8)
	for row := range rows {
		bitutil.SetBitTo(bits, row, set(row))
	}
	return bits
}

func mapped[T any](cells []byte, convert func(int64) T) []byte {
	results := make([]T, len(cells)/8)
	for i, value := range data.View[int64](cells) {
		results[i] = convert(value)
	}
	return data.Bytes(results)
}
