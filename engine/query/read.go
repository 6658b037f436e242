package query

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/progress"
)

// readBytes bounds what is read between two yields.
const readBytes = 16 << 20

// Read copies up to count rows from first on to the host, column by column: those named, or else all.
func (t *Table) Read(ctx context.Context, first, count int, names ...string) (*data.Table, error) {
	if t.store == nil {
		return nil, ErrReleased
	}
	rows := t.store.retain()
	defer rows.release()
	first = min(max(first, 0), t.Rows)
	wanted := span{first, first + min(max(count, 0), t.Rows-first)}
	if len(names) == 0 {
		names = t.Names()
	}
	if rows.borrowed != nil {
		return t.readBorrowed(ctx, wanted, names)
	}
	read, rowBytes := &data.Table{Rows: wanted.rows()}, 1
	var columns []*column
	for _, name := range names {
		c, err := t.find(name)
		if err != nil {
			return nil, err
		}
		into := &data.Column{Name: name, Type: c.typ, Data: memory.ToFill(int64(read.Rows * c.typ.Size()))}
		if c.nulls != nil {
			into.Null = make([]bool, read.Rows)
		}
		if c.dict != nil {
			into.Dict = c.dict.values
		}
		columns, read.Columns, rowBytes = append(columns, c), append(read.Columns, into), rowBytes+c.typ.Size()
	}
	for _, piece := range rows.cut(0, wanted) {
		for at, step := piece.first, readBytes/rowBytes+1; at < piece.end; at += step {
			if at > first {
				progress.Report(ctx, float64(at-first)/float64(read.Rows))
				if err := t.session.dev.Yield(ctx); err != nil {
					return nil, err
				}
			}
			r := reader{chunk: rows.chunkOf(at), rows: span{at, min(at+step, piece.end)}}
			for i, c := range columns {
				r.column(c, read.Columns[i], at-first)
			}
			if err := r.run(t.session.dev); err != nil {
				return nil, err
			}
		}
	}
	return read, nil
}

// ReadAll copies the whole table to the host.
func (t *Table) ReadAll(ctx context.Context) (*data.Table, error) { return t.Read(ctx, 0, t.Rows) }

// Batches reads the table a part at a time, as for an export. Even an empty table gives one batch.
func (t *Table) Batches(ctx context.Context) iter.Seq2[*data.Table, error] {
	const batchCells = 1 << 22
	return func(yield func(*data.Table, error) bool) {
		for first, rows := 0, batchCells/(len(t.Columns)+1)+1; first == 0 || first < t.Rows; first += rows {
			progress.Report(ctx, float64(first)/float64(max(t.Rows, 1)))
			batch, err := t.Read(progress.Quiet(ctx), first, rows)
			if err = cmp.Or(err, ctx.Err()); !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

func (t *Table) find(name string) (*column, error) {
	found := matchName(t.Names(), name)
	if len(found) != 1 {
		return nil, fmt.Errorf("there is no column %s", QuoteName(name))
	}
	return t.columns[found[0]], nil
}

// reader gathers the downloads for some rows of one chunk, and what unpacks them.
type reader struct {
	chunk     chunk
	rows      span
	downloads []engine.Download
	unpack    []func()
}

func (r *reader) run(dev *engine.Device) error {
	if err := dev.Download(r.downloads...); err != nil {
		return err
	}
	for _, unpack := range r.unpack {
		unpack()
	}
	return nil
}

func (r *reader) column(c *column, into *data.Column, at int) {
	size := c.typ.Size()
	values := into.Data[at*size:][:r.rows.rows()*size]
	if c.nulls != nil {
		r.field(c.nulls, data.Bytes(into.Null[at:][:r.rows.rows()]), 1)
	}
	if c.values != nil {
		r.field(c.values, values, size)
	}
	for n, part := range c.parts {
		partSize := part.typ.Size()
		components := make([]byte, r.rows.rows()*partSize)
		r.field(part.values, components, partSize)
		r.unpack = append(r.unpack, func() {
			for i := range r.rows.rows() {
				copy(values[i*size+n*partSize:][:partSize], components[i*partSize:])
			}
		})
	}
}

func (r *reader) field(from accessor, into []byte, size int) {
	f := from.(field) //nolint:forcetypeassert // only borrowed columns are not stored
	firstBit, endBit := (r.rows.first-r.chunk.first)*f.bits, (r.rows.end-r.chunk.first)*f.bits
	stored := f.in(r.chunk).Slice(firstBit/8, engine.Groups(endBit, 8)-firstBit/8)
	raw := into
	if f.bits != 8*size {
		raw = make([]byte, stored.Size())
		r.unpack = append(r.unpack, func() {
			if f.bits > 1 {
				resize(into, size, raw, f.bits/8, f.signed)
				return
			}
			for i := range into {
				bit := firstBit%8 + i
				into[i] = raw[bit/8] >> (bit % 8) & 1
			}
		})
	}
	r.downloads = append(r.downloads, engine.Download{From: stored, Into: raw})
}

// ReadPacked copies rows to the host one after another. A row has its values in the order of the columns, each
// as in a data.Column and with no gaps, and then a byte, 1 for null, for each column that is Nullable.
func (t *Table) ReadPacked(ctx context.Context, first, count int) (packed []byte, rowBytes int, err error) {
	read, err := t.Read(ctx, first, count)
	if err != nil {
		return nil, 0, err
	}
	for _, c := range read.Columns {
		if c.Null != nil {
			read.Columns = append(read.Columns, data.ColumnOf(c.Name, c.Null))
		}
	}
	for _, c := range read.Columns {
		rowBytes += c.Type.Size()
	}
	packed = make([]byte, 0, read.Rows*rowBytes)
	for row := range read.Rows {
		for _, c := range read.Columns {
			packed = append(packed, c.Data[row*c.Type.Size():][:c.Type.Size()]...)
		}
	}
	return packed, rowBytes, nil
}

// Chunk is a run of a column's rows on the GPU, for a draw or a shader of one's own.
type Chunk struct {
	First, Rows int
	// Values has one attribute, or one for each component of a vector. The value of a null row is arbitrary.
	Values []engine.Attribute
	// Buffer holds all the columns of these rows, and Starts says at which of its words each of Values begins.
	Buffer *engine.Buffer
	Starts []int
}

// Chunks returns where a column lies. Its values must take 32 bits there, as do a result's float32 values and vectors,
// and all that were cast to INTEGER. All columns of a table are cut at the same rows.
func (t *Table) Chunks(name string) ([]Chunk, error) {
	c, err := t.find(name)
	if err != nil {
		return nil, err
	}
	if t.store == nil {
		return nil, ErrReleased
	}
	chunks := make([]Chunk, len(t.store.chunks))
	for i, stored := range t.store.chunks {
		chunks[i] = Chunk{First: stored.first, Rows: stored.rows, Buffer: stored.buffer}
		for _, part := range c.scalars() {
			f, _ := part.values.(field)
			if f.bits != 32 {
				return nil, fmt.Errorf("column %s does not take 32 bits; select it as FLOAT or INTEGER", QuoteName(name))
			}
			typ := map[rep]engine.Type{repFloat: engine.Float, repInt: engine.Int, repLong: engine.Uint}[f.rep]
			chunks[i].Values = append(chunks[i].Values, engine.Attribute{Values: f.in(stored), Type: typ})
			chunks[i].Starts = append(chunks[i].Starts, f.offset*stored.stride())
		}
	}
	return chunks, nil
}

// scalars lists a vector's components, or else the column itself.
func (c *column) scalars() []*column {
	if c.parts != nil {
		return c.parts
	}
	return []*column{c}
}
