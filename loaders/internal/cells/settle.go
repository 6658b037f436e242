package cells

import (
	"fmt"
	"slices"

	"vitrine/engine/data"
	"vitrine/loaders"
)

// Settle has feed add all blocks to the chosen ones of a file's columns, again to those that turn out stale (in their order), until each
// has one reading. Where 1,234 or 01/02/2024 leaves two, the other columns are read too, and decide. Failing that, 1.234 has a decimal point
// if pointIsUsual, and the user is asked about the rest.
func Settle(chosen, all []*Column, opts loaders.Options, pointIsUsual bool, feed func(pending []*Column) error) error {
	for read, pending := chosen, chosen; ; {
		if err := feed(pending); err != nil {
			return err
		}
		if pending = stale(read); len(pending) > 0 {
			continue
		}
		if len(read) < len(all) && slices.ContainsFunc(chosen, func(c *Column) bool { return c.twofold() != "" }) {
			read, pending = all, slices.DeleteFunc(slices.Clone(all), func(c *Column) bool { return slices.Contains(chosen, c) })
			continue
		}
		if err := decide(chosen, read, opts, pointIsUsual); err != nil {
			return err
		}
		if pending = stale(read); len(pending) == 0 {
			return nil
		}
	}
}

// Alone returns a settled column that has no others beside it.
func Alone(name string, opts loaders.Options, feed func(*Column) error) (*Column, error) {
	column, err := NewColumn(name, opts)
	if err != nil {
		return nil, err
	}
	all := []*Column{column}
	return column, Settle(all, all, opts, true, func([]*Column) error { return feed(column) })
}

func stale(all []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(all), func(c *Column) bool { return !c.Stale() })
}

func decide(chosen, all []*Column, opts loaders.Options, pointIsUsual bool) error {
	proven := map[string]bool{}
	for _, c := range all {
		if best := c.best(); best != asText && !c.isPossible(rivalOf(best)) {
			proven[readings[best].value] = true
		}
	}
	for _, c := range chosen {
		text := c.twofold()
		if text == "" {
			continue
		}
		best, rival := c.best(), rivalOf(c.best())
		forBest, forRival := proven[readings[best].value], proven[readings[rival].value]
		_, isPlain := plainFloat(text)
		switch {
		case forRival && !forBest:
			c.ruleOut(best)
		case forBest && !forRival, isPlain && pointIsUsual:
			c.ruleOut(rival)
		default:
			return &loaders.ChoiceError{
				Cause:   fmt.Sprintf("%q in column %q can be read in two ways", text, c.Name),
				Option:  readings[best].option,
				Choices: []loaders.Choice{readings[best].choice(text, opts), readings[rival].choice(text, opts)},
			}
		}
	}
	return nil
}

func (r reading) choice(text string, opts loaders.Options) loaders.Choice {
	if r.option == optionDecimal {
		opts.Decimal = r.value
	} else {
		opts.DateOrder = r.value
	}
	value, _ := r.read(text)
	shown := data.Column{Type: r.typ, Data: data.Bytes([]cell{value})}
	return loaders.Choice{Value: r.value, Detail: shown.Text(0), Options: opts}
}

// ReaderFor returns the type that fits a sample of a column, and a function that reads further cells in the same way,
// for a caller that cannot go back. The function gives the stored integer, or the bits of a float.
func ReaderFor(name string, sample []string, opts loaders.Options) (data.ColumnType, func(string) (uint64, bool), error) {
	column, err := Alone(name, opts, func(c *Column) error { return c.Add(0, sample) })
	if err != nil || column.best() == asText {
		return data.ColumnType{Base: data.ColText}, nil, err
	}
	r := readings[column.best()]
	return r.typ, func(text string) (uint64, bool) {
		value, ok := r.read(text)
		return value.Lo, ok
	}, nil
}
