package engine_test

import (
	"context"
	"errors"
	"image/color"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compute(dev *engine.Device, text string) (*engine.Program, error) {
	return dev.Program(engine.ProgramDesc{Compute: "test.comp", Files: map[string]string{"test.comp": text}})
}

const scaleShader = `layout(local_size_x = 1) in;
layout(std430) buffer Values { float values[]; };
uniform vec2 line;
uniform uint offsets[2];
uniform usampler2D extra;
void main() {
	uint i = gl_GlobalInvocationID.x;
	values[i] = values[i] * line.x + line.y + offsets[i % 2] + texelFetch(extra, ivec2(0), 0).r;
}`

func TestDispatchBindsByName(t *testing.T) {
	dev := enginetest.Device(t)
	values := must(engine.NewBufferOf(dev, []float32{1, 2, 3}))
	extra := must(dev.NewTexture(engine.TextureDesc{Width: 1, Height: 1, Format: engine.R8UI}))
	if err := extra.Write([]byte{100}); err != nil {
		t.Fatal(err)
	}
	program := must(compute(dev, scaleShader))
	args := engine.Args{"Values": values, "line": [2]float64{2, 0.5}, "offsets": []int{10, 20}, "extra": extra}
	if err := program.Dispatch(3, 1, 1, args); err != nil {
		t.Fatal(err)
	}
	if got := must(engine.ReadAs[float32](values.Range)); !slices.Equal(got, []float32{112.5, 124.5, 116.5}) {
		t.Errorf("got %v", got)
	}
	if must(compute(dev, scaleShader)) != program {
		t.Error("the same program was compiled twice")
	}
	for name, wrong := range map[string]any{"line": 1.0, "Values": "text", "extra": values} {
		right := args[name]
		args[name] = wrong
		if err := program.Dispatch(3, 1, 1, args); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("a wrong %s gave %v", name, err)
		}
		delete(args, name)
		if err := program.Dispatch(3, 1, 1, args); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("a missing %s gave %v", name, err)
		}
		args[name] = right
	}
}

func TestShaderErrorsNameFileAndLine(t *testing.T) {
	dev := enginetest.Device(t)
	files := map[string]string{
		"good.glsl":   "float one() {\n\treturn 1.0;\n}",
		"bad.glsl":    "// two\nfloat two() {\n\treturn missing;\n}",
		"inner.comp":  "layout(local_size_x = 1) in;\n#include \"bad.glsl\"\nvoid main() {}",
		"after.comp":  "layout(local_size_x = 1) in;\n#include \"good.glsl\"\n\nvoid main() { missing(); }",
		"absent.comp": "\n#include \"nowhere.glsl\"",
	}
	for file, want := range map[string]string{"inner.comp": "bad.glsl:3", "after.comp": "after.comp:4", "absent.comp": "absent.comp:2"} {
		_, err := dev.Program(engine.ProgramDesc{Compute: file, Files: files, Defines: map[string]any{"A": 1}})
		if err == nil || !strings.Contains(err.Error(), want+":") {
			t.Errorf("%s: want an error at %s, got %v", file, want, err)
		}
	}
}

func TestDrawPutsTheTopRowFirst(t *testing.T) {
	dev := enginetest.Device(t)
	program := must(dev.Program(engine.ProgramDesc{Vertex: "v", Fragment: "f", Files: map[string]string{
		"v": "in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }",
		"f": "out vec4 colour; void main() { colour = vec4(1, 0, 0, 1); }",
	}}))
	upperHalf := must(engine.NewBufferOf(dev, []float32{-9, 0, 9, 0, 0, 9}))
	target := must(dev.NewTarget(engine.TargetDesc{Width: 4, Height: 4, HasDepth: true}))
	blue := color.RGBA{B: 255, A: 255}
	err := errors.Join(
		target.Clear(blue),
		program.Draw(engine.Draw{Target: target, Count: 3}, engine.Args{"corner": engine.Attribute{Values: upperHalf.Range, Type: engine.Vec2}}))
	if err != nil {
		t.Fatal(err)
	}
	if img := must(target.Image()); img.RGBAAt(1, 0) != (color.RGBA{R: 255, A: 255}) || img.RGBAAt(1, 3) != blue {
		t.Errorf("top %v, bottom %v", img.RGBAAt(1, 0), img.RGBAAt(1, 3))
	}
}

func TestMemoryIsCountedAndBounded(t *testing.T) {
	dev := enginetest.Device(t, engine.Options{Limits: engine.Limits{Memory: 1000}})
	first := must(dev.NewBuffer(600))
	if _, err := dev.NewBuffer(600); !errors.Is(err, engine.ErrOutOfMemory) {
		t.Errorf("got %v", err)
	}
	if got := dev.Usage(); got != (engine.Usage{Bytes: 600, Objects: 1}) {
		t.Errorf("in use: %+v", got)
	}
	first.Release()
	first.Release()
	if got := dev.Usage(); got != (engine.Usage{}) {
		t.Errorf("after release: %+v", got)
	}
}

func TestInPiecesCoversEachItemOnce(t *testing.T) {
	dev := enginetest.Device(t)
	next := 0
	err := dev.InPieces(t.Context(), &engine.Pace{Least: 7, Most: 100}, 1000, func(first, count int) error {
		if first != next || first%7 != 0 || count > 100 {
			t.Errorf("a piece of %d at %d, after %d", count, first, next)
		}
		next += count
		return nil
	})
	if err != nil || next != 1000 {
		t.Errorf("covered %d: %v", next, err)
	}
}

func TestOldOpenGLIsExplained(t *testing.T) {
	if os.Getenv("MESA_GL_VERSION_OVERRIDE") == "" {
		if !enginetest.Device(t).Info.Software {
			t.Skip("only Mesa can pose as an older driver")
		}
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), "MESA_GL_VERSION_OVERRIDE=3.3")
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	_, err := engine.Open(engine.Options{})
	if err == nil || !strings.Contains(err.Error(), "found OpenGL 3.3") || !strings.Contains(err.Error(), "llvmpipe") {
		t.Errorf("got %v", err)
	}
}

func TestWorkerReplacesAndInterleaves(t *testing.T) {
	worker := must(engine.StartWorker(engine.Options{}))
	defer worker.Close()
	events := make(chan string, 8)
	submit := func(name string, job engine.Job) {
		job.Done = func(err error) {
			if engine.Cancelled(err) {
				name += " cancelled"
			}
			events <- name
		}
		if job.Run == nil {
			job.Run = func(context.Context, *engine.Device) error { return nil }
		}
		worker.Submit(t.Context(), job)
	}
	expect := func(want string) {
		t.Helper()
		if got := <-events; got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	submit("long", engine.Job{Key: "view", Run: func(ctx context.Context, dev *engine.Device) (err error) {
		events <- "started"
		for err == nil {
			err = dev.Yield(ctx)
		}
		return err
	}})
	expect("started")
	submit("stale", engine.Job{Key: "other"})
	submit("fresh", engine.Job{Key: "other"})
	expect("stale cancelled")
	submit("urgent", engine.Job{Urgent: true})
	expect("urgent")
	submit("newer", engine.Job{Key: "view"})
	expect("long cancelled")
	expect("fresh")
	expect("newer")
}

func TestAWriteComesAfterAnEarlierFill(t *testing.T) {
	dev := enginetest.Device(t)
	buffer := must(engine.NewBufferOf(dev, make([]uint32, 64)))
	for word := range uint32(20) {
		if err := errors.Join(buffer.Fill(word), buffer.Write(data.Bytes([]uint32{100 + word}))); err != nil {
			t.Fatal(err)
		}
		if got := must(engine.ReadAs[uint32](buffer.Range)); got[0] != 100+word || got[63] != word {
			t.Fatalf("round %d left %v", word, got)
		}
	}
}
