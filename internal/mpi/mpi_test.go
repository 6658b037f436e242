package mpi_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vitrine/internal/mpi"
)

// The launcher starts this binary as the ranks.
func TestMain(m *testing.M) {
	if os.Getenv("OMPI_COMM_WORLD_SIZE")+os.Getenv("PMI_SIZE") == "" {
		os.Exit(m.Run())
	}
	world, err := mpi.Init()
	if err != nil {
		panic(err)
	}
	exercise(world.Dup())
	if world.Rank() == 0 {
		fmt.Print(world.Nodes())
	}
	world.Finalize()
}

type letter struct{ round, from, to, n int16 }

// mail is what one rank sends another. Many send nothing, and in some rounds nobody does.
func mail(round, from, to int) (letters []letter) {
	for n := range max(rand.New(rand.NewPCG(uint64(round), uint64(from<<16|to))).IntN(3+900*(round%3))-2, 0) {
		letters = append(letters, letter{int16(round), int16(from), int16(to), int16(n)})
	}
	return letters
}

func expect[T comparable](what string, got, want []T) {
	if !slices.Equal(got, want) {
		panic(fmt.Sprintf("%s gave %d values, where %d are right, or other ones", what, len(got), len(want)))
	}
}

func exercise(c *mpi.Comm) {
	me, ranks := c.Rank(), c.Size()
	for round := range 6 {
		var out, wantIn, wantAll []letter
		to := mpi.Parts{First: make([]int32, ranks), Count: make([]int32, ranks)}
		for rank := range ranks {
			other := ranks - 1 - rank // parts need not be in order, nor touch
			out = append(out, letter{})
			to.First[other], to.Count[other] = int32(len(out)), int32(len(mail(round, me, other)))
			out = append(out, mail(round, me, other)...)
			wantIn, wantAll = append(wantIn, mail(round, rank, me)...), append(wantAll, mail(round, rank, 0)...)
		}
		c.Meet()
		in, _ := mpi.Alltoallv(c, out, to, nil)
		expect("Alltoallv", in, wantIn)
		all, _ := mpi.Allgatherv(c, mail(round, me, 0))
		expect("Allgatherv", all, wantAll)
	}
	sums := []uint32{1, uint32(me)}
	c.Sum(sums)
	expect("Sum", sums, []uint32{uint32(ranks), uint32(ranks * (ranks - 1) / 2)})
	word := fmt.Sprint("from ", me)
	if err := mpi.Broadcast(c, &word); err != nil || word != "from 0" {
		panic(fmt.Sprint("Broadcast gave ", word, err))
	}
	// The seats are in the launcher's order, which deals ranks round the nodes.
	seat, _ := c.Seat()
	if seats := mpi.Gather(c, []int{seat}); me == 0 {
		fmt.Print(seats)
	}
}

func TestCollectivesOnAnyLayout(t *testing.T) {
	for _, c := range []struct {
		launcher     string
		ranks, nodes int
		want         string
	}{
		{"mpirun", 3, 1, "[0 1 2][3]"},
		{"mpirun", 3, 3, "[0 1 2][1 1 1]"},
		{"mpirun", 7, 3, "[0 3 6 1 4 2 5][3 2 2]"},
		{"mpirun", 3, 2, "[0 2 1][2 1]"},
		{"mpirun.mpich", 3, 2, "[0 2 1][2 1]"},
	} {
		t.Run(fmt.Sprint(c.launcher, " ", c.ranks, " on ", c.nodes), func(t *testing.T) {
			if _, err := exec.LookPath(c.launcher); err != nil {
				t.Skip(err)
			}
			t.Setenv(mpi.LauncherVariable, c.launcher)
			t.Setenv(mpi.DelegatesVariable, fmt.Sprint(c.nodes))
			cmd, err := mpi.Command(t.Context(), c.ranks, os.Args[0])
			if err != nil {
				t.Fatal(err)
			}
			cmd.Stderr = t.Output()
			if got, err := cmd.Output(); err != nil || string(got) != c.want {
				t.Errorf("%s, %v", got, err)
			}
		})
	}
}

// Open MPI's own monitoring is the witness.
func TestOnlyDelegatesCrossTheNetwork(t *testing.T) {
	const ranks, nodes, settingUp = 6, 3, 1500 // bytes
	t.Setenv(mpi.DelegatesVariable, fmt.Sprint(nodes))
	cmd, err := mpi.Command(t.Context(), ranks, os.Args[0])
	if err != nil || !slices.Contains(cmd.Args, "ob1") {
		t.Skip("Open MPI is not installed; `make test` installs it")
	}
	prefix := filepath.Join(t.TempDir(), "counts")
	cmd.Args[slices.Index(cmd.Args, "ob1")] += ",monitoring"
	cmd.Env = append(os.Environ(), "OMPI_MCA_pml_monitoring_enable=1", "OMPI_MCA_pml_monitoring_enable_output=3", "OMPI_MCA_pml_monitoring_filename="+prefix)
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	busy := 0
	for rank := range ranks {
		text, _ := os.ReadFile(fmt.Sprintf("%s.%d.prof", prefix, rank))
		for line := range strings.Lines(string(text)) {
			var from, to, bytes int
			if _, err := fmt.Sscanf(line, "E %d %d %d", &from, &to, &bytes); err == nil && from%nodes != to%nodes && bytes > settingUp {
				if busy++; from >= nodes || to >= nodes {
					t.Errorf("rank %d sent %d bytes to rank %d", from, bytes, to)
				}
			}
		}
	}
	if busy != nodes*(nodes-1) {
		t.Errorf("%d pairs talked across the network", busy)
	}
}
