package parquet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Writer writes a table that comes in batches of rows. The library writes a file on one core,
// so each row group is made as a file of its own, and these are joined under one footer.
type Writer struct {
	out     io.Writer
	schema  *arrow.Schema
	options []parquet.WriterProperty
	line    parallel.Line

	pending     []rowRun // of the next group
	pendingRows int

	footer  *metadata.FileMetaData
	written int64
}

type rowRun struct {
	batch       *data.Table
	first, rows int
}

// NewWriter returns a writer to out, which it never closes.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

const (
	magic = "PAR1"
	// A row group ends at either size. Each core holds one.
	groupRows, groupBytes = 1 << 17, 32 << 20
	runRows               = 1 << 14
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Write adds rows, which must not change until Close. The first batch, which may be empty, sets the columns.
func (w *Writer) Write(ctx context.Context, batch *data.Table) (err error) {
	if w.schema == nil {
		err = w.start(batch)
	}
	full := min(groupRows, groupBytes/batch.RowSize()+1)
	for first := 0; first < batch.Rows && err == nil; {
		rows := min(max(full-w.pendingRows, 1), batch.Rows-first, runRows)
		w.pending = append(w.pending, rowRun{batch, first, rows})
		if first, w.pendingRows = first+rows, w.pendingRows+rows; w.pendingRows >= full {
			err = cmp.Or(w.endGroup(), ctx.Err())
		}
	}
	return err
}

func (w *Writer) start(batch *data.Table) error {
	fields := make([]arrow.Field, len(batch.Columns))
	w.options = []parquet.WriterProperty{
		parquet.WithCompression(compress.Codecs.Snappy), parquet.WithCompressionLevel(quickLevel), parquet.WithDictionaryDefault(false),
	}
	for i, column := range batch.Columns {
		if column.Type.Base == data.ColUnsupported {
			return fmt.Errorf("column %q is a %s, which Vitrine does not read; leave it out", column.Name, column.Type)
		}
		fields[i] = arrow.Field{Name: column.Name, Type: arrowType(column.Type), Nullable: true}
		if column.Type.Base == data.ColText && len(column.Dict) <= groupRows {
			w.options = append(w.options, parquet.WithDictionaryPath(parquet.ColumnPath{column.Name}, true))
		}
	}
	w.schema = arrow.NewSchema(fields, nil)
	return w.endGroup() // one of no rows starts the file
}

func (w *Writer) endGroup() error {
	runs := w.pending
	w.pending, w.pendingRows = nil, 0
	return w.line.Add(func() func() error {
		file := buffers.Get().(*bytes.Buffer)
		file.Reset()
		footer, err := w.encode(file, runs)
		return func() error {
			if err != nil {
				return err
			}
			defer buffers.Put(file)
			return w.join(file.Bytes(), footer)
		}
	})
}

func (w *Writer) encode(to io.Writer, runs []rowRun) (_ *metadata.FileMetaData, err error) {
	defer parallel.Recover(&err)
	file, err := pqarrow.NewFileWriter(w.schema, to, parquet.NewWriterProperties(w.options...), pqarrow.DefaultWriterProps())
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		arrays := make([]arrow.Array, len(run.batch.Columns))
		for i, column := range run.batch.Columns {
			arrays[i] = toArrow(column, run.first, run.rows)
		}
		if err := file.WriteBuffered(array.NewRecordBatch(w.schema, arrays, int64(run.rows))); err != nil {
			return nil, err
		}
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	return file.FileMetadata()
}

// join writes a file's pages, and adds its row groups to the footer at their new places.
func (w *Writer) join(file []byte, own *metadata.FileMetaData) error {
	if w.footer == nil {
		w.footer = own
		_, err := io.WriteString(w.out, magic)
		return err
	}
	shift := func(offsets ...*int64) {
		for _, offset := range offsets {
			if offset != nil && *offset > 0 {
				*offset += w.written
			}
		}
	}
	for _, group := range own.RowGroups {
		group.Ordinal = nil // for encrypted files alone
		shift(group.FileOffset)
		for _, chunk := range group.Columns {
			shift(&chunk.FileOffset, &chunk.MetaData.DataPageOffset, chunk.MetaData.DictionaryPageOffset, chunk.MetaData.IndexPageOffset)
		}
	}
	if err := w.footer.AppendRowGroups(own); err != nil {
		return err
	}
	lengthAt := len(file) - len(magic) - 4
	n, err := w.out.Write(file[len(magic) : lengthAt-int(binary.LittleEndian.Uint32(file[lengthAt:]))])
	w.written += int64(n)
	return err
}

// Close ends the file.
func (w *Writer) Close() error {
	if w.schema == nil {
		return errors.New("a Parquet file needs columns, and none were written")
	}
	if w.pendingRows > 0 {
		_ = w.endGroup() // Wait gives its failure.
	}
	if err := w.line.Wait(); err != nil {
		return err
	}
	footer, err := w.footer.Serialize(context.Background())
	if err == nil {
		_, err = w.out.Write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
	}
	return err
}
