package volume_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/volume"
)

func BenchmarkUpload(b *testing.B) {
	dims, random := [3]int{256, 256, 256}, rand.New(rand.NewPCG(1, 2))
	noise := func(mgl64.Vec3) float64 { return 255 * random.Float64() }
	for name, source := range map[string]*data.Volume{
		"uint8 ball": ball[uint8](256, mgl64.Ident4(), 100), "float32 ball": ball[float32](256, mgl64.Ident4(), 100),
		"int16 noise": sampled[int16](dims, mgl64.Ident4(), noise), "float32 noise": sampled[float32](dims, mgl64.Ident4(), noise),
	} {
		b.Run(name, func(b *testing.B) {
			dev := enginetest.Device(b)
			for b.Loop() {
				must(volume.Upload(b.Context(), dev, source, 0)).Release()
			}
		})
	}
}
