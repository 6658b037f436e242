package columns

import (
	"encoding/hex"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/content"
)

// SameLayout pairs the column types with the Arrow types that store their values in the same way.
var SameLayout = map[data.ColumnBase]arrow.DataType{
	data.ColInt8: arrow.PrimitiveTypes.Int8, data.ColUint8: arrow.PrimitiveTypes.Uint8,
	data.ColInt16: arrow.PrimitiveTypes.Int16, data.ColUint16: arrow.PrimitiveTypes.Uint16,
	data.ColInt32: arrow.PrimitiveTypes.Int32, data.ColUint32: arrow.PrimitiveTypes.Uint32,
	data.ColInt64: arrow.PrimitiveTypes.Int64, data.ColUint64: arrow.PrimitiveTypes.Uint64,
	data.ColFloat32: arrow.PrimitiveTypes.Float32, data.ColFloat64: arrow.PrimitiveTypes.Float64,
	data.ColDate: arrow.PrimitiveTypes.Date32,
}

// TypeOf returns the column type that holds an Arrow type's values. Lists count as unsupported until they are seen.
func TypeOf(source arrow.DataType) data.ColumnType {
	for base, same := range SameLayout {
		if same.ID() == source.ID() {
			return data.ColumnType{Base: base}
		}
	}
	switch source := source.(type) {
	case arrow.ExtensionType:
		if source.ExtensionName() == "arrow.bool8" {
			return data.ColumnType{Base: data.ColBool}
		}
		return TypeOf(source.StorageType())
	case *arrow.DictionaryType:
		return TypeOf(source.ValueType)
	case *arrow.BooleanType:
		return data.ColumnType{Base: data.ColBool}
	case *arrow.Float16Type:
		return data.ColumnType{Base: data.ColFloat32}
	case *arrow.Date64Type:
		return data.ColumnType{Base: data.ColDate}
	case *arrow.DurationType:
		return data.ColumnType{Base: data.ColInt64}
	case *arrow.TimestampType:
		return data.ColumnType{Base: data.ColTimestamp, Scale: 3 * int(source.Unit)}
	case arrow.TemporalWithUnit:
		return data.ColumnType{Base: data.ColTime, Scale: 3 * int(source.TimeUnit())}
	case arrow.BinaryDataType, *arrow.FixedSizeBinaryType, *arrow.NullType:
		return data.ColumnType{Base: data.ColText}
	case arrow.DecimalType:
		if scale := int(source.GetScale()); scale >= 0 && source.GetPrecision() <= 18 {
			return data.ColumnType{Base: data.ColDecimal, Scale: scale}
		} else if scale >= 0 && source.GetPrecision() <= 38 {
			return data.ColumnType{Base: data.ColDecimal128, Scale: scale}
		}
	}
	return data.ColumnType{Source: typeName(source)}
}

func typeName(source arrow.DataType) string {
	if list, ok := source.(arrow.ListLikeType); ok && source.ID() != arrow.MAP {
		return "list<" + typeName(list.Elem()) + ">"
	}
	if _, nested := source.(arrow.NestedType); nested {
		return source.Name()
	}
	return source.String()
}

// FromArrow returns builders for the fields' columns. Those that the options leave out take no values.
func FromArrow(fields []arrow.Field, rows int64, opts loaders.Options) ([]*Builder, error) {
	types, wants := make([]data.ColumnType, len(fields)), Chooser(opts)
	rowSize := 1 // even rows that hold nothing are counted through
	for i, field := range fields {
		if types[i] = loaders.Unread; wants(field.Name) {
			types[i] = TypeOf(field.Type)
		}
		rowSize += types[i].Size()
	}
	if err := CheckFits(rows, rowSize); err != nil {
		return nil, err
	}
	builders := make([]*Builder, len(fields))
	for i, field := range fields {
		builders[i] = NewBuilder(field.Name, types[i], int(rows))
		list, ok := field.Type.(arrow.ListLikeType)
		if ok && types[i] != loaders.Unread && (arrow.IsInteger(list.Elem().ID()) || arrow.IsFloating(list.Elem().ID())) {
			builders[i].listType = typeName(list)
		}
	}
	return builders, nil
}

// Wanted reports whether Put has any use for more values.
func (b *Builder) Wanted() bool {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.listType != "" || b.Column.Type.Base != data.ColUnsupported
}

// Put stores values from row first on.
func (b *Builder) Put(first int, values arrow.Array) error {
	if values.Len() == 0 || !b.Wanted() {
		return nil
	}
	if values.NullN() > 0 {
		nulls := b.Nulls()[first:][:values.Len()]
		for i := range nulls {
			nulls[i] = values.DataType().ID() == arrow.NULL || values.IsNull(i)
		}
	}
	if lists, ok := values.(array.ListLike); ok {
		b.putVectors(first, lists)
		return nil
	}
	size := b.Column.Type.Size()
	cells := b.Column.Data[first*size:][:values.Len()*size]
	if coded, ok := values.(*array.Dictionary); ok {
		return b.expand(first, cells, coded)
	}
	return b.store(cells, values)
}

func (b *Builder) store(cells []byte, values arrow.Array) error {
	if b.Column.Type.Base == data.ColText {
		return b.storeText(data.View[uint32](cells), values)
	}
	convert(cells, b.Column.Type, values)
	return nil
}

// expand converts the dictionary, and copies its entries to the rows.
func (b *Builder) expand(first int, cells []byte, coded *array.Dictionary) error {
	entries, size := coded.Dictionary(), b.Column.Type.Size()
	converted, err := b.convertEntries(entries)
	if err != nil {
		return err
	}
	var nulls []bool
	if entries.NullN() > 0 {
		nulls = b.Nulls()[first:]
	}
	for row := range coded.Len() {
		if coded.IsValid(row) {
			entry := coded.GetValueIndex(row)
			copy(cells[row*size:][:size], converted[entry*size:][:size])
			if nulls != nil {
				nulls[row] = entries.IsNull(entry)
			}
		}
	}
	return nil
}

// convertEntries remembers the latest dictionary, as all batches of a file usually share one.
func (b *Builder) convertEntries(entries arrow.Array) ([]byte, error) {
	b.entries.Lock()
	defer b.entries.Unlock()
	if b.entries.source != entries.Data() {
		cells := data.NewColumn("", b.Column.Type, entries.Len()).Data
		if err := b.store(cells, entries); err != nil {
			return nil, err
		}
		b.entries.source, b.entries.cells = entries.Data(), cells
	}
	return b.entries.cells, nil
}

// convert writes values that are no text to cells.
func convert(cells []byte, typ data.ColumnType, values arrow.Array) {
	if values.Len() == 0 {
		return
	}
	switch values := values.(type) {
	case interface{ Value(int) bool }:
		fill(data.View[bool](cells), values.Value)
	case array.ExtensionArray:
		convert(cells, typ, values.Storage())
	case *array.Float16:
		fill(data.View[float32](cells), func(i int) float32 { return values.Value(i).Float32() })
	case *array.Date64:
		fill(data.View[arrow.Date32](cells), func(i int) arrow.Date32 { return arrow.Date32FromTime(values.Value(i).ToTime()) })
	case *array.Time32:
		fill(data.View[int64](cells), func(i int) int64 { return int64(values.Value(i)) })
	case *array.Decimal32:
		fill(data.View[int64](cells), func(i int) int64 { return int64(values.Value(i)) })
	default:
		// A decimal may be stored wider than its digits need: its low bytes hold it.
		size, width := typ.Size(), values.DataType().(arrow.FixedWidthDataType).Bytes()
		stored := values.Data().Buffers()[1].Bytes()[values.Data().Offset()*width:][:values.Len()*width]
		if width == size {
			copy(cells, stored)
			break
		}
		for i := range values.Len() {
			copy(cells[i*size:][:size], stored[i*width:])
		}
	}
}

func fill[T any](cells []T, value func(int) T) {
	for i := range cells {
		cells[i] = value(i)
	}
}

func (b *Builder) storeText(codes []uint32, values arrow.Array) error {
	text := values.ValueStr
	switch values := values.(type) {
	case *array.Null:
		return nil
	case interface{ Value(int) string }:
		text = values.Value
	case interface{ Value(int) []byte }:
		text = func(i int) string { return content.AsString(values.Value(i)) }
	}
	const batchRows = 1 << 14
	texts, null := make([]string, min(len(codes), batchRows)), make([]bool, min(len(codes), batchRows))
	for first := 0; first < len(codes); first += batchRows {
		rows := min(batchRows, len(codes)-first)
		for i := range rows {
			if null[i] = values.IsNull(first + i); !null[i] {
				texts[i] = text(first + i)
			}
		}
		if err := b.Texts.Code(codes[first:][:rows], Cells{Texts: texts[:rows], Null: null}, Legible); err != nil {
			return err
		}
	}
	return nil
}

// Legible spells bytes that are no UTF-8 in hexadecimal.
func Legible(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return "0x" + hex.EncodeToString([]byte(text))
}
