package tables_test

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/app/apptest"
	"vitrine/panels/state"
)

const axial, canvas = "slice-axial viewport", "replay viewport"

func litVoxels(u *apptest.User, shot string) image.Rectangle {
	return apptest.Around(u.Look(shot), u.Find(axial), func(c color.RGBA) bool { return int(c.R) > int(c.G)+80 && int(c.B) > int(c.G)+40 })
}

func onBall(t *testing.T) *apptest.User {
	u := apptest.StartOnBall(t)
	u.Click("Panels", "Volume: with a query")
	u.Expect("13,824 rows")
	return u
}

func clickRow(u *apptest.User, row int) { u.ClickAt(u.Find("Cells").Min.Add(image.Pt(5, 20*row+10))) }

func TestPickedVoxelsLightUpInTheSlices(t *testing.T) {
	u := onBall(t)
	if box := litVoxels(u, "ball"); !box.Empty() {
		t.Errorf("%v is lit with no selection", box)
	}
	u.Drag(u.At("Heatmap cells", 0.8, 0.5), u.At("Heatmap cells", 0.99, 0.5))
	core, middle := litVoxels(u, "ball-core"), u.At(axial, 0.5, 0.5)
	if !middle.In(core) || core.Dy() > u.Find(axial).Dy()/2 {
		t.Errorf("the greatest values light up %v, around %v", core, middle)
	}
	u.TypeSQL("FROM ball")
	if box := litVoxels(u, "ball"); !box.Empty() {
		t.Errorf("%v stays lit", box)
	}
	u.TypeSQL("FROM ball WHERE i >= 12 AND j BETWEEN 12 AND 17")
	box := litVoxels(u, "ball-block")
	if corner := box.Min.Sub(middle); max(corner.X, -corner.X, corner.Y, -corner.Y, box.Dx()-2*box.Dy(), 2*box.Dy()-box.Dx()) > 2 {
		t.Errorf("12 × 6 voxels from the middle, %v, light up %v", middle, box)
	}
	u.Click("Panels", "Volume: standard")
	if box := litVoxels(u, "ball"); !box.Empty() {
		t.Errorf("%v stays lit without the query", box)
	}
}

func TestADragOnManyVoxelsLightsWhatItsEndDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, path, 82)
	u := apptest.Start(t, path)
	u.Click("Panels", "Volume: with a query")
	u.ClickAt(u.At(axial, 0.55, 0.4))
	u.Screen.Move(u.At("Heatmap cells", 0.6, 0.5), 0)
	u.Hold(u.At("Heatmap cells", 0.8, 0.5))
	held := u.Look("ball-held")
	u.Release()
	if litVoxels(u, "ball-released").Empty() {
		t.Error("nothing is lit")
	}
	for _, view := range []string{axial, "slice-coronal viewport", "slice-sagittal viewport"} {
		if changed := apptest.Changed(held, u.Look("ball-released"), u.Find(view)); changed > 0 {
			t.Errorf("%d pixels of the %s change as the drag ends", changed, view)
		}
	}
}

func TestTheRegionAndTheCrosshairAreParametersAndARowMovesTheCrosshair(t *testing.T) {
	u := onBall(t)
	u.Pick("Add a filter", "Near the crosshair")
	u.Enter("$radius", "1")
	u.Expect("7 rows")
	clickRow(u, 0)
	if got := apptest.Stored[state.Volume](u, "volume").Crosshair; got != (mgl64.Vec3{12, 12, 11}) {
		t.Errorf("the crosshair is at %v", got)
	}
	u.Look("ball-near")
	clickRow(u, 0) // the rows have followed the crosshair
	if got := apptest.Stored[state.Volume](u, "volume").Crosshair; got != (mgl64.Vec3{12, 12, 10}) {
		t.Errorf("the crosshair went on to %v", got)
	}
	u.Click("Remove the filter Near the crosshair")
	u.Pick("Add a filter", "In the region box")
	u.Expect("13,824 rows")
	region := state.Value[state.Volume]{Store: u.Store(), Key: state.Key("d1", "volume")}
	region.Change("Set the region", func(s *state.Volume) {
		s.UseRegion, s.Region.Min, s.Region.Max = true, [3]float64{1, 2, 3}, [3]float64{5, 11, 13}
	})
	u.Wait()
	u.Expect("550 rows")
}

func TestTheRowsAreThoseOfTheFrameThatIsShown(t *testing.T) {
	header := "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2, 2, 2), }\n"
	samples := "\x00\x00\x00\x00\x00\x00\x00\x09" + "\x00\x09\x09\x09\x00\x00\x00\x00"
	u := apptest.Start(t, apptest.WriteFile(t, "series.npy", fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s%s", len(header), header, samples)))
	u.Click("Panels", "Volume: with a query")
	u.TypeSQL("FROM series WHERE value > 0")
	u.Expect("1 row in")
	state.Value[map[string]int]{Store: u.Store(), Key: state.Key("d1", "volume")}.Change("Step", func(s *map[string]int) { *s = map[string]int{"frame": 1} })
	u.Wait()
	u.Expect("3 rows in")
}

func TestATableOpensInItsOwnLayoutAndCanLookUpVoxels(t *testing.T) {
	u := onBall(t)
	u.Drop(apptest.WriteFile(t, "peaks.csv", "x,y,z\n3,4,5\n"))
	if u.Sees("XY slice") {
		t.Error("the volume's layout stayed")
	}
	u.TypeSQL("SELECT p.*, b.k FROM peaks p JOIN ball b ON b.rowid = p.x + 24 * p.y + 576 * p.z")
	clickRow(u, 0)
	crosshair := state.Value[state.Volume]{Store: u.Store(), Key: state.Key("d1", "volume")}.Get().Crosshair
	if listed := u.Listed(); listed != "3\t4\t5\t5" || crosshair != (mgl64.Vec3{3, 4, 5}) {
		t.Errorf("it lists %q, and the crosshair is at %v", listed, crosshair)
	}
}

const start = 1704067200000

// onSweep opens a canvas of 10 × 10 that is painted white row by row, a pixel a minute.
func onSweep(t *testing.T) *apptest.User {
	text := "timestamp,user,coordinate,pixel_color\n"
	for pixel := range 100 {
		at := time.UnixMilli(start + int64(pixel)*60_000).UTC()
		text += fmt.Sprintf("%s UTC,u,\"%d,%d\",#FFFFFF\n", at.Format(time.DateTime), pixel%10-5, pixel/10+20)
	}
	u := apptest.Start(t, apptest.WriteFile(t, "sweep.csv", text))
	u.Click("Panels", "Events: with a query")
	u.Expect("100 rows")
	return u
}

func TestPickedEventsLightUpOnTheCanvas(t *testing.T) {
	u := onSweep(t)
	bright := func() image.Rectangle {
		return apptest.Around(u.Look("sweep"), u.Find(canvas), func(c color.RGBA) bool { return c.R > 200 })
	}
	all := bright()
	u.TypeSQL("FROM sweep WHERE x >= 0 AND time < '2024-01-01 00:20'")
	got, want := bright(), image.Rect(all.Min.X+all.Dx()/2, all.Min.Y, all.Max.X, all.Min.Y+all.Dy()/5)
	if !got.In(want.Inset(-2)) || !want.Inset(2).In(got) {
		t.Errorf("%v is lit, not %v", got, want)
	}
}

func TestTheViewAndTheRangeAreParametersAndARowMovesTheTime(t *testing.T) {
	u := onSweep(t)
	clickRow(u, 3)
	if got := apptest.Stored[struct{ Time float64 }](u, "replay").Time; got != start+3*60_000 {
		t.Errorf("the time is %.0f ms from the start", got-start)
	}
	u.Pick("Add a filter", "Up to the time shown")
	u.Expect("4 rows")
	u.Click("Remove the filter Up to the time shown")

	u.Pick("Add a filter", "In the timeline's range")
	u.Expect("100 rows")
	u.DragWith(pointer.ButtonPrimary, key.ModShift, u.At("Timeline", 0.2, 0.5), u.At("Timeline", 0.5, 0.5))
	chosen := apptest.Stored[struct{ Range [2]int64 }](u, "replay").Range
	u.Expect(fmt.Sprint((chosen[1]-start)/60_000-(chosen[0]-start-1)/60_000, " rows"))
	u.Click("Remove the filter In the timeline's range")

	u.Pick("Add a filter", "In the canvas view")
	u.Expect("100 rows")
	u.Scroll(u.At(canvas, 0.5, 0.5), -10, 0) // as close as it goes
	u.Expect("36 rows")
}

func TestTheExamplesWithAQuery(t *testing.T) {
	u := apptest.Start(t, "example:head")
	u.Click("Panels", "Volume: with a query")
	u.Drag(u.At("Heatmap cells", 0.72, 0.5), u.At("Heatmap cells", 0.99, 0.5))
	if litVoxels(u, "head-query").Empty() {
		t.Error("no voxel is lit")
	}
	u.Drop("example:canvas")
	u.Click("Panels", "Events: with a query")
	before := u.Look("canvas-query")
	u.ClickAt(u.At("Heatmap cells", 0.1, 0.5))
	if apptest.Changed(before, u.Look("canvas-query"), u.Find(canvas)) < 10_000 {
		t.Error("the canvas is as it was")
	}
}

func TestAFilterOnAnAliasHoldsForTheRowsAndTheHeatmap(t *testing.T) {
	u := apptest.Start(t, apptest.WriteFile(t, "t.csv", "a,b,c\n1,1,1\n2,1,1\n3,2,1\n3,2,2\n"))
	u.TypeSQL("SELECT a, b, a + c AS total, count(*) FROM t WHERE total > 2 GROUP BY ALL")
	u.Expect("2 × 2 cells")
	u.Click("Rows")
	if got := u.Listed(); got != "2\t1\t1\n3\t2\t1\n3\t2\t2" {
		t.Errorf("the rows are %q", got)
	}
}
