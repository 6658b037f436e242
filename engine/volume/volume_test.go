package volume_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/volume"
)

func TestRangeAndHistogramOfAFrame(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	source := data.NewVolume([3]int{2, 2, 2}, []float32{9, 9, 9, 9, 9, 9, 9, 9, nan, inf, -inf, 0, 0, 1, 3, 4})
	source.Slope, source.Intercept = -2, 1
	v := must(volume.Upload(t.Context(), enginetest.Device(t), source, 1))
	if h := v.Histogram; v.Min != -7 || v.Max != 1 || h[0] != 1 || h[64] != 1 || h[192] != 1 || h[255] != 2 {
		t.Errorf("%v to %v: %v", v.Min, v.Max, h)
	}
}

func TestIntegersKeepTheirSize(t *testing.T) {
	dev := enginetest.Device(t)
	for _, source := range []*data.Volume{ball[uint8](32, mgl64.Ident4(), 9), ball[int16](32, mgl64.Ident4(), 9)} {
		v := must(volume.Upload(t.Context(), dev, source, 0))
		if held := dev.Usage().Bytes; held > len(source.Samples)*102/100 {
			t.Errorf("%s takes %d bytes", source.Summary(), held)
		}
		v.Release()
	}
}

func TestDefaultLevel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	shells := func(spread float64, values ...float64) func(mgl64.Vec3) float64 {
		return func(p mgl64.Vec3) float64 {
			return values[min(int(p.Len()/8), len(values)-1)] + spread*random.NormFloat64()
		}
	}
	withOutlier := func(p mgl64.Vec3) float64 { return shells(5, 300, 300, 200, 20)(p) + 1e9*max(1-p.Len(), 0) }
	dev := enginetest.Device(t)
	for name, c := range map[string]struct {
		value  func(mgl64.Vec3) float64
		lo, hi float64
	}{
		"MRI":          {shells(5, 300, 300, 200, 20), 60, 170},
		"hot voxel":    {withOutlier, 60, 170},
		"masked brain": {func(p mgl64.Vec3) float64 { return (120 - 3*p.Len()) * shells(0, 1, 1, 1, 0)(p) }, 49, 60},
		"CT":           {shells(10, 40, 900, 30, -1000, -3024), 200, 400},
		"mask":         {shells(0, 1, 0), 0.5, 0.5},
		"labels":       {shells(0, 90, 1, 40, 0), 0.5, 0.5},
		"signed map":   {shells(1, 9, 0), 2.5, 7},
		"flat":         {shells(0, 4), 4, 4},
		"all NaN":      {shells(0, math.NaN()), 0, 0},
	} {
		v := must(volume.Upload(t.Context(), dev, sampled[float32]([3]int{56, 56, 56}, mgl64.Translate3D(-28, -28, -28), c.value), 0))
		if window := v.DefaultWindow; !(v.DefaultLevel >= c.lo && v.DefaultLevel <= c.hi && window[0] < window[1] && window[1] < 1000) {
			t.Errorf("%s: level %v, window %v", name, v.DefaultLevel, window)
		}
	}
}

func TestUploadRefusesAndHoldsNothing(t *testing.T) {
	dev := enginetest.Device(t, engine.Options{Limits: engine.Limits{Texture3D: 16, Memory: 1000}})
	for want, source := range map[string]*data.Volume{
		"out of GPU memory": ball[uint8](16, mgl64.Ident4(), 5),
		"do not fill":       {Dims: [3]int{2, 2, 2}, Frames: 1},
	} {
		if _, err := volume.Upload(t.Context(), dev, source, 0); err == nil || !strings.Contains(err.Error(), want) || dev.Usage().Objects != 0 {
			t.Errorf("got %v, want %q; holding %+v", err, want, dev.Usage())
		}
	}
}
