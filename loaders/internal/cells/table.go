package cells

import (
	"context"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/loaders"
	"vitrine/loaders/internal/columns"
)

// Chosen returns those of a file's columns that the options want.
func Chosen(all []*Column, opts loaders.Options) []*Column {
	wants := columns.Chooser(opts)
	// One without a name is there only if it has cells, so it is always read.
	return slices.DeleteFunc(slices.Clone(all), func(c *Column) bool { return !wants(c.Name) && c.Name != "" })
}

// Table joins a file's columns, of which the chosen ones are settled.
func Table(ctx context.Context, format string, rows int, chosen, all []*Column) (*data.Table, error) {
	isChosen := Among(chosen, all)
	builders := make([]*columns.Builder, len(all))
	parallel.Each(len(all), func(i int) {
		if isChosen[i] {
			builders[i] = all[i].Build()
		} else {
			builders[i] = columns.NewBuilder(all[i].Name, loaders.Unread, 0)
		}
	})
	return columns.Finish(ctx, format, rows, builders)
}

// Among marks the places that some columns have among all.
func Among(some, all []*Column) []bool {
	set, marks := make(map[*Column]bool, len(some)), make([]bool, len(all))
	for _, column := range some {
		set[column] = true
	}
	for i, column := range all {
		marks[i] = set[column]
	}
	return marks
}

// CheckGrowth takes the rest of a file to be like the fraction that has been reached, so that a hopeless one is refused early.
// The rows so far are held already, but one column of them is held twice as it is joined.
func CheckGrowth(rows int64, width int, reached float64) error {
	const leastCell, usualCell = 4, 8
	read := float64(rows)
	return columns.CheckFits(int64((read/reached-read)*leastCell*float64(width)+read*usualCell), 1)
}
