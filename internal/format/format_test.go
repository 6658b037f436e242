package format

import "testing"

func TestNumberInTellsTheValuesOfANarrowSpanApart(t *testing.T) {
	for _, c := range []struct {
		value, span float64
		want        string
	}{
		{47.60621, 0.3, "47.6062"}, {1700000000123, 2e8, "1700000000123"}, {9007199254740990, 9, "9007199254740990"}, {2019.25, 5, "2019.25"},
		{167.3421, 999, "167.3"}, {0, 1, "0"}, {0.123456, 0, "0.1235"}, {1.00000123e-30, 1e-35, "1.00000123e-30"},
	} {
		if got := NumberIn(c.value, c.span); got != c.want {
			t.Errorf("%v in a span of %v is %s", c.value, c.span, got)
		}
	}
}
