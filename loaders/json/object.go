package json

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"vitrine/internal/memory"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/content"
)

// member is a name, in its quotes, and a value, both where they lie in valid text. The items of an array have no names.
type member struct{ name, value []byte }

// parts yields the members or the items of a value, and none for a plain one.
func (m member) parts() iter.Seq[member] {
	return func(yield func(member) bool) {
		for c := m.cursor(); c.next(); {
			if !yield(c.member) {
				return
			}
		}
	}
}

// cursor steps through the parts of a value.
type cursor struct {
	member
	text    []byte
	decoder *jsontext.Decoder
}

func (m member) cursor() *cursor {
	c := &cursor{text: m.value, decoder: decoderOf(m.value)}
	_, _ = c.decoder.ReadToken() // A plain value has nothing after it.
	return c
}

func (c *cursor) next() bool {
	read := func() []byte {
		value, _ := c.decoder.ReadValue() // It fails at the closing bracket.
		return c.text[int(c.decoder.InputOffset())-len(value) : c.decoder.InputOffset()]
	}
	if bytes.HasPrefix(c.text, []byte("{")) {
		if c.name = read(); len(c.name) == 0 {
			return false
		}
	}
	c.value = read()
	return len(c.value) > 0
}

func (m member) key() string { return unquote(string(m.name)) }

func named(members []member, key string) member {
	if i := slices.IndexFunc(members, func(m member) bool { return m.key() == key }); i >= 0 {
		return members[i]
	}
	return member{}
}

var errNoTable = errors.New("this JSON holds no table; save an array of objects, one object a line, or an object of columns")

// unwrap returns the array of records that a file of one object holds, and nil for any other file.
func unwrap(ctx context.Context, src *loaders.Source, opts loaders.Options) ([]byte, error) {
	text, err := readAll(ctx, src, opts)
	if err != nil {
		return nil, err
	}
	outer, isOne := membersOf(text)
	if !isOne {
		outer, isOne = membersOf(mend(content.AsString(text)))
	}
	if !isOne {
		return nil, nil // it has more objects, or a fault that reading it as records will name
	}
	return recordsIn(outer, opts)
}

// membersOf reports false unless the text is one valid object.
func membersOf(text []byte) (members []member, isOne bool) {
	c := member{value: bytes.TrimSpace(text)}.cursor()
	for c.next() {
		members = append(members, c.member)
	}
	_, err := c.decoder.ReadToken()
	return members, err == nil && c.decoder.StackDepth() == 0 && int(c.decoder.InputOffset()) == len(c.text)
}

func readAll(ctx context.Context, src *loaders.Source, opts loaders.Options) ([]byte, error) {
	stream, err := content.OpenText(ctx, src, opts.Encoding)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	text := &bytes.Buffer{}
	for step := src.Size + 1; err == nil; step = int64(text.Len()) {
		const copies = 3 // the text, its records, and their columns
		if err := memory.Check(copies * float64(step)); err != nil {
			return nil, fmt.Errorf("%w; save it with one object a line, as .jsonl", err)
		}
		text = bytes.NewBuffer(append(memory.Allocate(int64(text.Len()) + step + bytes.MinRead)[:0], text.Bytes()...))
		_, err = io.CopyN(text, stream, step)
	}
	if errors.Is(err, io.EOF) {
		return text.Bytes(), nil
	}
	return nil, content.Unreadable(err)
}

var startsWithObject = regexp.MustCompile(`^\[\s*\{`)

func recordsIn(outer []member, opts loaders.Options) ([]byte, error) {
	lists := slices.DeleteFunc(slices.Clone(outer), func(m member) bool { return !startsWithObject.Match(m.value) })
	if chosen := named(lists, opts.Array); opts.Array != "" && chosen.value != nil {
		return chosen.value, nil
	}
	switch {
	case len(lists) == 1 && opts.Array == "":
		if len(outer) > 1 {
			if records, err := fromColumns(outer); err == nil { // the list is one of several columns, all as long
				return records, nil
			}
		}
		return lists[0].value, nil
	case len(lists) > 0:
		choice := &loaders.ChoiceError{Cause: "it holds several lists of records", Option: "array"}
		if opts.Array != "" {
			choice.Cause = fmt.Sprintf("it holds no list of records named %q", opts.Array)
		}
		for _, list := range lists {
			opts.Array = list.key()
			choice.Choices = append(choice.Choices, loaders.Choice{Value: opts.Array, Detail: "records", Options: opts})
		}
		return nil, choice
	case named(outer, "columns").value != nil && named(outer, "data").value != nil:
		return fromRows(outer)
	}
	return fromColumns(outer)
}

// spelling is an array of records as it is written.
type spelling []byte

func newSpelling(source []member) spelling {
	size := 0
	for _, m := range source {
		size += len(m.value)
	}
	return append(memory.Allocate(2 * int64(size))[:0], "[{"...) // what is not written takes no memory
}

func (s spelling) with(name, value []byte) spelling {
	if s[len(s)-1] != '{' {
		s = append(s, ',')
	}
	return append(append(append(s, name...), ':'), value...)
}

func (s spelling) nextRecord() spelling { return append(s, "},\n{"...) }

func (s spelling) finish() ([]byte, error) {
	if records, some := bytes.CutSuffix(s, []byte(",\n{")); some {
		return append(records, ']'), nil
	}
	return nil, errNoTable
}

// indexName names the labels that pandas gives rows, apart from the columns.
func indexName(names []member) []byte {
	key := "index"
	for named(names, key).name != nil {
		key += "_"
	}
	return []byte(`"` + key + `"`)
}

// fromRows reads {"columns": [...], "data": [[...], ...]}, which is pandas' split form.
func fromRows(outer []member) ([]byte, error) {
	var names []member
	for item := range named(outer, "columns").parts() {
		if item.value[0] != '"' {
			item.value, _ = jsontext.AppendQuote(nil, item.value) // pandas numbers columns that have no names
		}
		names = append(names, member{name: item.value})
	}
	text, index, label := newSpelling(outer), named(outer, "index").cursor(), indexName(names)
	for row := range named(outer, "data").parts() {
		if index.next() {
			text = text.with(label, index.value)
		}
		items := slices.Collect(row.parts())
		if row.value[0] != '[' || len(items) != len(names) {
			return nil, errNoTable
		}
		for i, item := range items {
			text = text.with(names[i].name, item.value)
		}
		text = text.nextRecord()
	}
	return text.finish()
}

// fromColumns reads an object of arrays of one length or, as pandas writes by default, of objects by row number.
func fromColumns(outer []member) ([]byte, error) {
	if len(outer) > mostKeys {
		return nil, errNoTable
	}
	var columns []*cursor
	for _, m := range outer {
		columns = append(columns, m.cursor())
	}
	for text, label, first := newSpelling(outer), indexName(outer), columns[0]; ; text = text.nextRecord() {
		more := first.next()
		if more && first.name != nil {
			// Under other names than numbers, the inner objects could as well be the rows.
			if _, isNumber := cells.Integer(first.key()); !isNumber {
				return nil, errNoTable
			}
			text = text.with(label, first.name)
		}
		for i, column := range columns {
			if i > 0 && column.next() != more || !bytes.Equal(column.name, first.name) {
				return nil, errNoTable
			} else if more {
				text = text.with(outer[i].name, column.value)
			}
		}
		if !more {
			return text.finish()
		}
	}
}
