package query

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"vitrine/internal/parallel"
)

// sortedTexts recodes distinct texts so that their codes are in the order of their bytes.
// A sample cuts them into buckets, which are sorted on all cores.
func sortedTexts(texts []string) recoding {
	const bucketSize = 1 << 14
	var bounds []string
	for i := bucketSize; i < len(texts); i += bucketSize {
		bounds = append(bounds, texts[i])
	}
	slices.Sort(bounds)
	r := recoding{&dictionary{values: make([]string, len(texts)), sorted: true}, make([]uint32, len(texts))}
	parallel.Runs(len(texts), bucketSize, func(first, end int) {
		for code := first; code < end; code++ {
			r.codes[code] = uint32(sort.SearchStrings(bounds, texts[code])) // its bucket, for now
		}
	})
	starts := make([]uint32, len(bounds)+2)
	for _, bucket := range r.codes {
		starts[bucket]++
	}
	runningCounts(starts)
	order, next := make([]rankedText, len(texts)), slices.Clone(starts)
	for code, bucket := range r.codes {
		order[next[bucket]].code = uint32(code)
		next[bucket]++
	}
	parallel.Each(len(bounds)+1, func(bucket int) {
		sortBucket(order[starts[bucket]:starts[bucket+1]], texts)
		for rank := starts[bucket]; rank < starts[bucket+1]; rank++ {
			r.codes[order[rank].code], r.to.values[rank] = rank, texts[order[rank].code]
		}
	})
	return r
}

// rankedText holds the first bytes that can differ within a bucket, so that most comparisons read no text.
type rankedText struct {
	head uint64
	code uint32
}

func sortBucket(bucket []rankedText, texts []string) {
	if len(bucket) == 0 {
		return
	}
	common := texts[bucket[0].code]
	for _, t := range bucket {
		for !strings.HasPrefix(texts[t.code], common) {
			common = common[:min(len(common)-1, len(texts[t.code]))]
		}
	}
	for i, t := range bucket {
		var head [8]byte
		copy(head[:], texts[t.code][len(common):])
		bucket[i].head = binary.BigEndian.Uint64(head[:])
	}
	slices.SortFunc(bucket, func(a, b rankedText) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return strings.Compare(texts[a.code], texts[b.code])
	})
}
