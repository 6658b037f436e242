package session_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"vitrine/app/rank/ranktest"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/insitu/insitutest"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/handoff"
	"vitrine/internal/mpi"
)

func build(t *testing.T, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = "../../.."
	if printed, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, printed)
	}
}

// simulate runs an example as an MPI job of its own, and returns its processes by rank.
func simulate(t *testing.T, name string, ranks int, program string, args ...string) (processes []int) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	cmd, err := mpi.Command(ctx, ranks, program, args...)
	if err != nil {
		t.Fatal(err)
	}
	exited := make(chan error, 1)
	go func() { exited <- mpi.Run(cmd) }()
	t.Cleanup(func() {
		cancel()
		t.Log("the simulation has exited:", <-exited)
	})
	insitutest.Eventually(t, "the simulation has started", func() bool {
		groups, _ := handoff.Find()
		return len(groups[name]) == ranks
	})
	for rank := range ranks {
		var greeting wire.Greeting
		taker, err := handoff.Attach(name, rank)
		if err != nil || json.Unmarshal(taker.Greeting, &greeting) != nil {
			t.Fatal(err)
		}
		taker.Close()
		processes = append(processes, greeting.PID)
	}
	return processes
}

func kill(t *testing.T, pid int) {
	t.Helper()
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
}

func steer(t *testing.T, s *session.Session, setting wire.Setting) {
	t.Helper()
	s.Send(link.Command{Set: &setting})
	until(t, s, "the simulation has taken the setting", func(status *link.Status) bool {
		s.TakeFrame()
		return slices.ContainsFunc(status.Parameters, func(p wire.Parameter) bool { return p.Setting == setting })
	})
}

func glimpse(s *session.Session) link.View {
	v := link.View{Camera: s.About.Camera(1), Size: image.Pt(64, 64)}
	if s.About.Grid != nil {
		v.Grid.Mode = s.About.Grid.Mode()
	}
	return v
}

const viewerVariable = "VITRINE_TEST_VIEWER"

// TestAsAViewer is the process that TestTheCExampleOutlivesItsRenderersAndViewers kills.
func TestAsAViewer(t *testing.T) {
	c, err := data.ReadConnection(os.Getenv(viewerVariable))
	if err != nil {
		t.Skip("it runs only as another test's child")
	}
	s, err := session.Attach(t.Context(), *c)
	if err != nil {
		t.Fatal(err)
	}
	for step := 0; ; {
		step = frameOf(t, s, glimpse(s), step+1).Step
		fmt.Println(step)
	}
}

// relay forwards one connection until it is cut, and then swallows what comes, as a dead network does.
func relay(t *testing.T, to string) (address string, cut *atomic.Bool) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	far, err := net.Dial("tcp", to)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = listener.Close(), far.Close() })
	cut = &atomic.Bool{}
	carry := func(to io.Writer, from io.Reader) {
		for room := make([]byte, 32<<10); ; {
			n, err := from.Read(room)
			if err != nil {
				return
			} else if !cut.Load() {
				_, _ = to.Write(room[:n])
			}
		}
	}
	go func() {
		if near, err := listener.Accept(); err == nil {
			defer near.Close()
			go carry(near, far)
			carry(far, near)
		}
	}()
	return listener.Addr().String(), cut
}

func TestTheCExampleOutlivesItsRenderersAndViewers(t *testing.T) {
	ranktest.NeedMPI(t)
	if _, err := exec.LookPath("mpicc"); err != nil {
		t.Skip("MPI's headers are not installed; `make test` installs them")
	}
	folder, name := t.TempDir(), insitutest.Name()
	heat := filepath.Join(folder, "heat")
	build(t, "make", "library", "LIB="+folder)
	build(t, "mpicc", "-std=gnu99", "-O2", "-Wall", "-Wextra", "-Werror", "-Iapp/libvitrine", "docs/examples/heat/heat.c", "-o", heat, "-L"+folder, "-Wl,-rpath,"+folder, "-lvitrine", "-lm")
	processes := simulate(t, name, 3, heat, name, "0", "24")
	if maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", processes[0])); err != nil || strings.Contains(string(maps), "libEGL") || strings.Contains(string(maps), "libGL") {
		t.Error("the simulation links OpenGL", err)
	}
	unshared := func() bool {
		return !slices.ContainsFunc(processes, func(pid int) bool { held := insitutest.HeldBy(t, pid); return held.SharedFiles+held.SharedMappings > 0 })
	}
	leftInMemory, _ := filepath.Glob("/dev/shm/*vitrine*")

	owner, file := launch(t, 2, data.SimulationPrefix+name)
	first := frameOf(t, owner, glimpse(owner), 1)
	if lit(first.Picture) < 0.01 || first.Grid.Name != "temperature" || first.Grid.Dims != [3]int{24, 24, 24} || unshared() {
		t.Errorf("%g is lit of %+v", lit(first.Picture), first.Grid)
	}
	steer(t, owner, wire.Setting{Name: "diffusion", Value: 0.125})

	// The link is cut first, as noticing that takes longest.
	c, _ := data.ReadConnection(file)
	var cut *atomic.Bool
	c.Address, cut = relay(t, c.Address)
	far, err := session.Attach(t.Context(), *c)
	if err != nil {
		t.Fatal(err)
	}
	frameOf(t, far, glimpse(far), 0)
	cut.Store(true)

	viewer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=TestAsAViewer")
	viewer.Env = append(os.Environ(), viewerVariable+"="+file)
	seen, err := viewer.StdoutPipe()
	if err != nil || viewer.Start() != nil {
		t.Fatal(err)
	}
	var step int
	if _, err := fmt.Fscan(bufio.NewReader(seen), &step); err != nil {
		t.Fatal(err)
	}
	kill(t, viewer.Process.Pid)
	_ = viewer.Wait()
	step = frameOf(t, owner, glimpse(owner), step+20).Step

	const reassurance = "does not stop your simulation"
	<-far.Done()
	if told := far.Close().Error(); !strings.Contains(told, "network is down") || !strings.Contains(told, "attach again") {
		t.Error("the viewer behind the cut is told:", told)
	} else {
		t.Log(told)
	}
	step = frameOf(t, owner, glimpse(owner), step+20).Step

	kill(t, owner.About.Ranks[1].PID)
	<-owner.Done()
	if told := owner.About.Explain(owner.Close()).Error(); !strings.HasPrefix(told, "rank 1 ") || !strings.Contains(told, reassurance) {
		t.Error("the viewer of the dead rank is told:", told)
	} else {
		t.Log(told)
	}
	insitutest.Eventually(t, "the simulation has freed its shared memory", unshared)

	// A new renderer, of another size, finds it further on and still steered.
	next, err := follow(t, name)
	if err != nil {
		t.Fatal(err)
	}
	if frameOf(t, next, glimpse(next), step+1); next.About.Parameters[0].Value != 0.125 {
		t.Error(next.About.Parameters)
	}
	kill(t, processes[2])
	until(t, next, "the death is told", func(s *link.Status) bool { next.TakeFrame(); return s.Ended != nil })
	if end := next.Status().Ended; !end.Failed || !strings.Contains(end.Reason, "of the simulation") || strings.Contains(next.About.Explain(end).Error(), reassurance) {
		t.Error(end)
	}
	left, _ := filepath.Glob("/dev/shm/*vitrine*")
	if held := insitutest.HeldBy(t, os.Getpid()); held.SharedFiles+held.SharedMappings > 0 || len(left) > len(leftInMemory) {
		t.Error(held, left)
	}
}

func TestTheGoExampleIsSeenAndSteered(t *testing.T) {
	ranktest.NeedMPI(t)
	orbits, name := filepath.Join(t.TempDir(), "orbits"), insitutest.Name()
	build(t, "go", "build", "-o", orbits, "./docs/examples/orbits")
	simulate(t, name, 2, orbits, "-name", name, "-stars", "1500")
	s, err := follow(t, name)
	if err != nil {
		t.Fatal(err)
	}
	first := frameOf(t, s, glimpse(s), 1)
	steer(t, s, wire.Setting{Name: "bar", Value: 1})
	later := frameOf(t, s, glimpse(s), first.Step+30)
	if s.About.Particles != 3000 || lit(later.Picture) < 0.1 || differing(first.Picture, later.Picture) < 0.02 || later.Time != float64(later.Step)*0.02 {
		t.Errorf("%d particles light %g of the picture at %+v", s.About.Particles, lit(later.Picture), later.Progress)
	}
}
