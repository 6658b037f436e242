package heatmap_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app/apptest"
)

const trips = `id,from,to,km
1,<a>&,b,1
2,b,<a>&,2
3,b,,4
4,b,b,8
5,<a>&,b,16
`

func start(t *testing.T) *apptest.User {
	u := apptest.Start(t, apptest.WriteFile(t, "trips.csv", trips))
	u.TypeSQL(`SELECT "from", "to", sum(km) AS km FROM trips GROUP BY 1, 2`)
	return u
}

func TestSelectingCellsFiltersTheTable(t *testing.T) {
	u := start(t)
	expect := func(want string) {
		t.Helper()
		ids := ""
		for line := range strings.Lines(u.Listed()) {
			ids += line[:1]
		}
		if ids != want {
			t.Errorf("the table lists the trips %s, not %s", ids, want)
		}
	}
	u.Click("Rows")
	u.ClickAt(u.At("Heatmap cells", 0.5, 0.2))
	u.Expect("17")
	u.Look("heatmap-tooltip")
	expect("15")
	u.ClickAt(u.At("Heatmap cells", 0.9, 0.8))
	expect("3")
	u.Drag(u.At("Heatmap cells", 0.5, 0.2), u.At("Heatmap cells", 0.9, 0.8))
	expect("1345")
	u.Press("Esc")
	expect("12345")

	u.Click("Heatmap settings", "Symmetric, for undirected edges")
	u.Look("heatmap-settings")
	u.Press("Esc")
	u.ClickAt(u.At("Heatmap cells", 0.5, 0.1))
	expect("125")
	u.Click("Selected cells only")
	expect("12345")
}

func TestExports(t *testing.T) {
	u := start(t)
	u.Click("Log scale")
	for extension, signature := range map[string]string{".png": "\x89PNG", ".pdf": "%PDF", ".svg": "<?xml"} {
		path := filepath.Join(t.TempDir(), "figure"+extension)
		u.Click("Export the figure…")
		u.Enter("File name", path)
		written, _ := os.ReadFile(path)
		if !strings.HasPrefix(string(written), signature) {
			t.Errorf("%s starts with %.10q", extension, written)
		}
		if extension == ".svg" && (xml.Unmarshal(written, new(any)) != nil || !strings.Contains(string(written), "&lt;a&gt;&amp;")) {
			t.Errorf("the label did not stay text:\n%s", written)
		}
	}
}

func TestAThousandByAThousand(t *testing.T) {
	var text strings.Builder
	text.WriteString("x,y\n")
	for i := range 30_000 {
		fmt.Fprintf(&text, "%d,%d\n", i%1000, (i%1000+i/1000*(i/1000))%1000)
	}
	u := apptest.Start(t, apptest.WriteFile(t, "band.csv", text.String()))
	u.Look("heatmap-bars")
	u.TypeSQL("SELECT x, y, count(*) FROM band GROUP BY 1, 2")
	u.Expect("1,000 × 1,000 cells")
	u.Look("heatmap-large")
	u.Scroll(u.At("Heatmap cells", 0, 0), -30, 0)
	u.ClickAt(u.At("Heatmap cells", 0.3, 0.1))
	if got := u.Listed(); got != "0\t1\t1" {
		t.Errorf("zoomed in on the corner, the second cell is %q", got)
	}
}
