package handoff

import (
	"errors"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Giver is the end that never waits. It has one taker at a time, the latest, and holds no shared memory without one.
// One goroutine at a time calls its methods.
type Giver struct {
	listener *net.UnixListener
	greeting []byte
	hear     func(note []byte)
	serving  sync.WaitGroup
	expected atomic.Int64 // the length of the next message

	mu    sync.Mutex // others hold it only to swap the guest
	round uint64
	guest *guest
}

type guest struct {
	*shared
	conn *net.UnixConn
}

// Listen makes a giver, as one member of a named group. Takers get the greeting, and hear gets their notes on another goroutine.
func Listen(name string, member int, greeting []byte, hear func(note []byte)) (*Giver, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unixpacket", address(name, member))
	if err != nil {
		return nil, err
	}
	g := &Giver{listener: listener, greeting: greeting, hear: hear}
	g.serving.Go(g.accept)
	return g, nil
}

func (g *Giver) accept() {
	defer g.seat(nil, ErrClosed)
	for {
		conn, err := g.listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // out of descriptors
		case checkPeer(conn) != nil || g.welcome(conn) != nil:
			conn.Close()
		}
	}
}

func (g *Giver) welcome(conn *net.UnixConn) error {
	file, err := unix.MemfdCreate("vitrine", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return err
	}
	s, err := mapShared(file)
	if err != nil {
		return err
	}
	// A file that shrank would kill whoever touched its lost pages. The room is made here, so that Give need not.
	_, err = unix.FcntlInt(uintptr(file), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK)
	if err = errors.Join(err, s.grow(int(g.expected.Load()))); err != nil {
		s.free()
		return err
	}
	next := &guest{s, conn}
	g.seat(next, ErrReplaced)
	_ = send(conn, g.greeting, unix.UnixRights(file)) // a taker that has left shows in serve
	g.serving.Go(func() { g.serve(next) })
	return nil
}

// grow leaves some room to spare, as lengths vary.
func (s *shared) grow(length int) error {
	size := length + length/8 + controlSize
	if err := unix.Fallocate(s.file, 0, 0, int64(controlSize+size)); err != nil {
		return err
	}
	return s.mapRoom(size, unix.PROT_READ|unix.PROT_WRITE)
}

// seat replaces the guest, and tells the earlier one why.
func (g *Giver) seat(next *guest, why error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dismiss(why)
	if g.guest = next; next != nil {
		next.round.Store(g.round)
	}
}

func (g *Giver) dismiss(why error) {
	if g.guest != nil {
		g.guest.goodbye.Store(uint64(slices.Index(goodbyes, why)))
		_ = g.guest.conn.SetReadDeadline(time.Unix(1, 0)) // ends serve; it fails only once that has ended
		g.guest = nil
	}
}

func (g *Giver) serve(own *guest) {
	for note := make([]byte, mostNote); ; {
		n, err := own.conn.Read(note)
		if err != nil {
			break
		}
		g.hear(note[:n])
	}
	g.mu.Lock()
	if g.guest == own {
		g.guest = nil
	}
	g.mu.Unlock()
	own.conn.Close()
	own.free()
}

// Advance starts the next round. Givers that count their rounds alike can be asked for the same one.
func (g *Giver) Advance() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.round++; g.guest != nil {
		g.guest.round.Store(g.round)
	}
}

// Asked reports whether Give would take a message in this round.
func (g *Giver) Asked() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.asked()
}

func (g *Giver) asked() bool {
	if g.guest == nil {
		return false
	}
	first := g.guest.asked.Load()
	return first != 0 && first <= g.round
}

// Expect says how long messages are, so that room is ready for them by the time that a taker has attached.
func (g *Giver) Expect(length int) { g.expected.Store(int64(length)) }

// Give has fill write a message of some length, if one is asked for. After an error the taker is gone.
func (g *Giver) Give(length int, fill func(message []byte)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.asked() {
		return nil
	}
	s := g.guest.shared
	if length > len(s.room) {
		if err := s.grow(length); err != nil {
			g.dismiss(ErrNoMemory)
			return err
		}
	}
	fill(s.room[:length])
	s.length.Store(uint64(length))
	s.asked.Store(0)
	s.given.Store(g.round)
	return nil
}

// Close frees everything. A taker keeps the last message.
func (g *Giver) Close() {
	g.listener.Close()
	g.serving.Wait()
}
