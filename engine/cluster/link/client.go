package link

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"vitrine/engine/data"
)

// Client is a viewer's end. Its methods may be called from any goroutine, and only Snapshot waits.
type Client struct {
	About About

	conn    net.Conn
	in      *bufio.Reader
	ctx     context.Context // its cause is why the link has ended
	end     context.CancelCauseFunc
	changed chan struct{}
	queued  chan struct{}

	saving    sync.Mutex
	snapshots chan *data.Particles

	mu       sync.Mutex
	outbox   []Command
	frame    *Frame
	untaken  int
	received int
	status   *Status
}

// ErrLost is wrapped by the error of a link that ended without a word from rank 0.
var ErrLost = errors.New("rank 0 is gone: it died, its job was killed, or the network failed")

// Dial attaches to a run. The token is sent only to a server that has the connection's certificate.
func Dial(ctx context.Context, c data.Connection) (*Client, error) {
	errStranger := fmt.Errorf("what answers at %s is not the run of this connection file; open the file of the present run", c.Address)
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: patience}, Config: &tls.Config{
		MinVersion:         tls.VersionTLS13,
		InsecureSkipVerify: true, // no authority vouches for the certificate; its fingerprint does
		VerifyConnection: func(state tls.ConnectionState) error {
			if fingerprint(state.PeerCertificates[0].Raw) != c.Fingerprint {
				return errStranger
			}
			return nil
		},
	}}
	conn, err := dialer.DialContext(ctx, "tcp", c.Address)
	if errors.Is(err, errStranger) {
		return nil, errStranger
	} else if err != nil {
		return nil, fmt.Errorf("no run answers at %s (%w); it has ended, or listens where this machine cannot reach it", c.Address, err)
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	return greet(conn, c.Token)
}

func greet(conn net.Conn, token string) (*Client, error) {
	c := &Client{
		conn: conn, in: bufio.NewReaderSize(impatient{conn}, 64<<10),
		changed: make(chan struct{}, 1), queued: make(chan struct{}, 1), snapshots: make(chan *data.Particles, 1),
	}
	if err := c.introduce(token); err != nil {
		conn.Close()
		return nil, err
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	context.AfterFunc(c.ctx, func() { conn.Close() })
	go c.speak()
	go func() { c.end(c.listen()) }()
	return c, nil
}

func (c *Client) introduce(token string) error {
	if err := writeJSON(c.conn, kindHello, hello{protocol, token}); err != nil {
		return err
	}
	k, payload, err := read(c.in, mostDown)
	switch {
	case err != nil:
		return errors.New("the run did not accept the token; open the connection file that it wrote, unchanged")
	case k == kindEnd:
		return decodeEnd(payload)
	case k != kindAbout || json.Unmarshal(payload, &c.About) != nil || len(c.About.Ranks) == 0:
		return errors.New("the run's answer makes no sense; use the same version of Vitrine at both ends")
	}
	return nil
}

// Close detaches, and leaves the run going.
func (c *Client) Close() { c.end(context.Canceled) }

// Done is closed when the link has ended.
func (c *Client) Done() <-chan struct{} { return c.ctx.Done() }

// Err tells why the link has ended: an *EndError, ErrLost, or context.Canceled after Close. Until then it is nil.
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
	if frame != nil {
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
		commands := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, command := range commands {
			_ = writeJSON(out, kindCommand, command) // what holds a NaN is dropped
		}
		if out.Flush() != nil {
			return
		}
	}
}
