package query

import "fmt"

// Code for each column runs fastest, but a column takes llvmpipe as long to compile as to copy for many rows,
// and each further one longer. So plain columns are copied by a loop where they are many for the rows.
const (
	fewColumns, manyColumns = 6, 32
	manyRows                = 1 << 18
)

// isStored reports whether a term is a column that lies in memory.
func (t *term) isStored() bool {
	if t.source == nil {
		return false
	}
	_, stored := t.source.column.scalars()[0].values.(field)
	return stored
}

func copiesByLoop(terms []*term, rows int) bool {
	stored := 0
	for _, t := range terms {
		stored += flag(t.isStored())
	}
	return stored > manyColumns || stored > fewColumns && rows < manyRows
}

// copyList is the fields that copy.glsl takes from one place.
type copyList struct {
	from    place
	link    *link
	entries []uint32
}

func (l *copyList) add(from, to accessor, isNullFlag bool) {
	source, _ := from.(field) // a column without nulls has no bits for them
	target, _ := to.(field)
	form := source.bits | flag(source.signed)<<8 | flag(isNullFlag)<<9
	l.entries = append(l.entries, uint32(source.offset), uint32(target.offset), uint32(form))
}

// copyColumns writes the code that copies stored terms to the columns that resultColumn made for them.
func copyColumns(k *kernel, to place, columns []*column, terms []*term) {
	var lists []*copyList
	byPlace := map[[2]any]*copyList{}
	for i, t := range terms {
		l := t.source.link
		for n, part := range t.source.column.scalars() {
			from, stored := l.placeOf(k, part)
			list := byPlace[[2]any{l, from}]
			if list == nil {
				list = &copyList{from: from, link: l}
				lists, byPlace[[2]any{l, from}] = append(lists, list), list
			}
			list.add(stored.values, columns[i].scalars()[n].values, false)
			if n == 0 && t.nullable {
				list.add(stored.nulls, columns[i].nulls, true)
			}
		}
	}
	for _, list := range lists {
		name, fields, missing := k.name(), len(list.entries)/3, never
		fmt.Fprintf(&k.functions, "#define COPY copy_%s\n#define FROM %s\n#define TO %s\n#include \"query/copy.glsl#%d\"\n",
			name, list.from.words, to.words, k.names)
		if list.link.left {
			missing = list.link.missing(k)
		}
		k.loops += 6 * fields
		k.line("copy_%s(%s, %s, %s, %s.z, %s, %s.z, %s);",
			name, k.lookup(list.entries), k.uint(fields), list.from.index, list.from.chunk, to.index, to.chunk, missing)
	}
}
