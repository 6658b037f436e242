package query

import (
	"fmt"
	"slices"
	"strings"
)

// fixedBindings are those that any kernel may need: the scanned table, what lies beside it, lookups, status,
// a selection or an order, and the output. Look-ups and their masks share the rest.
const fixedBindings = 6

// keptLookups is looked-up columns that the session keeps beside the rows that look them up.
type keptLookups struct {
	signature string
	rows      *store // nil while they have been asked for only once
	sources   map[*store]bool
}

const (
	maxKept     = 4
	minKeptRows = 1 << 16
)

func (s *Session) forget(stale func(*keptLookups) bool) {
	if i := slices.IndexFunc(s.kept, stale); i >= 0 {
		kept := s.kept[i]
		s.kept = slices.Delete(s.kept, i, i+1)
		if kept.rows != nil {
			kept.rows.release()
		}
		s.forget(stale)
	}
}

// copying is the columns of a link that are put beside the scanned rows.
type copying struct {
	*link
	columns []*column
}

// placeLookups decides which links are read in place. The columns of the others are copied beside the scanned rows:
// where a table has more than one chunk, where bindings run out, and for those of keys that are worth keeping.
// It returns how many bindings are left.
func (r *run) placeLookups(s *scan, links []*link, keys []*term) (spare int, err error) {
	var needed, wished []copying
	bound, free := map[*store]bool{}, r.dev.Limits.StorageBuffers-fixedBindings-max(s.root.table.store.buffers()-1, 0)
	for _, l := range links {
		rows := l.table.store
		if len(rows.chunks) > 1 || !bound[rows] && rows.buffers() > free {
			needed, wished = append(needed, copying{l, l.used}), append(wished, copying{l, l.used})
			continue
		}
		if !bound[rows] {
			bound[rows], free = true, free-rows.buffers()
		}
		grouped := slices.DeleteFunc(slices.Clone(l.used), func(c *column) bool {
			return !slices.ContainsFunc(keys, func(key *term) bool { return slices.Contains(key.reads, read{l, c}) })
		})
		if len(grouped) > 0 {
			wished = append(wished, copying{l, grouped})
		}
	}
	kept := r.keptFor(s, wished)
	if kept != nil {
		needed = wished
	}
	if len(needed) > 0 {
		err = r.copyBeside(s, needed, kept)
	}
	return max(free, 0), err
}

// keptFor returns where to keep these copies if they have been wished for before, and otherwise nil.
func (r *run) keptFor(s *scan, wished []copying) *keptLookups {
	if !r.KeepLookups || len(wished) == 0 || s.root.table.Rows < minKeptRows {
		return nil
	}
	var signature strings.Builder
	sources := map[*store]bool{}
	for _, w := range wished {
		if w.signature == "" {
			return nil
		}
		fmt.Fprint(&signature, w.signature, list(w.columns, func(c *column) string { return fmt.Sprint(c.id) }), ";")
		for _, source := range w.sources {
			sources[source] = true
		}
	}
	if i := slices.IndexFunc(r.kept, func(kept *keptLookups) bool { return kept.signature == signature.String() }); i >= 0 {
		kept := r.kept[i]
		r.kept = append(slices.Delete(r.kept, i, i+1), kept)
		return kept
	}
	if r.kept = append(r.kept, &keptLookups{signature: signature.String(), sources: sources}); len(r.kept) > maxKept {
		oldest := r.kept[0]
		r.forget(func(kept *keptLookups) bool { return kept == oldest })
	}
	return nil
}

// besideLayout is where the copies of one link lie.
type besideLayout struct {
	matched       *field
	values, nulls []*field
}

func (w copying) layOut(row *rowLayout) (fields besideLayout) {
	if !w.total {
		fields.matched = new(row.add(fullField(repBool)))
	}
	for _, c := range w.columns {
		stored, isStored := c.values.(field)
		if !isStored {
			stored = fullField(c.rep)
		}
		var nulls *field
		if c.nulls != nil {
			nulls = new(row.add(fullField(repBool)))
		}
		fields.values, fields.nulls = append(fields.values, new(row.add(stored))), append(fields.nulls, nulls)
	}
	return fields
}

func (r *run) copyBeside(s *scan, copyings []copying, kept *keptLookups) (err error) {
	row := rowLayout{shared: true} // rows that find none are not written
	layouts := make([]besideLayout, len(copyings))
	for i, w := range copyings {
		layouts[i] = w.layOut(&row)
	}
	ready := kept != nil && kept.rows != nil
	if ready {
		s.beside = kept.rows.retain()
		r.note("Use the looked-up keys that were kept")
	} else if s.beside, err = r.clearedStore(s.root.table.Rows, row); err != nil {
		return err
	}
	r.atEnd(s.beside.release)
	for i, w := range copyings {
		if !ready {
			if err := r.copyLink(s, w, layouts[i]); err != nil {
				return err
			}
		}
		w.readFrom(s.beside, layouts[i])
	}
	if !ready && slices.Contains(r.kept, kept) && kept.rows == nil {
		kept.rows = s.beside.retain()
	}
	return nil
}

func (w copying) readFrom(beside *store, fields besideLayout) {
	w.beside, w.copies = beside, map[*column]*column{}
	if fields.matched != nil {
		w.matched = *fields.matched
	}
	for i, c := range w.columns {
		w.copies[c] = &column{values: *fields.values[i]}
		if fields.nulls[i] != nil {
			w.copies[c].nulls = *fields.nulls[i]
		}
	}
}

// copyLink passes over the scanned rows once for each chunk of the link's table.
func (r *run) copyLink(s *scan, w copying, fields besideLayout) error {
	k := newKernel(s.root, "query/each.glsl")
	k.define("ITEMS_EACH", 1)
	k.block("void visit(uint row)", func() {
		k.line("if (%s) return;", w.row(k).null)
		at := k.writableAt(s.beside, scanned, "row")
		if fields.matched != nil {
			fields.matched.write(k, at, "true")
		}
		for i, c := range w.columns {
			v := k.eval(w.term(c))
			fields.values[i].write(k, at, v.v)
			if fields.nulls[i] != nil {
				fields.nulls[i].write(k, at, v.null)
			}
		}
	})
	swept := k.bind(w.table.store, linked)
	l, err := r.prepare(k, 1, "Copy what is looked up in "+w.label+" beside the rows")
	if err != nil {
		return err
	}
	for _, rows := range s.spans() {
		l.aim(scanned, rows.first)
		for _, c := range w.table.store.chunks {
			l.bindChunk(swept, c)
			if err := l.dispatch(rows, eachGroup, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
