package replay

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/view"
)

var white = data.RGB(0xffffff)

// randomEvents puts a share of its strokes on four pixels, with many equal times and, if long, gaps of months.
func randomEvents(seed uint64, bounds image.Rectangle, strokes int, hot float64, long bool) *data.Events {
	rng, events, ms := rand.New(rand.NewPCG(seed, 1)), &data.Events{Bounds: bounds, Palette: data.Palette32}, int64(1e12)
	for range strokes {
		at := image.Pt(rng.IntN(bounds.Dx()), rng.IntN(bounds.Dy()))
		if rng.Float64() < hot {
			at = image.Pt(at.X%2, at.Y%2)
		}
		if ms += rng.Int64N(3); long && rng.IntN(strokes) < 3 {
			ms += rng.Int64N(1e10)
		}
		events.Append(ms, bounds.Min.Add(at), rng.IntN(32))
	}
	return events
}

// plainLoop is the reference: the colour, the count of strokes and the time of the last one, for each pixel.
func plainLoop(events *data.Events, ms int64) (colors []color.RGBA, counts []int, times []int64) {
	n := events.Bounds.Dx() * events.Bounds.Dy()
	colors, counts, times = slices.Repeat([]color.RGBA{white}, n), make([]int, n), make([]int64, n)
	for i, pixel := range events.Pixels {
		if events.Time(i) <= ms {
			colors[pixel], times[pixel] = events.Palette[events.Colors[i]], events.Time(i)
			counts[pixel]++
		}
	}
	return colors, counts, times
}

func nearRamp(got color.RGBA, v View, share float64) bool {
	ramp, place := view.ColorMap(v.ColorMap()), int(math.Round(255*min(max(share, 0), 1)))
	return slices.Contains(ramp[max(place-1, 0):min(place+2, 256)], color.NRGBA(got))
}

func checkCanvas(t rapid.TB, log *Log, canvas *Canvas, ms int64, v View) {
	events := log.Events
	if err := canvas.Seek(context.Background(), ms, v); err != nil {
		t.Fatal(err)
	}
	picture, err := canvas.Picture(events.Bounds)
	if err != nil {
		t.Fatal(err)
	}
	colors, counts, times := plainLoop(events, ms)
	newest, oldest := log.Ages()
	for pixel, got := range data.View[color.RGBA](picture.Pix) {
		right := got == colors[pixel]
		switch {
		case v == Heat:
			right = nearRamp(got, v, math.Log1p(float64(counts[pixel]))/math.Log1p(float64(log.MostHeat())))
		case v == Age && counts[pixel] == 0:
			right = got == data.RGB(0)
		case v == Age:
			age := float64(min(ms, events.End())-times[pixel]) / 1000
			right = log.clock.strokeShift > 0 || nearRamp(got, v, math.Log(oldest.Seconds()/age)/math.Log(float64(oldest)/float64(newest)))
		}
		if !right {
			t.Fatalf("%s at %d: pixel %d is %v; a plain loop has %v after %d strokes", v, ms, pixel, got, colors[pixel], counts[pixel])
		}
	}
}

func TestAnySeeksEqualAPlainLoop(t *testing.T) {
	defer func(size int) { firstPhase = size }(firstPhase)
	for name, limits := range map[string]engine.Limits{"whole": {}, "in chunks": {BufferBytes: 10_000, BufferTexels: 2500, Groups: 3}} {
		t.Run(name, func(t *testing.T) {
			dev := enginetest.Device(t, engine.Options{Limits: limits})
			before := dev.Usage()
			rapid.Check(t, func(t *rapid.T) {
				size := image.Pt(rapid.IntRange(1, 60).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height"))
				events := randomEvents(rapid.Uint64().Draw(t, "seed"), image.Rectangle{Max: size}.Sub(image.Pt(7, 3)),
					rapid.SampledFrom([]int{1, 5, 2499, 2500, 2501, 30_000}).Draw(t, "strokes"),
					rapid.SampledFrom([]float64{0, 0.5, 0.99}).Draw(t, "hot"), rapid.Bool().Draw(t, "long"))
				firstPhase = rapid.SampledFrom([]int{3, 100, 1 << 18}).Draw(t, "phase")
				log, err := Upload(context.Background(), dev, events)
				if err != nil {
					t.Fatal(err)
				}
				defer log.Release()
				canvas := log.NewCanvas()
				defer canvas.Release()
				log.KeyframeBudget = 4 * size.X * size.Y * rapid.IntRange(0, 9).Draw(t, "keyframes")
				stroke := 0
				for range 8 {
					v := rapid.SampledFrom([]View{Colors, Colors, Colors, Heat, Age}).Draw(t, "view")
					if held := dev.Usage().Bytes; rapid.IntRange(0, 3).Draw(t, "prepare") == 0 {
						if err := log.Prepare(context.Background(), v); err != nil || dev.Usage().Bytes-held > log.KeyframeBudget {
							t.Fatalf("%v; keyframes of %d bytes", err, dev.Usage().Bytes-held)
						}
					}
					if rapid.Bool().Draw(t, "jump") {
						stroke = int(rapid.Uint32().Draw(t, "to") * 0x9E3779B1 % uint32(events.Len()))
					} else {
						stroke = min(max(stroke+rapid.IntRange(-20, 200).Draw(t, "by"), 0), events.Len()-1)
					}
					checkCanvas(t, log, canvas, events.Time(stroke)-rapid.Int64Range(0, 1).Draw(t, "before"), v)
				}
				checkCanvas(t, log, canvas, events.End(), Colors)
			})
			if dev.Usage() != before {
				t.Errorf("%+v is left on the device", dev.Usage())
			}
		})
	}
}

func upload(t *testing.T, events *data.Events) (*engine.Device, *Log, *Canvas) {
	dev := enginetest.Device(t)
	log, err := Upload(t.Context(), dev, events)
	if err != nil {
		t.Fatal(err)
	}
	return dev, log, log.NewCanvas()
}

func TestALargeLogAndACancelledSeek(t *testing.T) {
	events := randomEvents(1, image.Rect(0, 0, 300, 200), 3_000_000, 0.3, false)
	_, log, canvas := upload(t, events)
	checkCanvas(t, log, canvas, events.Time(2_000_000), Colors)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := canvas.Seek(cancelled, events.Time(900_000), Colors); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled seek gives %v", err)
	}
	checkCanvas(t, log, canvas, events.Time(2_000_000), Colors)
	checkCanvas(t, log, canvas, events.End(), Heat)
}

func TestDrawIsCrispEnlargedAndEvenReduced(t *testing.T) {
	events := &data.Events{Bounds: image.Rect(-50, -50, 50, 50), Palette: []color.RGBA{data.RGB(0), white}}
	for y := -50; y < 50; y++ {
		for x := -50; x < 50; x++ {
			events.Append(0, image.Pt(x, y), (x+y)&1)
		}
	}
	dev, _, canvas := upload(t, events)
	target, err := dev.NewTarget(engine.TargetDesc{Width: 12, Height: 6})
	if err := errors.Join(err, canvas.Seek(t.Context(), 0, Colors)); err != nil {
		t.Fatal(err)
	}
	draw := func(w Window) *image.RGBA {
		err := canvas.Draw(t.Context(), target, w)
		picture, readErr := target.Image()
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		return picture
	}
	enlarged := draw(Window{Left: -51, Top: -50, Width: 4, Surround: color.NRGBA{R: 255, A: 255}})
	for y := range 6 {
		for x := range 12 {
			want := events.Palette[(x/3+y/3+1)&1]
			if x < 3 {
				want = data.RGB(0xff0000)
			}
			if got := enlarged.RGBAAt(x, y); got != want {
				t.Fatalf("enlarged, %d,%d is %v", x, y, got)
			}
		}
	}
	for left := -40.0; left < -39; left += 0.3 {
		for _, c := range data.View[color.RGBA](draw(Window{Left: left, Top: -20, Width: 64}).Pix) {
			if c.G < 122 || c.G > 133 {
				t.Fatalf("reduced from %v, a chequerboard has %v", left, c)
			}
		}
	}
}

func TestSurveys(t *testing.T) {
	events := &data.Events{Bounds: image.Rect(0, 0, 40, 40), Palette: []color.RGBA{data.RGB(0xff0000), data.RGB(0x888888), white}}
	for ink := range 3 { // red, then a grey-out, then a white-out
		for pixel := range 1600 {
			events.Append(int64(ink*1600+pixel), image.Pt(pixel%40, pixel/40), ink)
		}
	}
	for range 500 {
		events.Append(5000, image.Pt(33, 4), 2)
	}
	if ms, err := Fullest(t.Context(), events); err != nil || ms != 1599 {
		t.Errorf("fullest at %d, %v", ms, err)
	}
	if strokes, err := History(t.Context(), events, image.Pt(2, 1)); err != nil || !slices.Equal(strokes, []int{42, 1642, 3242}) {
		t.Errorf("history %v, %v", strokes, err)
	}
	if busiest := Busiest(events, 0, 5000, 10); len(busiest) != 16 || !busiest[0].In(image.Rect(30, 0, 40, 10)) {
		t.Errorf("busiest %v", busiest)
	}
}
