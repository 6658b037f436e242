package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"text/tabwriter"

	"vitrine/engine/data"
)

// report is the outcome of a command: named values, in order.
type report []data.Field

// print writes the report as one line of JSON, or as a list for people.
func (r report) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(r)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, field := range r {
		text, isText := field.Value.(string)
		if !isText {
			encoded, err := json.Marshal(finite(field.Value))
			if err != nil {
				return err
			}
			text = string(encoded)
		}
		fmt.Fprintf(table, "%s\t%s\n", field.Name, text)
	}
	return table.Flush()
}

// MarshalJSON keeps the order of the fields.
func (r report) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(r))
	for i, field := range r {
		value, err := json.Marshal(finite(field.Value))
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", field.Name, value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// finite replaces NaN and the infinities, which JSON lacks, by texts, also inside lists.
func finite(value any) any {
	if _, spellsItself := value.(json.Marshaler); spellsItself {
		return value
	}
	switch v := reflect.ValueOf(value); {
	case v.CanFloat() && math.IsNaN(v.Float()):
		return "NaN"
	case v.CanFloat() && math.IsInf(v.Float(), 1):
		return "Infinity"
	case v.CanFloat() && math.IsInf(v.Float(), -1):
		return "-Infinity"
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice && !v.IsNil():
		list := make([]any, v.Len())
		for i := range list {
			list[i] = finite(v.Index(i).Interface())
		}
		return list
	}
	return value
}
