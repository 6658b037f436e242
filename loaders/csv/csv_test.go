package csv

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/tabletest"
)

func open(t *testing.T, name, text string, opts loaders.Options) (*data.Table, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	dataset, err := loaders.Open(t.Context(), opts, path)
	table, _ := dataset.(*data.Table)
	return table, err
}

func spell(table *data.Table, err error) string {
	if err != nil {
		return err.Error()
	}
	return tabletest.Spell(table)
}

func TestAFileAsPeopleSaveItEqualsTheCleanOne(t *testing.T) {
	const want = "name:text=Zoë|b n:int64=1|2 x:float64=1234.5|-0.25"
	for _, text := range []string{
		"name,n,x\nZoë,1,1234.5\nb,2,-0.25\n",
		"\ufeffname\tn\tx\r\nZoë\t1\t1234.5\r\nb\t2\t-0.25",
		"name|n|x\rZoe\u0308|1|1.2345E+03\rb|2|−0.25\r",
		"name;n;x\nZo\xeb;1;1234,5\nb;2;-0,25\n",
		"sep=;\nname;n;x;\nZoë;1;1.234,5;\n;;;\nb;2;0,25-;\n",
		"name;n;x\nZoë;1;1\u00a0234,5 €\nb;2;-0,25 €\n",
		"\"name\", \"n\", \"x\"\n\"Zoë\", \"1\", \"$1,234.50\"\n  \n\"b\", \"2\", \"($0.25)\"\n\n",
		"Sales, by month\n\nname,n,x\nZoë,1,1234.5\nb,2,-0.25\n",
		"Report,,\nExported,2024-01-01,\n,,\nname,n,x\nZoë,1,1234.5\nb,2,-0.25\n",
		"Who,Amounts,\nname,n,x\nZoë,1,1234.5\nb,2,-0.25\n",
		"# made by a script, today\n# name n x\nZoë   1  1234.5\nb     2   -0.25\n",
		"| name | n | x |\n|:-----|--:|:-:|\n| Zoë | 1 | 1234.5 |\n| b | 2 | -0.25 |\n",
		"Sales\n\nname | n | x\n--- | --- | ---\nZoë | 1 | 1234.5\nb | 2 | -0.25\n",
		"|name|n|x|\r\n|-|-|-|\r\n|Zoë|1|1234.5|\r\n|b|2|-0.25|\r\n",
		"+------+---+---+\n| name | n | x |\n+======+===+===+\n| Zoë | 1 | 1234.5 |\n| b | 2 | -0.25 |\n+------+---+---+\n",
		" name | n | x\n------+---+---\n Zoë  | 1 | 1234.5\n b    | 2 | -0.25\n",
		"name  n  x\n----  -  ------\nZoë   1  1234.5\nb     2  -0.25\n",
		"```csv\nname,n,x\nZoë,1,1234.5\nname,n,x\nb,2,-0.25\n```\n",
		"\xff\xfe" + string(data.Bytes(utf16.Encode([]rune("name\tn\tx\nZoë\t1\t1234.5\nb\t2\t-0.25\n")))),
	} {
		if got := spell(open(t, "t.csv", text, loaders.Options{})); got != want {
			t.Errorf("%q gives\n%s", text, got)
		}
	}
}

func TestTypesAndShapes(t *testing.T) {
	for text, want := range map[string]string{
		"a,b,c\n007,0E0,NA\n12,1E5,US\n":                                    "a:text=007|12 b:text=0E0|1E5 c:text=NA|US",
		"a,b,c,d\nNA,NA,NaN,NA\n1,2024-02-29,1,\n":                          "a:int64=~|1 b:date=~|2024-02-29 c:float64=NaN|1 d:text=NA|~",
		"a,b\n9223372036854775808,-99999999999999999999\n1,1\n":             "a:uint64=9223372036854775808|1 b:int128=-99999999999999999999|1",
		"a,b,c\n01/02/2024,13/02/2024,5 Mar 2024\n":                         "a:date=2024-02-01 b:date=2024-02-13 c:date=2024-03-05",
		"a,b,c\n1/31/24 1:05 PM,\"Sept 3, 2024\",01.02.2024\n":              "a:timestamp=2024-01-31T13:05:00 b:date=2024-09-03 c:date=2024-02-01",
		"a,b,c\n2024-01-01T00:30:00+01:00,9:30,TRUE\n":                      "a:timestamp=2023-12-31T23:30:00 b:time=09:30:00 c:bool=true",
		"n,a,b\n1,2023-02-29,2024-01-01 00:00:00.123456789\n":               "n:int64=1 a:text=2023-02-29 b:timestamp=2024-01-01T00:00:00.123456789",
		"n,a,b,c\n1,192.168.100.200,$1,1.2.24\n2,,€1,1.3.24\n":              "n:int64=1|2 a:text=192.168.100.200|~ b:text=$1|€1 c:text=1.2.24|1.3.24",
		"a\tb\n1\t5.1\tx y\n2\t4.9\tz\n":                                    "column1:int64=1|2 a:float64=5.1|4.9 b:text=x y|z",
		"a\tb\n1\tx\t\n2\tz\t\n":                                            "a:int64=1|2 b:text=x|z",
		"n,a\n1,3/14/2024\u00a01:05\u202fPM\n":                              "n:int64=1 a:timestamp=2024-03-14T13:05:00",
		"a;b\n1.234;0,5\n":                                                  "a:int64=1234 b:float64=0.5",
		"a,b\n\"9,007,199,254,740,993\",\"1,234\"\n\"(1,000)\",1e3\nNA,5\n": "a:int64=9007199254740993|-1000|~ b:float64=1234|1000|5",
		"a;b\n1.234.567;1'234\n12;-5\n":                                     "a:int64=1234567|12 b:int64=1234|-5",
		"| a | b |\n|---|---|\n| x \\| y | 1 |\n| - | - |\n|  | 2 |\n":      "a:text=x | y|-|~ b:int64=1|~|2",
		"a,b\n2024-01-01,-infinity\ninfinity,2024-01-01 10:00\n":            "a:date=2024-01-01|Infinity b:timestamp=-Infinity|2024-01-01T10:00:00",
		"a\tb\tn\n\"Deep\t\"Deep\t3\n\"x\ny\"\t5\" disk\t4\n\"z\tw\t5\n":    "a:text=\"Deep|x\ny|\"z b:text=\"Deep|5\" disk|w n:int64=3|4|5",
		"a\tb\n\"Al\" Smith\t1\n\"Bo\"\t2\n":                                "a:text=\"Al\" Smith|Bo b:int64=1|2",
		"a,b\n\"x\ty\" z,1\n":                                               "a:text=x\ty z b:int64=1",
		"a,b\n1.234,x\n":                                                    "a:float64=1.234 b:text=x",
		"price\n1,5\n2,25\n":                                                "price:float64=1.5|2.25",
		"city\nNew York\nRome\n":                                            "city:text=New York|Rome",
		"1,2.5\n3,4\n":                                                      "column1:int64=1|3 column2:float64=2.5|4",
		"0,1,2\n2,3,0\n":                                                    "column1:int64=0|2 column2:int64=1|3 column3:int64=2|0",
		"0,1\n0.5,1.5\n":                                                    "0:float64=0.5 1:float64=1.5",
		"land,2019,2020\nFR,1,2\n":                                          "land:text=FR 2019:int64=1 2020:int64=2",
		",a,A\n0,1,2\n1,3\n2,4,5\n":                                         "column1:int64=0|1|2 a:int64=1|3|4 A_1:int64=2|~|5",
		"a,b\nr1,1,2\nr2,3,4\n":                                             "column1:text=r1|r2 a:int64=1|3 b:int64=2|4",
		"a,b\n\"x \"\"y\"\"\nz\",1\n5\" disk,2\n\"Big\" Joe,3\n":            "a:text=x \"y\"\nz|5\" disk|Big Joe b:int64=1|2|3",
		"a,b\n\"say \\\"hi\\\", go\",1\n":                                   "a:text=say \"hi\", go b:int64=1",
		"a,b\nfirst,about 5\nsecond,6\nthird,7\nfourth,8\nlast,9":           "a:text=first|second|third|fourth|last b:text=about 5|6|7|8|9",
	} {
		if got := spell(open(t, "t.csv", text, loaders.Options{})); got != want {
			t.Errorf("%q gives\n%s", text, got)
		}
	}
}

func TestAmbiguityIsAChoiceThatSettlesIt(t *testing.T) {
	for text, want := range map[string][]string{
		"a;b\n1,234;x\n":                          {"decimal", "a:int64=1234 ", "a:float64=1.234 "},
		"a,b\n01/02/2024,x\n":                     {"date-order", "=2024-02-01", "=2024-01-02"},
		"a,b\nx,1\ny,2\nTotal,3\n":                {"footer", "b:int64=1|2", "b:int64=1|2|3"},
		"a,b\nm,kg\n1,2\n3,4\n":                   {"header", "a m:int64=1|3", "a:text=m|1|3"},
		"Report,Sales\nBy,Ann\n\na,b\n1,2\n3,4\n": {"skip", "", "a:int64=1|3"},
	} {
		_, err := open(t, "t.csv", text, loaders.Options{})
		choice, asks := errors.AsType[*loaders.ChoiceError](err)
		if !asks || choice.Option != want[0] {
			t.Errorf("%q gives %v", text, err)
			continue
		}
		for i, part := range want[1:] {
			if got := spell(open(t, "t.csv", text, choice.Choices[i].Options)); !strings.Contains(got, part) {
				t.Errorf("%q with --%s %s gives %s", text, choice.Option, choice.Choices[i].Value, got)
			}
		}
	}
}

func TestAnEncodingThatIsAssumedIsNotedAndCanBeSet(t *testing.T) {
	const text = "a,b\nDvo\xf8\xe1k,1\n"
	if table, err := open(t, "t.csv", text+"Zoë,2\n", loaders.Options{}); spell(table, err) != "a:text=Dvoøák|Zoë b:int64=1|2" || len(table.Notes) != 1 {
		t.Errorf("by default: %s, %+v", spell(table, err), table)
	}
	if table, err := open(t, "t.csv", text, loaders.Options{Encoding: "windows-1250"}); spell(table, err) != "a:text=Dvořák b:int64=1" || table.Notes != nil {
		t.Errorf("as Windows-1250: %s, %+v", spell(table, err), table)
	}
}

func TestBrokenRowsAreNamed(t *testing.T) {
	rows := "a,b\n" + strings.Repeat("1,2\n", 700_000)
	for text, want := range map[string]string{rows + "3,4,5\n": "line 700002 has 3 fields", rows + "\"3,4\n5,6\n": "line 700002 has a quote",
		rows + "\"3,4\n5\" disk,6\n": "line 700002 has a quote",
	} {
		if _, err := open(t, "t.csv", text, loaders.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATypeThatChangesLate(t *testing.T) {
	const rows = 200_000
	table, err := open(t, "t.csv", "a,b,c,d,e,f,g\n"+strings.Repeat("1,1.50,NA,,01/02/2024,1,1'000\n", rows)+"0.5,x,2020-01-01,7,02/13/2024,1'000,0.5\n", loaders.Options{})
	if err != nil || table.Rows != rows+1 {
		t.Fatal(table, err)
	}
	var got []string
	for _, column := range table.Columns {
		got = append(got, fmt.Sprint(column.Type, " ", column.Text(0), "|", column.Text(rows)))
	}
	if want := "float64 1|0.5, text 1.50|x, date |2020-01-01, int64 |7, date 2024-01-02|2024-02-13, int64 1|1000, float64 1000|0.5"; strings.Join(got, ", ") != want {
		t.Error(got)
	}
}

func TestCompressed(t *testing.T) {
	for name, wrap := range map[string]func(io.Writer) (io.Writer, io.Closer){
		"t.csv.gz":  func(w io.Writer) (io.Writer, io.Closer) { z := gzip.NewWriter(w); return z, z },
		"t.TSV.zst": func(w io.Writer) (io.Writer, io.Closer) { z, _ := zstd.NewWriter(w); return z, z },
		"t.csv.xz":  func(w io.Writer) (io.Writer, io.Closer) { z, _ := xz.NewWriter(w); return z, z },
		"t.zip": func(w io.Writer) (io.Writer, io.Closer) {
			z := zip.NewWriter(w)
			f, _ := z.Create("t.csv")
			return f, z
		},
	} {
		var packed bytes.Buffer
		w, closer := wrap(&packed)
		_, _ = io.WriteString(w, "a,b\n1,x\n")
		_ = closer.Close()
		if got := spell(open(t, name, packed.String(), loaders.Options{})); got != "a:int64=1 b:text=x" {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestNotesAndScriptsInAFolderAreNoTables(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"SOURCES.md": "| a | b |\n| 1 | 2 |\n| 3 | 4 |\n", "run.py": "a, b = 1, 2\nc, d = 3, 4\n", "Makefile": "all: a b\n\tcc -o a b.c\n",
		"README.txt": "These cells were counted in 2019, by eye.\n\nSee the paper, table 2, for more.\nThanks to all.\n", "LICENSE": "Use it freely.\nNo warranty.\n",
		"points.txt": "x y\n1 2\n3 4\n", "cells.csv": "name\na\n",
	} {
		_ = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
	}
	if found := fmt.Sprint(loaders.Split(loaders.Options{}, dir)); strings.ReplaceAll(found, dir+"/", "") != "[[cells.csv] [points.txt]]" {
		t.Error(found)
	}
}

func TestWrittenFormulasStayText(t *testing.T) {
	batch := data.NewTable(data.TextColumn("=name", []string{"=1+1", " @x", "-a,\"b\"", "plain", ""}), data.ColumnOf("n", []int64{-1, 2, 3, 4, 0}))
	batch.Columns[1].Null = []bool{4: true}
	var out bytes.Buffer
	writer := NewWriter(&out, ',')
	if err := errors.Join(writer.Write(context.Background(), batch), writer.Write(context.Background(), batch), writer.Close()); err != nil {
		t.Fatal(err)
	}
	if table, err := open(t, "t.csv", out.String(), loaders.Options{}); err != nil || table.Rows != 10 {
		t.Errorf("read back: %v, %v", table, err)
	}
	records, err := csv.NewReader(&out).ReadAll()
	if got := fmt.Sprintf("%q", records[:5]); err != nil || len(records) != 11 || got != `[["'=name" "n"] ["'=1+1" "-1"] [" @x" "2"] ["'-a,\"b\"" "3"] ["plain" "4"]]` {
		t.Errorf("%s, %v", got, err)
	}
}

func TestOnlyFormulasAreGuarded(t *testing.T) {
	for _, word := range []string{"", "-", "--", "+", "+/-", "+ve", "-5", "-1.5", "- an item", "+44 20 7946 0000", "@name", "a=b", "\tindented"} {
		if got := Inert(word); got != word {
			t.Errorf("%q became %q", word, got)
		}
	}
	for _, formula := range []string{"=A", " =1", "\t=1", "+1+1", "-2+3", "+1-555-0100", "-A1", "+$A$1", "@SUM(A1)", "+now()", "-cmd|' /C calc'!A0", "+a\n(1)", "-5%", "--1"} {
		if got := Inert(formula); got != "'"+formula {
			t.Errorf("%q became %q", formula, got)
		}
	}
}
