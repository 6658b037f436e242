package heatmap

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/internal/format"
	"vitrine/panels/kit/tables"
)

// mostTicks bounds an axis, as a picture of more cannot be read and a brush over them not be written down.
const mostTicks = 4096

// axis is the values of one key.
type axis struct {
	key   query.Expr
	ticks []tick
	index map[string]int // of the ticks, by identity
	// binned is set where the ticks are the lower edges of adjoining bins, in order.
	binned bool
}

type tick struct {
	identity string
	label    string
	literal  query.Expr // absent for a bin that no row is in
	place    float64    // NaN for text
	null     bool
}

func identity(column *data.Column, row int) string {
	if column.IsNull(row) {
		return ""
	}
	return "=" + column.Text(row)
}

// newAxis lists the values of the columns in their natural order, with null last.
func newAxis(key query.Expr, columns ...*data.Column) (*axis, error) {
	a := &axis{key: key, index: map[string]int{}}
	for _, column := range columns {
		for row := range column.Len() {
			id := identity(column, row)
			if _, seen := a.index[id]; seen {
				continue
			}
			if len(a.ticks) == mostTicks {
				return nil, fmt.Errorf("%s has more than %s values, which is too many to draw; put it in bins, or filter it", tables.Title(key), format.Count(mostTicks))
			}
			a.index[id] = len(a.ticks)
			a.ticks = append(a.ticks, tick{id, a.label(column, row), query.Lit(column.Value(row)), column.Float(row), column.IsNull(row)})
		}
	}
	a.order(func(x, y tick) int { return cmp.Or(cmp.Compare(x.place, y.place), strings.Compare(x.label, y.label)) })
	a.fillGaps()
	return a, nil
}

func (a *axis) order(compare func(x, y tick) int) {
	slices.SortStableFunc(a.ticks, func(x, y tick) int {
		if x.null == y.null {
			return compare(x, y)
		} else if x.null {
			return 1
		}
		return -1
	})
	for i, t := range a.ticks {
		a.index[t.identity] = i
	}
}

var unitLayouts = map[string]string{
	"year": "2006", "quarter": "2006-01", "month": "2006-01", "week": time.DateOnly, "day": time.DateOnly,
	"hour": "2006-01-02 15:04", "minute": "2006-01-02 15:04", "second": time.DateTime,
}

func (a *axis) label(column *data.Column, row int) string {
	if column.IsNull(row) {
		return "(null)"
	}
	if label, isBin := a.binLabel(column.Float(row)); isBin {
		return label
	}
	// Control characters have no glyph, and XML forbids them.
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, column.Text(row)), "(empty)")
}

func (a *axis) binLabel(place float64) (string, bool) {
	if _, width, binned := tables.BinOf(a.key); binned {
		return fmt.Sprintf("%.12g", math.Round(place/width)*width), true
	}
	_, unit, _ := tables.TruncationOf(a.key)
	layout, truncated := unitLayouts[unit]
	return time.Unix(int64(place), 0).UTC().Format(layout), truncated
}

// nextBin returns where the bin after one starts, and about how wide they are: 0 for a key without bins.
func (a *axis) nextBin(place float64) (next, width float64) {
	if _, width, binned := tables.BinOf(a.key); binned {
		return place + width, width
	}
	_, name, _ := tables.TruncationOf(a.key)
	months := map[string]int{"month": 1, "quarter": 3, "year": 12}[name]
	for _, unit := range tables.Units {
		if unit.Name == name && months > 0 {
			return float64(time.Unix(int64(place), 0).UTC().AddDate(0, months, 0).Unix()), unit.Seconds
		} else if unit.Name == name {
			return place + unit.Seconds, unit.Seconds
		}
	}
	return 0, 0
}

// fillGaps adds the empty bins, as a histogram that skipped them would lie about distances.
func (a *axis) fillGaps() {
	if _, width := a.nextBin(0); width == 0 {
		return
	}
	var filled []tick
	for i, t := range a.ticks {
		if i > 0 {
			for next, width := a.nextBin(a.ticks[i-1].place); next < t.place-width/2; next, _ = a.nextBin(next) {
				label, _ := a.binLabel(next)
				if filled = append(filled, tick{identity: "gap " + label, label: label, place: next}); len(filled) > mostTicks {
					return
				}
			}
		}
		filled = append(filled, t)
	}
	a.ticks, a.binned = filled, true
	a.order(func(_, _ tick) int { return 0 })
}

// literals returns the values of the ticks from one index up to another.
func (a *axis) literals(from, to int) (values []query.Expr) {
	for _, t := range a.ticks[from:to] {
		if !t.literal.IsZero() {
			values = append(values, t.literal)
		}
	}
	return values
}

// test returns the condition that a key has one of those values. A run of bins is a range, which is shorter.
func (a *axis) test(key query.Expr, from, to int) query.Cond {
	values := a.literals(from, to)
	if numbers := !math.IsNaN(a.ticks[from].place + a.ticks[to-1].place); a.binned && numbers && len(values) > 2 {
		return key.Between(values[0], values[len(values)-1])
	}
	return tables.OneOf(key, values)
}
