package ssh

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"
)

// process is an ssh whose input and output are the other end of a connection. It ends when that does, even if we are killed.
type process struct {
	net.Conn
	cancel context.CancelFunc
	exited chan struct{}
	said   tail
	closer sync.Once
}

// tail keeps the end of what is written to it.
type tail struct{ bytes []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 8 << 10
	t.bytes = append(t.bytes[max(len(t.bytes)-kept, 0):], p...)
	return len(p), nil
}

func start(args ...[]string) (*process, error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "ssh"), os.NewFile(uintptr(pair[1]), "ssh")
	defer ours.Close()
	defer theirs.Close()
	p := &process{exited: make(chan struct{})}
	if p.Conn, err = net.FileConn(ours); err != nil {
		return nil, err
	}
	var life context.Context
	life, p.cancel = context.WithCancel(context.Background())
	cmd := exec.CommandContext(life, "ssh", slices.Concat(args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs, theirs, &p.said
	// Asked to end, it puts back a terminal on which it was reading a password.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 200*time.Millisecond
	if err := cmd.Start(); err != nil {
		p.cancel()
		if p.Conn.Close(); errors.Is(err, exec.ErrNotFound) {
			return nil, errors.New("opening a file on another machine needs ssh; install it (openssh-client on Debian and Ubuntu)")
		}
		return nil, fmt.Errorf("ssh does not start: %w", err)
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // what it said tells more
	}()
	return p, nil
}

// Close gives ssh a moment to say why it has failed, if it has, and ends it.
func (p *process) Close() error {
	p.closer.Do(func() {
		p.Conn.Close()
		select {
		case <-p.exited:
		case <-time.After(time.Second):
		}
		p.cancel()
		<-p.exited
	})
	return nil
}

func (p *process) lastWords() string {
	p.Close()
	return string(bytes.TrimSpace(p.said.bytes))
}
