// Package parquet reads and writes Parquet files.
package parquet

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/loaders"
	"vitrine/loaders/internal/columns"
	"vitrine/loaders/internal/content"
)

func init() {
	loaders.Register(loaders.Format{Name: "Parquet", Kind: data.KindTable, Match: Match, Load: load})
}

// Match tells whether src is a Parquet file.
func Match(src *loaders.Source) loaders.Match {
	if bytes.HasPrefix(src.Head, []byte("PAR1")) {
		return loaders.Signature
	}
	return loaders.No
}

func load(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	opened, err := Open(ctx, sources[0])
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.read(ctx, 0, opened.NumRowGroups(), opened.allPlaces(), opts)
}

// File is an open Parquet file.
type File struct {
	*file.Reader
	arrow *pqarrow.FileReader
}

// Open reads a file's description.
func Open(ctx context.Context, src *loaders.Source) (*File, error) {
	source, err := content.OpenFile(ctx, src)
	if err != nil {
		return nil, err
	}
	opened, err := open(source)
	if err != nil {
		return nil, errors.Join(columns.Damaged(ctx, "Parquet", err), source.Close())
	}
	return opened, nil
}

func open(source *os.File) (_ *File, err error) {
	defer parallel.Recover(&err)
	properties := parquet.NewReaderProperties(columns.Allocator)
	properties.BufferedStreamEnabled = true // else each column chunk is read whole, into fresh memory
	// fastparquet writes a page for each row group. The allocator has its own limit.
	properties.MaxCompressedPageSize, properties.MaxUncompressedPageSize = math.MaxInt32, math.MaxInt32
	reader, err := file.NewParquetReader(source, file.WithReadProps(properties))
	if err != nil {
		return nil, err
	}
	for _, group := range reader.MetaData().RowGroups {
		if group.NumRows < 0 || group.NumRows > math.MaxInt64>>24 {
			return nil, errRowCount
		}
	}
	converter, err := pqarrow.NewFileReader(reader, pqarrow.ArrowReadProperties{}, columns.Allocator)
	return &File{reader, converter}, err
}

// Names lists the columns.
func (f *File) Names() []string {
	names := make([]string, len(f.arrow.Manifest.Fields))
	for i, field := range f.arrow.Manifest.Fields {
		names[i] = field.Field.Name
	}
	return names
}

// ReadGroups decodes the columns at the given places, or all of them, for a number of row groups from the first on.
func (f *File) ReadGroups(ctx context.Context, first, groups int, places ...int) (*data.Table, error) {
	if len(places) == 0 {
		places = f.allPlaces()
	}
	return f.read(ctx, first, groups, places, loaders.Options{})
}

func (f *File) read(ctx context.Context, first, groups int, places []int, opts loaders.Options) (*data.Table, error) {
	starts := f.Starts(first, groups)
	builders, err := columns.FromArrow(f.fields(places), int64(starts[groups]), opts)
	if err != nil {
		return nil, err
	}
	if err := f.fill(ctx, builders, places, first, starts, 0); err != nil {
		return nil, err
	}
	return columns.Finish(ctx, "Parquet", starts[groups], builders)
}

func (f *File) allPlaces() (places []int) {
	for place := range f.arrow.Manifest.Fields {
		places = append(places, place)
	}
	return places
}

// Starts returns the row at which each of some groups starts, and where the last ends.
func (f *File) Starts(first, groups int) []int {
	starts := make([]int, groups+1)
	for group := range groups {
		starts[group+1] = starts[group] + int(f.MetaData().RowGroups[first+group].NumRows)
	}
	return starts
}

// fill decodes the groups from the first on into the builders, from the row at an offset.
func (f *File) fill(ctx context.Context, builders []*columns.Builder, places []int, first int, starts []int, offset int) error {
	err := parallel.Steps(ctx, (len(starts)-1)*len(places), func(job int) error {
		group, i := job/len(places), job%len(places)
		return f.readChunk(ctx, chunk{builders[i], places[i], first + group, offset + starts[group], offset + starts[group+1]})
	})
	return columns.Damaged(ctx, "Parquet", err)
}

func (f *File) fields(places []int) []arrow.Field {
	fields := make([]arrow.Field, len(places))
	for i, place := range places {
		fields[i] = f.field(place)
	}
	return fields
}

// field describes a column. INT96 times are read as microseconds, since nanoseconds end in the year 2262.
func (f *File) field(place int) arrow.Field {
	source := f.arrow.Manifest.Fields[place]
	field := *source.Field
	if source.IsLeaf() && f.MetaData().Schema.Column(source.ColIndex).PhysicalType() == parquet.Types.Int96 {
		field.Type = &arrow.TimestampType{Unit: arrow.Microsecond}
	}
	return field
}

// chunk is one column of one row group, and the rows that it fills.
type chunk struct {
	builder      *columns.Builder
	place, group int
	start, end   int
}

var errRowCount = errors.New("a column holds fewer or more rows than its row group")

func (f *File) readChunk(ctx context.Context, c chunk) error {
	if !c.builder.Wanted() || c.start == c.end {
		return nil
	}
	if field := f.arrow.Manifest.Fields[c.place]; field.IsLeaf() && field.Field.Type.ID() != arrow.NULL {
		reader, err := f.RowGroup(c.group).Column(field.ColIndex)
		if err != nil {
			return err
		}
		defer reader.Close()
		hasDictionary := false
		for _, encoding := range f.MetaData().RowGroups[c.group].Columns[field.ColIndex].MetaData.Encodings {
			hasDictionary = hasDictionary || parquet.Encoding(encoding) == parquet.Encodings.RLEDict || parquet.Encoding(encoding) == parquet.Encodings.PlainDict
		}
		if done, err := readPlain(ctx, reader, c, hasDictionary); done {
			return err
		}
	}
	return f.readThroughArrow(ctx, c)
}

func (f *File) readThroughArrow(ctx context.Context, c chunk) error {
	field := f.arrow.Manifest.Fields[c.place]
	for !field.IsLeaf() {
		field = field.Children[0]
	}
	readers, _, err := f.arrow.GetFieldReaders(ctx, []int{field.ColIndex}, []int{c.group})
	if err != nil {
		return err
	}
	defer readers[0].Release()
	const fewestRows, mostRows, batchBytes = 1 << 8, 1 << 17, 8 << 20
	for row, batchRows := c.start, fewestRows; row < c.end && ctx.Err() == nil && c.builder.Wanted(); {
		rows := min(batchRows, c.end-row)
		batch, err := readers[0].NextBatch(int64(rows))
		if err != nil {
			return err
		}
		if batch.Len() != rows {
			return errRowCount
		}
		size := 1
		for _, values := range batch.Chunks() {
			size += int(values.Data().SizeInBytes())
			if f.isInterval(c.place) {
				values = spellIntervals(values)
			}
			if err := c.builder.Put(row, values); err != nil {
				return err
			}
			row += values.Len()
		}
		batch.Release()
		batchRows = min(max(batchBytes*rows/size, fewestRows), mostRows) // long texts take far more than their pages
	}
	return nil
}
