package delimited

import (
	"bytes"
	"context"
	"encoding/csv"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"vitrine/loaders"
	"vitrine/loaders/internal/content"
)

func scanAll(path string, opts loaders.Options) ([][]string, error) {
	src, err := loaders.Probe(path)
	if err != nil {
		return nil, err
	}
	file, err := Sniff(src, opts)
	if err != nil {
		return nil, err
	}
	var lock sync.Mutex
	byBlock := map[int][][]string{}
	err = file.Scan(context.Background(), slices.Repeat([]bool{true}, len(file.Names)), func(b *Block) error {
		lock.Lock()
		defer lock.Unlock()
		for row := range b.Rows() {
			var record []string
			for _, column := range b.Columns {
				record = append(record, strings.Clone(column[row]))
			}
			byBlock[b.Number] = append(byBlock[b.Number], record)
		}
		return nil
	})
	var records [][]string
	for _, number := range slices.Sorted(maps.Keys(byBlock)) {
		records = append(records, byBlock[number]...)
	}
	return records, err
}

func TestBlocksOfAnySizeHoldWhatWasWritten(t *testing.T) {
	defer func(size int) { content.BlockBytes = size }(content.BlockBytes)
	path := filepath.Join(t.TempDir(), "t.csv")
	rapid.Check(t, func(t *rapid.T) {
		content.BlockBytes = rapid.IntRange(1, 600).Draw(t, "block")
		field := rapid.StringMatching(`[a"é,]([ab",;\t\n ]{0,20}[c"])?`)
		records := rapid.SliceOfN(rapid.SliceOfN(field, 3, 3), 1, 60).Draw(t, "records")
		var text bytes.Buffer
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.SampledFrom([]rune{',', ';', '\t'}).Draw(t, "delimiter")
		_ = writer.WriteAll(append([][]string{{"x", "y", "z"}}, records...))
		_ = os.WriteFile(path, text.Bytes(), 0o600)
		got, err := scanAll(path, loaders.Options{Delimiter: string(writer.Comma), Skip: new(0), Header: new(1), Footer: new(0)})
		if err != nil || !reflect.DeepEqual(got, records) {
			t.Fatalf("%q gives %q, %v", &text, got, err)
		}
	})
}

func TestStrayQuotesAmongTabsDependOnNoBlock(t *testing.T) {
	defer func(size int) { content.BlockBytes = size }(content.BlockBytes)
	path := filepath.Join(t.TempDir(), "t.tsv")
	rapid.Check(t, func(t *rapid.T) {
		content.BlockBytes = rapid.IntRange(1, 200).Draw(t, "block")
		records := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]string{`"a b`, "c", "dd ee"}), 3, 3), 1, 60).Draw(t, "records")
		text := "x\ty\tz\n"
		for _, record := range records {
			text += strings.Join(record, "\t") + "\n"
		}
		_ = os.WriteFile(path, []byte(text), 0o600)
		if got, err := scanAll(path, loaders.Options{}); err != nil || !reflect.DeepEqual(got, records) {
			t.Fatalf("%q gives %q, %v", text, got, err)
		}
	})
}

func TestOneStrayQuoteAmongTabsMakesNoOverlongRow(t *testing.T) {
	text := "\"a\tb\n" + strings.Repeat("c\td\n", content.LongestRecord/8)
	if got := (dialect{delimiter: '\t'}).wholeRecords(text); got != len(text) {
		t.Errorf("%d of %d bytes are whole", got, len(text))
	}
}

func TestNoTextPanics(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.txt")
	pieces := rapid.SampledFrom([]string{"\n", "\n", "\r", ",", ";", "\t", " ", `"`, `\`, "#", "# ", "1", "2020", "a", "-", "Total", "```", "sep=", "\xff", "$", "(", "1/2/24"})
	count := rapid.Ptr(rapid.IntRange(0, 3), true)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := strings.Join(rapid.SliceOfN(pieces, 1, 30).Draw(t, "text"), "")
			_ = os.WriteFile(path, []byte(text), 0o600)
			records, err := scanAll(path, loaders.Options{Skip: count.Draw(t, "skip"), Header: count.Draw(t, "header")})
			if lines := strings.Count(text, "\n") + strings.Count(text, "\r") + 1; err == nil && len(records) > lines {
				t.Fatalf("%q gives %q", text, records)
			}
		}
	})
}
