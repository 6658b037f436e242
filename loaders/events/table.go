package events

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/parallel"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/parquet"
)

// readParquet decodes a row group at a time, and only the columns that matter.
func (c *collection) readParquet(ctx context.Context, part int, src *loaders.Source, opts loaders.Options) error {
	file, err := parquet.Open(ctx, src)
	if err != nil {
		return err
	}
	defer file.Close()
	r, err := findRoles(file.Names())
	if err != nil || file.NumRows() == 0 {
		return err
	}
	starts := file.Starts(0, file.NumRowGroups())
	readGroup := func(group int) (*data.Table, error) {
		return file.ReadGroups(progress.Quiet(ctx), group, 1, r.places()...)
	}
	// The group that holds the middle row tells what the times mean.
	middle, _ := slices.BinarySearch(starts, starts[len(starts)-1]/2+1)
	sample, err := readGroup(max(middle-1, 0))
	if err != nil {
		return err
	}
	times, err := timesLike(sample.Columns[0], opts)
	if err != nil {
		return err
	}
	return parallel.Steps(ctx, file.NumRowGroups(), func(group int) error {
		table, err := readGroup(group)
		if err != nil {
			return err
		}
		defer memory.Dropped(table.Rows * table.RowSize())
		return c.addRows(progress.Quiet(ctx), rowSource{src, part, starts[group]}, table.Columns, times)
	})
}

func (c *collection) readTable(ctx context.Context, part int, src *loaders.Source, opts loaders.Options) error {
	opts.Columns = nil
	table, err := loaders.OpenAs[*data.Table](ctx, opts, src.Path)
	if err != nil {
		return errors.Unwrap(err) // the path is added again
	}
	r, err := findRoles(table.Names())
	if err != nil {
		return err
	}
	var columns []*data.Column
	for _, place := range r.places() {
		columns = append(columns, table.Columns[place])
	}
	times, err := timesLike(columns[0], opts)
	if err != nil {
		return err
	}
	return c.addRows(ctx, rowSource{src, part, 0}, columns, times)
}

// rowSource says where some rows come from.
type rowSource struct {
	src         *loaders.Source
	part, first int
}

// cellReader reads one column's cell in a row that is not null.
type cellReader[T any] func(row int) (T, bool)

// addRows takes the columns of time, x, y (unless x holds both) and colour.
func (c *collection) addRows(ctx context.Context, from rowSource, columns []*data.Column, times func(*data.Column) cellReader[int64]) error {
	const runRows = 1 << 18
	x, y, color := columns[1], columns[len(columns)-2], columns[len(columns)-1]
	readTime, readPlace, readColor := times(columns[0]), places(x, y), colors(color)
	rows := data.NewTable(columns...).Rows
	hasNulls := slices.ContainsFunc(columns, func(c *data.Column) bool { return c.Null != nil || c.Type.Base == data.ColUnsupported })
	return parallel.ForRuns(ctx, rows, runRows, func(first, end int) error {
		run := c.newRun(from.part, from.first+first, end-first)
		for row := first; row < end && run.err == nil; row++ {
			if hasNulls && slices.ContainsFunc(columns, func(c *data.Column) bool { return c.IsNull(row) }) {
				run.source.Blank++
				continue
			}
			micros, okTime := readTime(row)
			where, okPlace := readPlace(row)
			key, okColor := readColor(row)
			if okTime && okPlace && okColor {
				run.paintShape(micros, where, key)
				continue
			}
			run.skip(func() string {
				texts := []string{columns[0].Text(row), x.Text(row), y.Text(row), color.Text(row)}
				return fmt.Sprintf("row %d of %s, %s", from.first+row+1, filepath.Base(from.src.Path), complaint(okTime, okPlace, texts))
			})
		}
		return run.finish()
	})
}

// timesLike returns how to read the columns that hold times like those of sample.
func timesLike(sample *data.Column, opts loaders.Options) (func(*data.Column) cellReader[int64], error) {
	if sample.Type.Base == data.ColText {
		read, err := timeReader(sample.Name, sample.Dict[:min(len(sample.Dict), 1000)], opts)
		return func(column *data.Column) cellReader[int64] { return eachWord(column, read) }, err
	}
	typical := math.NaN()
	for i := 0; i < sample.Len() && math.IsNaN(typical); i++ {
		typical = sample.Float((sample.Len()/2 + i) % sample.Len())
	}
	unit := microsPerUnit(sample.Name, typical)
	if sample.Type.IsTemporal() {
		unit = microsPerTick(sample.Type)
	} else if err := refuseDayNumbers(sample.Name, typical); err != nil {
		return nil, err
	}
	return func(column *data.Column) cellReader[int64] {
		if isPlainInteger(column) || column.Type.IsTemporal() {
			return func(row int) (int64, bool) { return scaled(column.Int(row), unit) }
		}
		return func(row int) (int64, bool) { return scaledFloat(column.Float(row), unit) }
	}, nil
}

func isPlainInteger(column *data.Column) bool {
	return column.Type.IsInteger() && column.Type.Size() <= 8
}

// eachWord reads each distinct text of a column once.
func eachWord[T any](column *data.Column, read func(string) (T, bool)) cellReader[T] {
	values, valid := make([]T, len(column.Dict)), make([]bool, len(column.Dict))
	for code, word := range column.Dict {
		values[code], valid[code] = read(word)
	}
	codes := data.View[uint32](column.Data)
	return func(row int) (T, bool) { return values[codes[row]], valid[codes[row]] }
}

func integers(column *data.Column) cellReader[int64] {
	switch {
	case column.Type.Base == data.ColText:
		return eachWord(column, wholeNumber)
	case isPlainInteger(column):
		return func(row int) (int64, bool) { return column.Int(row), true }
	}
	return func(row int) (int64, bool) {
		value := column.Float(row)
		return int64(value), value == float64(int64(value))
	}
}

func places(x, y *data.Column) cellReader[shape] {
	switch {
	case x == y && x.Type.Base == data.ColText:
		return eachWord(x, parseShape)
	case x == y:
		return func(row int) (shape, bool) { return parseShape(x.Text(row)) }
	}
	readX, readY := integers(x), integers(y)
	return func(row int) (shape, bool) {
		x, okX := readX(row)
		y, okY := readY(row)
		where, ok := point(x, y)
		return where, ok && okX && okY
	}
}

func colors(column *data.Column) cellReader[colorKey] {
	if column.Type.Base == data.ColText {
		bareHex := isBareHex(column.Dict)
		return eachWord(column, func(text string) (colorKey, bool) { return parseColor(text, bareHex) })
	}
	read := integers(column)
	return func(row int) (colorKey, bool) {
		n, ok := read(row)
		key, inRange := numberKey(n)
		return key, ok && inRange
	}
}
