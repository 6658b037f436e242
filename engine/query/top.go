package query

import (
	"math"
	"slices"
)

// minTopRows is the size of table from which sorting a sample first is quicker than sorting all rows.
// Of the slots of groups, many are empty.
const minTopRows, minTopSlots = 1 << 16, 1 << 18

// cutOff returns a condition that the first rows in an order pass, and few others: the last of as many rows
// of a sample cannot come before the last of those. It runs the same shaders whatever first is.
func (r *run) cutOff(s *scan, words []sortWord, first int) (*term, error) {
	first = max(first, 1)
	// The sample and the rows that pass are then equally many. For a long list the sample is left empty.
	const leastStride = 4
	stride, share := math.Sqrt(float64(s.root.table.Rows)/float64(first)), 0
	if stride >= leastStride {
		share = int(math.MaxUint32 / stride)
	}
	row := s.root.term(s.root.table.rowID)
	drawn := apply(conditionFacts, "scramble(uint(%s)) < uint(%s)", row, uniform(factsOf(typeInt32), uint32(share)))
	sample := &scan{root: s.root, beside: s.beside, filter: slices.Concat([]*term{needing("query/hashing.glsl", 0, drawn)}, s.filter)}
	list, err := r.selectRows(sample, "Draw a sample of the rows")
	if err != nil {
		return nil, err
	}
	if list, err = r.sortRows(sample, list, words, "Sort the sample"); err != nil {
		return nil, err
	}
	record := append([]*term{row}, termsOf(words)...) // the row breaks ties
	found, err := r.fetchItems(sample, list, span{min(first-1, list.count), min(first, list.count)}, record, "Take from it a bound for the first rows")
	if err != nil {
		return nil, err
	}
	passes := uniform(conditionFacts, 1)
	for i, word := range record {
		bound := uint32(math.MaxUint32)
		if found.Rows > 0 {
			bound = uint32(found.Columns[i].Int(0))
		}
		passes = apply(conditionFacts, "%s == %s ? %s : uint(%[1]s) < uint(%[2]s)", word, uniform(factsOf(typeInt32), bound), passes)
	}
	return passes, nil
}
