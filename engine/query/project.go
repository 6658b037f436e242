package query

import "vitrine/engine/data"

// project computes terms for some items of a list, into a new table.
func (r *run) project(s *scan, list rowList, items span, names []string, terms []*term, step string) (*Table, error) {
	var layout rowLayout
	columns := make([]*column, len(terms))
	for i, t := range terms {
		columns[i] = r.resultColumn(t, &layout)
	}
	rows, err := r.clearedStore(items.rows(), layout)
	if err != nil {
		return nil, err
	}
	table := r.newTable(rows, names, columns)
	if r.dry {
		return table, nil
	}
	k := newKernel(s.root, "query/each.glsl")
	k.block("void visit(uint item)", func() {
		list.pickRow(k)
		at := k.writableAt(rows, written, k.declare("uint", "item - %s", k.uint(items.first)))
		var copied []*term
		var copies []*column
		byLoop := copiesByLoop(terms, s.root.table.Rows)
		for i, t := range terms {
			if byLoop && t.isStored() {
				copied, copies = append(copied, t), append(copies, columns[i])
			} else {
				writeColumn(k, at, columns[i], t)
			}
		}
		copyColumns(k, at, copies, copied)
	})
	if err := r.visitItems(k, list, items, rows, step); err != nil {
		table.Release()
		return nil, err
	}
	return table, nil
}

// fetchItems is project for a few items that the host needs.
func (r *run) fetchItems(s *scan, list rowList, items span, terms []*term, step string) (*data.Table, error) {
	table, err := r.project(s, list, items, make([]string, len(terms)), terms, step)
	if err != nil {
		return nil, err
	}
	defer table.Release()
	return table.ReadAll(r.ctx)
}

func (r *run) resultColumn(t *term, layout *rowLayout) *column {
	c := r.newColumn(t.facts, nil)
	if t.nullable {
		c.nulls = layout.add(fullField(repBool))
	}
	for _, part := range t.parts {
		component := r.newColumn(part.facts, layout.add(fullField(part.rep)))
		component.nullable, component.nulls = c.nullable, c.nulls
		c.parts = append(c.parts, component)
	}
	if t.parts == nil {
		c.values = layout.add(resultField(t))
	}
	return c
}

// resultField is as wide as the field that a term comes from, but at least a word, which a thread can write alone.
func resultField(t *term) field {
	if t.isStored() {
		if f, _ := t.source.column.values.(field); f.bits >= 32 {
			return f
		}
	}
	return fullField(t.rep)
}

func writeColumn(k *kernel, at place, c *column, t *term) {
	parts := t.parts
	if parts == nil {
		parts = []*term{t}
	}
	var nulls []string
	for i, part := range parts {
		v := k.eval(part)
		c.scalars()[i].values.(field).write(k, at, v.v) //nolint:forcetypeassert // resultColumn made it
		nulls = append(nulls, v.null)
	}
	if stored, nullable := c.nulls.(field); nullable {
		stored.write(k, at, k.anyOf(nulls...))
	}
}

// pickRow sets the variable row from the variable item.
func (list rowList) pickRow(k *kernel) {
	switch {
	case list.order != nil:
		k.functions.WriteString("uniform uvec2 spanRows;\n")
		k.line("uint row = uint(%s);", list.order.row.load(k.at(list.order.store, ordered, "item")))
		k.line("if (row < spanRows.x || row >= spanRows.y) return;")
	case list.selected:
		k.include("query/selected.glsl")
		k.loops += 64
		k.functions.WriteString("uniform uint firstItem;\n")
		k.line("uint row = selectedRow(item - firstItem);")
	default:
		k.line("uint row = item;")
	}
}

func (r *run) visitItems(k *kernel, list rowList, items span, output *store, step string) error {
	// A GPU merges the writes of neighbouring threads; llvmpipe gains more by finding runs of rows in one go.
	itemsEach := 1
	if r.dev.Info.Software && list.selected {
		itemsEach = min(max(softwareLoops/(k.loops+1), 1), 32)
	}
	k.define("ITEMS_EACH", itemsEach)
	l, err := r.prepare(k, itemsEach, step)
	if err != nil {
		return err
	}
	for _, part := range list.parts {
		l.aim(scanned, part.rows.first)
		l.args["spanRows"], l.args["firstItem"] = [2]int{part.rows.first, part.rows.end}, part.items.first
		l.args["Selection"], l.args["spanFirst"] = part.selection, part.rows.first
		l.args["spanTiles"] = (part.rows.rows() + tileRows - 1) / tileRows
		pieces := output.cut(items.first, part.items.clip(items))
		if list.order != nil {
			pieces = list.order.store.cut(0, pieces...)
		}
		for _, piece := range pieces {
			l.aim(ordered, piece.first)
			l.aim(written, piece.first-items.first)
			if err := l.dispatch(piece, eachGroup*itemsEach, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
