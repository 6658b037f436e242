package link

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"vitrine/engine/data"
)

// Client is a viewer's end. Its methods may be called from any goroutine, and only Snapshot waits.
type Client struct {
	About About

	conn     net.Conn
	in       *bufio.Reader
	ctx      context.Context // its cause is why the link has ended
	end      context.CancelCauseFunc
	changed  chan struct{}
	queued   chan struct{}
	far      bool
	arrived  atomic.Uint64 // bytes
	arriving *arrival

	saving    sync.Mutex
	snapshots chan *data.Particles

	mu        sync.Mutex
	outbox    []Command
	insisting bool // and that is not yet sent
	frame     *Frame
	untaken   int
	received  int
	status    *Status
}

// ErrLost is wrapped by the error of a link that ended without a word from rank 0, and ErrSilent is that of one that just fell silent.
var (
	ErrLost   = errors.New("rank 0 is gone: it died, its job was killed, or the network failed")
	ErrSilent = fmt.Errorf("nothing has come from rank 0 for %.0f seconds: the network is down, or the job stands still. "+
		"A job goes on without its viewers, so attach again once it can be reached", patience.Seconds())
)

func greet(conn net.Conn, h hello) (*Client, error) {
	c := &Client{
		conn: conn, far: h.Far,
		changed: make(chan struct{}, 1), queued: make(chan struct{}, 1), snapshots: make(chan *data.Particles, 1),
	}
	c.in = bufio.NewReaderSize(io.TeeReader(impatient{conn, patience}, tally{c}), 64<<10)
	if err := c.introduce(h); err != nil {
		conn.Close()
		return nil, err
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	context.AfterFunc(c.ctx, func() { conn.Close() })
	go c.speak()
	go func() { c.end(c.listen()) }()
	return c, nil
}

// tally counts what arrives, for a far viewer to tell the server.
type tally struct{ *Client }

func (t tally) Write(p []byte) (int, error) {
	if t.far {
		t.arrived.Add(uint64(len(p)))
		nudge(t.queued)
	}
	return len(p), nil
}

func (c *Client) introduce(h hello) error {
	if err := writeJSON(c.conn, kindHello, h); err != nil {
		return err
	}
	k, payload, err := read(c.in, mostDown)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return ErrSilent
	case err != nil:
		return errors.New("the run did not accept the token; open the connection file that it wrote, unchanged")
	case k == kindEnd:
		return decodeEnd(payload)
	case k != kindAbout || json.Unmarshal(payload, &c.About) != nil || len(c.About.Ranks) == 0:
		return errors.New("the run's answer makes no sense; use the same version of Vitrine at both ends")
	}
	return nil
}

// Insist has all later frames of a still view come lossless. Otherwise a slow link gets a light one first, or only that while steps follow fast.
func (c *Client) Insist() {
	c.mu.Lock()
	c.insisting = true
	c.mu.Unlock()
	nudge(c.queued)
}

// Close detaches, and leaves the run going.
func (c *Client) Close() { c.end(context.Canceled) }

// Done is closed when the link has ended.
func (c *Client) Done() <-chan struct{} { return c.ctx.Done() }

// Err tells why the link has ended: an *EndError, ErrLost, ErrSilent, or context.Canceled after Close. Until then it is nil.
func (c *Client) Err() error { return context.Cause(c.ctx) }

// Changed gets a signal when there is a new frame or status.
func (c *Client) Changed() <-chan struct{} { return c.changed }

// Status returns the latest, or nil before the first.
func (c *Client) Status() *Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.status
}

// Received returns how many frames have arrived.
func (c *Client) Received() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.received
}

// TakeFrame returns the newest frame, or nil if none has come since the last call. Frames stop coming while none is taken.
func (c *Client) TakeFrame() *Frame {
	c.mu.Lock()
	frame, untaken := c.frame, c.untaken
	c.frame, c.untaken = nil, 0
	c.mu.Unlock()
	if untaken > 0 {
		c.Send(Command{Taken: untaken})
	}
	return frame
}

// Look asks for a view, in place of any that has not been sent yet.
func (c *Client) Look(v View) {
	c.mu.Lock()
	c.outbox = slices.DeleteFunc(c.outbox, func(waiting Command) bool { return waiting == Command{View: waiting.View} })
	c.mu.Unlock()
	c.Send(Command{View: &v})
}

// Send queues a command.
func (c *Client) Send(command Command) {
	c.mu.Lock()
	if c.ctx.Err() == nil {
		c.outbox = append(c.outbox, command)
	}
	c.mu.Unlock()
	nudge(c.queued)
}

// Snapshot fetches the particles as they are between two steps. The run goes on.
func (c *Client) Snapshot(ctx context.Context) (*data.Particles, error) {
	var p *data.Particles
	answered := make(chan struct{})
	go func() { // it takes its answer even if the caller has gone, so that the next gets no stale one
		defer close(answered)
		c.saving.Lock()
		defer c.saving.Unlock()
		c.Send(Command{Snapshot: true})
		select {
		case p = <-c.snapshots:
		case <-c.Done():
		}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-answered:
	}
	if p == nil {
		return nil, c.Err()
	}
	return p, nil
}

// speak leaves a broken connection for listen to explain.
func (c *Client) speak() {
	out := bufio.NewWriter(c.conn)
	for {
		select {
		case <-c.Done():
			return
		case <-c.queued:
		}
		c.mu.Lock()
		commands, insisting := c.outbox, c.insisting
		c.outbox, c.insisting = nil, false
		c.mu.Unlock()
		// A failure to write shows in the flush.
		if c.far {
			_ = write(out, kindArrived, binary.LittleEndian.AppendUint64(nil, c.arrived.Load()))
		}
		if insisting {
			_ = write(out, kindInsist, nil)
		}
		for _, command := range commands {
			_ = writeJSON(out, kindCommand, command) // what holds a NaN is dropped
		}
		if out.Flush() != nil {
			return
		}
	}
}
