package points_test

import (
	"image"
	"image/color"
	"testing"

	"vitrine/app/apptest"
	"vitrine/internal/corpus"
)

const viewport = "points viewport"

// lit returns the box around the viewport's warm pixels, but for those of the gizmo.
func lit(u *apptest.User, shot string) image.Rectangle {
	r := u.Find(viewport)
	r.Min.X += 90
	return apptest.Around(u.Look(shot), r, func(c color.RGBA) bool { return int(c.R) > int(c.B)+40 })
}

func TestBrushingTheHeatmapLightsUpConnections(t *testing.T) {
	u := apptest.Start(t, "example:connectome")
	u.Expect("3D view", "89,835 lines")
	if box := lit(u, "connectome"); !box.Empty() {
		t.Errorf("%v is lit with no selection", box)
	}
	u.ClickAt(u.At("Heatmap cells", 0.04, 0.04)) // within L2/3, near the surface
	upper := lit(u, "connectome-upper")
	u.Drag(u.At("Heatmap cells", 0.46, 0.46), u.At("Heatmap cells", 0.62, 0.62)) // within L6
	if lower := lit(u, "connectome-lower"); upper.Empty() || lower.Min.Y < upper.Min.Y+30 {
		t.Errorf("the upper layers light up %v, and the lower %v", upper, lower)
	}
	u.Press("Esc")
	if box := lit(u, "connectome-cleared"); !box.Empty() {
		t.Errorf("%v stays lit", box)
	}
	before := u.Look("connectome")
	u.Drag(u.At(viewport, 0.5, 0.5), u.At(viewport, 0.7, 0.6))
	if apptest.Changed(before, u.Look("connectome-turned"), u.Find(viewport)) < 5000 {
		t.Error("the view did not turn")
	}
}

func TestWhatIsDrawnFollowsTheQuery(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "stars.csv", "id,parent,X,Y,Z\n1,,0,0,0\n2,1,1,0,0\n3,1,0,2,0\n4,3,0,2,\n5,3,4,4,4\n"))
	for text, want := range map[string]string{
		"FROM stars": "5 points",
		"SELECT id, x * 2 AS twice FROM stars WHERE twice > 1":                    "2 points",
		"SELECT id FROM stars ORDER BY 1 DESC LIMIT 3":                            "3 points",
		"SELECT parent, [avg(x), avg(y), avg(z)] AS middle FROM stars GROUP BY 1": "3 points",
		"SELECT s.id FROM stars s JOIN stars p ON p.id = s.parent":                "4 lines",
		"SELECT id FROM (SELECT id FROM stars)":                                   "no x, y and z",
	} {
		u.TypeSQL(text)
		u.Expect(want)
	}
}

func TestATableWithoutPositionsOpensWithoutTheView(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "plain.csv", "a,b\n1,2\n3,4\n"))
	if u.Sees("3D view") {
		t.Error("the view is there")
	}
}

func TestAWormsWiring(t *testing.T) {
	u := apptest.Start(t, corpus.Path(t, "connectome/celegans_cells.csv"), corpus.Path(t, "connectome/celegans_edges.csv"))
	u.Expect("add a link from each end")
	u.TypeSQL(`SELECT a.class, b.class, sum(synapses) FROM celegans_edges e
JOIN celegans_cells a ON a.name = e.pre LEFT JOIN celegans_cells b ON b.name = e.post GROUP BY 1, 2`)
	u.ClickAt(u.At("Heatmap cells", 0.1, 0.1))
	if lit(u, "worm").Empty() {
		t.Error("nothing is lit")
	}
}

func TestParticlesArePoints(t *testing.T) {
	u := apptest.Start(t, "example:galaxies")
	u.Click("Panels", "Particles: with a query")
	u.Expect("40,000 points")
	u.Drag(u.At("Heatmap cells", 0.55, 0.01), u.At("Heatmap cells", 0.99, 0.5))
	if lit(u, "particles").Empty() {
		t.Error("nothing is lit")
	}
}
