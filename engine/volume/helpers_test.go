package volume_test

import (
	"context"
	"log"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/feedback"
	"vitrine/engine/volume"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

var backends = []feedback.Backend{feedback.Feedback, feedback.Compute}

// sampled makes a volume from a function of the world position.
func sampled[T data.Sample](dims [3]int, affine mgl64.Mat4, f func(mgl64.Vec3) float64) *data.Volume {
	samples := make([]T, dims[0]*dims[1]*dims[2])
	for i := range samples {
		voxel := mgl64.Vec3{float64(i % dims[0]), float64(i / dims[0] % dims[1]), float64(i / dims[0] / dims[1])}
		samples[i] = T(f(mgl64.TransformCoordinate(voxel, affine)))
	}
	v := data.NewVolume(dims, samples)
	v.Affine = affine
	return v
}

// ball is 100 on a sphere around the world's origin, which is in the middle of the grid, and higher inside.
func ball[T data.Sample](side int, linear mgl64.Mat4, radius float64) *data.Volume {
	middle := -float64(side-1) / 2
	affine := linear.Mul4(mgl64.Translate3D(middle+0.2, middle-0.1, middle+0.3))
	return sampled[T]([3]int{side, side, side}, affine, func(p mgl64.Vec3) float64 { return max(200-100*p.Len()/radius, 0) })
}

var affines = map[string]mgl64.Mat4{
	"plain":       mgl64.Ident4(),
	"left-handed": mgl64.Scale3D(-1, 1.1, 0.9),
	"oblique":     mgl64.HomogRotate3D(2, mgl64.Vec3{1, 2, 3}.Normalize()).Mul4(mgl64.Scale3D(1, -1, 1.2)),
	"sheared":     mgl64.ShearZ3D(0.4, 0.2),
}

func extract(dev *engine.Device, source *data.Volume, backend feedback.Backend, level float64, region *data.Box, capped bool) *data.Mesh {
	ctx := context.Background()
	uploaded := must(volume.Upload(ctx, dev, source, 0))
	defer uploaded.Release()
	surface := volume.NewSurface(uploaded, backend)
	defer surface.Release()
	surface.Cap = capped
	check(surface.Extract(ctx, level, region))
	return must(surface.Read(ctx))
}

func upload(t *testing.T, source *data.Volume) (*engine.Device, *volume.Volume) {
	dev := enginetest.Device(t)
	return dev, must(volume.Upload(t.Context(), dev, source, 0))
}

func vec(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
