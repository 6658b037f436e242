package handoff

import (
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Find lists the members of each group that this user's processes listen as on this machine, in order.
func Find() (map[string][]int, error) {
	sockets, err := os.ReadFile("/proc/net/unix")
	if err != nil {
		return nil, err
	}
	groups, start := map[string][]int{}, " "+prefix()
	for line := range strings.Lines(string(sockets)) {
		_, path, _ := strings.Cut(strings.TrimSpace(line), start)
		name, number, _ := strings.Cut(path, "/")
		if member, err := strconv.ParseInt(number, 10, 32); err == nil && member >= 0 && CheckName(name) == nil {
			groups[name] = append(groups[name], int(member))
		}
	}
	for name, members := range groups {
		slices.Sort(members)
		groups[name] = slices.Compact(members) // a connection is listed too
	}
	return groups, nil
}

// Taker is the end that asks. One goroutine at a time calls its methods.
type Taker struct {
	Greeting []byte

	shared *shared
	conn   *net.UnixConn
}

// Attach takes the place of a giver's earlier taker. Where there is no giver, it fails with ErrDied.
func Attach(name string, member int) (t *Taker, err error) {
	const patience = time.Minute // the giver first makes room for a message
	conn, err := net.DialUnix("unixpacket", nil, address(name, member))
	defer func() {
		if err != nil && conn != nil {
			conn.Close()
		}
		if errors.Is(err, unix.ECONNREFUSED) || errors.Is(err, unix.ECONNRESET) || errors.Is(err, io.EOF) {
			err = ErrDied
		}
	}()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(checkPeer(conn), conn.SetReadDeadline(time.Now().Add(patience))); err != nil {
		return nil, err
	}
	greeting, rights := make([]byte, mostNote), make([]byte, unix.CmsgSpace(4))
	n, rightsLength, _, _, err := conn.ReadMsgUnix(greeting, rights)
	if err != nil {
		return nil, err
	}
	var files []int
	if messages, _ := unix.ParseSocketControlMessage(rights[:rightsLength]); len(messages) == 1 {
		files, _ = unix.ParseUnixRights(&messages[0])
	}
	if len(files) != 1 {
		return nil, errors.New("it shared no memory")
	}
	s, err := mapShared(files[0])
	if err != nil {
		return nil, err
	}
	return &Taker{Greeting: greeting[:n], shared: s, conn: conn}, nil
}

// Round returns the giver's present round, or 0 before its first.
func (t *Taker) Round() uint64 { return t.shared.round.Load() }

// Ask gives up the last message for that of a round from 1. A giver that is past that round gives a later one.
// It must not be called again until Given answers.
func (t *Taker) Ask(round uint64) {
	t.shared.given.Store(0)
	t.shared.asked.Store(round)
}

// Given returns the round of the message, or 0 while there is none.
func (t *Taker) Given() uint64 { return t.shared.given.Load() }

// Message returns what was given. It may be read until the next Ask or Close, and starts at a page.
func (t *Taker) Message() ([]byte, error) {
	length := t.shared.length.Load()
	if length > uint64(len(t.shared.room)) {
		var stat unix.Stat_t
		if err := unix.Fstat(t.shared.file, &stat); err != nil {
			return nil, err
		}
		if length > uint64(stat.Size-controlSize) {
			return nil, errors.New("its message is longer than the memory that it shares")
		}
		if err := t.shared.mapRoom(int(stat.Size-controlSize), unix.PROT_READ); err != nil {
			return nil, err
		}
	}
	return t.shared.room[:length], nil
}

// Tell sends the giver a short note, or fails at once.
func (t *Taker) Tell(note []byte) error { return send(t.conn, note, nil) }

// Gone returns nil while the giver is there, and then one of this package's errors.
func (t *Taker) Gone() error {
	hungUp := false
	_ = withDescriptor(t.conn, func(descriptor int) error { // one that is interrupted looks again next time
		watched := []unix.PollFd{{Fd: int32(descriptor)}}
		_, err := unix.Poll(watched, 0)
		hungUp = watched[0].Revents != 0
		return err
	})
	if goodbye := t.shared.goodbye.Load(); hungUp || goodbye != 0 {
		return goodbyes[goodbye%uint64(len(goodbyes))]
	}
	return nil
}

// Close detaches.
func (t *Taker) Close() {
	t.conn.Close()
	t.shared.free()
}
