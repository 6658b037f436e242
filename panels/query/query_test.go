package query_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"vitrine/app/apptest"
	"vitrine/internal/corpus"
	"vitrine/panels/state"
)

func readCSV(t *testing.T, path string) [][]string {
	content, _ := os.ReadFile(path)
	rows, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
	if err != nil || len(rows) == 0 {
		t.Fatal(path, err)
	}
	return rows[1:]
}

func sortedLines(text string) []string {
	return slices.Sorted(slices.Values(strings.Split(text, "\n")))
}

func TestSynapsesByClassWithTheMouseAlone(t *testing.T) {
	folder := corpus.Path(t, "connectome")
	u := apptest.Start(t, folder)
	u.Click("Start a new query", "Add a link")
	u.Look("query-links")
	u.Click("pre to celegans_cells.name", "Add a link", "post to celegans_cells.name")
	u.Click("Add a group", "pre.class", "Add a group", "post.class", "measure 1", "Sum of synapses")
	u.Look("query-celegans")

	classes, sums := map[string]string{}, map[string]int{}
	for _, cell := range readCSV(t, filepath.Join(folder, "celegans_cells.csv")) {
		classes[cell[0]] = cell[1]
	}
	for _, edge := range readCSV(t, filepath.Join(folder, "celegans_edges.csv")) {
		synapses, _ := strconv.Atoi(edge[3])
		sums[classes[edge[0]]+"\t"+classes[edge[1]]] += synapses
	}
	var want []string
	for pair, sum := range sums {
		want = append(want, fmt.Sprint(pair, "\t", sum))
	}
	slices.Sort(want)
	if got := sortedLines(u.Listed()); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	u.Expect("pre_class", "post_class", "sum_synapses")
}

const animals = `name,kind,weight,seen,home
ant,insect,0.000002,2020-01-05,1
bee,insect,0.0001,2020-03-09,2
cat,mammal,4,2021-07-01,1
dog,mammal,20,2022-02-11,9
50% eel,,1.5,2023-12-31,2
`

func names(u *apptest.User) string {
	var found []string
	for line := range strings.Lines(u.Listed()) {
		found = append(found, strings.Split(line, "\t")[0])
	}
	return strings.Join(found, " ")
}

func TestFilters(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "animals.csv", animals))
	expect := func(want string) {
		t.Helper()
		if got := names(u); got != want {
			t.Fatalf("the table lists %q, not %q, for\n%s", got, want, apptest.Stored[state.Query](u, "query").SQL)
		}
	}
	u.Click("Start a new query")
	u.Pick("Add a filter", "kind is one of")
	u.Click("insect")
	u.Look("query-checklist")
	u.Press("Esc")
	expect("ant bee")
	u.Click("kind mode", "is not")
	expect("cat dog 50% eel")
	u.Click("kind values", "NULL")
	u.Press("Esc")
	expect("cat dog")
	u.Click("Remove the filter kind")

	u.Pick("Add a filter", "weight in a range")
	u.Drag(u.At("weight", 0.99, 0.5), u.At("weight", 0.5, 0.5))
	expect("ant bee cat 50% eel")
	u.Enter("weight from", "1e-5")
	u.Pick("Add a filter", "seen in a range")
	u.Enter("seen from", "2020-03-10")
	expect("cat 50% eel")
	u.Pick("Add a filter", "name contains")
	u.Enter("name text", "%")
	expect("50% eel")
	u.Look("query-filters")
}

func TestEditedSQLFlowsBackIntoTheControls(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "animals.csv", animals))
	u.TypeSQL("select name from animals where weight > 3 and kind <> 'insect' and home + 1 < $most")
	u.Expect("is above", "is not", "home + 1 < $most", "$most")
	u.Enter("$most", "100")
	u.Enter("weight value", "10")
	if got := names(u); got != "dog" {
		t.Errorf("the table lists %q", got)
	}
	u.Click("GLSL")
	u.Click("SQL")
	u.TypeSQL("select colour from animals")
	u.Expect("At “colour”", "last result")
	u.Look("query-fault")
	u.TypeSQL("select from where")
	u.Expect("controls come back")
}

func TestALinkShowsAndKeepsItsUnmatchedRows(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "animals.csv", animals), apptest.WriteFile(t, "homes.csv", "id,place\n1,town\n2,field\n3,sea\n"))
	u.Click("Start a new query", "Add a link")
	u.Expect("1 unmatched")
	u.Click("home to homes.id")
	u.Pick("Add a group", "home.place")
	if got := sortedLines(u.Listed()); !slices.Equal(got, []string{"\t1", "field\t2", "town\t2"}) {
		t.Errorf("with the unmatched row: %q", got)
	}
	u.Click("Keep them")
	u.Expect("2 groups")
	u.Click("Remove the link home")
	u.Expect("1 group in")
}

func TestTheExampleOpensOnItsQuery(t *testing.T) {
	u := apptest.Start(t, "example:connectome")
	u.Expect("12 × 12 cells", "from_class", "all rows match")
	before := u.Look("connectome")
	u.Drag(u.At("pre.position x", 0.06, 0.5), u.At("pre.position x", 0.75, 0.5))
	if apptest.Changed(before, u.Look("connectome-right"), u.Find("Heatmap cells")) < 10000 {
		t.Error("the heatmap did not follow the slider")
	}
	u.Press("Ctrl+W")
	u.Press("Ctrl+W")
	u.WaitUntil("the engine is idle", u.GPU().Idle)
	if left := u.GPU().Usage(); left.Bytes > 1<<16 {
		t.Errorf("closing the tables left %+v", left)
	}
}

func TestALinkIsSuggestedForAShortenedName(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "orders.csv", "cust,n\n1,5\n1,6\n2,7\n9,8\n"), apptest.WriteFile(t, "customers.csv", "id,tier\n1,a\n2,b\n3,a\n"))
	u.Click("Add a link")
	u.Expect("cust to customers.id", "1 unmatched")
}

func TestTablesOfOneNameKeepTheirsInAWorkspace(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "data.csv", "which\nfirst\n"))
	u.Drop(apptest.WriteFile(t, "data.csv", "which\nsecond\n"))
	u.TypeSQL("SELECT which FROM data_2")
	u.CloseDataset(u.Datasets()[0].ID)
	u.Wait()
	workspace := filepath.Join(t.TempDir(), "w.vitrine")
	u.Press("Ctrl+S")
	u.Enter("File name", workspace)
	u.Press("Ctrl+N")
	if u.Drop(workspace); !strings.Contains(u.Listed(), "second") {
		t.Errorf("the query gives %q", u.Listed())
	}
}

func TestQuantilesAreInTheMenu(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "pay.csv", "team,pay\na,1\na,2\na,10\na,\nb,4\nb,8\n"))
	u.TypeSQL("SELECT team, count(*) FROM pay GROUP BY 1")
	u.Pick("measure 1", "Median of pay")
	u.Pick("Add a measure", "Upper quartile of pay")
	u.Expect("Median of pay", "Upper quartile of pay")
	u.Look("query-quantiles")
	if got := u.Listed(); got != "a\t2\t6\nb\t6\t7" {
		t.Errorf("the result is %q", got)
	}
}
