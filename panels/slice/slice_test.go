package slice_test

import (
	"fmt"
	"image"
	"math"
	"path/filepath"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"vitrine/app/apptest"
	"vitrine/internal/format"
	"vitrine/panels/state"
)

const axial = "slice-axial viewport"

func TestOneCrosshairLinksTheSlices(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Enter("slice-coronal index value", "5")
	u.Enter("slice-sagittal index value", "7")
	u.Scroll(u.At(axial, 0.5, 0.5), -2, 0)
	u.Screen.Move(image.Point{}, 0)
	u.Expect("voxel 7, 5, 14", "value "+format.Number(12-math.Sqrt(4.5*4.5+6.5*6.5+2.5*2.5)))
	before := u.Look("slice-linked")
	u.ClickAt(u.At(axial, 0.5, 0.8))
	if at := apptest.Stored[state.Volume](u, "volume").Crosshair; math.Abs(at.X()-11.5) > 0.3 || at.Y() < 17 || at.Z() != 14 {
		t.Errorf("the crosshair is at %v", at)
	}
	if apptest.Changed(before, u.Look("slice-moved"), u.Find("slice-sagittal viewport")) < 5000 {
		t.Error("the other slice did not follow")
	}
}

func TestZoomKeepsThePointUnderThePointer(t *testing.T) {
	u := apptest.StartOnBall(t)
	placeUnder := func(at image.Point) string {
		u.ClickAt(at)
		return fmt.Sprintf("%.3f", apptest.Stored[state.Volume](u, "volume").Crosshair)
	}
	at, shift := u.At(axial, 0.6, 0.3), image.Pt(-40, 25)
	want := placeUnder(at)
	u.Scroll(at, -4, key.ModCtrl)
	u.DragWith(pointer.ButtonTertiary, 0, at, at.Add(shift))
	if got := placeUnder(at.Add(shift)); got != want || placeUnder(at) == want {
		t.Errorf("%s became %s", want, got)
	}
}

func TestWindowAndColours(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Click("Window and colours")
	u.Enter("Window from", "0")
	u.Enter("Window to", "10")
	u.Click("Colour map", "ember")
	if c := u.Look("slice-colours").RGBAAt(u.At(axial, 0.4, 0.4).X, u.At(axial, 0.4, 0.4).Y); c.R <= c.B {
		t.Errorf("the slice's colour is %v", c)
	}
	u.Press("Esc")
	u.DragWith(pointer.ButtonSecondary, 0, u.At(axial, 0.5, 0.5), u.At(axial, 0.7, 0.4))
	if w := apptest.Stored[state.Volume](u, "volume").Window; w[1]-w[0] <= 10 || w[0]+w[1] >= 10 {
		t.Errorf("a drag to the right and up left the window at %v", w)
	}
}

func TestTheRulerMeasuresADrag(t *testing.T) {
	u := apptest.StartOnBall(t)
	u.Click("Ruler")
	u.Drag(u.At(axial, 0.5, 0.25), u.At(axial, 0.5, 0.75))
	ends := apptest.Stored[state.Volume](u, "volume").Ruler
	if length := ends[0].Sub(ends[1]).Len(); math.Abs(length-1.08*12) > 0.2 { // the picture is a little higher than 24 voxels
		t.Errorf("half the picture's height measures %g", length)
	}
	u.Expect(format.Number(ends[0].Sub(ends[1]).Len())+" voxels", "5 voxels")
}

func TestASecondVolumeLiesOverTheSlices(t *testing.T) {
	small := filepath.Join(t.TempDir(), "small.npy")
	apptest.WriteBall(t, small, 18)
	u := apptest.Start(t, small)
	large := filepath.Join(t.TempDir(), "large.npy")
	apptest.WriteBall(t, large, 24)
	u.Drop(large)
	u.Click("Window and colours", "Overlaid volume", "small.npy")
	u.Press("Esc")
	picture := u.Look("slice-overlay")
	within, beside := u.At(axial, 0.45, 0.38), u.At(axial, 0.65, 0.8)
	if a, b := picture.RGBAAt(within.X, within.Y), picture.RGBAAt(beside.X, beside.Y); a.R <= a.B || b.R != b.B {
		t.Errorf("the slice is %v within the overlay and %v beside it", a, b)
	}
	u.CloseDataset(u.Datasets()[0].ID)
	u.Wait()
	if c := u.Look("slice-overlay-closed").RGBAAt(within.X, within.Y); c.R != c.B {
		t.Errorf("the closed overlay left %v", c)
	}
}
