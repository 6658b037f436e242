package mpi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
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
		cmd.Args = append(cmd.Args, "-iface", "lo")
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

// Run runs a Command, with its ports closed to other machines. It holds on to the thread, whose end would be taken for the parent's death.
func Run(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	running, ended := context.WithCancel(context.Background())
	defer ended()
	go confine(running, cmd.Process.Pid)
	return cmd.Wait()
}

// Shield starts this program again under a shell if MPICH launched it, and otherwise returns. MPICH kills all ranks the moment
// that one dies. The shell hides a death for a while, in which the others can say whose it was.
func Shield() error {
	const shielded = "VITRINE_SHIELDED"
	if os.Getenv("PMI_SIZE") == "" || os.Getenv(shielded) != "" {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// Signals go to the whole process group, so the shell has only to outlast them.
	script := fmt.Sprintf(`trap : INT TERM; "$@"; status=$?; [ $status -le 128 ] || sleep %.0f; exit $status`, inquest.Seconds())
	return syscall.Exec("/bin/sh", append([]string{"sh", "-c", script, "sh", self}, os.Args[1:]...), append(os.Environ(), shielded+"=1"))
}
