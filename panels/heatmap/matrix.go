package heatmap

import (
	"cmp"
	"errors"
	"image"
	"math"
	"slices"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
)

// matrix is a measure by one or two keys. With one, it has a single row and no axis for the rows.
type matrix struct {
	rows, columns *axis
	values        []float64 // row by row; NaN where there is no group, or its measure is null
	title         string
	symmetric     bool
	// The span of the finite values, and the least above zero.
	least, greatest, leastPositive float64
}

func (m *matrix) size() image.Point {
	return image.Pt(len(m.columns.ticks), len(m.values)/max(len(m.columns.ticks), 1))
}

func (m *matrix) at(cell image.Point) float64 { return m.values[cell.Y*len(m.columns.ticks)+cell.X] }

// combiner returns how the measures of two groups make that of both, or nil if they do not.
func combiner(measure query.Expr) func(a, b float64) float64 {
	switch {
	case additive(measure):
		return func(a, b float64) float64 { return a + b }
	case measure.Op == query.OpCall && measure.Name == "min":
		return math.Min
	case measure.Op == query.OpCall && measure.Name == "max":
		return math.Max
	}
	return nil
}

func additive(measure query.Expr) bool {
	return measure.Op == query.OpCall && !measure.Distinct && (measure.Name == "sum" || measure.Name == "count")
}

// newMatrix arranges groups, whose columns are the keys, rows first, and then the measure.
func newMatrix(groups *data.Table, keys []query.Expr, measure query.Expr, s shaping) (m *matrix, err error) {
	values, across := groups.Columns[len(keys)], groups.Columns[len(keys)-1]
	if !values.Type.IsNumber() {
		return nil, errors.New("the measure " + tables.Title(measure) + " is no number, so it has no colour")
	}
	m = &matrix{title: tables.Title(measure)}
	combine := combiner(measure)
	if m.symmetric = s.Symmetric && len(keys) == 2 && combine != nil; m.symmetric && groups.Columns[0].Type.IsNumber() != across.Type.IsNumber() {
		return nil, errors.New("the symmetric form needs two keys of one kind")
	}
	if err := m.makeAxes(groups.Columns[:len(keys)], keys); err != nil {
		return nil, err
	}
	fill := func() { m.fill(groups.Columns[0], across, values, combine) }
	if fill(); s.ByTotal {
		m.sortByTotals()
		fill()
	}
	if additive(measure) {
		m.share(s.Share)
	}
	m.least, m.greatest, m.leastPositive = math.Inf(1), math.Inf(-1), math.Inf(1)
	for _, value := range m.values {
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			if m.least, m.greatest = min(m.least, value), max(m.greatest, value); value > 0 {
				m.leastPositive = min(m.leastPositive, value)
			}
		}
	}
	if m.least > m.greatest {
		m.least, m.greatest = 0, 0
	}
	return m, nil
}

func (m *matrix) makeAxes(columns []*data.Column, keys []query.Expr) (err error) {
	axes := make([]*axis, len(keys))
	for i, key := range keys {
		sources, like := columns[i:i+1], key
		if m.symmetric {
			sources, like = columns, keys[0] // so that both get the same bins
		}
		if axes[i], err = newAxis(like, sources...); err != nil {
			return err
		}
		axes[i].key = key
	}
	if m.columns = axes[len(axes)-1]; len(axes) == 2 {
		m.rows = axes[0]
	}
	return nil
}

func (m *matrix) fill(down, across, values *data.Column, combine func(a, b float64) float64) {
	width, height := len(m.columns.ticks), 1
	if m.rows != nil {
		height = len(m.rows.ticks)
	}
	m.values = slices.Repeat([]float64{math.NaN()}, width*height)
	add := func(x, y int, value float64) {
		if cell := &m.values[y*width+x]; math.IsNaN(*cell) || combine == nil {
			*cell = value
		} else if !math.IsNaN(value) {
			*cell = combine(*cell, value)
		}
	}
	for group := range values.Len() {
		x, y := m.columns.index[identity(across, group)], 0
		if m.rows != nil {
			y = m.rows.index[identity(down, group)]
		}
		if add(x, y, values.Float(group)); m.symmetric && x != y {
			add(y, x, values.Float(group))
		}
	}
}

func (m *matrix) totals() (ofRows, ofColumns []float64) {
	size := m.size()
	ofRows, ofColumns = make([]float64, size.Y), make([]float64, size.X)
	for i, value := range m.values {
		if !math.IsNaN(value) {
			ofRows[i/size.X] += value
			ofColumns[i%size.X] += value
		}
	}
	return ofRows, ofColumns
}

func (m *matrix) sortByTotals() {
	sort := func(a *axis, totals []float64) {
		a.binned = false
		a.order(func(x, y tick) int { return cmp.Compare(totals[a.index[y.identity]], totals[a.index[x.identity]]) })
	}
	ofRows, ofColumns := m.totals()
	if sort(m.columns, ofColumns); m.symmetric {
		sort(m.rows, ofColumns) // the very same sums, so that rounding cannot part the axes
	} else if m.rows != nil {
		sort(m.rows, ofRows)
	}
}

func (m *matrix) share(of string) {
	if of != shareOfRow && of != shareOfColumn {
		return
	}
	ofRows, ofColumns := m.totals()
	for i := range m.values {
		if of == shareOfColumn && m.rows != nil {
			m.values[i] *= 100 / ofColumns[i%len(ofColumns)]
		} else {
			m.values[i] *= 100 / ofRows[i/len(ofColumns)]
		}
	}
	if m.rows == nil {
		of = "total"
	}
	m.title += ", % of the " + of
}

// selection returns the groups of a block of cells.
func (m *matrix) selection(block image.Rectangle) state.Selection {
	var s state.Selection
	note := func(a *axis, from, to int) {
		s.Keys, s.Values = append(s.Keys, a.key.String()), append(s.Values, tables.Texts(a.literals(from, to)))
	}
	note(m.columns, block.Min.X, block.Max.X)
	predicate := m.columns.test(m.columns.key, block.Min.X, block.Max.X)
	if m.rows != nil {
		note(m.rows, block.Min.Y, block.Max.Y)
		predicate = query.And(m.rows.test(m.rows.key, block.Min.Y, block.Max.Y), predicate)
	}
	if m.symmetric {
		predicate = query.Or(predicate, query.And(m.columns.test(m.rows.key, block.Min.X, block.Max.X), m.rows.test(m.columns.key, block.Min.Y, block.Max.Y)))
	}
	s.Predicate = predicate.String()
	return s
}

// blocks returns the cells of a selection, which sorting may have scattered.
func (m *matrix) blocks(s state.Selection) (blocks []image.Rectangle) {
	runs := func(a *axis) (found [][2]int) {
		i := -1
		if a != nil {
			i = slices.Index(s.Keys, a.key.String())
		}
		if i < 0 || i >= len(s.Values) {
			return [][2]int{{0, mostTicks + 1}}
		}
		chosen, open := map[string]bool{}, false
		for _, value := range s.Values[i] {
			chosen[value] = true
		}
		for at, t := range a.ticks {
			switch {
			case t.literal.IsZero(): // an empty bin breaks no run
			case !chosen[t.literal.String()]:
				open = false
			case open:
				found[len(found)-1][1] = at + 1
			default:
				found, open = append(found, [2]int{at, at + 1}), true
			}
		}
		return found
	}
	const mostBlocks = 400
	across := runs(m.columns)
	for _, y := range runs(m.rows) {
		for _, x := range across[:min(len(across), mostBlocks-len(blocks))] {
			blocks = append(blocks, image.Rect(x[0], y[0], x[1], y[1]).Intersect(image.Rectangle{Max: m.size()}))
		}
	}
	return blocks
}
