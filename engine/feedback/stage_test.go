package feedback_test

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"vitrine/engine"
	"vitrine/engine/enginetest"
	"vitrine/engine/feedback"
)

// onBoth runs a test on each back end, with limits that cut every run into many pieces.
func onBoth(t *testing.T, test func(*testing.T, *engine.Device, feedback.Backend)) {
	for _, name := range []string{"feedback", "compute"} {
		t.Run(name, func(t *testing.T) {
			dev := enginetest.Device(t, engine.Options{Limits: engine.Limits{BufferBytes: 10_000, Groups: 2}})
			test(t, dev, must(feedback.ParseBackend(name)))
		})
	}
}

func TestAnyShapeMatchesAPlainLoop(t *testing.T) {
	onBoth(t, func(t *testing.T, dev *engine.Device, backend feedback.Backend) {
		stage := must(feedback.New(dev, feedback.Desc{
			Backend: backend, Body: "sum = corner * gain + ivec3(offset, vertexID, instanceID);",
			Uniforms: feedback.Vars{"gain": 1},
			Vertex:   feedback.Vars{"corner": feedback.NewArray(dev, engine.IVec3)},
			Instance: feedback.Vars{"offset": feedback.NewArray(dev, engine.Int)},
			Outputs:  feedback.Types{"sum": engine.IVec3},
		}))
		rapid.Check(t, func(t *rapid.T) {
			vertices := rapid.IntRange(0, 1500).Draw(t, "vertices")
			corners, offsets := make([][3]int32, vertices), make([]int32, rapid.IntRange(0, 4000/(vertices+1)).Draw(t, "instances"))
			gain := rapid.Int32Range(-9, 9).Draw(t, "gain")
			var want [][3]int32
			for i := range int32(len(offsets)) {
				offsets[i] = 1<<30 + i*i
				for v := range int32(vertices) {
					corners[v] = [3]int32{v, -v, 7 * v}
					want = append(want, [3]int32{v*gain + offsets[i], -v*gain + v, 7*v*gain + i})
				}
			}
			corner, offset := must(feedback.ArrayOf(dev, corners)), must(feedback.ArrayOf(dev, offsets))
			defer corner.Release()
			defer offset.Release()
			check(stage.Run(context.Background(), feedback.Vars{"corner": corner, "offset": offset, "gain": gain}))
			if got := must(feedback.Read[[3]int32](stage.Output("sum"))); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		})
		if stage.Release(); dev.Usage() != (engine.Usage{}) {
			t.Errorf("still held: %+v", dev.Usage())
		}
	})
}

func TestGatheringFromItsOwnOutput(t *testing.T) {
	onBoth(t, func(t *testing.T, dev *engine.Device, backend feedback.Backend) {
		row := must(feedback.ArrayOf(dev, []uint32{1, 0, 0, 0, 0}))
		pascal := must(feedback.New(dev, feedback.Desc{
			Backend: backend, Header: "uint at(int i) { return i < 0 ? 0u : texelFetch(above, i).x; }",
			Body:     "below = at(vertexID) + at(vertexID - 1);",
			Textures: feedback.Vars{"above": row}, Outputs: feedback.Types{"below": engine.Uint},
		}))
		pascal.Vertices = row.Len()
		for range 4 {
			check(pascal.Run(t.Context(), feedback.Vars{"below": row}))
		}
		if got := must(feedback.Read[uint32](row)); !slices.Equal(got, []uint32{1, 4, 6, 4, 1}) {
			t.Errorf("got %v", got)
		}
	})
}

func TestManyOutputsTexturesAndAnEarlyReturn(t *testing.T) {
	onBoth(t, func(t *testing.T, dev *engine.Device, backend feedback.Backend) {
		grid := must(dev.NewTexture(engine.TextureDesc{Width: 2, Height: 1, Depth: 1, Format: engine.R8I}))
		check(grid.Write([]byte{5, 0xfe}))
		desc := feedback.Desc{
			Backend: backend, Body: "int v = texelFetch(grid, ivec3(vertexID, 0, 0), 0).x; if (on && v > 0) return;",
			Uniforms: feedback.Vars{"on": true, "scale": mgl32.Scale3D(3, 1, 1)}, Textures: feedback.Vars{"grid": grid}, Outputs: feedback.Types{},
		}
		for i := range 6 {
			desc.Outputs[fmt.Sprint("out", i)] = engine.Float
			desc.Body += fmt.Sprintf("out%d = scale[0][0] * v + %[1]d;", i)
		}
		stage := must(feedback.New(dev, desc))
		stage.Vertices = 2
		check(stage.Run(t.Context(), nil))
		for i := range 6 {
			if got := must(feedback.Read[float32](stage.Output(fmt.Sprint("out", i)))); !slices.Equal(got, []float32{0, float32(i - 6)}) {
				t.Errorf("out%d is %v", i, got)
			}
		}
	})
}

func TestOutputFeedsADraw(t *testing.T) {
	onBoth(t, func(t *testing.T, dev *engine.Device, backend feedback.Backend) {
		stage := must(feedback.New(dev, feedback.Desc{
			Backend: backend, Body: "corner = vec2[](vec2(0, -9), vec2(9, 0), vec2(0, 9))[vertexID];", Outputs: feedback.Types{"corner": engine.Vec2},
		}))
		stage.Vertices = 3
		check(stage.Run(t.Context(), nil))
		target := must(dev.NewTarget(engine.TargetDesc{Width: 2, Height: 1}))
		check(target.Clear(color.Black))
		white := must(dev.Program(engine.ProgramDesc{Vertex: "v", Fragment: "f", Files: map[string]string{
			"v": "in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }", "f": "out vec4 c; void main() { c = vec4(1); }",
		}}))
		check(white.Draw(engine.Draw{Target: target, Count: 3}, engine.Args{"corner": stage.Output("corner").Attribute()}))
		if picture := must(target.Image()); picture.Pix[0] != 0 || picture.Pix[4] != 255 {
			t.Errorf("got %v, want the right half white", picture.Pix)
		}
	})
}

func TestMisuseIsNamed(t *testing.T) {
	onBoth(t, func(t *testing.T, dev *engine.Device, backend feedback.Backend) {
		one, two := must(feedback.ArrayOf(dev, []float32{1})), must(feedback.ArrayOf(dev, []float32{1, 2}))
		out := feedback.Types{"y": engine.Float}
		for want, c := range map[string]struct {
			desc    feedback.Desc
			changes feedback.Vars
		}{
			"blur:2":           {desc: feedback.Desc{Name: "blur", Body: "y = 1;\ny = nothing;", Outputs: out}},
			"no outputs":       {},
			"cannot be a name": {desc: feedback.Desc{Outputs: feedback.Types{"y; int z": engine.Float}}},
			"twice":            {desc: feedback.Desc{Uniforms: feedback.Vars{"y": 1}, Outputs: out}},
			"(string)":         {desc: feedback.Desc{Uniforms: feedback.Vars{"x": "1"}, Outputs: out}},
			`"y" has a type`:   {desc: feedback.Desc{Outputs: feedback.Types{"y": "mat4"}}},
			`"b" has 2`:        {desc: feedback.Desc{Vertex: feedback.Vars{"a": one, "b": two}, Outputs: out}},
			`"y" is a float`:   {feedback.Desc{Outputs: out}, feedback.Vars{"y": feedback.NewArray(dev, engine.Int)}},
			`no value for "k"`: {desc: feedback.Desc{Header: "uniform float k;", Body: "y = k;", Outputs: out}},
		} {
			c.desc.Backend = backend
			stage, err := feedback.New(dev, c.desc)
			if err == nil {
				err = stage.Run(t.Context(), c.changes)
			}
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if _, err := feedback.Read[int32](one); err == nil {
			t.Error("floats were read as ints")
		}
		if _, err := feedback.ArrayOf(dev, []float64{1}); err == nil {
			t.Error("doubles were taken for floats")
		}
	})
}

func TestCancelledRunLeavesItsInputs(t *testing.T) {
	onBoth(t, func(t *testing.T, dev *engine.Device, backend feedback.Backend) {
		values := must(feedback.ArrayOf(dev, []float32{3}))
		stage := must(feedback.New(dev, feedback.Desc{
			Backend: backend, Body: "y = x + 1;", Vertex: feedback.Vars{"x": values}, Outputs: feedback.Types{"y": engine.Float},
		}))
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		err := stage.Run(ctx, feedback.Vars{"y": values})
		if got := must(feedback.Read[float32](values)); !errors.Is(err, context.Canceled) || got[0] != 3 {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
