// Package ranktest lets a test binary stand in for vitrine-rank. Import it, and mpirun starts the binary as the ranks.
package ranktest

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"vitrine/app/rank"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/internal/mpi"
)

func init() {
	if os.Getenv("OMPI_COMM_WORLD_SIZE")+os.Getenv("PMI_SIZE") != "" {
		os.Exit(rank.Main("test", os.Args[1:]))
	}
}

// NeedMPI has ranks start as this binary for the length of a test, which it skips where there is no MPI.
func NeedMPI(t *testing.T) {
	t.Helper()
	if _, err := mpi.Launcher(); err != nil {
		t.Skip("MPI is not installed; `make test` installs it")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(session.RankVariable, self)
}

// Alive lists the ranks whose processes still run.
func Alive(ranks []link.Process) (alive []int) {
	for rank, process := range ranks {
		if stat, err := os.ReadFile("/proc/" + strconv.Itoa(process.PID) + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
			alive = append(alive, rank)
		}
	}
	return alive
}
