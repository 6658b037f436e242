package session_test

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"vitrine/app/rank/ranktest"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/insitu/wire"
	"vitrine/internal/mpi"
)

// These trials run on the laptop of .ci/hosts, in a home folder that all its hosts share.

const (
	// Both deal the ranks round the nodes, which puts neighbours in number on different ones.
	openMPI = "mpirun.openmpi --allow-run-as-root --host node1:2,node2:2,node3:2 --map-by node --bind-to none --mca mpi_yield_when_idle 1 -n 6 vitrine-rank --connection run.json"
	mpich   = "mpirun.mpich -hosts node1,node2,node3 -genv UCX_TLS tcp,self -n 6 vitrine-rank --connection run.json"
	sbatch  = "sbatch --wait --nodes 3 --ntasks-per-node 2 --distribution cyclic $VITRINE_HOSTS/vitrine.sbatch"
)

func needHosts(t *testing.T) {
	if os.Getenv("VITRINE_HOSTS") == "" {
		t.Skip("it needs root; .ci/hosts runs it")
	}
}

func on(t *testing.T, host, command string) string {
	t.Helper()
	said, err := exec.Command("on", host, "sh", "-c", command).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", command, err, said)
	}
	return string(said)
}

// submit starts a job, and returns its connection file as the laptop names it. The test must end the job.
func submit(t *testing.T, host, command string) (remote string) {
	t.Helper()
	job, ended := exec.Command("on", host, "sh", "-c", command), make(chan struct{})
	job.Env = append(os.Environ(), session.RankVariable+"=")
	job.Stdout, job.Stderr, job.WaitDelay = t.Output(), t.Output(), time.Second
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(ended)
		_ = job.Wait() // some are killed
	}()
	t.Cleanup(func() {
		select {
		case <-ended:
		case <-time.After(time.Minute):
			t.Error("the job does not end")
		}
		t.Log(on(t, host, "cat vitrine-*.out 2>/dev/null; rm -f vitrine-*.out *.json"))
	})
	for {
		select {
		case <-ended:
			t.Fatal("the job has ended")
		case <-time.After(50 * time.Millisecond):
		}
		if files, _ := filepath.Glob("[a-z]*.json"); len(files) > 0 {
			return "root@gate:" + files[0]
		}
	}
}

func attach(t *testing.T, remote string) *session.Session {
	t.Helper()
	s, err := session.Attach(t.Context(), data.Connection{Remote: remote})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func stop(t *testing.T, s *session.Session) {
	s.Send(link.Command{Stop: true})
	if <-s.Done(); s.Err().Error() != "the run was stopped" {
		t.Error(s.Err())
	}
}

var jobs = []struct{ name, host, command string }{
	{"OpenMPI", "node1", openMPI}, {"MPICH", "node1", mpich},
	{"Slurm", "login", sbatch}, {"SlurmAndMPICH", "login", "SLURM_MPI_TYPE=pmi2 UCX_TLS=tcp,self " + sbatch},
}

func TestOnHostsThePictureIsThatOfOneRank(t *testing.T) {
	needHosts(t)
	one, _ := launch(t, 1, "--particles=12000", "--steps=2")
	want := frameOf(t, one, overview(one), 2).Picture
	for _, job := range jobs {
		t.Run(job.name, func(t *testing.T) {
			s := attach(t, submit(t, job.host, job.command+" --particles=12000 --steps=2"))
			s.Insist()
			if got := frameOf(t, s, overview(s), 2).Picture; differing(got, want) > 0.001 {
				t.Errorf("%g of the pixels differ", differing(got, want))
			}
			for rank, process := range s.About.Ranks {
				if process.Host != fmt.Sprint("node", 1+rank/2) {
					t.Errorf("rank %d is on %s", rank, process.Host)
				}
			}
			stop(t, s)
		})
	}
}

// The simulation has five ranks on two of the three nodes, and another MPI library than its renderer.
func TestOnHostsAUsersSimulationIsFoundOnEachNode(t *testing.T) {
	needHosts(t)
	heat := exec.Command("on", "node1", "sh", "-c", "exec mpirun.mpich -hosts node1,node3 -genv UCX_TLS tcp,self -n 5 heat heat 0 20")
	if err := heat.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { t.Log(heat.Process.Signal(syscall.SIGTERM), heat.Wait()) }()
	s := attach(t, submit(t, "node1", openMPI+" simulation:heat"))
	step := frameOf(t, s, glimpse(s), 1).Step
	steer(t, s, wire.Setting{Name: "power", Value: 4})
	if frame := frameOf(t, s, glimpse(s), step+5); frame.Grid.Max <= 0 {
		t.Error(frame.Grid)
	}
	var got []int
	for _, load := range s.Status().Loads {
		got = append(got, load.Simulated/(20*20*4))
	}
	if !slices.Equal(got, []int{2, 1, 0, 0, 1, 1}) {
		t.Errorf("the render ranks took %v of the simulation's", got)
	}
	stop(t, s)
	if said := on(t, "node1", "vitrine-rank simulation:heat --wait 1s || true"); !strings.Contains(said, "only 3 of its 5 ranks were found, and not rank 1") {
		t.Error(said)
	}
}

func TestOnHostsADeadRankIsNamed(t *testing.T) {
	needHosts(t)
	for _, job := range jobs {
		t.Run(job.name, func(t *testing.T) {
			var ranks []link.Process
			t.Cleanup(func() {
				for limit := time.Now().Add(10 * time.Second); len(ranktest.Alive(ranks)) > 0; time.Sleep(100 * time.Millisecond) {
					if time.Now().After(limit) {
						t.Fatalf("ranks %v are left", ranktest.Alive(ranks))
					}
				}
			})
			s := attach(t, submit(t, job.host, job.command+" --particles=300"))
			ranks = s.About.Ranks
			frameOf(t, s, overview(s), 1)
			if err := syscall.Kill(ranks[3].PID, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			<-s.Done()
			if job.name == "Slurm" && errors.Is(s.Err(), link.ErrLost) {
				t.Log("Slurm's PMIx plug-in has killed all ranks at once")
			} else if said := s.Err().Error(); !strings.HasPrefix(said, "rank 3 (") || strings.Contains(said, " and ") {
				t.Error(said)
			}
		})
	}
}

func TestOnHostsASlowLinkAndACutOne(t *testing.T) {
	needHosts(t)
	remote := submit(t, "node1", strings.Replace(openMPI, "-n 6", "-n 3", 1)+" --steps=0")
	s := attach(t, remote)
	v := link.View{Camera: s.About.Camera(1.6), Size: image.Pt(1000, 620)}
	answer := func(command func(), holds func() bool) time.Duration {
		start := time.Now()
		command()
		until(t, s, "it answers", func(*link.Status) bool { return holds() })
		return time.Since(start).Round(time.Millisecond)
	}
	defer on(t, "login", "tc qdisc del dev wan root")
	for _, rate := range []string{"1gbit", "2mbit", "500kbit"} {
		on(t, "login", "tc qdisc replace dev wan root tbf burst 4kb latency 400ms rate "+rate)
		var frame *link.Frame
		look := func() {
			v.Camera = v.Camera.Orbit(0.01, 0)
			s.Look(v)
		}
		shown := func() bool { frame = s.TakeFrame(); return frame != nil && frame.View == v }
		var drags, pauses []time.Duration
		for v.Moving = true; len(drags) < 15; {
			drags = append(drags, answer(look, shown))
		}
		t.Logf("%s: the camera answers in %v, with %v in %d bytes", rate, slices.Sorted(slices.Values(drags[6:]))[4], frame.Picture.Rect.Size(), frame.Bytes)
		v.Moving = false
		exact := answer(look, func() bool {
			if serial := !s.Status().Serial; frame != nil && len(pauses) < 5 { // while the lossless frame is on its way
				time.Sleep(100 * time.Millisecond)
				pauses = append(pauses, answer(func() { s.Send(link.Command{Serial: &serial}) }, func() bool { return s.Status().Serial == serial }))
			}
			return shown() && frame.Lossless
		})
		t.Logf("%s: lossless after %v, in %d bytes; steering meanwhile %v", rate, exact, frame.Bytes, pauses)
	}

	s.Send(link.Command{Paused: new(false), Serial: new(false)})
	step := frameOf(t, s, v, 1).Step
	on(t, "login", "ip link set wan down")
	if <-s.Done(); !errors.Is(s.Close(), link.ErrSilent) {
		t.Error(s.Close())
	}
	_, err := session.Attach(t.Context(), data.Connection{Remote: remote})
	t.Logf("cut: %v\nattaching meanwhile: %v", s.Close(), err)
	on(t, "login", "ip link set wan up")
	again := attach(t, remote)
	t.Logf("cut at step %d, and back at step %d", step, frameOf(t, again, overview(again), step+2).Step)
	until(t, again, "the first viewer is dropped", func(s *link.Status) bool { return s.Viewers == 1 })
	stop(t, again)
}

func TestOnHostsEachWayIn(t *testing.T) {
	needHosts(t)
	configure := func(text string) {
		if err := os.WriteFile(".ssh/config", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	defer configure("")
	const noHop, noLogins = "Match host node1 exec \"test `hostname` = login\"\nPubkeyAuthentication no\n", "Host node1\nPort 9\n"
	for _, c := range []struct{ name, host, listen, config, says string }{
		{"on the login node", "login", "127.0.0.1", "", ""},
		{"straight to the node", "node1", "0.0.0.0", noLogins, ""},
		{"by the login node's ssh", "node1", "127.0.0.1", "Host gate\nRequestTTY force\nRemoteCommand tmux\nControlMaster auto\nControlPath ~/.ssh/%h\n", ""},
		{"by the laptop's key", "node1", "127.0.0.1", noHop, ""},
		{"no way", "node1", "127.0.0.1", noLogins, "--listen 0.0.0.0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			configure(c.config)
			remote := submit(t, c.host, "vitrine-rank --connection run.json --steps=0 --particles=300 --listen "+c.listen)
			s, err := session.Attach(t.Context(), data.Connection{Remote: remote})
			if t.Log(err); (err != nil) != (c.says != "") || err != nil && !strings.Contains(err.Error(), c.says) {
				t.Fail()
			}
			if err != nil {
				configure("")
				s = attach(t, remote)
			}
			frameOf(t, s, overview(s), 0)
			stop(t, s)
			_ = s.Close()
		})
	}

	configure("")
	remote := submit(t, "node1", "vitrine-rank --connection run.json --steps=0 --particles=300 --listen 0.0.0.0")
	on(t, "laptop", `chmod 644 run.json; echo "10.7.0.1 $(cat .ssh/id_ed25519.pub)" >.ssh/wrong; printf '#!/bin/sh\necho >>asked; echo sesame' >ask; chmod +x ask`)
	pat := "pat@gate:" + os.Getenv("HOME") + "/run.json"
	t.Setenv("SSH_ASKPASS_REQUIRE", "force") // in place of the terminal
	t.Setenv("SSH_ASKPASS", "false")
	for _, c := range []struct{ remote, config, says string }{
		{pat, "", "needs a password"}, {"root@gate:none.json", "", "no such file on that"}, {"root@nowhere:run.json", "", "no such machine"},
		{"root@10.7.0.1:run.json", "", "does not know"}, {"root@10.7.0.1:run.json", "UserKnownHostsFile ~/.ssh/wrong", "not the one"},
	} {
		configure(c.config)
		if _, err := session.Fetch(t.Context(), c.remote); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", c.remote, err)
		}
	}
	configure("")
	t.Setenv("SSH_ASKPASS", "./ask")
	s := attach(t, pat)
	if asked, _ := os.ReadFile("asked"); len(asked) != 1 {
		t.Errorf("the password was asked for %d times", len(asked))
	}
	start := time.Now()
	_ = s.Close()
	t.Log("detaching takes ", time.Since(start))
	stop(t, attach(t, remote))
}

func TestOnHostsALocalRunOpensNoPortToOthers(t *testing.T) {
	needHosts(t)
	for _, launcher := range []string{"mpirun.openmpi", "mpirun.mpich"} {
		t.Run(launcher, func(t *testing.T) {
			t.Setenv(mpi.LauncherVariable, launcher)
			launch(t, 2, "--particles=300", "--steps=0")
			for line := range strings.Lines(on(t, "laptop", "ss -Hltn")) {
				address := strings.Fields(line)[3]
				knock := exec.Command("on", "login", "bash", "-c", "</dev/tcp/laptop/"+address[strings.LastIndex(address, ":")+1:])
				if t.Log(address); knock.Run() == nil {
					t.Errorf("the login node reaches %s", address)
				}
			}
		})
	}
}
