package mpi

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// confine keeps the ports that a launcher of ours opens to this machine, as they appear. Open MPI 4 and MPICH listen on every
// interface, whatever they are told. Where the kernel does not let a parent at its child's sockets, they stay as they are.
func confine(ctx context.Context, pid int) {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return
	}
	defer unix.Close(process)
	folder := fmt.Sprintf("/proc/%d/fd/", pid)
	for pause := time.Millisecond; pause < 5*time.Second; pause += pause / 10 {
		entries, _ := os.ReadDir(folder) // none once it has ended
		for _, entry := range entries {
			if target, _ := os.Readlink(folder + entry.Name()); strings.HasPrefix(target, "socket:") {
				number, _ := strconv.Atoi(entry.Name())
				bindToLoopback(process, number)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func bindToLoopback(process, descriptor int) {
	socket, err := unix.PidfdGetfd(process, descriptor, 0)
	if err != nil {
		return
	}
	defer unix.Close(socket)
	if listening, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_ACCEPTCONN); listening != 0 {
		_ = unix.BindToDevice(socket, "lo") // it may be already
	}
}
