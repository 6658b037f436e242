package mpi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// ErrNotInstalled says that this machine has no launcher.
var ErrNotInstalled = errors.New("more than one rank needs MPI: install Open MPI (openmpi-bin on Debian and Ubuntu) or MPICH")

// LauncherVariable names the environment variable that picks another launcher than the mpirun on the PATH.
const LauncherVariable = "VITRINE_MPIRUN"

// Launcher returns the path of mpirun.
func Launcher() (string, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv(LauncherVariable), "mpirun"))
	if err != nil {
		return "", ErrNotInstalled
	}
	return path, nil
}

// Command returns the command that runs a program as so many ranks on this machine. Cancelling ctx ends them.
func Command(ctx context.Context, ranks int, program string, args ...string) (*exec.Cmd, error) {
	launcher, err := Launcher()
	if err != nil {
		return nil, err
	}
	version, _ := exec.CommandContext(ctx, launcher, "--version").CombinedOutput() // a broken launcher says why when it is run
	cmd := exec.CommandContext(ctx, launcher, "-n", strconv.Itoa(ranks))
	// Ranks of one machine talk through shared memory, and looking for a network only takes time.
	if bytes.Contains(version, []byte("HYDRA")) {
		// MPICH kills all ranks the moment that one dies. The shell hides a death until the others have said whose it was.
		cmd.Args = append(cmd.Args, "-iface", "lo", "sh", "-c", `"$@"; status=$?; [ $status -le 128 ] || sleep 8; exit $status`, "sh")
		cmd.Env = append(os.Environ(), "UCX_TLS=self,sm")
	} else {
		cmd.Args = append(cmd.Args, "--bind-to", "none", "--oversubscribe", "--mca", "mpi_yield_when_idle", "1",
			"--mca", "pml", "ob1", "--mca", "btl", "^tcp,openib,ofi,uct,usnic", "--mca", "oob_tcp_if_include", "lo")
		if os.Geteuid() == 0 {
			cmd.Args = append(cmd.Args, "--allow-run-as-root")
		}
	}
	cmd.Args = append(append(cmd.Args, program), args...)
	// The launcher takes its ranks along if it is asked to end, but not if it is killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	return cmd, nil
}

// Run runs a Command. It holds on to the thread, whose end would be taken for the parent's death.
func Run(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return cmd.Run()
}
