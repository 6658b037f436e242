package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"vitrine/engine/data"
	"vitrine/panels/kit/tables"
)

// link is a look-up from a column of the query's table into a table's unique key.
type link struct {
	column string
	table  string
	key    string // or rowIndex
}

const rowIndex = "rowid"

// suggestLinks finds the columns whose values are mostly keys of a table. Any small integers are,
// so integers must also be named like a reference or spread over most of the keys.
func suggestLinks(ctx context.Context, from *tables.Entry, targets []*tables.Entry) ([]link, error) {
	const mostRows = 20_000_000 // beyond it, telling whether a column is unique takes too long for a hint
	if from.Data == nil {
		return nil, nil
	}
	best := map[[2]string]scored{}
	for _, target := range targets {
		if target.Data == nil || target.Rows > mostRows || target.Rows == 0 {
			continue
		}
		for _, key := range keysOf(target) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, column := range from.Data.Columns {
				candidate, pair := link{column.Name, target.Name, key.name}, [2]string{column.Name, target.Name}
				if score := key.fit(column, candidate, target == from); score > best[pair].score {
					best[pair] = scored{candidate, score}
				}
			}
		}
	}
	var found []scored
	for _, column := range from.Data.Columns {
		for _, target := range targets {
			if s, ok := best[[2]string{column.Name, target.Name}]; ok {
				found = append(found, s)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	links := make([]link, len(found))
	for i, s := range found {
		links[i] = s.link
	}
	return links, nil
}

type scored struct {
	link
	score float64
}

// uniqueKey is a column whose values tell its table's rows apart.
type uniqueKey struct {
	name        string
	texts       map[string]bool
	integers    map[int64]bool // nil for the row index
	least, most int64
}

func keysOf(table *tables.Entry) (keys []uniqueKey) {
	for _, column := range table.Data.Columns {
		switch {
		case column.Type.Base == data.ColText && len(column.Dict) >= table.Rows:
			key := uniqueKey{name: column.Name, texts: map[string]bool{}}
			for _, text := range column.Dict {
				key.texts[text] = true
			}
			keys = append(keys, key)
		case isSmallInteger(column.Type):
			if key, unique := integerKey(column); unique {
				keys = append(keys, key)
			}
		}
	}
	return append(keys, uniqueKey{name: rowIndex, most: int64(table.Rows - 1)})
}

func isSmallInteger(typ data.ColumnType) bool { return typ.IsInteger() && typ.Size() <= 8 }

func integerKey(column *data.Column) (key uniqueKey, unique bool) {
	key = uniqueKey{name: column.Name, integers: map[int64]bool{}, least: column.Int(0), most: column.Int(0)}
	for row := range column.Len() {
		value := column.Int(row)
		if column.IsNull(row) || key.integers[value] {
			return key, false
		}
		key.integers[value], key.least, key.most = true, min(key.least, value), max(key.most, value)
	}
	return key, true
}

// fit scores a column as a reference to the key; 0 is none.
func (k uniqueKey) fit(column *data.Column, l link, ownTable bool) float64 {
	isText := k.texts != nil
	if isText != (column.Type.Base == data.ColText) || !isText && !isSmallInteger(column.Type) || ownTable && l.column == l.key {
		return 0
	}
	var tried, found, reach float64
	for _, row := range tables.SampleRows(column.Len(), 1000) {
		if column.IsNull(row) {
			continue
		}
		value := column.Int(row)
		if tried++; isText && k.texts[column.Dict[value]] || k.integers[value] || l.key == rowIndex && value >= 0 && value <= k.most {
			found, reach = found+1, max(reach, (float64(value)-float64(k.least))/(float64(k.most)-float64(k.least)+1))
		}
	}
	named := namedLikeReference(l)
	if found == 0 || found < tried/2 || !isText && !named && (ownTable || reach < 0.5 || found < 0.95*tried) {
		return 0
	}
	if named {
		return 1 + found/tried
	}
	return found / tried
}

func namedLikeReference(l link) bool {
	column, key, thing := strings.ToLower(l.column), strings.ToLower(l.key), strings.TrimSuffix(strings.ToLower(l.table), "s")
	stem := strings.TrimRight(strings.TrimSuffix(column, key), "_ ") // cust of cust_id
	return column == key || len(stem) >= 3 && strings.HasPrefix(thing, stem) || strings.Contains(column, thing) || strings.HasSuffix(column, "_"+key)
}
