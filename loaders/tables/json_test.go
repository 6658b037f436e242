package tables_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"vitrine/loaders"
	"vitrine/loaders/internal/content"
	"vitrine/loaders/internal/tabletest"
)

func TestJSONRecords(t *testing.T) {
	const first, second = `{"n": 9007199254740993, "x": 1, "d": "31.01.2024", "s": "", "p": [1, 2.5], "o": {"a": [1]}}`, `{"x": "n/a", "s": "007", "it's": true}`
	for _, text := range []string{"[" + first + ",\n" + second + "]", "\ufeff" + first + "\r\n" + second + "\r\n"} {
		want := "n:int64=9007199254740993|~ x:int64=1|~ d:date=2024-01-31|~ s:text=|007 p:float64[2]=[1, 2.5]|~ o:text={\"a\":[1]}|~ it's:bool=~|true"
		if got := tabletest.Spell(read(t, save(t, "a [1]*.json", []byte(text)))); got != want {
			t.Error(got)
		}
	}
	for text, want := range map[string]string{`[{"d": "01/02/2024"}]`: "--date-order", "[{\"a\": 1},\n{\"a\": ]": "line 2 is not valid JSON", `[{"a": 1}, {"a": 2`: "cut short", `[{"a": 1},`: "cut short",
		`[{"a": 1, "\u0061": 2}]`: "twice", `[{"a": 1}, [2]]`: "holds no object", `[{}]`: "no record",
		`{"version": 1}`:                         "holds no table",
		`{"ann": {"age": 1}, "bob": {"age": 2}}`: "holds no table", `{"a": [1], "b": [1, 2]}`: "holds no table", `{"a": [{"n": 1}], "b": [{"n": 2}]}`: "--array",
	} {
		if _, err := loaders.Open(t.Context(), loaders.Options{}, save(t, "t.json", []byte(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestJSONTablesInsideOneObject(t *testing.T) {
	const plain = "n:int64=9007199254740993|~ a:text=x|y"
	for text, want := range map[string]string{
		`{"count": 2, "data": [{"n": 9007199254740993, "a": "x"}, {"a": "y"}], "next": null}`:      plain,
		`{"n": [9007199254740993, null], "a": ["x", "y"]}`:                                         plain,
		`{"columns": ["n", "a"], "data": [[9007199254740993, "x"], [null, "y"]]}`:                  plain,
		`{"columns": ["n", "a"], "index": [3, 7], "data": [[9007199254740993, "x"], [null, "y"]]}`: "index:int64=3|7 " + plain,
		`{"n": {"3": 9007199254740993, "7": null}, "a": {"3": "x", "7": "y"}}`:                     "index:int64=3|7 " + plain,
	} {
		path := save(t, "t.json", []byte(text))
		if got := tabletest.Spell(read(t, path)); got != want {
			t.Errorf("%s gives %s", text, got)
		}
		if _, err := loaders.Open(t.Context(), loaders.Options{}, filepath.Dir(path)); err == nil {
			t.Errorf("%s is not passed over in a folder", text)
		}
	}
}

func TestJSONValues(t *testing.T) {
	for text, want := range map[string]string{
		`[{"a": 1E5, "b": 1.234, "c": "0,5"}]`:                                                 "a:float64=100000 b:float64=1.234 c:float64=0.5",
		`[{"a": NaN, "b": -Infinity, "c": "NaN, I,]", "d": [NaN, 1],}, {"a": 1.5, "b": 1e2},]`: "a:float64=NaN|1.5 b:float64=-Infinity|100 c:text=NaN, I,]|~ d:float64[2]=[NaN, 1]|~",
		`[{"a": 1.234, "b": 1.234, "c": 2}, {"a": "1,5", "b": "2.345", "c": "0,5"}]`:           "a:text=1.234|1,5 b:float64=1.234|2.345 c:float64=2|0.5",
		`{"data": [{"a": NaN}, {"a": 2}]}`:                                                     "a:float64=NaN|2",
		`{"id": [1, 2], "m": [{"a": 3}, {"a": 4}]}`:                                            `id:int64=1|2 m:text={"a":3}|{"a":4}`,
		`[{"a": 18446744073709551615, "b": "", "c": "", "d": null}, null, {"b": 2}]`:           "a:uint64=18446744073709551615|~|~ b:int64=~|~|2 c:text=|~|~ d:text=~|~|~",
		`[{"a": [1, 2, 3], "b": [1, 2], "c": "[1,2]", "d": [9007199254740993, 1]}, {"b": []}]`: "a:float64[3]=[1, 2, 3]|~ b:text=[1,2]|[] c:text=[1,2]|~ d:text=[9007199254740993,1]|~",
		`[{"a": "\ud83d\ude00\n\ud800", "A": 1, "": true}]`:                                    "a:text=\U0001F600\n\ufffd A_1:int64=1 column3:bool=true",
		"[{\"a\": \"Zo\xeb\"}]":                   "a:text=Zoë",
		`{"index": {"0": 5}, "a": {"0": "x"}}`:    "index_:int64=0 index:int64=5 a:text=x",
		`{"columns": [0, 1], "data": [[1, "x"]]}`: "0:int64=1 1:text=x",
	} {
		if got := tabletest.Spell(read(t, save(t, "t.json", []byte(text)))); got != want {
			t.Errorf("%s gives %s", text, got)
		}
	}
	if _, err := loaders.Open(t.Context(), loaders.Options{}, save(t, "t.json", []byte(`[{"a": 1.5, "b": "1,234"}]`))); err == nil {
		t.Error("JSON's own decimal point settles how a string is read")
	}
}

func TestJSONInBlocksOfAnySizeHoldsWhatWasWritten(t *testing.T) {
	defer func(size int) { content.BlockBytes = size }(content.BlockBytes)
	path := save(t, "t.jsonl", nil)
	word := rapid.StringMatching(`w[a"é,{}\[\]\\\n ]{0,12}`)
	values := map[string]*rapid.Generator[any]{
		"int": rapid.Int64().AsAny(), "float": rapid.Float64Range(-1e9, 1e9).AsAny(), "text": word.AsAny(),
		"late": rapid.OneOf(rapid.IntRange(0, 9).AsAny(), word.AsAny()), "nested": rapid.SliceOfN(rapid.MapOfN(word, word, 0, 2), 0, 3).AsAny(),
	}
	names := rapid.SliceOf(rapid.SampledFrom([]string{"int", "float", "text", "late", "nested"}))
	rapid.Check(t, func(t *rapid.T) {
		content.BlockBytes = rapid.IntRange(1, 600).Draw(t, "block")
		indent := rapid.Bool().Draw(t, "indent")
		records := []map[string]any{{"int": 1}}
		for range rapid.IntRange(0, 40).Draw(t, "rows") {
			record := map[string]any{}
			for _, name := range names.Draw(t, "names") {
				record[name] = values[name].Draw(t, name)
			}
			records = append(records, record)
		}
		var texts [][]byte
		for _, record := range records {
			text, _ := json.Marshal(record)
			if indent {
				text, _ = json.MarshalIndent(record, "", "")
			}
			texts = append(texts, text)
		}
		between := rapid.SampledFrom([]string{"\n", "\r\n", "", ",", ",\n"}).Draw(t, "between")
		text := bytes.Join(texts, []byte(between))
		if strings.Contains(between, ",") {
			text = fmt.Appendf(nil, "[%s]", text)
		}
		_ = os.WriteFile(path, text, 0o600)
		table := read(t, path)
		if table.Rows != len(records) {
			t.Fatalf("%s gives %d rows", text, table.Rows)
		}
		for row, record := range records {
			for name := range values {
				var got any
				if column := table.Column(name); column != nil {
					got = column.Value(row)
				}
				want := record[name]
				if spelled, _ := json.Marshal(want); name == "nested" && want != nil {
					want = string(spelled)
				} else if whole, ok := got.(int64); ok && name == "float" {
					got = float64(whole)
				}
				if fmt.Sprint(got) != fmt.Sprint(want) && (got != 0.0 || want != 0.0) {
					t.Fatalf("%s of row %d is %v in %s", name, row, got, text)
				}
			}
		}
	})
}
