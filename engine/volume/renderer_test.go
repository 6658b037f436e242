package volume_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/feedback"
	"vitrine/engine/view"
	"vitrine/engine/volume"
)

// bothPictures returns a scene as the mesh shows it and as the rays do.
func bothPictures(t *testing.T, dev *engine.Device, source *data.Volume, scene volume.Scene) (drawn, cast *image.RGBA) {
	v := must(volume.Upload(t.Context(), dev, source, 0))
	surface, renderer := volume.NewSurface(v, feedback.Feedback), volume.NewRenderer(dev)
	target := must(dev.NewTarget(engine.TargetDesc{Width: 122, Height: 91}))
	check(surface.Extract(t.Context(), scene.Level, scene.Region))
	check(renderer.DrawSurface(t.Context(), target, surface, scene))
	drawn = must(target.Image())
	check(renderer.RayCast(t.Context(), target, v, scene))
	cast = must(target.Image())
	for _, held := range []interface{ Release() }{v, surface, renderer, target} {
		held.Release()
	}
	if dev.Usage().Objects != 0 {
		t.Errorf("still held: %+v", dev.Usage())
	}
	return drawn, cast
}

func meanDifference(a, b *image.RGBA) (mean float64) {
	for i := range a.Pix {
		mean += math.Abs(float64(a.Pix[i])-float64(b.Pix[i])) / float64(len(a.Pix))
	}
	return mean
}

func TestMeshAndRaysShowTheSameBall(t *testing.T) {
	dev := enginetest.Device(t)
	for name, c := range map[string]struct {
		source *data.Volume
		radius float64
	}{
		"uint8":             {ball[uint8](40, affines["plain"], 14), 14},
		"int16 left-handed": {ball[int16](40, affines["left-handed"], 14), 14},
		"int32 sheared":     {ball[int32](40, affines["sheared"], 14), 14},
		"float64 oblique":   {ball[float64](40, affines["oblique"], 14), 14},
		"in metres":         {ball[float32](40, mgl64.Scale3D(1e-9, 1e-9, 1e-9), 14e-9), 14e-9},
	} {
		camera := view.DefaultCamera()
		camera.Distance = 6 * c.radius
		drawn, cast := bothPictures(t, dev, c.source, volume.Scene{Camera: camera, Level: 100, Background: color.Transparent})
		want := math.Pi * math.Pow(91.0/2*math.Tan(math.Asin(1.0/6))/view.Lens, 2)
		covered, partial := 0.0, 0
		for i := 3; i < len(drawn.Pix); i += 4 {
			covered += float64(drawn.Pix[i]) / 255
			partial += min(int(drawn.Pix[i]%255), 1)
		}
		if math.Abs(covered/want-1) > 0.02 || partial < 50 || meanDifference(drawn, cast) > 2 {
			t.Errorf("%s: covers %.0f of %.0f pixels, %d in part; the rays differ by %.2f", name, covered, want, partial, meanDifference(drawn, cast))
		}
		if lit, shaded := drawn.RGBAAt(50, 35), drawn.RGBAAt(75, 60); lit.R < shaded.R+40 || lit.R < lit.B {
			t.Errorf("%s: the top left is %v and the bottom right %v", name, lit, shaded)
		}
	}
}

func TestOpeningsShowTheBack(t *testing.T) {
	dev := enginetest.Device(t)
	fromOutside := view.Camera{Distance: 80}.LookFrom(mgl64.Vec3{1, 0, 0})
	whole := ball[float32](40, mgl64.Ident4(), 14)
	half := sampled[float32]([3]int{20, 40, 40}, whole.Affine, func(p mgl64.Vec3) float64 { return 114 - p.Len() })
	for name, c := range map[string]struct {
		source *data.Volume
		scene  volume.Scene
	}{
		"the region's face": {whole, volume.Scene{Camera: fromOutside, Region: &data.Box{Max: [3]float64{19, 39, 39}}}},
		"the volume's face": {half, volume.Scene{Camera: fromOutside}},
		"from within":       {whole, volume.Scene{Camera: fromOutside.ZoomAt(10, 0, 0, 1)}},
	} {
		c.scene.Level = 100
		drawn, cast := bothPictures(t, dev, c.source, c.scene)
		if middle := drawn.RGBAAt(61, 45); middle.B <= middle.R || meanDifference(drawn, cast) > 2 {
			t.Errorf("%s: the middle is %v; the rays differ by %.2f", name, middle, meanDifference(drawn, cast))
		}
	}
}

func TestPick(t *testing.T) {
	dev, v := upload(t, ball[float32](40, affines["oblique"], 14))
	renderer, scene := volume.NewRenderer(dev), volume.Scene{Camera: view.DefaultCamera(), Level: 100}
	scene.Camera.Distance = 90
	world, hit, err := renderer.Pick(v, scene, 0.2, -0.3, 1.5)
	x, y, _ := scene.Camera.Project(world, 1.5)
	if err != nil || !hit || math.Abs(world.Len()-14) > 0.05 || world.Dot(scene.Camera.Eye()) < 0 || math.Hypot(x-0.2, y+0.3) > 1e-4 {
		t.Errorf("got %v, %v, %v", world, hit, err)
	}
	if _, hit, err := renderer.Pick(v, scene, 0.9, 0.9, 1.5); hit || err != nil {
		t.Errorf("beside the ball: %v, %v", hit, err)
	}
}

func drawSlice(t *testing.T, source *data.Volume, size int, slice volume.Slice) *image.RGBA {
	dev, v := upload(t, source)
	target := must(dev.NewTarget(engine.TargetDesc{Width: size, Height: size}))
	check(volume.NewRenderer(dev).DrawSlice(t.Context(), target, v, slice))
	return must(target.Image())
}

func TestSliceShowsEachVoxelInItsPlace(t *testing.T) {
	source := data.NewVolume([3]int{2, 2, 1}, []float32{10, 20, float32(math.NaN()), 12})
	source.Affine, source.Slope = mgl64.Scale3D(-1, 1, 1), -1
	red := color.RGBA{R: 255, A: 255}
	picture := drawSlice(t, source, 4, volume.Slice{
		Origin: mgl64.Vec3{-0.5, 0.5, 0}, Right: mgl64.Vec3{2, 0, 0}, Up: mgl64.Vec3{0, 2, 0}, Window: [2]float64{-20, -10}, Background: red,
	})
	grey := func(v uint8) color.RGBA { return color.RGBA{v, v, v, 255} }
	for at, want := range map[image.Point]color.RGBA{{0, 1}: red, {2, 3}: red, {1, 1}: grey(204), {2, 1}: red, {1, 2}: grey(0), {2, 2}: grey(255)} {
		if got := picture.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}

func TestContourIsACircleOfItsWidth(t *testing.T) {
	picture := drawSlice(t, ball[float32](40, affines["oblique"], 14), 200, volume.Slice{
		Right: mgl64.Vec3{20, 0, 0}, Up: mgl64.Vec3{0, 0, 20}, Window: [2]float64{900, 1000}, Smooth: true,
		Contour: true, Level: 100, ContourColor: color.White, ContourWidth: 2,
	})
	ink := 0.0
	for i := range 200 * 200 {
		amount, radius := float64(picture.Pix[4*i])/255, math.Hypot(float64(i%200)-99.5, float64(i/200)-99.5)
		if ink += amount; amount > 0 && math.Abs(radius-70) > 1.8 {
			t.Fatalf("ink at a radius of %.1f pixels", radius)
		}
	}
	if want := 2 * 2 * math.Pi * 70; math.Abs(ink/want-1) > 0.03 {
		t.Errorf("%.0f pixels of ink, want %.0f", ink, want)
	}
}
