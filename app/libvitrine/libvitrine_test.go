package main

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/engine/insitu/insitutest"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/handoff"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAProgramBuiltOnTheInstalledLibrary(t *testing.T) {
	prefix, name := t.TempDir(), insitutest.Name()
	const script = `set -e
		make -C ../.. install-library SUDO_USER= LIB="$1/built" DESTDIR="$1" PREFIX=
		flags="-Wall -Wextra -Wpedantic -Werror $(PKG_CONFIG_PATH="$1/lib/pkgconfig" pkg-config --cflags --libs vitrine) -Wl,-rpath,$1/lib"
		c++ -x c++ testdata/bodies.c -o "$1/bodies" $flags
		cc -O2 testdata/bodies.c -o "$1/bodies" $flags`
	if printed, err := exec.CommandContext(t.Context(), "sh", "-c", script, "sh", prefix).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	program, complaints := exec.CommandContext(t.Context(), filepath.Join(prefix, "bodies"), name), &strings.Builder{}
	program.Stderr = complaints
	input, err := program.StdinPipe()
	must(t, err)
	output, err := program.StdoutPipe()
	must(t, err)
	must(t, program.Start())
	lines := bufio.NewScanner(output)
	for _, says := range []string{`-1 the name "no good"`, "-1 an array has the type 0"} {
		if lines.Scan(); !strings.HasPrefix(lines.Text(), says) {
			t.Errorf("it says %q, want %q", lines.Text(), says)
		}
	}

	taker, err := handoff.Attach(name, 0)
	must(t, err)
	defer taker.Close()
	must(t, taker.Tell([]byte(`{"Name": "scale", "Value": 3}`)))
	for steered := 0; steered < 100 && taker.Gone() == nil; {
		taker.Ask(1)
		insitutest.Eventually(t, "a step is given", func() bool { return taker.Given() != 0 || taker.Gone() != nil })
		message, err := taker.Message()
		must(t, err)
		state, body, err := wire.Parse(message)
		must(t, err)
		p, scale := state.Particles, state.Parameters[0].Value
		last := func(a wire.Array) []byte { return body[a.Offset+(p.Count-1)*a.Strides[0]:] }
		x, y, mass := data.View[float64](last(p.X))[0], data.View[float64](last(p.Y))[0], data.View[float32](last(p.Mass))[0]
		if x != 19_999*scale || y != float64(state.Step) || y != 2*state.Time || mass != 0.5 || last(p.Kind)[0] != 2 || p.Kind.Type != "int8" || p.Z.Type != "" {
			t.Fatalf("the last body of %+v is at %g, %g, of mass %g", state, x, y, mass)
		}
		if scale == 3 {
			steered++
		}
	}
	must(t, input.Close())
	if err := program.Wait(); err != nil {
		t.Errorf("%v: %.500s", err, complaints)
	}
}
