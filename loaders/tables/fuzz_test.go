package tables_test

import (
	"os"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders/internal/gridtest"
)

func FuzzDelimited(f *testing.F) {
	gridtest.Fuzz(f, "t.csv", data.KindTable,
		[]byte("Title\n\nname,n,x,d\n\"a \"\"b\"\"\",1,\"1,234.5\",2024-01-31\nc,NA,(2.5),2024-02-01 10:00\n"),
		[]byte("sep=;\r\na;b;c\r\nm;kg;\r\n1,5;31.01.2024;Zo\xeb\r\nTotal;;\r\n"),
		[]byte("| a | b |\n|---|--:|\n| x \\| y | 1 |\n"), []byte("# x y\n1  2\n3 4\n"), []byte("\xff\xfea\x00\t\x00b\x00\n\x001\x00\t\x002\x00"))
}

func FuzzJSON(f *testing.F) {
	gridtest.Fuzz(f, "t.json", data.KindTable, []byte(`{"data": [{"n": 1, "d": "31.01.2024", "p": [1, 2.5]}]}`),
		[]byte(`{"columns": ["n", "a"], "index": [3], "data": [[1, "x"]]}`), []byte(`{"n": {"3": 1, "7": null}, "a": {"3": "x", "7": "y"}}`),
		[]byte(`[{"a": NaN, "b": -Infinity, "c": "\u00e9\"", "d": {"e": [null]},}, null]`), []byte("{\"a\": 1E5}\n{\"b\": \"\", \"a\": \"n/a\"}\n"))
}

func FuzzParquet(f *testing.F) {
	_, path := everyType(f, 3)
	whole, err := os.ReadFile(path)
	gridtest.Must(f, err)
	gridtest.Fuzz(f, "t.parquet", data.KindTable, whole)
}

func FuzzArrow(f *testing.F) {
	file, stream := arrowFiles(f)
	gridtest.Fuzz(f, "t.arrow", data.KindTable, file, stream)
}
