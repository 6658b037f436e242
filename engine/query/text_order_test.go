package query

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTextsAreSortedByTheirBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, 100, 50_000} {
		var texts []string
		for i := range count {
			texts = append(texts, fmt.Sprint([]string{"", "é", "a/long/common/start/", "a/long/common/start/\x00"}[random.IntN(4)], i))
		}
		got := sortedTexts(texts)
		if !slices.Equal(got.to.values, slices.Sorted(slices.Values(texts))) {
			t.Errorf("%d texts are out of order", count)
		}
		for code, text := range texts {
			if got.to.values[got.codes[code]] != text {
				t.Fatalf("%q became %q", text, got.to.values[got.codes[code]])
			}
		}
	}
}
