package cluster_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/app/rank/ranktest"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/internal/mpi"
	"vitrine/loaders"
	"vitrine/panels/cluster"
)

func await(u *apptest.User, text string) {
	u.WaitUntil("the screen shows "+text, func() bool { return u.Sees(text) && u.Settled() })
}

func step(u *apptest.User) (n int) {
	if found := regexp.MustCompile(`· +step ([\d,]+)`).FindStringSubmatch(strings.Join(u.Texts(), "\n")); found != nil {
		n, _ = strconv.Atoi(strings.ReplaceAll(found[1], ",", ""))
	}
	return n
}

func TestSteeringWithoutMPI(t *testing.T) {
	t.Setenv(mpi.LauncherVariable, "no-such-launcher")
	u := apptest.Start(t, apptest.WriteSnapshot(t, 3000))
	u.Expect("3,000 particles on 1 rank", "step 0", "paused", "lossless", "install Open MPI")
	view := u.Find("Simulation viewport")
	for name, change := range map[string]func(){
		"orbit":    func() { u.Drag(u.At("Simulation viewport", 0.5, 0.5), u.At("Simulation viewport", 0.53, 0.52)) },
		"zoom":     func() { u.Scroll(u.At("Simulation viewport", 0.5, 0.5), 1, 0) },
		"exposure": func() { u.Enter("Exposure value", "1.5") },
		"density":  func() { u.Click("Colouring", "density") },
		"dark":     func() { u.Click("Dark matter") },
		"boxes":    func() { u.Click("Domain boxes") },
	} {
		before := u.Look("cluster-before")
		if change(); apptest.Changed(before, u.Look("cluster-"+name), view) < 1000 {
			t.Errorf("%s left the picture as it was", name)
		}
	}
	if stored := apptest.Stored[cluster.State](u, "cluster"); stored.Exposure != 1.5 || stored.Camera == nil {
		t.Errorf("%+v is stored", stored)
	}
	u.Enter("Time step value", "0.125")
	u.Click("Take one step", "Take one step")
	await(u, "time 0.25")

	u.Click("Resume")
	out := filepath.Join(t.TempDir(), "later.tipsy")
	u.Press("Ctrl+E")
	u.Enter("Path", out)
	u.WaitUntil("the snapshot is saved", func() bool { _, err := os.Stat(out); return err == nil })
	if saved, err := loaders.Open(t.Context(), loaders.Options{}, out); err != nil || len(saved.(*data.Particles).All) != 3000 {
		t.Error(saved, err)
	}
	saved := step(u)
	u.WaitUntil("the run goes on", func() bool { return step(u) > saved && u.Sees("steps/s  ·") })
	u.Click("Stop")
	u.Expect("The run was stopped")
}

// exportMonitor writes a picture of the monitor alone, at the size that its viewport has.
func exportMonitor(t *testing.T, u *apptest.User) *image.RGBA {
	out, size := filepath.Join(t.TempDir(), "monitor.png"), u.Find("Simulation viewport").Size()
	u.Press("Ctrl+P")
	u.Click("Subject", "Monitor")
	u.Enter("Width", strconv.Itoa(size.X))
	u.Enter("Height", strconv.Itoa(size.Y))
	u.Click("Export…")
	u.Enter("Path", out)
	await(u, "Saved "+out)
	return apptest.ReadPNG(t, out).(*image.RGBA)
}

func TestAnExportedPictureIsOfThePresentStep(t *testing.T) {
	u := apptest.Start(t, apptest.WriteSnapshot(t, 3000))
	start := exportMonitor(t, u)
	u.Click("Take one step", "Take one step")
	await(u, "step 2")
	if apptest.Changed(start, exportMonitor(t, u), start.Rect) < 100 {
		t.Error("the picture is of the start of the run")
	}
}

// ranksOf finds the processes that run a snapshot, in the order of their ranks.
func ranksOf(path string) (ranks []link.Process) {
	for {
		found := len(ranks)
		processes, _ := filepath.Glob("/proc/[0-9]*")
		for _, process := range processes {
			args, _ := os.ReadFile(process + "/cmdline")
			if !strings.Contains(string(args), path) {
				continue
			}
			if own, _ := os.ReadFile(process + "/environ"); strings.Contains(string(own), fmt.Sprintf("OMPI_COMM_WORLD_RANK=%d\x00", found)) {
				pid, _ := strconv.Atoi(filepath.Base(process))
				ranks = append(ranks, link.Process{PID: pid})
			}
		}
		if len(ranks) == found {
			return ranks
		}
	}
}

func TestStartingRanksLosingOneAndQuitting(t *testing.T) {
	ranktest.NeedMPI(t)
	path := apptest.WriteSnapshot(t, 3000)
	var ranks []link.Process
	t.Run("in a workbench", func(t *testing.T) {
		u := apptest.Start(t, path)
		u.Enter("Ranks", "3")
		u.Click("Start")
		await(u, "slowest")
		await(u, "Stage times")
		u.Click("Pause")
		await(u, "paused")
		u.Expect("on 3 ranks", "Rank 2", "Timeline", "Stage times", "Bytes sent")
		view, all := u.Find("Simulation viewport"), u.Look("cluster-ranks")
		for _, control := range []string{"Tint by rank", "Show rank 1 alone"} {
			if u.Click(control); apptest.Changed(all, u.Look("cluster-"+control), view) < 1000 {
				t.Errorf("%s left the picture as it was", control)
			}
			u.Click(control)
		}
		if ranks = ranksOf(path); len(ranks) != 3 {
			t.Fatal(ranks)
		}
		if err := syscall.Kill(ranks[1].PID, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		await(u, "Rank 1 (process")
		u.Look("cluster-died")
		u.Click("Restart")
		u.WaitUntil("it runs again", func() bool { return !u.Sees("died") && step(u) > 0 })
		ranks = append(ranks, ranksOf(path)...)
	})
	if alive := ranktest.Alive(ranks); len(ranks) != 6 || len(alive) > 0 {
		t.Errorf("of %d processes, %v are left", len(ranks), alive)
	}
}

func TestADroppedConnectionFileAttaches(t *testing.T) {
	ranktest.NeedMPI(t)
	file := filepath.Join(t.TempDir(), "run.json")
	job, err := session.Launch(t.Context(), 2, file, "--particles=1000", "--steps=3")
	if err != nil {
		t.Fatal(err)
	}
	defer job.Close()
	u := apptest.Start(t, file)
	await(u, "step 3")
	u.Click("Detach")
	u.Expect("The run goes on")
	u.Click("Attach")
	u.Expect("1,000 particles on 2 ranks", "step 3", "lossless")
	_ = job.Close()
	await(u, "The run was stopped")
	u.Click("Attach")
	await(u, "No run answers")
}

func TestTheExampleSettlesWhereNobodyWatches(t *testing.T) {
	u := apptest.StartWith(t, app.Config{})
	u.Drop("example:galaxies")
	u.Expect("step 0", "paused")
	picture, view, bright := u.Look("cluster-example"), u.Find("Simulation viewport"), 0
	for y := view.Min.Y; y < view.Max.Y; y++ {
		for x := view.Min.X; x < view.Max.X; x++ {
			if picture.RGBAAt(x, y).B > 60 {
				bright++
			}
		}
	}
	if bright < 20_000 {
		t.Errorf("%d pixels are bright", bright)
	}
}
