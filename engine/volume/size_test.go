package volume_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/feedback"
	"vitrine/engine/volume"
)

func TestBricksChangeNothing(t *testing.T) {
	for _, source := range []*data.Volume{ball[uint8](36, mgl64.Ident4(), 18), ball[int32](30, affines["sheared"], 15)} {
		var want *data.Mesh
		var wantPictures []*image.RGBA
		for _, limits := range []engine.Limits{{}, {Texture3D: 20}, {TextureBytes: len(source.Samples) * 2 / 3}} {
			dev := must(engine.Open(engine.Options{Limits: limits}))
			got, v := extract(dev, source, feedback.Feedback, 100, nil, true), must(volume.Upload(t.Context(), dev, source, 0))
			scenes := []volume.Scene{{Camera: fromX.Orbit(0.5, 0.5), Level: 100}, {Camera: fromX, Mode: volume.Maximum, Window: [2]float64{0, 200}}}
			var pictures []*image.RGBA
			for _, scene := range scenes {
				pictures = append(pictures, rayCast(t, dev, v, scene))
			}
			if want == nil {
				want, wantPictures = got, pictures
			}
			if differs := max(meanDifference(pictures[0], wantPictures[0]), meanDifference(pictures[1], wantPictures[1])); v.Stride != 1 || !sameMesh(got, want) || differs > 0.05 {
				t.Errorf("%s, %+v: stride %d, %d triangles for %d, pictures differ by %.2f", source.Summary(), limits, v.Stride, len(got.Triangles), len(want.Triangles), differs)
			}
			dev.Close()
		}
	}
}

func TestAnAxisOf2060Voxels(t *testing.T) {
	rod := sampled[float32]([3]int{2060, 4, 4}, mgl64.Ident4(), func(p mgl64.Vec3) float64 { return 2057.25 - p.X() })
	m := extract(enginetest.Device(t), rod, feedback.Feedback, 0, nil, true)
	if _, enclosed := m.Measure(); openEdges(m) > 0 || math.Abs(m.Bounds().Max[0]-2057.25) > 1e-3 || math.Abs(enclosed/(9*2057.25)-1) > 0.003 {
		t.Errorf("it reaches %v and encloses %g, with %d open edges", m.Bounds(), enclosed, openEdges(m))
	}
}

func TestTooLargeAVolumeIsReducedAndARegionIsNot(t *testing.T) {
	source, region := ball[float32](129, affines["oblique"], 12), &data.Box{Min: [3]float64{48, 47, 64}, Max: [3]float64{80, 81, 82}}
	for _, limits := range []engine.Limits{{Memory: 4 << 20}, {Texture3D: 40}} {
		dev := must(engine.Open(engine.Options{Limits: limits}))
		coarse, fine := must(volume.Upload(t.Context(), dev, source, 0)), must(volume.UploadRegion(t.Context(), dev, source, 0, region))
		if coarse.Stride != 2 || fine.Stride != 1 {
			t.Errorf("%+v: the strides are %d and %d", limits, coarse.Stride, fine.Stride)
		}
		for v, tolerance := range map[*volume.Volume]float64{coarse: 0.1, fine: 0.03} {
			surface := volume.NewSurface(v, feedback.Compute)
			check(surface.Extract(t.Context(), 100, region))
			m := must(surface.Read(t.Context()))
			surface.Release()
			if area, _ := m.Measure(); math.Abs(area/(2*math.Pi*144)-1) > 0.05 {
				t.Errorf("%+v, stride %d: half the ball has an area of %g", limits, v.Stride, area)
			}
			for _, p := range m.Positions {
				if math.Abs(vec(p).Len()-12) > 2*tolerance {
					t.Fatalf("%+v, stride %d: a vertex is %g from the centre", limits, v.Stride, vec(p).Len())
				}
			}
		}
		dev.Close()
	}
}
