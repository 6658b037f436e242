package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"vitrine/engine/data"
	"vitrine/loaders/internal/columns"
)

// Writer writes a table that comes in batches of rows.
type Writer struct {
	out    io.Writer
	schema *arrow.Schema
	file   *pqarrow.FileWriter
}

// NewWriter returns a writer to out, which it never closes.
func NewWriter(out io.Writer) *Writer { return &Writer{out: struct{ io.Writer }{out}} }

const (
	groupRows = 1 << 20
	stepRows  = 1 << 16
)

// Write adds rows. The first batch, which may be empty, sets the columns.
func (w *Writer) Write(ctx context.Context, batch *data.Table) error {
	if w.file == nil {
		if err := w.start(batch); err != nil {
			return err
		}
	}
	for first := 0; first < batch.Rows; first += stepRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows := min(stepRows, batch.Rows-first)
		arrays := make([]arrow.Array, len(batch.Columns))
		for i, column := range batch.Columns {
			arrays[i] = toArrow(column, first, rows)
		}
		if err := w.file.WriteBuffered(array.NewRecordBatch(w.schema, arrays, int64(rows))); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) start(batch *data.Table) (err error) {
	fields := make([]arrow.Field, len(batch.Columns))
	options := []parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Snappy), parquet.WithMaxRowGroupLength(groupRows), parquet.WithDictionaryDefault(false)}
	for i, column := range batch.Columns {
		if column.Type.Base == data.ColUnsupported {
			return fmt.Errorf("column %q is a %s, which Vitrine does not read; leave it out", column.Name, column.Type)
		}
		fields[i] = arrow.Field{Name: column.Name, Type: arrowType(column.Type), Nullable: true}
		if column.Type.Base == data.ColText {
			options = append(options, parquet.WithDictionaryPath(parquet.ColumnPath{column.Name}, true))
		}
	}
	w.schema = arrow.NewSchema(fields, nil)
	w.file, err = pqarrow.NewFileWriter(w.schema, w.out, parquet.NewWriterProperties(options...), pqarrow.DefaultWriterProps())
	return err
}

// Close ends the file.
func (w *Writer) Close() error {
	if w.file == nil {
		return errors.New("a Parquet file needs columns, and none were written")
	}
	return w.file.Close()
}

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
	buffers := [][]byte{bitmap(rows, func(row int) bool { return !column.IsNull(first + row) }), cells}
	var children []arrow.ArrayData
	switch typ := typ.(type) {
	case *arrow.BooleanType:
		buffers[1] = bitmap(rows, func(row int) bool { return cells[row] != 0 })
	case *arrow.StringType:
		var text []byte
		ends := make([]int32, rows+1)
		for row := range rows {
			if !column.IsNull(first + row) {
				text = append(text, column.Dict[column.Int(first+row)]...)
			}
			ends[row+1] = int32(len(text))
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
		factor := int64(math.Pow10(3*int(typ.TimeUnit()) - column.Type.Scale))
		buffers[1] = mapped(cells, func(ticks int64) int64 { return ticks * factor })
	}
	wrapped := make([]*memory.Buffer, len(buffers))
	for i, buffer := range buffers {
		wrapped[i] = memory.NewBufferBytes(buffer)
	}
	return array.MakeFromData(array.NewData(typ, rows, wrapped, children, rows-bitutil.CountSetBits(buffers[0], 0, rows), 0))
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
