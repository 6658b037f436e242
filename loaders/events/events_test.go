package events

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"
	"pgregory.net/rapid"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
	_ "vitrine/loaders/tables"
)

func write(t rapid.TB, dir, name, text string) string {
	content := []byte(text)
	if strings.HasSuffix(name, ".gzip") {
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		_, _ = zipper.Write(content)
		_ = zipper.Close()
		content = packed.Bytes()
	}
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, name)
}

func open(t rapid.TB, as data.Kind, paths ...string) *data.Events {
	t.Helper()
	dataset, err := loaders.Open(context.Background(), loaders.Options{As: as}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return dataset.(*data.Events)
}

func spell(events *data.Events) (strokes []string) {
	for i := range events.Len() {
		c := events.Palette[events.Colors[i]]
		strokes = append(strokes, fmt.Sprintf("%d %v #%02X%02X%02X", events.Time(i), events.Point(i), c.R, c.G, c.B))
	}
	return strokes
}

func pack(t rapid.TB, dir string, events *data.Events) string {
	var packed bytes.Buffer
	if err := Pack(context.Background(), &packed, events); err != nil {
		t.Fatal(err)
	}
	return write(t, dir, "log.parquet", packed.String())
}

func TestPartsEqualAStableSortAndSurvivePacking(t *testing.T) {
	defer func(slice, group int) { sliceStrokes, packedGroupRows = slice, group }(sliceStrokes, packedGroupRows)
	sliceStrokes, packedGroupRows = 16, 200
	scratch := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(scratch, "")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		span := rapid.SampledFrom([]int64{1, 40, 1e6, 3e10}).Draw(t, "span")
		type row struct {
			ms   int64
			text string
		}
		var rows []row
		for part := range rapid.IntRange(1, 3).Draw(t, "parts") {
			text := "timestamp,user,coordinate,pixel_color\n"
			for range 1 + rng.IntN(300) {
				ms, at, hex := 1689858026088+rng.Int64N(span), image.Pt(rng.IntN(9)-4, rng.IntN(900)-800), rng.IntN(20)*0x0A0B0C
				text += fmt.Sprintf("%s,u,\"%d,%d\",#%06X\n", time.UnixMilli(ms).UTC().Format("2006-01-02 15:04:05.999 UTC"), at.X, at.Y, hex)
				rows = append(rows, row{ms, fmt.Sprintf("%d %v #%06X", ms, at, hex)})
			}
			write(t, dir, fmt.Sprintf("part-%d.csv%s", part, []string{"", ".gzip"}[part%2]), text)
		}
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.ms, b.ms) })
		events := open(t, "", dir)
		if !slices.EqualFunc(spell(events), rows, func(got string, want row) bool { return got == want.text }) {
			t.Fatalf("got %v, want %v", spell(events), rows)
		}
		again := open(t, "", pack(t, scratch, events))
		if events.Format, events.ImportTime = packedFormat, 0; !reflect.DeepEqual(again, events) {
			t.Fatalf("packed, it is %+v, not %+v", again, events)
		}
	})
}

func TestSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"Time;X;Y;Colour\n1,5;2;3;red\n0,25;2;3;#0f0\n":                                          "250 (2,3) #00FF00, 1500 (2,3) #FF0000",
		"ms,x,y,color\n9,1.0,1.0,31\n8,0,0,0\n":                                                  "8 (0,0) #6D001A, 9 (1,1) #FFFFFF",
		"ts,x,y,c\n1490980544,0,0,5\n":                                                           "1490980544000 (0,0) #E50000",
		"t,col,row,rgb\n1490980544000900,0,0,001122\n1490980544000100,0,0,112233\n":              "1490980544000 (0,0) #112233, 1490980544000 (0,0) #001122",
		"time,x,y,color\n1970-01-01T02:00:01+02:00,0,0,16711680\n":                               "1000 (0,0) #FF0000",
		"time,coordinate,color\n1,\"3,4,4,4\",#000000\n2,\"{X: -1, Y: 0, R: 1}\",#FFFFFF\n":      "1000 (3,4) #000000, 1000 (4,4) #000000, 2000 (-1,0) #FFFFFF",
		"My canvas\n\ntime,x,y,color\n1,0,0,blue\n2,,,\nsoon,1,1,blue\n3,1,1,blue\n4,1,1,blue\n": "1000 (0,0) #0000FF, 3000 (1,1) #0000FF, 4000 (1,1) #0000FF",
	} {
		if got := strings.Join(spell(open(t, data.KindEvents, write(t, t.TempDir(), "log.csv", text))), ", "); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
	records := write(t, t.TempDir(), "log.json", `[{"time":"2020-01-01 00:00:00","pos":[1,2],"color":"#010203"},{"time":null,"pos":[1,2],"color":"red"}]`)
	if events := open(t, data.KindEvents, records); spell(events)[0] != "1577836800000 (1,2) #010203" || events.Source.Blank != 1 {
		t.Errorf("JSON gives %v", spell(events))
	}
}

func TestACircleLeavesOutItsRim(t *testing.T) {
	events := open(t, data.KindEvents, write(t, t.TempDir(), "log.csv", "time,coordinate,color\n1,\"{X: 10, Y: 20, R: 5}\",red\n"))
	if events.Len() != 69 || events.Bounds != image.Rect(6, 16, 15, 25) || events.Source.Rows != 1 {
		t.Errorf("%d strokes in %v", events.Len(), events.Bounds)
	}
}

func TestRowsLeftOutAreReported(t *testing.T) {
	events := open(t, data.KindEvents, write(t, t.TempDir(), "log.csv", "time,x,y,color\n1,0,0,red\n2,,,\n3,0.5,0,red\n"))
	if warning := events.Source.Warning(); !strings.Contains(warning, "2 of 3 rows left out: 1 blank, 1 unreadable (first: line 4 of log.csv") {
		t.Error(warning)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"time,x,y\n1,2,3\n":                                  "no column named color",
		"time,x,y,color\n":                                   "no row that paints",
		"time,x,y,color\n1,0,0,mud\n2,0,0,mud\n":             `line 2 of log.csv, "mud" is no colour`,
		"time,x,y,color\n1,0,0,1\n2,90000,90000,1\n":         "stray coordinates",
		"time,coordinate,color\n1,\"0,0,900000,900000\",1\n": "limit",
		"time,x,y,color\n1,0,0,1\n2,0,0,red\n":               "use one form",
		"time,x,y,color\n44652.53,0,0,1\n":                   "spreadsheet's days",
		"time,x,y,color\n01/02/2024,0,0,1\n":                 "--date-order",
	} {
		_, err := loaders.Open(t.Context(), loaders.Options{As: data.KindEvents}, write(t, t.TempDir(), "log.csv", text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
	path := write(t, t.TempDir(), "log.csv.gzip", "ts,user,x_coordinate,y_coordinate,color\n"+strings.Repeat("1,u,2,3,4\n", 200_000))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := loaders.Open(cancelled, loaders.Options{}, path); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	whole, _ := os.ReadFile(path)
	_ = os.WriteFile(path, whole[:len(whole)*3/4], 0o600)
	if _, err := loaders.Open(t.Context(), loaders.Options{}, path); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("cut short: %v", err)
	}
}

// Every later release must read this file, which the first version of the format wrote.
func TestPackedVersion1(t *testing.T) {
	events := open(t, "", filepath.Join("testdata", "version1.parquet"))
	want := []string{"1000 (-2,7) #FF0000", "1000 (-1,7) #FF0000", "9000000001 (3,9) #0000FF"}
	if !slices.Equal(spell(events), want) || events.Source != (data.EventSource{Rows: 3, Blank: 1}) {
		t.Errorf("%v from %+v", spell(events), events.Source)
	}
	whole, _ := os.ReadFile(filepath.Join("testdata", "version1.parquet"))
	for edit, want := range map[[2]string]string{{`"version":1`, `"version":9`}: "upgrade", {`"size":[6,3]`, `"size":[2,3]`}: "damaged"} {
		path := write(t, t.TempDir(), "log.parquet", strings.Replace(string(whole), edit[0], edit[1], 1))
		if _, err := loaders.Open(t.Context(), loaders.Options{}, path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: %v", edit[1], err)
		}
	}
}

func TestDuckDBWritesALogAndReadsItPackedSmall(t *testing.T) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const rows = 600_000
	dir := t.TempDir()
	source := filepath.Join(dir, "events.parquet")
	_, err = db.Exec(fmt.Sprintf(`COPY (SELECT (range * 1.875)::UINTEGER AS ms, (hash(range) %% 2000)::USMALLINT AS x, (hash(range + 1e9) %% 2000)::USMALLINT AS y,
		(hash(-range) %% 32)::UTINYINT AS color FROM range(%d) ORDER BY hash(range + 7)) TO '%s'`, rows, source))
	if err != nil {
		t.Fatal(err)
	}
	packed := pack(t, dir, open(t, data.KindEvents, source))
	var differing int
	if err := db.QueryRow("SELECT count(*) FROM (FROM read_parquet(?) EXCEPT ALL FROM read_parquet(?))", source, packed).Scan(&differing); err != nil || differing != 0 {
		t.Errorf("%d rows differ, %v", differing, err)
	}
	if stat, _ := os.Stat(packed); stat.Size() > 4*rows {
		t.Errorf("%d bytes for %d events", stat.Size(), rows)
	}
}

func TestADumpAsASpreadsheetSavesIt(t *testing.T) {
	for _, text := range []string{
		"Color;X Coordinate;Y Coordinate;User;TS;\n3;1.000;2;u;1000;\n3;1.200;７;u;1001;\n",
		"ts,user,x_coordinate,y_coordinate,color\n1000,u,\"1,000\",2,3\n1001,u,1\u00a0200,7,3\n",
		"ts,user,x_coordinate,y_coordinate,color\n1000,u,1000.000,2.000,3\n1001,u,1200.000,7.000,3\n",
	} {
		if events := open(t, "", write(t, t.TempDir(), "log.csv", text)); events.Len() != 2 || events.Bounds.String() != "(1000,2)-(1201,8)" {
			t.Errorf("%q paints %d pixels in %v", text, events.Len(), events.Bounds)
		}
	}
}

func FuzzLogs(f *testing.F) {
	packed, err := os.ReadFile("testdata/version1.parquet")
	gridtest.Must(f, err)
	gridtest.Fuzz(f, "log.csv", data.KindEvents, packed, []byte("time,x,y,color\n1.5,1,2,3\n2,-4,5.0,255\n"),
		[]byte("timestamp,user,coordinate,pixel_color\n2023-07-20 13:00:26.088 UTC,a,\"-1,2\",#FF4500\n2023-07-21 13:00:27 UTC,b,\"{X: 1, Y: 2, R: 3}\",red\n"+
			"2023-07-19 13:00:27 UTC,b,\"1,2,3,4\",#fff\n"))
}
