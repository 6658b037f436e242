package view

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

func anyCamera(t *rapid.T) Camera {
	draw := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "") }
	return Camera{mgl64.Vec3{draw(-99, 99), draw(-99, 99), draw(-99, 99)}, draw(-3, 3), draw(-math.Pi/2, math.Pi/2), draw(1, 500)}
}

func TestCursorStaysOnItsPoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const aspect = 1.6
		camera := anyCamera(t)
		x, y := rapid.Float64Range(-1, 1).Draw(t, "x"), rapid.Float64Range(-1, 1).Draw(t, "y")
		eye, direction := camera.Ray(x, y, aspect)
		_, _, toward := camera.Basis()
		point := eye.Add(direction.Mul(camera.Distance / -direction.Dot(toward)))
		expect := func(what string, c Camera, wantX, wantY float64) {
			if gotX, gotY, ok := c.Project(point, aspect); !ok || math.Hypot(gotX-wantX, gotY-wantY) > 1e-9 {
				t.Fatalf("%s: at %v, %v; want %v, %v", what, gotX, gotY, wantX, wantY)
			}
		}
		expect("ray", camera, x, y)
		expect("zoom", camera.ZoomAt(1.7, x, y, aspect), x, y)
		expect("pan", camera.Pan(0.1, 0.2), x+0.2/aspect, y-0.4)
		clip := mgl64.TransformCoordinate(point, Projection(aspect, 0.1, 1000).Mul4(camera.View()))
		expect("matrices", camera, clip[0], clip[1])
	})
}

func TestFitTouchesTheEdge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		aspect := rapid.Float64Range(0.3, 3).Draw(t, "aspect")
		camera := anyCamera(t).Fit(mgl64.Vec3{0, 0, 0}, mgl64.Vec3{1, 2, 4}, aspect)
		reach := 0.0
		for i := range 8 {
			x, y, _ := camera.Project(mgl64.Vec3{float64(i & 1), float64(i & 2), float64(i & 4)}, aspect)
			reach = max(reach, math.Abs(x), math.Abs(y))
		}
		if math.Abs(reach-1) > 1e-9 {
			t.Fatalf("the box reaches %v of the viewport", reach)
		}
	})
}

func TestStandardViews(t *testing.T) {
	x, y, z := mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}
	for from, wantUp := range map[mgl64.Vec3]mgl64.Vec3{x: z, y: z, y.Mul(-1): z, z: y, z.Mul(-1): y} {
		if _, up, toward := DefaultCamera().LookFrom(from).Basis(); toward.Sub(from).Len()+up.Sub(wantUp).Len() > 1e-9 {
			t.Errorf("from %v: toward %v, up %v", from, toward, up)
		}
	}
}

func TestSequentialMapsGetLighter(t *testing.T) {
	for _, name := range ColorMaps() {
		colors, last := ColorMap(name), -1.0
		for i := 0; i < len(colors) && name != "blue-red"; i += 15 {
			linear := func(c uint8) float64 { return math.Pow(float64(c)/255, 2.2) }
			luminance := 0.2126*linear(colors[i].R) + 0.7152*linear(colors[i].G) + 0.0722*linear(colors[i].B)
			if luminance <= last || colors[i].A != 255 {
				t.Errorf("%s: entry %d is %v", name, i, colors[i])
			}
			last = luminance
		}
	}
}
