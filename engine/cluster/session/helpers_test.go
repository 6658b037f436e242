package session_test

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"vitrine/app/rank/ranktest"
	"vitrine/assets/examples"
	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/nbody"
)

var size = image.Pt(320, 200)

// launch starts ranks under mpirun, and returns their connection file too.
func launch(t *testing.T, ranks int, args ...string) (*session.Session, string) {
	t.Helper()
	ranktest.NeedMPI(t)
	file := filepath.Join(t.TempDir(), "run.json")
	s, err := session.Launch(t.Context(), ranks, file, args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.Close()
		if alive := ranktest.Alive(s.About.Ranks); len(alive) > 0 {
			t.Errorf("ranks %v are left", alive)
		}
		if _, err := os.Stat(file); err == nil {
			t.Error("the connection file is left")
		}
	})
	return s, file
}

func inProcess(t *testing.T, config cluster.Config) *session.Session {
	t.Helper()
	config.Start = cluster.Gravity("galaxies", func(ctx context.Context) (*data.Particles, error) {
		example, err := examples.Open(ctx, "example:galaxies")
		return example.(*data.Particles), err
	}, nbody.Options{Count: 2000})
	s, err := session.InProcess(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// until waits for a condition. The time limit only ends a hang.
func until(t *testing.T, s *session.Session, what string, holds func(*link.Status) bool) {
	t.Helper()
	for limit := time.After(2 * time.Minute); s.Status() == nil || !holds(s.Status()); {
		select {
		case <-s.Changed():
		case <-s.Done():
			t.Fatalf("waiting until %s: %v", what, s.Close())
		case <-limit:
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func frameOf(t *testing.T, s *session.Session, v link.View, step int) (frame *link.Frame) {
	t.Helper()
	s.Look(v)
	until(t, s, "the frame comes", func(*link.Status) bool {
		frame = s.TakeFrame()
		return frame != nil && frame.View == v && frame.Step >= step
	})
	return frame
}

func overview(s *session.Session) link.View {
	return link.View{Camera: s.About.Camera(1.6), Size: size}
}

// differing returns the fraction of pixels that differ by more than 2/255.
func differing(a, b *image.RGBA) float64 {
	count := 0
	for i := 0; i < len(a.Pix); i += 4 {
		for c := i; c < i+3; c++ {
			if max(a.Pix[c], b.Pix[c])-min(a.Pix[c], b.Pix[c]) > 2 {
				count++
				break
			}
		}
	}
	return float64(4*count) / float64(len(a.Pix))
}

func lit(picture *image.RGBA) float64 { return differing(picture, image.NewRGBA(picture.Rect)) }
