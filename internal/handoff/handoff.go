// Package handoff passes large messages from a process that must never wait, the giver, to one on the same machine that asks for them.
//
// The giver listens on an abstract Unix socket, and sends whoever attaches an anonymous file. Neither has a name in any
// file system, so the kernel frees both however the processes end. Each end talks only to processes of its own user.
package handoff

import (
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// control is the start of the shared file. The taker sets asked, and leaves the message alone until given is set.
type control struct {
	round   atomic.Uint64 // the giver's present one, from 1
	asked   atomic.Uint64 // the first round that the taker would take, or 0
	given   atomic.Uint64 // the round of the message, or 0
	length  atomic.Uint64 // of the message
	goodbye atomic.Uint64 // an index of goodbyes
}

// controlSize is a multiple of every page size. The message follows it.
const controlSize = 64 << 10

// mostNote bounds what goes over the socket at once.
const mostNote = 4 << 10

// The ways in which a giver leaves.
var (
	ErrDied     = errors.New("it died")
	ErrClosed   = errors.New("it has ended")
	ErrReplaced = errors.New("another process has attached to it")
	ErrNoMemory = errors.New("it found no memory to share")

	goodbyes = []error{ErrDied, ErrClosed, ErrReplaced, ErrNoMemory}
)

var validName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)

// CheckName fails on what cannot name a group of givers.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("the name %q is not valid; use up to 64 letters, digits, dots, dashes and underscores", name)
	}
	return nil
}

var user = os.Geteuid()

func prefix() string { return fmt.Sprintf("@vitrine/%d/", user) }

func address(name string, member int) *net.UnixAddr {
	return &net.UnixAddr{Net: "unixpacket", Name: fmt.Sprintf("%s%s/%d", prefix(), name, member)}
}

func withDescriptor(conn *net.UnixConn, use func(descriptor int) error) (err error) {
	raw, rawErr := conn.SyscallConn()
	if rawErr == nil {
		rawErr = raw.Control(func(descriptor uintptr) { err = use(int(descriptor)) })
	}
	return errors.Join(rawErr, err)
}

// checkPeer stands in for the permissions that an abstract socket lacks.
func checkPeer(conn *net.UnixConn) error {
	return withDescriptor(conn, func(descriptor int) error {
		peer, err := unix.GetsockoptUcred(descriptor, unix.SOL_SOCKET, unix.SO_PEERCRED)
		if err == nil && int(peer.Uid) != user {
			return fmt.Errorf("the process that answers belongs to user %d", peer.Uid)
		}
		return err
	})
}

// send neither waits nor raises a signal.
func send(conn *net.UnixConn, note, rights []byte) error {
	return withDescriptor(conn, func(descriptor int) error {
		return unix.Sendmsg(descriptor, note, rights, nil, unix.MSG_NOSIGNAL|unix.MSG_DONTWAIT)
	})
}

// shared is one end's mappings of the file.
type shared struct {
	*control
	file       int
	page, room []byte
}

// mapShared takes over a descriptor.
func mapShared(file int) (*shared, error) {
	page, err := unix.Mmap(file, 0, controlSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, errors.Join(err, unix.Close(file))
	}
	return &shared{control: (*control)(unsafe.Pointer(&page[0])), file: file, page: page}, nil
}

// mapRoom brings all pages in at once, which is several times faster than a fault for each.
func (s *shared) mapRoom(size, protection int) (err error) {
	if s.room != nil {
		_ = unix.Munmap(s.room) // it is mapped
	}
	s.room, err = unix.Mmap(s.file, controlSize, size, protection, unix.MAP_SHARED|unix.MAP_POPULATE)
	return err
}

func (s *shared) free() {
	_, _, _ = unix.Munmap(s.room), unix.Munmap(s.page), unix.Close(s.file) // only a room that was never mapped fails
}
