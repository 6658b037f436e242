package iso_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gioui.org/io/pointer"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/engine"
	"vitrine/internal/format"
	"vitrine/panels/iso"
	"vitrine/panels/state"
)

var middle = mgl64.Vec3{11.5, 11.5, 11.5}

func TestAClickPutsTheCrosshairOnTheSurface(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Enter("Level value", "4")
	u.ClickAt(u.At("3D viewport", 0.53, 0.47))
	hit := apptest.Stored[state.Volume](u, "volume").Crosshair
	if radius := hit.Sub(middle).Len(); math.Abs(radius-8) > 0.1 {
		t.Errorf("the crosshair is %g from the middle, not 8", radius)
	}
	u.ClickAt(u.At("3D viewport", 0.97, 0.03))
	if got := apptest.Stored[state.Volume](u, "volume").Crosshair; got != hit {
		t.Errorf("a click beside the surface moved the crosshair to %v", got)
	}
}

func TestTheSurfaceFollowsTheSlider(t *testing.T) {
	u := apptest.StartOnBall(t)
	view := u.Find("3D viewport")
	u.Enter("Level value", "100")
	u.Expect("No surface lies at this level")
	empty := u.Look("iso-empty")
	u.Screen.Move(u.At("Level", 0.5, 0.5), 0)
	u.Hold(u.At("Level", 0.55, 0.5))
	large := apptest.Changed(empty, u.Look("iso-large"), view)
	u.Screen.Move(u.At("Level", 0.8, 0.5), 0)
	u.Release()
	if small := apptest.Changed(empty, u.Look("iso-small"), view); small < 1000 || small*2 > large {
		t.Errorf("the ball covers %d pixels at a low level, and %d at a high one", large, small)
	}
}

func TestTheCameraIsSteered(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Click("Look from z")
	above := *apptest.Stored[iso.State](u, "iso").Camera
	if _, _, toward := above.Basis(); toward.Z() < 0.999 {
		t.Errorf("looking from %v", toward)
	}
	u.Scroll(u.At("3D viewport", 0.7, 0.5), -3, 0)
	u.DragWith(pointer.ButtonSecondary, 0, u.At("3D viewport", 0.5, 0.5), u.At("3D viewport", 0.5, 0.7))
	if near := apptest.Stored[iso.State](u, "iso").Camera; near.Distance >= above.Distance || near.Target.X() <= middle.X() || near.Target.Y() <= middle.Y() {
		t.Errorf("zoomed to the right and panned down: %+v", near)
	}
	u.Press("F")
	if fitted := apptest.Stored[iso.State](u, "iso").Camera; !fitted.Target.ApproxEqualThreshold(middle, 1e-6) || fitted.Elevation != above.Elevation {
		t.Errorf("fitted: %+v", fitted)
	}
}

func TestTheExportIsWhatTheRegionShows(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Enter("Level value", "4")
	u.Click("Region box")
	u.Drag(u.At("Region face z 2", 0.5, 0.5), u.At("3D viewport", 0.5, 0.5))
	u.Look("iso-region")
	top := apptest.Stored[state.Volume](u, "volume").Region.Max[2]
	if top < 10 || top > 14 {
		t.Fatalf("the top face, dragged to the middle, is at %g", top)
	}
	path := filepath.Join(t.TempDir(), "half")
	u.Click("Surface settings", "Compute", "Export the surface…")
	u.Enter("File name", path)
	stl, err := os.ReadFile(path + ".stl")
	if err != nil {
		t.Fatal(err)
	}
	u.Expect(format.Count(int(binary.LittleEndian.Uint32(stl[80:])))+" triangles", "by compute")
	for triangle := stl[84:]; len(triangle) > 0; triangle = triangle[50:] {
		if z := math.Float32frombits(binary.LittleEndian.Uint32(triangle[20:])); float64(z) > top {
			t.Fatalf("a vertex at z = %g is above the region", z)
		}
	}
	u.Press("Ctrl+E")
	u.Enter("File name", path)
	u.Expect("half.stl exists already", "Replace")
	u.Look("export-dialog")
}

func TestTheTransferFunctionIsEditedOverTheHistogram(t *testing.T) {
	const curve = "Transfer function"
	u := apptest.StartOnBall(t)
	view := u.Find("3D viewport").Inset(90)
	u.Click("Rendering", "Volume rendering", "Preset", "CT bone")
	blank := u.Look("direct-clear")
	u.Click("Preset", "Automatic")
	before := u.Look("direct")
	u.Drag(u.At(curve, 0.1, 0.8), u.At(curve, 0.15, 0.5))
	if stops := apptest.Stored[iso.State](u, "iso").Transfer; len(stops) != 4 || math.Abs(stops[0].Opacity-0.25) > 0.03 {
		t.Errorf("a drag beside the points left %v", stops)
	}
	u.Expect("Custom")
	if edited := u.Look("direct-edited"); apptest.Changed(blank, before, view) < 5000 || apptest.Changed(before, edited, view) < 5000 {
		t.Error("the picture did not follow")
	}
	u.DragWith(pointer.ButtonSecondary, 0, u.At(curve, 0.15, 0.5), u.At(curve, 0.15, 0.5))
	u.Expect("Automatic")
	u.Click("Rendering", "Maximum intensity")
	u.ClickAt(u.At("3D viewport", 0.5, 0.5))
	if at := apptest.Stored[state.Volume](u, "volume").Crosshair; at.Sub(middle).Len() > 2 || at == (mgl64.Vec3{12, 12, 12}) {
		t.Errorf("a click on the projection went to %v", at)
	}
}

func TestTwoLevelsAreClippedMeasuredAndExported(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Enter("Level value", "2")
	u.Click("Add a level", "Clip plane", "Side to cut away", "z side")
	u.Enter("Level 2 value", "6")
	u.Enter("Clip value", "11.5")
	u.Click("Clean and measure")
	u.Look("iso-measures")
	measured := func(name string, want float64) {
		texts := u.Texts()
		var got float64
		if _, err := fmt.Sscan(texts[slices.Index(texts, name)+1], &got); err != nil || math.Abs(got/want-1) > 0.03 {
			t.Errorf("%s is %g, want %g; %v", name, got, want, err)
		}
	}
	measured("Area 1", 2*math.Pi*100)
	measured("Enclosed volume 2", 2*math.Pi/3*216)
	u.Click("Cap the openings, for printing")
	measured("Area 1", 3*math.Pi*100)
	u.Press("Esc")
	path := filepath.Join(t.TempDir(), "both.stl")
	u.Click("Export the surface…")
	u.Enter("File name", path)
	stl, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	u.Expect(format.Count(int(binary.LittleEndian.Uint32(stl[80:]))) + " triangles")
}

func TestClicksKeepAPieceAndPlaceTheRuler(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Enter("Level value", "4")
	u.Click("Clean and measure", "Keep only the piece that is clicked")
	u.Expect("Click the piece to keep")
	u.ClickAt(u.At("3D viewport", 0.5, 0.5))
	if piece := apptest.Stored[iso.State](u, "iso").Piece; piece == nil || math.Abs(piece.Sub(middle).Len()-8) > 0.1 {
		t.Errorf("the piece is at %v", piece)
	}
	u.Click("Ruler")
	u.ClickAt(u.At("3D viewport", 0.4, 0.5))
	u.ClickAt(u.At("3D viewport", 0.6, 0.5))
	ends := apptest.Stored[state.Volume](u, "volume").Ruler
	u.Expect(format.Number(ends[0].Sub(ends[1]).Len()) + " voxels")
}

func TestAReducedVolumeSaysSoAndIsFullInTheRegion(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.npy")
	apptest.WriteBall(t, path, 48)
	u := apptest.StartWith(t, app.Config{Interactive: true, Limits: engine.Limits{Texture3D: 20}})
	u.Drop(path)
	u.Expect("1/2 resolution: use the region box")
	u.Click("Region box")
	for _, axis := range []string{"x", "y", "z"} {
		u.Enter("Region "+axis+" to", "30")
	}
	u.Expect("1/2 resolution, full in the region")
	u.Look("iso-reduced")
	held := u.GPU().Usage().Bytes
	u.Click("Region box")
	u.Expect("1/2 resolution: use the region box")
	if held == u.GPU().Usage().Bytes {
		t.Error("the region's memory is still held")
	}
}

func TestTimeAndChannelChooseTheFrame(t *testing.T) {
	samples := make([]byte, 2*125*3)
	for i := range samples {
		samples[i] = byte(100*(i/375) + 7*(i%3))
	}
	u := apptest.Start(t, writeBytes(t, "(2, 5, 5, 5, 3)", samples))
	u.Enter("Channel value", "2")
	u.Expect("value 14")
	u.Enter("Time value", "1")
	u.Expect("value 114")
}

func TestEachChannelKeepsItsOwnLevel(t *testing.T) {
	samples := make([]byte, 6*6*6*2)
	for i := range samples {
		samples[i] = byte(i/2%6*5 + 200*(i%2))
	}
	u := apptest.Start(t, writeBytes(t, "(6, 6, 6, 2)", samples))
	level := func() float64 { return apptest.Stored[state.Volume](u, "volume").Level }
	u.Enter("Level value", "12")
	u.Enter("Channel value", "1")
	if level() < 200 || level() > 225 {
		t.Errorf("values from 200 to 225 got a level of %v", level())
	}
	u.Enter("Level value", "207")
	for _, visit := range []struct {
		channel string
		level   float64
	}{{"0", 12}, {"1", 207}} {
		if u.Enter("Channel value", visit.channel); level() != visit.level {
			t.Errorf("channel %s has the level %v", visit.channel, level())
		}
	}
}

func TestAClickPassesThroughAHiddenPiece(t *testing.T) {
	const side = 16 // a cube of 4 voxels in a closed box
	samples := make([]byte, side*side*side)
	for i := range samples {
		if out := int(max(math.Abs(float64(i%side)-7.5), math.Abs(float64(i/side%side)-7.5), math.Abs(float64(i/side/side)-7.5))); out < 2 || out == 6 {
			samples[i] = 200
		}
	}
	u := apptest.Start(t, writeBytes(t, "(16, 16, 16)", samples))
	u.Enter("Level value", "100")
	own := state.Value[iso.State]{Store: u.Store(), Key: state.Key(u.Datasets()[0].ID, "iso")}
	own.Change("", func(s *iso.State) { s.Look.Opacity, s.Piece = 1, &mgl64.Vec3{7.5, 7.5, 9.5} })
	u.Wait()
	u.ClickAt(u.At("3D viewport", 0.5, 0.5))
	if at := apptest.Stored[state.Volume](u, "volume").Crosshair.Sub(mgl64.Vec3{7.5, 7.5, 7.5}); at.Len() < 1.9 || at.Len() > 3.5 {
		t.Errorf("the click landed %v from the middle, not on the cube", at)
	}
}

func writeBytes(t *testing.T, shape string, samples []byte) string {
	header := "{'descr': '|u1', 'fortran_order': False, 'shape': " + shape + "}\n"
	return apptest.WriteFile(t, "bytes.npy", fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s%s", len(header), header, samples))
}
