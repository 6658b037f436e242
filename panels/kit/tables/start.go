package tables

import (
	"math"
	"slices"

	"vitrine/engine/data"
	"vitrine/engine/query"
)

// SampleRows returns up to so many rows, evenly spread over a table.
func SampleRows(rows, most int) []int {
	sample := make([]int, min(rows, most))
	for i := range sample {
		sample[i] = int(int64(i) * int64(rows) / int64(len(sample)))
	}
	return sample
}

const sampleSize = 1000

// startingQuery counts a table's rows by up to two columns with few values, or else by its last number or date.
func startingQuery(e *Entry) string {
	if e.Data == nil {
		return counted(e, e.startingKeys())
	} else if e.Data.Query != "" {
		return e.Data.Query
	}
	const mostCategories = 40
	var keys []query.Expr
	var fallback query.Expr
	for _, column := range e.Data.Columns {
		switch values := distinctInSample(column); {
		case values < 2:
		case !column.Type.IsFloat() && values <= mostCategories && 2*values <= e.Rows && len(keys) < 2:
			keys = append(keys, query.Col(column.Name))
		case column.Type.IsNumber() || column.Type.IsTemporal():
			fallback = Binned(query.Col(column.Name), column.Name, column.Type, e.SampledSpan(column.Name, 0))
		}
	}
	if len(keys) == 0 && !fallback.IsZero() {
		keys = append(keys, fallback)
	}
	return counted(e, keys)
}

func counted(e *Entry, keys []query.Expr) string {
	q := query.Query{Source: query.Source{Name: e.Name}}
	if len(keys) > 0 {
		q = Regrouped(q, keys, []query.Expr{query.Count().As("count")})
	}
	return q.String()
}

func distinctInSample(column *data.Column) int {
	if column.Type.Base == data.ColUnsupported || column.Type.Dims > 0 {
		return 0
	}
	seen := map[string]bool{}
	for _, row := range SampleRows(column.Len(), sampleSize) {
		seen[column.Text(row)] = true
	}
	return len(seen)
}

// SampledSpan returns roughly how far a column's values, or those of a vector's component from 1, spread. Dates count seconds.
func (e *Entry) SampledSpan(name string, part int) float64 {
	if e.Data == nil {
		return e.span(name)
	}
	column, values := e.Data.Column(name), []float64{}
	if column == nil {
		return 0
	}
	for _, row := range SampleRows(column.Len(), sampleSize) {
		if value := component(column, row, max(part, 1)-1); !math.IsNaN(value) && !math.IsInf(value, 0) {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return 0
	}
	return slices.Max(values) - slices.Min(values)
}

// Units lists what dates can be truncated to, with about their length in seconds.
var Units = []struct {
	Name    string
	Seconds float64
}{{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86400}, {"week", 7 * 86400}, {"month", 30.44 * 86400}, {"quarter", 91.31 * 86400}, {"year", 365.25 * 86400}}

// UnitFor returns the finest unit that cuts a span of seconds into at most so many parts.
func UnitFor(span, parts float64) string {
	for _, unit := range Units {
		if span/unit.Seconds <= parts {
			return unit.Name
		}
	}
	return "year"
}

// Binned returns a key that cuts numbers or dates of a span into a few dozen round bins.
func Binned(value query.Expr, name string, typ data.ColumnType, span float64) query.Expr {
	const bins = 40
	switch {
	case typ.Base == data.ColTime:
		return query.Call("hour", value).As(name + "_hour")
	case typ.Base == data.ColDate:
		span = max(span, bins*86400)
		fallthrough
	case typ.IsTemporal():
		return value.Truncate(UnitFor(span, 2*bins)).As(name + "_bin")
	case span <= 0:
		span = bins
	}
	width := math.Pow10(int(math.Floor(math.Log10(span / bins))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if span/(width*factor) <= bins {
			width *= factor
			break
		}
	}
	if typ.IsInteger() {
		width = max(width, 1)
	}
	return InBins(value, typ, width).As(name + "_bin")
}
