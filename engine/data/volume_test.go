package data

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestVolumeStats(t *testing.T) {
	const offset = 1e15 // sums of these would lose the units
	v := NewVolume([3]int{2, 1, 2}, []float64{0, 0, 0, 0, offset, offset + 1, math.NaN(), offset + 5})
	want := VolumeStats{Min: offset, Max: offset + 5, Mean: offset + 2, Centroid: mgl64.Vec3{1, 0, 5.0 / 6}, NaNs: 1}
	got := v.Stats(1)
	if got.Centroid.ApproxEqual(want.Centroid) {
		got.Centroid = want.Centroid
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if flat := v.Stats(0); flat.Centroid != (mgl64.Vec3{0.5, 0, 0.5}) {
		t.Errorf("a flat frame's centroid is %v", flat.Centroid)
	}
	if empty := NewVolume([3]int{1, 1, 1}, []float64{math.NaN()}).Stats(0); !math.IsNaN(empty.Min) || !math.IsNaN(empty.Mean) {
		t.Errorf("nothing but NaN gives %+v", empty)
	}
}

func TestVolumeBoundsHoldWholeVoxels(t *testing.T) {
	v := NewVolume([3]int{3, 1, 2}, make([]uint8, 6))
	v.Affine = mgl64.Translate3D(10, 0, 0).Mul4(mgl64.Scale3D(-1, 1, 1))
	v.SetSpacing([3]float64{2, 4, 1})
	if lo, hi := v.Bounds(); lo != (mgl64.Vec3{5, -2, -0.5}) || hi != (mgl64.Vec3{11, 2, 1.5}) {
		t.Errorf("got %v to %v", lo, hi)
	}
}
