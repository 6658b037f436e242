package particles_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/layer"
	"vitrine/engine/particles"
	"vitrine/engine/view"
)

// scene looks down the x axis from 10 away, where a unit covers 30 pixels. Only dark matter shines, which has no points.
func scene() *particles.Scene {
	unit := data.Box{Min: [3]float64{-4, -1, -1}, Max: [3]float64{4, 1, 1}}
	return &particles.Scene{
		Moment: particles.Moment{Style: particles.Style{Bounds: unit, DarkLight: 1, Opacity: 1, Slabs: 20}, Dust: unit, Sparse: 1},
		Camera: view.Camera{Distance: 10}, Size: image.Pt(203, 150), Box: particles.Everywhere, Tint: color.White, Radii: [2]float64{1.25, 40},
	}
}

func draw(t *testing.T, r *particles.Renderer, s *particles.Scene, splats ...particles.Splat) (l layer.Layer) {
	t.Helper()
	if err := r.Upload(t.Context(), splats); err != nil {
		t.Fatal(err)
	}
	if err := r.Draw(t.Context(), s, &l); err != nil {
		t.Fatal(err)
	}
	return l
}

// moments returns a layer's light, its centre, and its optical depth, summed over the pixels.
func moments(l layer.Layer) (light, x, y, depth float64) {
	for _, run := range l.Runs {
		for i, p := range l.Pixels[run.First:][:run.Count] {
			value := float64(p.G.Float())
			light, x, y = light+value, x+value*(float64(run.X)+float64(i)+0.5), y+value*(float64(run.Y)+0.5)
			depth -= math.Log(float64(p.Through.Float()))
		}
	}
	return light, x / light, y / light, depth
}

func lamp(x, y, z, radius float32) particles.Splat {
	return particles.Splat{Position: mgl32.Vec3{x, y, z}, Radius: radius, Mass: 0.01, Tag: particles.TagOf(0, data.Halo)}
}

func TestASplatLiesWhereTheCameraSaysAndFadesWithDistance(t *testing.T) {
	r := particles.NewRenderer(enginetest.Device(t))
	for _, s := range []particles.Splat{lamp(0, 1, 0.5, 0.2), lamp(5, -0.7, -0.3, 0.3), lamp(-10, 0, 0, 0.15)} {
		light, x, y, _ := moments(draw(t, r, scene(), s))
		scale := 300 / float64(10-s.Position[0])
		wantX, wantY := 101.5+scale*float64(s.Position[1]), 75-scale*float64(s.Position[2])
		if math.Abs(light/(0.01*scale*scale)-1) > 0.02 || math.Hypot(x-wantX, y-wantY) > 0.05 {
			t.Errorf("%v gives %g at %.2f, %.2f; want %g at %.2f, %.2f", s.Position, light, x, y, 0.01*scale*scale, wantX, wantY)
		}
	}
	if l := draw(t, r, scene(), lamp(11, 0, 0, 0.2)); len(l.Pixels) > 0 {
		t.Errorf("what is behind the eye covers %d pixels", len(l.Pixels))
	}
}

func TestGasDimsOnlyWhatIsBehindIt(t *testing.T) {
	r := particles.NewRenderer(enginetest.Device(t))
	// Its optical depth is 1 in the middle.
	gas := particles.Splat{Radius: 1, Mass: math.Pi / 3, Tag: particles.TagOf(1, data.Gas)}
	for x, want := range map[float32]float64{2: 1, -2: math.Exp(-1)} {
		clearly, _, _, _ := moments(draw(t, r, scene(), lamp(x, 0, 0, 0.06)))
		dimmed, _, _, depth := moments(draw(t, r, scene(), lamp(x, 0, 0, 0.06), gas))
		if math.Abs(dimmed/clearly-want) > 0.01 || math.Abs(depth/(900*math.Pi/3)-1) > 0.01 {
			t.Errorf("at x = %g, %.3f of the light is left, not %.3f; the optical depth sums to %g", x, dimmed/clearly, want, depth)
		}
	}
}

func TestLowLimitsGiveTheSameLayer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	splats := make([]particles.Splat, 5000)
	for i := range splats {
		splats[i] = lamp(float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64()), 0.05)
		splats[i].Tag = particles.TagOf(i, data.Species(i%2))
	}
	var layers []layer.Layer
	for _, opts := range []engine.Options{{}, {CoreOnly: true, Limits: engine.Limits{Groups: 16}}} {
		t.Run("", func(t *testing.T) {
			dev := enginetest.Device(t, opts)
			r := particles.NewRenderer(dev)
			layers = append(layers, draw(t, r, scene(), splats...))
			if r.Release(); dev.Usage() != (engine.Usage{}) {
				t.Errorf("%+v is left", dev.Usage())
			}
		})
	}
	if len(layers[0].Pixels) == 0 || !slices.Equal(layers[0].Pixels, layers[1].Pixels) {
		t.Error("the layers differ")
	}
}

func TestRadiiFollowTheSpacing(t *testing.T) {
	random, all := rand.New(rand.NewPCG(2, 2)), make([]data.Particle, 4000)
	for i := range all {
		side := float32(1 + 9*(i%2))
		all[i] = data.Particle{Position: mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(side), Species: data.Species(i % 2)}
	}
	var sums [2]float32
	for i, radius := range particles.Radii(all) {
		sums[i%2] += radius
	}
	if spacing := float32(math.Cbrt(1.0 / 2000)); sums[0]/2000 < spacing || sums[0]/2000 > 2*spacing || math.Abs(float64(sums[1]/sums[0])-10) > 0.5 {
		t.Errorf("the mean radii are %g and %g at spacings of %g and ten times that", sums[0]/2000, sums[1]/2000, spacing)
	}
}
