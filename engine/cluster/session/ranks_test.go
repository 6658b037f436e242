package session_test

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/app/rank/ranktest"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/particles"
	"vitrine/engine/view"
	"vitrine/internal/mpi"
	"vitrine/internal/output"
	"vitrine/loaders/tipsy"
)

func TestRanksGiveThePictureOfOne(t *testing.T) {
	const steps, count = 2, 12_000
	args := []string{fmt.Sprint("--particles=", count), fmt.Sprint("--steps=", steps)}
	one, _ := launch(t, 1, args...)
	frameOf(t, one, overview(one), steps)
	want, err := one.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	core := mgl64.Vec3{-4.6, -1.6, 0}
	for _, ranks := range []int{2, 3, 5} {
		t.Run(fmt.Sprint(ranks), func(t *testing.T) {
			t.Setenv(mpi.DelegatesVariable, fmt.Sprint(1+ranks/5)) // five ranks are on two nodes
			many, _ := launch(t, ranks, args...)
			// A seam would show most where a border is seen edge on.
			border := mgl64.Vec3{frameOf(t, many, overview(many), steps).Boxes[0].Max[0], core[1], 0}
			for name, v := range map[string]link.View{
				"outside":          overview(one),
				"from behind":      {Camera: view.Camera{Target: core, Azimuth: 0.3, Elevation: 0.1, Distance: 22}, Look: particles.Look{Coloring: particles.ByDensity}},
				"along a border":   {Camera: view.Camera{Target: border, Azimuth: -1.5707, Elevation: 0.25, Distance: 12}},
				"inside":           {Camera: view.Camera{Target: core, Azimuth: 2.8, Elevation: 0.1, Distance: 2}},
				"inside, on a cut": {Camera: view.Camera{Target: border, Azimuth: 1, Distance: 0.01}, Look: particles.Look{Coloring: particles.BySpeed, DarkMatter: true, Exposure: 2}},
			} {
				v.Size = size
				a, b := frameOf(t, one, v, steps).Picture, frameOf(t, many, v, steps).Picture
				t.Logf("%s: %.3f%% of the pixels differ, and %.0f%% are lit", name, 100*differing(a, b), 100*lit(a))
				if differing(a, b) > 0.001 || lit(a) < 0.05 {
					t.Errorf("%s: too many differ, or too few are lit", name)
				}
			}
			if got, err := many.Snapshot(t.Context()); err != nil || !slices.Equal(got.All, want.All) {
				t.Errorf("the particles differ from those of one rank: %v", err)
			}
			until(t, many, "all ranks have reported", func(s *link.Status) bool {
				return !slices.ContainsFunc(s.Loads, func(l link.Load) bool { return l.Boxed == 0 })
			})
			for rank, load := range many.Status().Loads {
				if share := count / ranks; max(load.Boxed, load.Simulated) > share*11/10 || min(load.Boxed, load.Simulated) < share*9/10 {
					t.Errorf("rank %d has %+v, where %d is its share", rank, load, share)
				}
			}
			alone := overview(many)
			alone.Alone = ranks
			if part, whole := lit(frameOf(t, many, alone, steps).Picture), lit(frameOf(t, one, overview(one), steps).Picture); part < 0.01 || part > 0.8*whole {
				t.Errorf("the last rank alone lights %g of the picture, and all light %g", part, whole)
			}
		})
	}
}

func TestMoreRanksThanParticlesOrRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "two.tipsy")
	two := &data.Particles{All: []data.Particle{{Mass: 1, Species: data.Star}, {Position: mgl32.Vec3{1, 1, 0}, Mass: 1, Species: data.Star}}}
	if err := output.Write(path, func(w io.Writer) error { return tipsy.Write(w, two) }); err != nil {
		t.Fatal(err)
	}
	one, _ := launch(t, 1, "--steps=1", path)
	many, _ := launch(t, 4, "--steps=1", path)
	v := overview(one)
	for _, v.Size.Y = range []int{size.Y, 2} {
		if a, b := frameOf(t, one, v, 1).Picture, frameOf(t, many, v, 1).Picture; differing(a, b) > 0 || v.Size == size && lit(a) == 0 {
			t.Errorf("at %v, %g of the pixels differ, and %g are lit", v.Size, differing(a, b), lit(a))
		}
	}
}

func TestParticlesAreSharedOutAgainAsTheyMove(t *testing.T) {
	const steps = 65
	var ends [2]*data.Particles
	for i := range ends {
		s, _ := launch(t, 1+i, "--particles=300", fmt.Sprint("--steps=", steps))
		until(t, s, "it has paused", func(s *link.Status) bool { return s.Paused && s.Step == steps })
		var err error
		if ends[i], err = s.Snapshot(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(ends[0].All, ends[1].All) {
		t.Error("two ranks end elsewhere than one")
	}
}

func TestADeadRankIsNamed(t *testing.T) {
	for _, c := range []struct {
		launcher string
		rank     int
	}{{"mpirun", 2}, {"mpirun", 0}, {"mpirun.mpich", 1}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			if _, err := exec.LookPath(c.launcher); err != nil {
				t.Skip(err)
			}
			t.Setenv(mpi.LauncherVariable, c.launcher)
			owner, file := launch(t, 3, "--particles=300")
			connection, _ := data.ReadConnection(file)
			guest, err := session.Attach(t.Context(), *connection)
			if err != nil {
				t.Fatal(err)
			}
			frameOf(t, guest, overview(guest), 1)
			if err := syscall.Kill(owner.About.Ranks[c.rank].PID, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			for _, s := range []*session.Session{guest, owner} {
				if <-s.Done(); !strings.HasPrefix(s.Close().Error(), fmt.Sprintf("rank %d ", c.rank)) || strings.Contains(s.Close().Error(), " and ") {
					t.Error(s.Close())
				}
			}
		})
	}
}

func TestALaunchThatFailsSaysWhy(t *testing.T) {
	ranktest.NeedMPI(t)
	if _, err := session.Launch(t.Context(), 2, "", "missing.tipsy"); err == nil || err.Error() != "missing.tipsy: no such file or directory" {
		t.Error(err)
	}
	t.Setenv(mpi.LauncherVariable, "no-such-launcher")
	if _, err := session.Launch(t.Context(), 2, ""); err == nil || !strings.Contains(err.Error(), "install Open MPI") {
		t.Error(err)
	}
}

func TestViewersComeAndGo(t *testing.T) {
	owner, file := launch(t, 2, "--particles=300")
	c, _ := data.ReadConnection(file)
	wrong := *c
	wrong.Token = strings.ToLower(c.Token)
	if _, err := session.Attach(t.Context(), wrong); err == nil || !strings.Contains(err.Error(), "token") {
		t.Errorf("with a wrong token: %v", err)
	}
	// The owner asks for frames and takes none, which must hold up nobody.
	owner.Look(overview(owner))
	step := 0
	for range 3 {
		guest, err := session.Attach(t.Context(), *c)
		if err != nil {
			t.Fatal(err)
		}
		v := overview(guest)
		v.Moving = true
		if frameOf(t, guest, v, step+1).Lossless || !frameOf(t, guest, overview(guest), 0).Lossless {
			t.Error("frames are not lighter just while the camera moves")
		}
		step = frameOf(t, guest, overview(guest), step+4).Step
		guest.Look(v) // it leaves with a frame under way
		_ = guest.Close()
	}
	until(t, owner, "the guests have left", func(s *link.Status) bool { return s.Viewers == 1 && s.Step > step })
	if got := owner.Received(); got < 1 || got > 4 {
		t.Errorf("%d frames went to a viewer that takes none", got)
	}
}
