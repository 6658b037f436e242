package json

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"

	"vitrine/internal/memory"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
)

// member is a name and its value. An object is a list of them, as the order of columns matters.
type member struct {
	name  string
	value json.RawMessage
}

type object []member

// decode reads one object, or an array as the object whose names are its indexes.
func decode(decoder *json.Decoder) (members object, isArray bool, err error) {
	start, err := decoder.Token()
	if isArray = start == json.Delim('['); err != nil || !isArray && start != json.Delim('{') {
		return nil, false, errNoTable
	}
	for decoder.More() {
		m := member{name: strconv.Itoa(len(members))}
		if !isArray {
			name, err := decoder.Token()
			if err != nil {
				return nil, false, err
			}
			m.name, _ = name.(string)
		}
		if err := decoder.Decode(&m.value); err != nil {
			return nil, false, err
		}
		members = append(members, m)
	}
	_, err = decoder.Token()
	return members, isArray, err
}

// parts returns the members or the items of a value, and none for a plain one.
func (m member) parts() (parts object, isArray bool) {
	parts, isArray, _ = decode(json.NewDecoder(bytes.NewReader(m.value))) // It was decoded once already.
	return parts, isArray
}

func (o object) names() []string {
	names := make([]string, len(o))
	for i, m := range o {
		names[i] = m.name
	}
	return names
}

func (o object) get(name string) member {
	if i := slices.IndexFunc(o, func(m member) bool { return m.name == name }); i >= 0 {
		return o[i]
	}
	return member{}
}

var errNoTable = errors.New("this JSON holds no table; save an array of objects, one object a line, or an object of columns")

// unwrap rewrites a file that is one object as the array of records that it holds. It leaves any other file for DuckDB to judge.
func unwrap(path string, opts loaders.Options) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const copies = 4 // the decoder's buffer as it grows, the members, and the records
	if stat, err := file.Stat(); err != nil {
		return err
	} else if err := memory.Check(copies * float64(stat.Size())); err != nil {
		return fmt.Errorf("%w; save it with one object a line, as .jsonl", err)
	}
	decoder := json.NewDecoder(file)
	outer, _, malformed := decode(decoder)
	if malformed != nil || decoder.More() {
		return nil // DuckDB says where the fault is
	}
	records, err := recordsIn(outer, opts)
	if err != nil {
		return err
	}
	return os.WriteFile(path, records, 0o600)
}

var startsWithObject = regexp.MustCompile(`^\[\s*\{`)

func recordsIn(outer object, opts loaders.Options) ([]byte, error) {
	lists := slices.DeleteFunc(slices.Clone(outer), func(m member) bool { return !startsWithObject.Match(m.value) })
	if chosen := lists.get(opts.Array); opts.Array != "" && chosen.value != nil {
		return chosen.value, nil
	}
	switch {
	case len(lists) == 1 && opts.Array == "":
		return lists[0].value, nil
	case len(lists) > 0:
		choice := &loaders.ChoiceError{Cause: "it holds several lists of records", Option: "array"}
		if opts.Array != "" {
			choice.Cause = fmt.Sprintf("it holds no list of records named %q", opts.Array)
		}
		for _, list := range lists {
			opts.Array = list.name
			choice.Choices = append(choice.Choices, loaders.Choice{Value: list.name, Detail: "records", Options: opts})
		}
		return nil, choice
	case outer.get("columns").value != nil && outer.get("data").value != nil:
		return fromRows(outer)
	}
	return fromColumns(outer)
}

// fromRows reads {"columns": [...], "data": [[...], ...]}, which is pandas' split form.
func fromRows(outer object) ([]byte, error) {
	var names []string
	var rows [][]json.RawMessage
	if json.Unmarshal(outer.get("columns").value, &names) != nil || json.Unmarshal(outer.get("data").value, &rows) != nil ||
		slices.ContainsFunc(rows, func(row []json.RawMessage) bool { return len(row) != len(names) }) {
		return nil, errNoTable
	}
	cell := func(row, column int) json.RawMessage { return rows[row][column] }
	if index, _ := outer.get("index").parts(); len(index) == len(rows) {
		return spell(append([]string{"index"}, names...), len(rows), func(row, column int) json.RawMessage {
			if column == 0 {
				return index[row].value
			}
			return cell(row, column-1)
		}), nil
	}
	return spell(names, len(rows), cell), nil
}

// fromColumns reads an object of arrays of one length or, as pandas writes by default, of objects by row number.
func fromColumns(outer object) ([]byte, error) {
	columns := make([]object, len(outer))
	numbered := false
	for i, m := range outer {
		var isArray bool
		columns[i], isArray = m.parts()
		numbered = numbered || !isArray
		if !slices.EqualFunc(columns[i], columns[0], func(a, b member) bool { return a.name == b.name }) {
			return nil, errNoTable
		}
	}
	// Under other names than numbers, the inner objects could as well be the rows.
	if len(columns) == 0 || len(columns[0]) == 0 || slices.ContainsFunc(columns[0], func(m member) bool { _, ok := cells.Integer(m.name); return !ok }) {
		return nil, errNoTable
	}
	names := outer.names()
	if numbered {
		index := slices.Clone(columns[0])
		for i := range index {
			index[i].value = quoted(index[i].name)
		}
		names, columns = append([]string{"index"}, names...), append([]object{index}, columns...)
	}
	return spell(names, len(columns[0]), func(row, column int) json.RawMessage { return columns[column][row].value }), nil
}

func quoted(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // A string always can be.
	return encoded
}

// spell writes an array of records.
func spell(names []string, rows int, cell func(row, column int) json.RawMessage) []byte {
	keys := make([]json.RawMessage, len(names))
	for i, name := range names {
		keys[i] = append(quoted(name), ':')
	}
	text := []byte{'['}
	for row := range rows {
		text = append(text, '{')
		for column, key := range keys {
			text = append(append(append(text, key...), cell(row, column)...), ',')
		}
		text = append(bytes.TrimSuffix(text, []byte{','}), '}', ',')
	}
	return append(bytes.TrimSuffix(text, []byte{','}), ']')
}
