package data

import (
	"fmt"
	"slices"

	"vitrine/internal/format"
	"vitrine/internal/memory"
)

// Table is a set of equally long columns.
type Table struct {
	// Format names the file format that the table came from, if any.
	Format  string
	Rows    int
	Columns []*Column
	// Query, if set, is SQL for the workbench to open the table on.
	Query string
	// Notes tell the user what had to be assumed in reading the file.
	Notes []string
}

// NewTable returns a table of columns, which must be equally long.
func NewTable(columns ...*Column) *Table {
	table := &Table{Columns: columns}
	for _, column := range columns {
		table.Rows = max(table.Rows, column.Len())
	}
	return table
}

// Kind implements Dataset.
func (*Table) Kind() Kind { return KindTable }

// Summary implements Dataset.
func (t *Table) Summary() string {
	return format.Plural(t.Rows, "row") + " × " + format.Plural(len(t.Columns), "column")
}

// Info implements Dataset.
func (t *Table) Info() []Field {
	types := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		types[i] = column.Type.String()
	}
	return []Field{{"format", t.Format}, {"rows", t.Rows}, {"columns", t.Names()}, {"types", types}, {"notes", t.Notes}}
}

// Names lists the columns' names.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// RowSize returns about how many bytes a row takes with its texts spelled out, going by a sample. It is at least 1.
func (t *Table) RowSize() int {
	const samples = 256
	size := 1
	for _, column := range t.Columns {
		if size += column.Type.Size(); column.Type.Base == ColText && t.Rows > 0 {
			letters := 0
			for i := range samples {
				letters += len(column.Text(i * t.Rows / samples))
			}
			size += letters / samples
		}
	}
	return size
}

// Column returns the column of exactly that name, or nil.
func (t *Table) Column(name string) *Column {
	if i := slices.Index(t.Names(), name); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// Column is one block of fixed-size values, so that goroutines can fill separate rows at once.
type Column struct {
	Name string
	Type ColumnType
	// Data holds Type.Size() bytes a row; see View. The value of a null row is arbitrary.
	Data []byte
	// Null marks the null rows. It may be nil if there are none.
	Null []bool
	// Dict holds the distinct values of a text column, in any order. Data indexes it.
	Dict []string
}

// NewColumn returns a column of zeros, without nulls.
func NewColumn(name string, typ ColumnType, rows int) *Column {
	return &Column{Name: name, Type: typ, Data: memory.Allocate(int64(rows * typ.Size()))}
}

// ColumnOf returns a column that shares the memory of values.
func ColumnOf[T bool | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64 |
	[2]float32 | [3]float32 | [2]float64 | [3]float64](name string, values []T) *Column {
	var one T
	return &Column{Name: name, Type: goColumnTypes[fmt.Sprintf("%T", one)], Data: Bytes(values)}
}

// TextColumn returns a dictionary-coded column of values.
func TextColumn(name string, values []string) *Column {
	column := NewColumn(name, ColumnType{Base: ColText}, len(values))
	codes, seen := View[uint32](column.Data), map[string]uint32{}
	for row, value := range values {
		code, ok := seen[value]
		if !ok {
			code = uint32(len(column.Dict))
			seen[value] = code
			column.Dict = append(column.Dict, value)
		}
		codes[row] = code
	}
	return column
}

// Len returns the number of rows, or 0 for a column of an unsupported type, which stores none.
func (c *Column) Len() int {
	if c.Type.Size() == 0 {
		return 0
	}
	return len(c.Data) / c.Type.Size()
}

// IsNull reports whether a row has no value. No row of an unsupported column has one.
func (c *Column) IsNull(row int) bool {
	return c.Type.Base == ColUnsupported || c.Null != nil && c.Null[row]
}
