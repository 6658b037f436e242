package columns

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow/array"

	"vitrine/engine/data"
)

// putVectors stores lists of 2 or 3 numbers. One list of another length leaves the column unsupported.
func (b *Builder) putVectors(first int, lists array.ListLike) {
	elements := lists.ListValues()
	numbers := data.NewColumn("", TypeOf(elements.DataType()), elements.Len())
	convert(numbers.Data, numbers.Type, elements)
	number := func(i int) float64 { return float64(numbers.Int(i)) }
	base := data.ColFloat64
	switch numbers.Type.Base {
	case data.ColFloat32:
		base = data.ColFloat32
	case data.ColFloat64:
		number = func(i int) float64 { return data.View[float64](numbers.Data)[i] }
	case data.ColUint64:
		number = numbers.Float
	}

	var cells []byte
	dims := 0
	for row := range lists.Len() {
		if lists.IsNull(row) {
			continue
		}
		start, end := lists.ValueOffsets(row)
		if dims == 0 {
			dims = int(end - start)
			cells = b.vectorCells(data.ColumnType{Base: base, Dims: dims})
		}
		if cells == nil || int(end-start) != dims {
			b.giveUpVectors()
			return
		}
		for axis := range dims {
			from, to := int(start)+axis, (first+row)*dims+axis
			switch {
			case elements.IsNull(from) || numbers.Type.IsInteger() && math.Abs(number(from)) >= 1<<53:
				b.giveUpVectors()
				return
			case base == data.ColFloat32:
				data.View[float32](cells)[to] = data.View[float32](numbers.Data)[from]
			default:
				data.View[float64](cells)[to] = number(from)
			}
		}
	}
}

// vectorCells returns the column's memory, or nil if it cannot be of that type.
func (b *Builder) vectorCells(typ data.ColumnType) []byte {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.listType != "" && b.Column.Type.Dims == 0 && (typ.Dims == 2 || typ.Dims == 3) {
		b.Column.Type, b.Column.Data = typ, data.NewColumn("", typ, b.rows).Data
	}
	if b.Column.Type != typ {
		return nil
	}
	return b.Column.Data
}

func (b *Builder) giveUpVectors() {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.listType != "" {
		b.Column.Type, b.listType = data.ColumnType{Source: b.listType}, ""
	}
}
