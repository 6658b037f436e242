package cells

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

var utc = strings.NewReplacer("Z", "", " UTC", "", "+00:00", "")

func checkQuickForms(t *testing.T, text string) {
	if got, ok := quickFloat(text, '.'); ok {
		if want, err := strconv.ParseFloat(text, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) || isCode(text) {
			t.Fatalf("%q gives %v, not %v, %v", text, got, want, err)
		}
	}
	if got, ok := quickStamp(text); ok {
		if want, err := time.Parse(time.DateTime, text[:10]+" "+utc.Replace(text[11:])); err != nil || want.UnixMicro() != got {
			t.Fatalf("%q gives %v, not %v, %v", text, got, want, err)
		}
	}
}

func TestQuickFormsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		digits := fmt.Sprint(random.Uint64() >> random.IntN(24))
		point := 1 + random.IntN(len(digits))
		checkQuickForms(t, digits[:point]+"."+digits[point:])
		checkQuickForms(t, fmt.Sprintf("-%d.%d", 1<<52+random.Uint64N(1<<53), 5*random.IntN(2))) // halfway between two floats
		stamp := time.UnixMicro(random.Int64N(315e15) - 62e15).UTC().Format(time.DateTime + []string{"", ".9Z", ".999 MST", ".999999-07:00"}[random.IntN(4)])
		if _, ok := quickStamp(stamp); !ok && stamp[5:10] != "02-29" {
			t.Fatalf("%q is turned down", stamp)
		}
		checkQuickForms(t, stamp)
	}
}

func FuzzCell(f *testing.F) {
	for _, text := range []string{"-12.5", "9007199254740993.0", "(1,234.50)", "1 234,5 €", "2024-02-28 23:59:59", "Sept 3, 2024 1:05 PM", "1/31/24", "2024-01-01T00:30:00.5+01:00", "-infinity"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkQuickForms(t, text)
		Classify(text)
	})
}
