package main

import (
	"bytes"
	"image"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app/apptest"
	"vitrine/internal/desktoptest"
)

const runAsProgram = "VITRINE_TEST_RUN_MAIN"

// TestMain lets a test start this binary as the program, which a window needs for its main thread.
func TestMain(m *testing.M) {
	if os.Getenv(runAsProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

func program(t *testing.T, env []string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, printed := exec.CommandContext(t.Context(), os.Args[0], args...), &bytes.Buffer{}
	cmd.Env = append(append(os.Environ(), runAsProgram+"=1", "XDG_CONFIG_HOME="+t.TempDir()), env...)
	cmd.Stdout, cmd.Stderr = printed, printed
	return cmd, printed
}

func TestAScanDroppedOnARealWindow(t *testing.T) {
	const scan = "/usr/share/mricron/templates/ch2better.nii.gz"
	if _, err := os.Stat(scan); err != nil {
		t.Skip("mricron-data is not installed; `make test` installs it")
	}
	desktop := desktoptest.Start(t)
	// glibc is to unmap what it can at once, so that a driver's reading of freed memory shows.
	cmd, printed := program(t, []string{"DISPLAY=" + desktop.Display, "MALLOC_TRIM_THRESHOLD_=0", "MALLOC_TOP_PAD_=0"})
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	desktop.Drop(desktop.Window("^Vitrine$"), scan)
	desktop.Window("^ch2better.nii.gz")

	surface := image.Rect(200, 60, 890, 620)
	desktop.Until("a brain shows", func() bool { return desktop.Bright(surface) > 60000 })
	for row := range 3 {
		slice := image.Rect(920, 70, 1210, 240).Add(image.Pt(0, 250*row))
		desktop.Until("each slice shows", func() bool { return desktop.Bright(slice) > 2000 })
	}
	desktop.Do(strings.Fields("mousemove 590 736 mousedown 1 mousemove 700 736 mousemove 815 736 mouseup 1")...)
	desktop.Until("the surface has shrunk with the slider", func() bool { return desktop.Bright(surface) < 10000 })

	desktop.Do("key", "ctrl+q")
	if err := cmd.Wait(); err != nil || printed.Len() > 0 {
		t.Errorf("quitting: %v\n%s", err, printed)
	}
}

func TestTheWindowExplainsWhatItLacks(t *testing.T) {
	for want, env := range map[string][]string{
		"vitrine render":   {"DISPLAY="},
		"found OpenGL 3.3": {"DISPLAY=" + desktoptest.Start(t).Display, "MESA_GL_VERSION_OVERRIDE=3.3"},
	} {
		cmd, printed := program(t, env)
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(printed.String(), want) || strings.Count(printed.String(), "\n") != 1 {
			t.Errorf("with %v: %v\n%s", env, err, printed)
		}
	}
}

func TestRender(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.png")
	if _, stderr, status := vitrine(t, "render", "--panel", "slice", "example:head", "--size", "300x200", "-o", out); status != 0 {
		t.Fatal(stderr)
	}
	picture := apptest.ReadPNG(t, out)
	if picture.Bounds() != image.Rect(0, 0, 300, 200) {
		t.Fatalf("the picture is %v", picture.Bounds())
	}
	if _, green, _, _ := picture.At(135, 60).RGBA(); green < 0x4000 {
		t.Errorf("the slice is dark inside the head: %v", picture.At(135, 60))
	}
	written, _ := os.ReadFile(out)
	for args, want := range map[string]int{"missing.nii": 1, "--panel iso": 1, "--panel nothing": 2, "--size 12": 2, "--size 99999x99999": 1} {
		_, stderr, status := vitrine(t, append([]string{"render", "-o", out}, strings.Fields(args)...)...)
		if after, _ := os.ReadFile(out); status != want || !bytes.Equal(after, written) {
			t.Errorf("%s: status %d, %s", args, status, stderr)
		}
	}
}

func TestRenderATurntable(t *testing.T) {
	ball, out := filepath.Join(t.TempDir(), "ball.npy"), filepath.Join(t.TempDir(), "out.gif")
	apptest.WriteBall(t, ball, 12)
	args := []string{"render", ball, "--panel", "iso", "--bare", "--size", "160x120", "--duration", "200ms", "-o", out}
	if _, stderr, status := vitrine(t, args...); status != 1 || !strings.Contains(stderr, "no scenes") {
		t.Errorf("without scenes: status %d, %s", status, stderr)
	}
	_, stderr, _ := vitrine(t, append(args, "--turntable")...)
	written, _ := os.ReadFile(out)
	if film, err := gif.DecodeAll(bytes.NewReader(written)); err != nil || len(film.Image) != 6 {
		t.Errorf("six different frames were expected: %v %s", err, stderr)
	}
}
