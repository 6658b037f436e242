package volume_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/feedback"
	"vitrine/engine/volume"
)

func shaped(t *testing.T, dev *engine.Device, source *data.Volume, level float64, region *data.Box, shaping volume.Shaping) *data.Mesh {
	v := must(volume.Upload(t.Context(), dev, source, 0))
	defer v.Release()
	surface := volume.NewSurface(v, feedback.Feedback)
	defer surface.Release()
	surface.Shaping = shaping
	check(surface.Extract(t.Context(), level, region))
	return must(surface.Read(t.Context()))
}

func TestAClippedBallIsASegment(t *testing.T) {
	const radius, offset, height = 16, 5, 21
	dev := enginetest.Device(t)
	for name, affine := range affines {
		for _, normal := range []mgl64.Vec3{{1, 0, 0}, {0, 0, -1}, mgl64.Vec3{-1, 2, 3}.Normalize()} {
			source, clip := ball[float32](45, affine, radius), volume.Plane{Normal: normal, Offset: offset}
			open, closed := shaped(t, dev, source, 100, nil, volume.Shaping{Clip: clip}), shaped(t, dev, source, 100, nil, volume.Shaping{Clip: clip, Cap: true})
			area, _ := open.Measure()
			_, enclosed := closed.Measure()
			areaError, volumeError := area/(2*math.Pi*radius*height)-1, enclosed/(math.Pi*height*height*(radius-height/3.0))-1
			if math.Abs(areaError) > 0.005 || math.Abs(volumeError) > 0.005 || openEdges(closed) > 0 || openEdges(open) == 0 {
				t.Errorf("%s, %v: the area is off by %.4f and the volume by %.4f; %d open edges", name, normal, areaError, volumeError, openEdges(closed))
			}
			for _, p := range append(open.Positions, closed.Positions...) {
				if vec(p).Dot(normal) > offset+1e-3 {
					t.Fatalf("%s, %v: %v is beyond the plane", name, normal, p)
				}
			}
		}
	}
}

func TestCappedNoiseIsWatertightHoweverItIsShaped(t *testing.T) {
	dev, random := enginetest.Device(t), rand.New(rand.NewPCG(3, 4))
	source := sampled[uint8]([3]int{37, 9, 8}, mgl64.Scale3D(-1, 1, 2), func(mgl64.Vec3) float64 { return 256 * random.Float64() })
	for i := range 20 {
		normal := mgl64.Vec3{float64(random.IntN(3) - 1), float64(random.IntN(3) - 1), float64(random.IntN(3) - 1)}
		shaping := volume.Shaping{Cap: true, Clip: volume.Plane{Normal: normal, Offset: normal.Dot(mgl64.Vec3{-18, 4, 8})}, Smoothing: i % 3, Fragments: 0.1 * float64(i%2)}
		m := shaped(t, dev, source, 150, &data.Box{Min: [3]float64{1, 0, 0}, Max: [3]float64{35, 7, 9}}, shaping)
		if _, enclosed := m.Measure(); openEdges(m) > 0 || enclosed <= 0 {
			t.Errorf("%+v: %d open edges, a volume of %g", shaping, openEdges(m), enclosed)
		}
	}
}

func TestPiecesAreDroppedBySizeOrKeptByPlace(t *testing.T) {
	dev := enginetest.Device(t, engine.Options{Limits: engine.Limits{BufferBytes: 40_000}}) // so that pieces span slabs
	source := sampled[float32]([3]int{48, 24, 24}, mgl64.Ident4(), func(p mgl64.Vec3) float64 {
		return max(10-p.Sub(mgl64.Vec3{12, 12, 12}).Len(), 6-p.Sub(mgl64.Vec3{31, 12, 12}).Len(), 3-p.Sub(mgl64.Vec3{42, 12, 12}).Len())
	})
	for shaping, squares := range map[volume.Shaping]float64{
		{Fragments: 0.05}: 100 + 36 + 9, {Fragments: 0.2}: 100 + 36, {Fragments: 1}: 100, {OnePiece: true, Piece: mgl64.Vec3{31, 12, 18}}: 36,
	} {
		m := shaped(t, dev, source, 0, nil, shaping)
		if area, _ := m.Measure(); math.Abs(area/(4*math.Pi*squares)-1) > 0.02 || openEdges(m) > 0 || len(m.Positions) > len(m.Triangles)/2+6 {
			t.Errorf("%+v: an area of %g, want %g; %d vertices", shaping, area, 4*math.Pi*squares, len(m.Positions))
		}
	}
}

func TestSmoothingRoundsAMaskAndKeepsItsSize(t *testing.T) {
	dev := enginetest.Device(t)
	mask := sampled[uint8]([3]int{36, 36, 36}, affines["left-handed"].Mul4(mgl64.Translate3D(-18, -18, -18)), func(p mgl64.Vec3) float64 { return min(math.Floor(14/p.Len()), 1) })
	roughArea, roughVolume := shaped(t, dev, mask, 0.5, nil, volume.Shaping{}).Measure()
	m := shaped(t, dev, mask, 0.5, nil, volume.Shaping{Smoothing: 30})
	area, enclosed := m.Measure()
	if sphere := 4 * math.Pi * 14 * 14; roughArea < 1.2*sphere || area > 1.03*sphere || math.Abs(enclosed/roughVolume-1) > 0.01 {
		t.Errorf("the area went from %g to %g (a sphere's is %g), and the volume from %g to %g", roughArea, area, sphere, roughVolume, enclosed)
	}
	for i, p := range m.Positions {
		if vec(m.Normals[i]).Dot(vec(p).Normalize()) < 0.7 {
			t.Fatalf("at %v the normal is %v", p, m.Normals[i])
		}
	}
}
