package query

import (
	"slices"

	"vitrine/engine"
	"vitrine/engine/data"
)

// The sizes of selection.glsl and each.glsl.
const (
	tileWords = 256
	tileRows  = 32 * tileWords
	eachGroup = 256
)

// scan is the rows of a table that pass some conditions.
type scan struct {
	root   *link
	beside *store // looked-up columns, if any were copied
	filter []*term
}

// spans cuts the rows so that each piece lies in one chunk of the table and of what is beside it.
func (s *scan) spans() []span {
	rows := s.root.table.store
	return s.beside.cut(0, rows.cut(0, span{0, rows.rows})...)
}

// rowList is some rows of a scan, in some order.
type rowList struct {
	count int
	parts []listPart
	// Both are false if the list has all rows, in order.
	selected bool
	order    *sorted
}

// listPart says that some items of a list are rows of a span, or for a sorted list that they may be.
type listPart struct {
	items, rows span
	selection   *engine.Buffer
}

// selectRows lists the rows that pass, in order. Only a count for each tile comes to the host.
func (r *run) selectRows(s *scan, step string) (list rowList, err error) {
	if list.selected = len(s.filter) > 0; !list.selected {
		for _, rows := range s.spans() {
			list.parts = append(list.parts, listPart{items: rows, rows: rows})
		}
		list.count = s.root.table.Rows
		return list, nil
	}
	if list.parts, err = r.mark(s, step); err != nil {
		return list, err
	}
	downloads := make([]engine.Download, len(list.parts))
	for i, part := range list.parts {
		tiles := engine.Groups(part.rows.rows(), tileRows)
		downloads[i] = engine.Download{From: part.selection.Slice(8*tileWords*tiles, 4*tiles), Into: data.Bytes(make([]uint32, tiles))}
	}
	if err := r.dev.Download(downloads...); err != nil {
		return list, err
	}
	for i, download := range downloads {
		passed := int(runningCounts(data.View[uint32](download.Into)))
		list.parts[i].items = span{list.count, list.count + passed}
		list.count += passed
		if err := download.From.Write(download.Into); err != nil {
			return list, err
		}
	}
	return list, nil
}

// runningCounts replaces each count by the sum of those before it, and returns the sum of all.
func runningCounts(counts []uint32) (total uint32) {
	for i, count := range counts {
		counts[i], total = total, total+count
	}
	return total
}

// shortScreen is a number of variables that compiles quickly even eight times over.
const shortScreen = 16

// mark makes a selection for each span.
func (r *run) mark(s *scan, step string) (parts []listPart, err error) {
	k := newKernel(s.root, "query/filter.glsl")
	k.define("SOFTWARE", r.dev.Info.Software)
	k.define("THREADS", r.markThreads(s.root.table.Rows))
	screening := screening(s.filter)
	k.define("HAS_KEEP", flag(screening < len(s.filter)))
	predicate := func(name string, conditions []*term) {
		k.block("bool "+name+"(uint row)", func() {
			k.require(conditions, "return false")
			k.line("return true;")
		})
	}
	predicate("screen", s.filter[:screening])
	// A GPU waits less for memory if a short screen is written out for several rows.
	k.define("ABREAST", flag(!r.dev.Info.Software && k.loops == 0 && k.names <= shortScreen))
	predicate("keep", s.filter[screening:])
	l, err := r.prepare(k, 32, step)
	if err != nil {
		return nil, err
	}
	for _, rows := range s.spans() {
		tiles := engine.Groups(rows.rows(), tileRows)
		selection, err := r.scratch(4 * (2*tileWords + 1) * tiles)
		if err != nil {
			return nil, err
		}
		l.aim(scanned, rows.first)
		l.args["Selection"], l.args["spanFirst"], l.args["spanTiles"] = selection, rows.first, tiles
		if err := l.dispatch(span{0, rows.rows()}, tileRows, nil); err != nil {
			return nil, err
		}
		parts = append(parts, listPart{rows: rows, selection: selection})
	}
	return parts, nil
}

// screening counts the first conditions that read nothing more than the very first.
func screening(conditions []*term) int {
	unread := func(from read) bool { return !slices.Contains(conditions[0].reads, from) }
	for i, c := range conditions {
		if slices.ContainsFunc(c.reads, unread) {
			return i
		}
	}
	return len(conditions)
}

// markThreads gives a tile more threads where there are too few tiles to keep a GPU busy.
func (r *run) markThreads(rows int) int {
	const manyTiles = 1024
	if r.dev.Info.Software || rows > manyTiles*tileRows {
		return tileWords
	}
	return 4 * tileWords
}

func flag(on bool) int {
	if on {
		return 1
	}
	return 0
}

// condition is one of those that WHERE joins by AND.
type condition struct {
	*term
	text string
}

// pushRatio is how many times as many rows must look up a table for its conditions to be worked out ahead.
const pushRatio = 4

// arrange orders the conditions of a scan. Those on a small looked-up table alone are worked out once for each of its
// rows, into a mask that stays in the cache. Those that can fail come last, when rows without a match are gone.
func (r *run) arrange(s *scan, conditions []condition, lookups []*lookup, spareBindings int) error {
	var matches, fallible []*term
	for _, look := range lookups {
		if look.left {
			continue
		}
		own := func(c condition) bool {
			elsewhere := func(from read) bool { return from.link != look.link || look.copies[from.column] != nil }
			return !c.fallible && len(c.reads) > 0 && !slices.ContainsFunc(c.reads, elsewhere)
		}
		first := slices.IndexFunc(conditions, own)
		small := look.table.Rows > 0 && look.table.Rows*pushRatio <= s.root.table.Rows
		if first < 0 || spareBindings == 0 || !small {
			if !look.total {
				matches = append(matches, look.matches())
			}
			continue
		}
		spareBindings--
		mask, err := r.maskOf(look.link, slices.DeleteFunc(slices.Clone(conditions), func(c condition) bool { return !own(c) }))
		if err != nil {
			return err
		}
		conditions = slices.Insert(slices.DeleteFunc(conditions, own), first, condition{term: mask})
	}
	for _, c := range conditions {
		if c.fallible {
			fallible = append(fallible, c.term)
		} else {
			s.filter = append(s.filter, c.term)
		}
	}
	s.filter = slices.Concat(s.filter, matches, fallible)
	return nil
}

// maskOf returns whether the row that a link finds passes the conditions.
func (r *run) maskOf(l *link, conditions []condition) (*term, error) {
	ahead := &scan{root: l}
	for _, c := range conditions {
		ahead.filter = append(ahead.filter, c.term)
	}
	parts, err := r.mark(ahead, "Mark the rows of "+QuoteName(l.label)+" where "+describe(conditions))
	if err != nil {
		return nil, err
	}
	mask := &store{}
	mask.add(parts[0].selection, l.table.Rows)
	return &term{facts: conditionFacts, reads: []read{{link: l}}, emit: func(k *kernel) value {
		row := l.row(k)
		return value{k.declare("bool", "%s", fullField(repBool).load(k.at(mask, linked, row.v))), row.null}
	}}, nil
}

func describe(conditions []condition) (text string) {
	for i, c := range conditions {
		text += [...]string{"", " AND "}[min(i, 1)] + c.text
	}
	return text
}
