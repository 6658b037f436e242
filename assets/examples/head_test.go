package examples

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

func TestHeadHasItsTissuesInPlace(t *testing.T) {
	dataset, err := Open(t.Context(), "example:head")
	if err != nil {
		t.Fatal(err)
	}
	head := dataset.(*data.Volume)
	for name, probe := range map[string]struct {
		at   mgl64.Vec3
		want float64
	}{
		"air":          {mgl64.Vec3{80, 100, 80}, 0},
		"nose":         {mgl64.Vec3{0, 101, -45}, headFlesh},
		"skull":        {mgl64.Vec3{0, -6, 83}, headBone},
		"white matter": {mgl64.Vec3{-28, -6, 30}, headWhite},
		"ventricle":    {mgl64.Vec3{9, -8, 21}, headFluid},
	} {
		p := mgl64.TransformCoordinate(probe.at, head.Affine.Inv())
		if got := head.At(0, int(p[0]+0.5), int(p[1]+0.5), int(p[2]+0.5)); math.Abs(got-probe.want) > 8 {
			t.Errorf("%s is %v, want %v", name, got, probe.want)
		}
	}
}

func BenchmarkHead(b *testing.B) {
	for b.Loop() {
		if _, err := generateHead(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
