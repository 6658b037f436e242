package table_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app/apptest"
)

func TestScrollSortResizeCopyAndExport(t *testing.T) {
	const rows = 5000
	var text strings.Builder
	text.WriteString("n,note\n")
	for n := range rows {
		fmt.Fprintf(&text, "%d,=row%d\n", n, n)
	}
	u := apptest.Start(t, apptest.WriteFile(t, "long.csv", text.String()))
	u.Click("Start a new query")
	u.Expect("5,000 rows", "=row0")
	u.Scroll(u.At("Cells", 0.5, 0.5), 400, 0)
	u.Expect("=row1200")
	u.Drag(u.At("Vertical scroll bar", 0.5, 0.5), u.At("Vertical scroll bar", 0.5, 1))
	u.Expect("=row4999")

	u.Click("Sort by n", "Sort by n")
	corner := u.Find("Cells").Min
	u.Drag(corner.Add(image.Pt(5, 5)), corner.Add(image.Pt(u.Find("Sort by n").Dx()+5, 25)))
	u.Press("Ctrl+C")
	if got := u.Screen.Clipboard; got != "4999\t'=row4999\n4998\t'=row4998" {
		t.Errorf("copied %q", got)
	}

	narrow := u.Find("Sort by n").Dx()
	u.Drag(u.At("Resize n", 0.5, 0.5), u.At("Resize n", 0.5, 0.5).Add(image.Pt(100, 0)))
	if wide := u.Find("Sort by n").Dx(); wide < narrow+97 || wide > narrow+103 {
		t.Errorf("the column went from %d to %d pixels", narrow, wide)
	}
	u.Look("table")

	path := filepath.Join(t.TempDir(), "out.csv")
	u.Click("Export all rows…")
	u.Enter("File name", path)
	written, _ := os.ReadFile(path)
	if !strings.HasPrefix(string(written), "n,note\n4999,'=row4999\n") || strings.Count(string(written), "\n") != rows+1 {
		t.Errorf("exported %.60q", written)
	}
}

func TestAQueryThatLostItsColumnIsNotSaidToRun(t *testing.T) {
	path := apptest.WriteFile(t, "t.csv", "a,b\nx,1\ny,2\n")
	u := apptest.Start(t, path)
	u.TypeSQL("SELECT b FROM t")
	if err := os.WriteFile(path, []byte("a,c\nx,1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.WaitUntil("the file is reloaded", func() bool { return u.Sees("there is no column b") })
	if u.Wait(); u.Sees("Running…") {
		t.Error(u.Texts())
	}
}
