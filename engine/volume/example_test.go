package volume_test

import (
	"context"
	"fmt"
	"math"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/volume"
)

// The surface of a ball of radius 20 is extracted and measured.
func Example() {
	dev := must(engine.Open(engine.Options{}))
	defer dev.Close()
	ctx := context.Background()

	const side = 48
	samples := make([]float32, side*side*side)
	for i := range samples {
		x, y, z := float64(i%side-24), float64(i/side%side-24), float64(i/side/side-24)
		samples[i] = float32(20 - math.Sqrt(x*x+y*y+z*z))
	}
	ball := must(volume.Upload(ctx, dev, data.NewVolume([3]int{side, side, side}, samples), 0))
	surface := volume.NewSurface(ball, volume.ChooseBackend(dev))
	check(surface.Extract(ctx, 0, nil))

	area, _ := must(surface.Read(ctx)).Measure()
	fmt.Printf("radius %.1f\n", math.Sqrt(area/4/math.Pi))
	// Output: radius 20.0
}
