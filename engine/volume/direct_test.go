package volume_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
	"vitrine/engine/volume"
)

var fromX = view.Camera{Distance: 90}.LookFrom(mgl64.Vec3{1, 0, 0})

func rayCast(t *testing.T, dev *engine.Device, v *volume.Volume, scene volume.Scene) *image.RGBA {
	renderer, target := volume.NewRenderer(dev), must(dev.NewTarget(engine.TargetDesc{Width: 61, Height: 61}))
	defer renderer.Release()
	defer target.Release()
	check(renderer.RayCast(t.Context(), target, v, scene))
	return must(target.Image())
}

func fog(opacity float64) volume.Transfer {
	return volume.Transfer{{Value: 99.9, Color: [3]uint8{255, 128, 0}}, {Value: 100, Color: [3]uint8{255, 128, 0}, Opacity: opacity}, {Value: 300, Opacity: opacity}}
}

func TestAFoggyBallAbsorbsByItsChord(t *testing.T) {
	dev, v := upload(t, ball[float32](40, mgl64.Ident4(), 14))
	layer := 40 * math.Sqrt(3) / 100
	for chord, clip := range map[float64]volume.Plane{28: {}, 10: {Normal: mgl64.Vec3{1, 0, 0}, Offset: -4}, 18: {Normal: mgl64.Vec3{-1, 0, 0}, Offset: 4}} {
		picture := rayCast(t, dev, v, volume.Scene{Camera: fromX, Mode: volume.Direct, Transfer: fog(0.03), Clip: clip, Background: color.Transparent})
		got, want := picture.RGBAAt(30, 30), 255*(1-math.Pow(0.97, chord/layer))
		if math.Abs(float64(got.A)-want) > 6 || got.R > got.A || got.R <= got.G || picture.RGBAAt(3, 3) != (color.RGBA{}) {
			t.Errorf("through %g: %v, want an opacity of %.0f", chord, got, want)
		}
	}
}

func TestRegionsCompositeIntoTheWhole(t *testing.T) {
	dev, v := upload(t, ball[uint8](40, mgl64.Ident4(), 14))
	scene := volume.Scene{Camera: fromX.Orbit(0.3, 0.2), Mode: volume.Direct, Transfer: fog(0.04), Background: color.Transparent}
	whole, stacked := rayCast(t, dev, v, scene), image.NewRGBA(image.Rect(0, 0, 61, 61))
	for _, span := range [][2]float64{{0, 13}, {13, 22}, {22, 39}} {
		scene.Region = &data.Box{Min: [3]float64{span[0]}, Max: [3]float64{span[1], 39, 39}}
		draw.Draw(stacked, stacked.Rect, rayCast(t, dev, v, scene), image.Point{}, draw.Over)
	}
	if difference := meanDifference(whole, stacked); difference > 0.5 || whole.RGBAAt(30, 30).A < 100 {
		t.Errorf("they differ by %.2f; the middle is %v", difference, whole.RGBAAt(30, 30))
	}
}

func TestTheProjectionIsEachRaysGreatestValue(t *testing.T) {
	dev, v := upload(t, ball[int16](40, affines["oblique"], 14))
	scene := volume.Scene{Camera: fromX, Mode: volume.Maximum, Window: [2]float64{0, 255}}
	picture := rayCast(t, dev, v, scene)
	for x := 33; x < 50; x++ {
		eye, direction := fromX.Ray((2*float64(x)+1)/61-1, 0, 1)
		if got, want := picture.RGBAAt(x, 30).R, 200-100*eye.Cross(direction).Len()/14; math.Abs(float64(got)-want) > 2.5 {
			t.Errorf("pixel %d is %d, want %.1f", x, got, want)
		}
	}
	if at, hit, err := volume.NewRenderer(dev).Pick(v, scene, 0, 0, 1); err != nil || !hit || at.Len() > 1 {
		t.Errorf("picked %v, %v, %v", at, hit, err)
	}
}

func TestLevelsCapsAndPlanesShowInOrderOfDepth(t *testing.T) {
	dev, v := upload(t, ball[uint8](40, mgl64.Ident4(), 14))
	red, green, half := color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255, A: 255}, volume.Plane{Normal: mgl64.Vec3{1, 0, 0}}
	planes := &volume.Planes{Crossing: mgl64.Vec3{0, 12, 12}, Window: [2]float64{0, 200}}
	for name, c := range map[string]struct {
		scene      volume.Scene
		red, green bool
	}{
		"opaque outside":     {volume.Scene{Level: 160, Color: green, More: []volume.Layer{{100, red}}}, true, false},
		"see-through":        {volume.Scene{Level: 100, Color: color.NRGBA{R: 255, A: 128}, More: []volume.Layer{{160, green}}}, true, true},
		"caps":               {volume.Scene{Level: 100, Color: red, More: []volume.Layer{{160, green}}, Clip: half, Cap: true}, false, true},
		"a plane inside":     {volume.Scene{Level: 100, Color: red, Planes: planes}, true, false},
		"a plane in the cut": {volume.Scene{Level: 100, Color: red, Planes: planes, Clip: half, Cap: true}, true, true},
		"a plane in clear":   {volume.Scene{Mode: volume.Direct, Planes: planes}, true, true},
	} {
		c.scene.Camera = fromX
		if got := rayCast(t, dev, v, c.scene).RGBAAt(30, 30); got.R > 110 != c.red || got.G > 110 != c.green {
			t.Errorf("%s: the middle is %v", name, got)
		}
	}
}

func TestLabelsLieOverASliceInTheWorldWithoutBlending(t *testing.T) {
	dev, under := upload(t, ball[uint8](8, mgl64.Ident4(), 3))
	source := data.NewVolume([3]int{3, 1, 1}, []int16{0, 7, 300})
	source.Affine = mgl64.Translate3D(2, 0, 0).Mul4(mgl64.Scale3D(-2, 9, 9))
	renderer, target := volume.NewRenderer(dev), must(dev.NewTarget(engine.TargetDesc{Width: 16, Height: 1}))
	slice := volume.Slice{Right: mgl64.Vec3{4, 0, 0}, Up: mgl64.Vec3{0, 1, 0}, Window: [2]float64{900, 1000}, Smooth: true}
	check(renderer.DrawSlice(t.Context(), target, under, slice))
	check(renderer.DrawOverlay(t.Context(), target, must(volume.Upload(t.Context(), dev, source, 0)), slice, volume.Overlay{Opacity: 1, Labels: true}))
	picture, black := must(target.Image()), color.RGBA{A: 255}
	first, second := picture.RGBAAt(2, 0), picture.RGBAAt(6, 0)
	for x, want := range []color.RGBA{black, black, first, first, first, first, second, second, second, second, black, black, black, black, black, black} {
		if got := picture.RGBAAt(x, 0); got != want || first == second || first == black || second == black {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}

func TestFitComesCloseToASmallSurface(t *testing.T) {
	_, v := upload(t, sampled[uint8]([3]int{96, 96, 96}, mgl64.Ident4(), func(p mgl64.Vec3) float64 {
		return min(math.Floor(14/p.Sub(mgl64.Vec3{60, 28, 44}).Len()), 1)
	}))
	camera := v.Fit(view.DefaultCamera(), 1.5)
	if filled := 14 / camera.Distance / view.Lens; filled < 0.5 || filled > 1 || camera.Target.Sub(mgl64.Vec3{60, 28, 44}).Len() > 4 {
		t.Errorf("the ball fills %.2f of the height of %+v", filled, camera)
	}
}
