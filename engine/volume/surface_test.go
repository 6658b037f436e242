package volume_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/feedback"
	"vitrine/engine/volume"
)

// openEdges counts the directed edges, by position, that are not used once and matched by one that runs back.
func openEdges(m *data.Mesh) (open int) {
	edges := map[[2][3]float32]int{}
	for _, t := range m.Triangles {
		for i := range t {
			edges[[2][3]float32{m.Positions[t[i]], m.Positions[t[(i+1)%3]]}]++
		}
	}
	for edge, count := range edges {
		if count != 1 || edge[0] == edge[1] || edges[[2][3]float32{edge[1], edge[0]}] != 1 {
			open++
		}
	}
	return open
}

func TestSphere(t *testing.T) {
	const radius = 16
	dev := enginetest.Device(t)
	for name, affine := range affines {
		for _, backend := range backends {
			m := extract(dev, ball[float32](45, affine, radius), backend, 100, nil, false)
			area, enclosed := m.Measure()
			areaError, volumeError := area/(4*math.Pi*radius*radius)-1, enclosed/(4*math.Pi/3*radius*radius*radius)-1
			if math.Abs(areaError) > 0.005 || math.Abs(volumeError) > 0.005 {
				t.Errorf("%s, %v: the area is off by %.4f and the volume by %.4f", name, backend, areaError, volumeError)
			}
			if open := openEdges(m); open > 0 || len(m.Positions)-len(m.Triangles)/2 != 2 {
				t.Errorf("%s, %v: %d open edges, %d vertices, %d triangles", name, backend, open, len(m.Positions), len(m.Triangles))
			}
			for i, triangle := range m.Triangles {
				a, b, c := corners(m, i)
				if normal := vec(m.Normals[triangle[0]]); normal.Dot(a.Normalize()) < 0.999 || normal.Dot(b.Sub(a).Cross(c.Sub(a))) <= 0 {
					t.Fatalf("%s, %v: triangle %v %v %v has the normal %v", name, backend, a, b, c, normal)
				}
			}
		}
	}
}

// reference marches the plain way, and returns the counts and the area, which is NaN if a value is not finite.
func reference(v *data.Volume, level float64, lo, hi [3]int) (vertices, triangles int, area float64) {
	value := func(p [3]int) float64 { return v.At(0, p[0], p[1], p[2]) }
	seen := map[[2][3]int]bool{}
	crossing := func(in, out [3]int) (p mgl64.Vec3) {
		seen[[2][3]int{in, out}] = true
		for i := range p {
			p[i] = float64(in[i]) + (value(in)-level)/(value(in)-value(out))*float64(out[i]-in[i]) + 0*value(out)
		}
		return p
	}
	add := func(a, b, c mgl64.Vec3) { triangles, area = triangles+1, area+b.Sub(a).Cross(c.Sub(a)).Len()/2 }
	size := [3]int{hi[0] - lo[0], hi[1] - lo[1], hi[2] - lo[2]}
	for cell := range size[0] * size[1] * size[2] {
		for _, axes := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			p := [3]int{lo[0] + cell%size[0], lo[1] + cell/size[0]%size[1], lo[2] + cell/size[0]/size[1]}
			var in, out [][3]int
			for step := range 4 {
				if value(p) >= level {
					in = append(in, p)
				} else {
					out = append(out, p)
				}
				p[axes[step%3]]++
			}
			switch len(in) {
			case 1:
				add(crossing(in[0], out[0]), crossing(in[0], out[1]), crossing(in[0], out[2]))
			case 3:
				add(crossing(in[0], out[0]), crossing(in[1], out[0]), crossing(in[2], out[0]))
			case 2:
				add(crossing(in[0], out[0]), crossing(in[0], out[1]), crossing(in[1], out[1]))
				add(crossing(in[0], out[0]), crossing(in[1], out[1]), crossing(in[1], out[0]))
			}
		}
	}
	return len(seen), triangles, area
}

// noise makes patches of a few values, so that there are plateaus, uniform blocks and voxels equal to the level.
func noise[T data.Sample](values ...T) func(*rapid.T, [3]int) *data.Volume {
	return func(t *rapid.T, dims [3]int) *data.Volume {
		random, patch := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.SampledFrom([]int{1, 1, 3, 19}).Draw(t, "patch")
		samples := make([]T, dims[0]*dims[1]*dims[2])
		for i := range samples {
			x, y, z := i%dims[0], i/dims[0]%dims[1], i/dims[0]/dims[1]
			samples[i] = values[random.IntN(len(values))]
			samples[i] = samples[x-x%patch+dims[0]*(y-y%patch+dims[1]*(z-z%patch))]
		}
		return data.NewVolume(dims, samples)
	}
}

var noises = []func(*rapid.T, [3]int) *data.Volume{
	noise[uint8](0, 1, 2, 255), noise[int8](-128, -127, 0, 127),
	noise[uint16](0, 65533, 65534, 65535), noise[int16](-32768, -32767, 5, 32767),
	noise[uint32](0, 1<<32-3, 1<<32-2, 1<<32-1), noise[int32](-1<<31, 1<<30, 1<<30+1),
	noise[uint64](1<<45, 1<<45+1, 1<<45+7), noise[int64](-1<<50, 0, 1<<50),
	noise[float32](-0.7, 0.1, 0.7, 3), noise[float32](1e-20, 2e-20, 3e-20),
	noise(1, 2, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))), noise(float32(math.NaN())),
	noise(1e9, 1e9+0.1, 1e9+0.3), noise(-1e-200, 1e-200, 6e-200), noise(1e200, -3e200, 2e200, math.NaN()), noise[uint8](7),
}

func anyCase(t *rapid.T) (source *data.Volume, level float64, lo, hi [3]int) {
	dims := [3]int{rapid.IntRange(2, 70).Draw(t, "x"), rapid.IntRange(2, 11).Draw(t, "y")}
	dims[2] = rapid.IntRange(2, min(2+1500/dims[0]/dims[1], 20)).Draw(t, "z")
	source = noises[rapid.IntRange(0, len(noises)-1).Draw(t, "noise")](t, dims)
	if source.Type.Size() < 8 && source.Type.Integer() {
		source.Slope, source.Intercept = rapid.SampledFrom([]float64{1, 0.1, -3}).Draw(t, "slope"), -1024
	}
	level = source.At(0, 0, 0, 0)
	if rapid.Bool().Draw(t, "between") {
		level = 0.75*level + 0.25*source.At(0, dims[0]-1, dims[1]-1, dims[2]-1)
	}
	if math.IsNaN(level - level) {
		level = 1.5
	}
	for axis, length := range dims {
		lo[axis] = rapid.IntRange(0, length-2).Draw(t, "lo")
		hi[axis] = length - 1 - rapid.IntRange(0, length-2-lo[axis]).Draw(t, "trim")
	}
	return source, level, lo, hi
}

func boxOf(lo, hi [3]int) (box data.Box) {
	for axis := range lo {
		box.Min[axis], box.Max[axis] = float64(lo[axis]), float64(hi[axis])
	}
	return box
}

func TestAnyVolumeMatchesThePlainLoop(t *testing.T) {
	dev := enginetest.Device(t)
	rapid.Check(t, func(t *rapid.T) {
		source, level, lo, hi := anyCase(t)
		m := extract(dev, source, feedback.Feedback, level, new(boxOf(lo, hi)), false)
		vertices, triangles, wantArea := reference(source, level, lo, hi)
		area, _ := m.Measure()
		if len(m.Positions) != vertices || len(m.Triangles) != triangles || math.IsNaN(area) || math.Abs(area-wantArea) > 2e-4*float64(triangles) {
			t.Fatalf("%d vertices, %d triangles, area %v; want %d, %d, %v", len(m.Positions), len(m.Triangles), area, vertices, triangles, wantArea)
		}
		if slices.ContainsFunc(m.Normals, func(n [3]float32) bool { return !(math.Abs(vec(n).Len()-1) < 1e-5) }) {
			t.Fatal("a normal is not of unit length")
		}
		if other := extract(dev, source, feedback.Compute, level, new(boxOf(lo, hi)), false); !sameMesh(m, other) {
			t.Fatal("the back ends differ")
		}
	})
	if dev.Usage() != (engine.Usage{}) {
		t.Errorf("still held: %+v", dev.Usage())
	}
}

// sameMesh allows for a compiler that rounds a vertex and a compute shader differently.
func sameMesh(a, b *data.Mesh) bool {
	near := func(p, q [3]float32) bool { return vec(p).Sub(vec(q)).Len() < 1e-3 }
	return slices.Equal(a.Triangles, b.Triangles) && slices.EqualFunc(a.Positions, b.Positions, near) && slices.EqualFunc(a.Normals, b.Normals, near)
}

func TestAnyCappedSurfaceIsClosedAndFacesOut(t *testing.T) {
	dev := enginetest.Device(t)
	rapid.Check(t, func(t *rapid.T) {
		source, level, lo, hi := anyCase(t)
		source.Affine = mgl64.Scale3D(rapid.SampledFrom([]float64{1, -1}).Draw(t, "handedness"), 1, 1)
		m := extract(dev, source, rapid.SampledFrom(backends).Draw(t, "backend"), level, new(boxOf(lo, hi)), true)
		_, enclosed := m.Measure()
		most := float64((hi[0] - lo[0]) * (hi[1] - lo[1]) * (hi[2] - lo[2]))
		if open := openEdges(m); open > 0 || enclosed < 0 || enclosed > most*1.001 {
			t.Fatalf("%d open edges, enclosing %v of %v", open, enclosed, most)
		}
	})
}

func TestAFillValueLeavesTheRestAlone(t *testing.T) {
	dev := enginetest.Device(t)
	source := ball[float64](20, mgl64.Ident4(), 6)
	want := extract(dev, source, feedback.Feedback, 100, nil, false)
	data.View[float64](source.Samples)[0] = -math.MaxFloat64
	if got := extract(dev, source, feedback.Feedback, 100, nil, false); !sameMesh(got, want) {
		t.Errorf("%d triangles differ from the %d without it", len(got.Triangles), len(want.Triangles))
	}
}

func TestFlatVolumes(t *testing.T) {
	dev := enginetest.Device(t)
	constant := sampled[int16]([3]int{4, 5, 6}, mgl64.Ident4(), func(mgl64.Vec3) float64 { return -7 })
	for _, level := range []float64{math.Inf(-1), -8, -7, -6, 1e300} {
		if m := extract(dev, constant, feedback.Feedback, level, nil, false); len(m.Triangles) != 0 {
			t.Errorf("level %v: %d triangles", level, len(m.Triangles))
		}
	}
	if _, enclosed := extract(dev, constant, feedback.Feedback, -7, nil, true).Measure(); math.Abs(enclosed-3*4*5) > 0.01 {
		t.Errorf("the capped box holds %v", enclosed)
	}
	oneSlice := sampled[uint8]([3]int{9, 9, 1}, mgl64.Ident4(), mgl64.Vec3.X)
	outside := &data.Box{Min: [3]float64{50, 0, 0}, Max: [3]float64{60, 9, 9}}
	if len(extract(dev, oneSlice, feedback.Feedback, 4, nil, true).Triangles)+len(extract(dev, constant, feedback.Feedback, -9, outside, true).Triangles) != 0 {
		t.Error("there are triangles where there are no cells")
	}
}

func TestNothingIsDroppedPastTheBufferLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	source := sampled[uint8]([3]int{20, 12, 40}, mgl64.Scale3D(-1, 1, 1), func(mgl64.Vec3) float64 { return 256 * random.Float64() })
	var want *data.Mesh
	for _, limits := range []engine.Limits{{}, {BufferBytes: 100_000, Groups: 3}, {BufferBytes: 11_000}, {BufferTexels: 4096}} {
		dev := must(engine.Open(engine.Options{Limits: limits}))
		for _, backend := range backends {
			got := extract(dev, source, backend, 128, nil, true)
			if want == nil {
				want = got
			}
			if !sameMesh(got, want) || len(got.Triangles) < 50_000 {
				t.Errorf("%+v, %v: %d triangles differ from the %d without limits", limits, backend, len(got.Triangles), len(want.Triangles))
			}
		}
		dev.Close()
	}
}

func TestSurfaceIsReusedAndEmptyAfterAFailure(t *testing.T) {
	dev := enginetest.Device(t, engine.Options{Limits: engine.Limits{Memory: 800_000}})
	surface := volume.NewSurface(must(volume.Upload(t.Context(), dev, ball[uint8](48, mgl64.Ident4(), 22), 0)), volume.ChooseBackend(dev))
	check(surface.Extract(t.Context(), 170, nil))
	first, held := must(surface.Read(t.Context())), dev.Usage()
	check(surface.Extract(t.Context(), 180, nil))
	if dev.Usage() != held {
		t.Errorf("a smaller surface changed the memory from %+v to %+v", held, dev.Usage())
	}
	if err := surface.Extract(t.Context(), 100, nil); !errors.Is(err, engine.ErrOutOfMemory) || surface.Triangles != 0 {
		t.Errorf("past the memory: %v, %d triangles", err, surface.Triangles)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := surface.Extract(cancelled, 170, nil); !errors.Is(err, context.Canceled) || surface.Triangles != 0 {
		t.Errorf("cancelled: %v, %d triangles", err, surface.Triangles)
	}
	if surface.Extract(t.Context(), math.NaN(), nil) == nil {
		t.Error("NaN was taken for a level")
	}
	check(surface.Extract(t.Context(), 170, nil))
	if !reflect.DeepEqual(must(surface.Read(t.Context())), first) {
		t.Error("the same level gives another mesh")
	}
}

func corners(m *data.Mesh, triangle int) (a, b, c mgl64.Vec3) {
	t := m.Triangles[triangle]
	return vec(m.Positions[t[0]]), vec(m.Positions[t[1]]), vec(m.Positions[t[2]])
}
