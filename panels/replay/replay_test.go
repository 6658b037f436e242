package replay_test

import (
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/assets/examples"
	"vitrine/engine/data"
	"vitrine/internal/host"
	"vitrine/loaders"
	"vitrine/panels/replay"
)

const (
	viewport = "replay viewport"
	start    = 1704067200000 // 2024-01-01
	hour     = 3600_000
)

var red, blue, white = data.RGB(0xff0000), data.RGB(0x0000ff), data.RGB(0xffffff)

// onSweeps opens a canvas of 10 × 10 that is painted red in its first hour, blue in its third and white in its fifth.
func onSweeps(t *testing.T) *apptest.User {
	var text strings.Builder
	text.WriteString("timestamp,user,coordinate,pixel_color\n")
	for sweep, c := range []string{"#FF0000", "#0000FF", "#FFFFFF"} {
		for pixel := range 100 {
			at := time.UnixMilli(start + int64(2*sweep*hour+pixel*36_000)).UTC()
			fmt.Fprintf(&text, "%s UTC,u,\"%d,%d\",%s\n", at.Format(time.DateTime), pixel%10-5, pixel/10-5, c)
		}
	}
	path := filepath.Join(t.TempDir(), "sweeps.csv")
	if err := os.WriteFile(path, []byte(text.String()+",,,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return apptest.Start(t, path)
}

func stored(u *apptest.User) replay.State { return apptest.Stored[replay.State](u, "replay") }

func expectColor(t *testing.T, u *apptest.User, when string, want color.RGBA) {
	t.Helper()
	at := u.At(viewport, 0.52, 0.53)
	if got := u.Look("replay-sweeps").RGBAAt(at.X, at.Y); got != want {
		t.Fatalf("%s the middle is %v, not %v", when, got, want)
	}
}

func TestScrubStepAndUndo(t *testing.T) {
	u := onSweeps(t)
	expectColor(t, u, "at the fullest", blue)
	u.Expect("1 of 301 rows left out", "200 of 300 changes")
	u.Drag(u.At("Timeline", 0.9, 0.4), u.At("Timeline", 0.33, 0.4))
	expectColor(t, u, "after a scrub", red)
	u.Press("End")
	expectColor(t, u, "at the end", white)
	u.Press("Ctrl+Z")
	expectColor(t, u, "after an undo", red)
	u.Enter("Time", "2024-01-01 02:00:40")
	u.Expect("102 of 300")
	u.Click("Timeline", "Go to the start")
	for _, step := range [][2]string{{".", "2 of"}, {".", "3 of"}, {",", "2 of"}, {"Shift+Right", "18 of"}, {"Home", "1 of"}} {
		u.Press(step[0])
		u.Expect(step[1] + " 300")
	}
}

func TestPlayBothWaysAndLoop(t *testing.T) {
	u := onSweeps(t)
	u.Enter("Speed value", "30,000")
	u.Click("Play")
	u.WaitUntil("it has played to the end", func() bool { return u.Sees("300 of 300") && !u.Sees("Pause") && u.Settled() })
	expectColor(t, u, "after playing", white)
	u.Click("Play backward")
	u.WaitUntil("it is back", func() bool { return stored(u).Time == start && u.Settled() })

	u.DragWith(pointer.ButtonPrimary, key.ModShift, u.At("Timeline", 0.45, 0.4), u.At("Timeline", 0.6, 0.4))
	chosen := stored(u)
	if !chosen.Loop || chosen.Range[0] < start+2*hour || chosen.Range[1] > start+3*hour {
		t.Fatalf("the range is %+v", chosen)
	}
	u.Screen.Key(key.NameSpace, 0)
	last, rounds := 0.0, 0
	u.WaitUntil("it has gone round twice", func() bool {
		u.Capture() // stores the running time
		now := stored(u).Time
		if u.Sees("Pause") && (now < float64(chosen.Range[0]) || now > float64(chosen.Range[1])) {
			t.Fatalf("%v is outside the loop", now)
		}
		if now < last {
			rounds++
		}
		last = now
		return rounds == 2
	})
	u.Expect("playing")
	u.Press("Space")
	u.Expect("Play")
}

func TestAPixelsHistoryLeadsToItsTimes(t *testing.T) {
	u := onSweeps(t)
	u.ClickAt(u.At(viewport, 0.52, 0.53))
	u.Expect("Pixel 0, 0", "3 changes", "#FF0000", "#0000FF", "#FFFFFF")
	u.Click("2024-01-01 00:33:00.000")
	u.Expect("56 of 300")
	expectColor(t, u, "at its first change", red)
	u.Click("Close the history")
	if u.Sees("Pixel 0, 0") {
		t.Error("the history is still open")
	}
}

func TestExports(t *testing.T) {
	u, path := onSweeps(t), filepath.Join(t.TempDir(), "out")
	u.DragWith(pointer.ButtonPrimary, key.ModShift, u.At(viewport, 0.48, 0.47), u.At(viewport, 0.52, 0.63))
	u.Click("Export")
	u.Enter("Enlargement", "5")
	u.Enter("Duration", "1")
	u.Expect("2 × 3 from -1, -1", "10 × 15 pixels")
	u.Click("Frame…")
	u.Enter("File name", path)
	if frame := apptest.ReadPNG(t, path+".png"); frame.Bounds() != image.Rect(0, 0, 10, 15) || color.RGBAModel.Convert(frame.At(9, 14)) != blue {
		t.Errorf("the frame is %v", frame)
	}
	u.Click("Export", "Video…")
	u.Enter("File name", path+".gif")
	file, _ := os.Open(path + ".gif")
	defer file.Close()
	if film, err := gif.DecodeAll(file); err != nil || film.Config.Height != 15 || len(film.Image) < 4 {
		t.Errorf("the film is %v, %v", film, err)
	}
	u.Click("Export", "Packed log…")
	u.Enter("File name", path)
	u.Drop(path + ".parquet")
	u.Expect("out.parquet", "200 of 300 changes")
}

func TestTheExample(t *testing.T) {
	u := apptest.Start(t, "example:canvas")
	opened, area := u.Look("replay-open"), u.Find(viewport)
	if opened.RGBAAt(area.Min.X+area.Dx()/2, area.Min.Y+area.Dy()/2) == white {
		t.Error("it opens on the white-out")
	}
	u.Click("Timeline")
	u.Press("H")
	heat := u.Look("replay-heat")
	u.Press("A")
	u.Expect("age", "log scale")
	if apptest.Changed(heat, u.Look("replay-age"), area) < area.Dx()*area.Dy()/2 {
		t.Error("the age looks like the heat")
	}
	u.Press("C")
	u.Enter("Time", "41h")
	at := u.At(viewport, 0.73, 0.8)
	u.ClickAt(at)
	u.Scroll(at, -8, 0)
	u.DragWith(pointer.ButtonPrimary, key.ModShift, u.At("Timeline", 0.5, 0.4), u.At("Timeline", 0.6, 0.4))
	u.Scroll(u.At("Timeline", 0.55, 0.4), -4, 0)
	zoomed := stored(u)
	if zoomed.Zoom < 5 || zoomed.Centre[0] < 300 || zoomed.Span[1]-zoomed.Span[0] > 24*hour || zoomed.Span[0] == 0 {
		t.Errorf("after zooming: %+v", zoomed)
	}
	u.Drag(u.At(viewport, 0.5, 0.5), u.At(viewport, 0.6, 0.5))
	if stored(u).Centre[0] >= zoomed.Centre[0] {
		t.Error("a drag does not pan")
	}
	u.Screen.Move(u.At("Timeline", 0.3, 0.4), 0)
	u.Wait()
	u.Look("replay-zoomed")
	u.Click("Export")
	u.Look("replay-export")
}

func TestTheScreensaverMovesAndLeavesOnInput(t *testing.T) {
	events, err := examples.Open(t.Context(), "example:canvas")
	if err != nil {
		t.Fatal(err)
	}
	for name, input := range map[string]func(*apptest.User){
		"key":    func(u *apptest.User) { u.Screen.Key("Q", 0) },
		"button": func(u *apptest.User) { u.Screen.Button(pointer.ButtonSecondary, true, 0) },
		"wheel":  func(u *apptest.User) { u.Screen.Scroll(1, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			u := apptest.StartWith(t, app.Config{Interactive: true})
			u.StartScreensaver(loaders.Options{}, []string{"example:canvas"}, events.(*data.Events))
			u.WaitUntil("it shows a picture", func() bool {
				return slices.ContainsFunc(u.Screen.Frame().Pictures, func(p host.Picture) bool { return p.Texture != 0 })
			})
			first := u.Look("screensaver-first")
			u.WaitUntil("it has moved", func() bool { return apptest.Changed(first, u.Look("screensaver"), first.Rect) > 5000 })
			if frame := u.Screen.Frame(); !frame.FullScreen || !frame.HideCursor || frame.Quit {
				t.Fatalf("%+v", frame)
			}
			u.Screen.Move(image.Pt(300, 300), 0)
			input(u)
			u.WaitUntil("it has left", func() bool { return u.Screen.Frame().Quit })
		})
	}
}

func TestALongImportOffersToKeepItPacked(t *testing.T) {
	u, path := onSweeps(t), filepath.Join(t.TempDir(), "kept")
	if u.Sees("Keep it packed") {
		t.Error("a quick import makes the offer")
	}
	u.Datasets()[0].Data.(*data.Events).ImportTime = time.Minute
	u.Wait()
	u.Look("replay-offer")
	id := u.Datasets()[0].ID
	u.Click("Keep it packed…")
	u.Enter("File name", path)
	if _, err := os.Stat(path + ".parquet"); err != nil || u.Sees("Keep it packed") {
		t.Errorf("%v; the screen shows %q", err, u.Texts())
	}
	if open := u.Store().Workspace().Datasets; len(open) != 1 || open[0].ID != id || open[0].Paths[0] != path+".parquet" {
		t.Errorf("the next start would open %+v", open)
	}
}

func TestPicturesMoveBetweenLayoutsUnderTheControls(t *testing.T) {
	u := onSweeps(t)
	u.ClickAt(u.At(viewport, 0.4, 0.4)) // marks a pixel, over the picture
	u.Press("Home")
	at := u.At(viewport, 0.52, 0.53)
	u.Enter("Speed value", "10,000")
	mark := apptest.Around(u.Look("replay-marked"), u.Find(viewport), func(c color.RGBA) bool { return c == data.RGB(0) })
	u.Screen.Move(u.At("Play", 0.5, 0.5), 0)
	u.Screen.Button(pointer.ButtonPrimary, true, 0)
	u.Screen.Button(pointer.ButtonPrimary, false, 0)
	var seen []color.RGBA
	err := u.Screen.Run(t.Context(), func(time.Duration) bool {
		drawn := u.Screen.Drawn()
		if corner := drawn.RGBAAt(mark.Min.X, mark.Min.Y); corner != data.RGB(0) {
			t.Fatalf("the mark's corner is %v", corner)
		}
		seen = slices.Compact(append(seen, drawn.RGBAAt(at.X, at.Y)))
		return len(seen) < 3 && u.Sees("Pause")
	})
	if want := []color.RGBA{white, red, blue}; err != nil || !slices.Equal(seen, want) {
		t.Errorf("the middle went through %v, not %v: %v", seen, want, err)
	}
}

func TestPicturesMadeAheadComeInOrder(t *testing.T) {
	u := onSweeps(t)
	u.Press("Home")
	u.Enter("Speed value", "3,000")
	u.Screen.Resize(image.Pt(640, 400)) // few enough pixels for a software device to work ahead
	u.Wait()
	canvas := u.Find(viewport)
	u.Screen.Key(key.NameSpace, 0)
	var lefts []int
	err := u.Screen.Run(t.Context(), func(time.Duration) bool {
		drawn, left := u.Screen.Drawn(), 0
		for y := canvas.Min.Y; y < canvas.Max.Y; y++ {
			for x := canvas.Min.X; x < canvas.Max.X; x++ {
				if drawn.RGBAAt(x, y) == white {
					left++
				}
			}
		}
		lefts = slices.Compact(append(lefts, left))
		return left != 0 && u.Sees("Pause")
	})
	if slices.Reverse(lefts); err != nil || len(lefts) < 3 || !slices.IsSorted(lefts) {
		t.Errorf("the white pixels left were, from the last frame back, %v: %v", lefts, err)
	}
}
