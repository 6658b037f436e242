package session

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"vitrine/engine/cluster/link"
)

// processes are the ranks that we started here, held by descriptors, which a reused PID cannot mislead.
type processes []int

func hold(ranks []link.Process) (held processes) {
	here, _ := os.Hostname()
	for _, rank := range ranks {
		if rank.Host != here { // as when mpirun runs inside a batch allocation
			continue
		}
		if descriptor, err := unix.PidfdOpen(rank.PID, 0); err == nil {
			held = append(held, descriptor)
		}
	}
	return held
}

// end kills those that are left and waits for them, as mpirun can exit before its ranks have.
func (p processes) end() {
	const longestMs = 5000
	for _, descriptor := range p {
		_ = unix.PidfdSendSignal(descriptor, unix.SIGKILL, nil, 0) // it fails for one that has ended
	}
	for _, descriptor := range p {
		for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLIN}}, longestMs)
		}
		_ = unix.Close(descriptor)
	}
}
