package link

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"vitrine/engine/data"
)

// Loopback is where a server listens unless told otherwise: on a free port that only this machine reaches.
const Loopback = "127.0.0.1:0"

// MostViewers bounds the viewers of one run.
const MostViewers = 32

// Event is something that a viewer did, or that happened to it.
type Event struct {
	Viewer       *Viewer
	Joined, Left bool
	Command      Command
	// Packed is set when a frame has been compressed, with the time that took and its size.
	Packed *Packed
}

// Packed is the cost of compressing a frame.
type Packed struct {
	Start, End time.Time
	Bytes      int
}

// Server is rank 0's end. Its owner reads Events until it calls Close.
type Server struct {
	Events chan Event

	about   About
	token   string
	ctx     context.Context // ends with the server; its cause is an *EndError
	end     context.CancelCauseFunc
	serving sync.WaitGroup
	viewers atomic.Int32
}

// NewServer makes a server that nobody can reach yet.
func NewServer(about About) *Server {
	s := &Server{Events: make(chan Event, 64), about: about, token: rand.Text()}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	return s
}

// Close tells all viewers why the run has ended, as far as that can be done in a moment.
func (s *Server) Close(why *EndError) {
	s.end(why)
	s.serving.Wait()
}

func fingerprint(certificate []byte) string {
	sum := sha256.Sum256(certificate)
	return hex.EncodeToString(sum[:])
}

// Listen serves with TLS on an address, which may lack a port, and returns what viewers need to attach.
func (s *Server) Listen(address string) (data.Connection, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return data.Connection{}, err
	}
	blank := &x509.Certificate{} // viewers know it by its fingerprint alone
	certificate, err := x509.CreateCertificate(rand.Reader, blank, blank, public, private)
	if err != nil {
		return data.Connection{}, err
	}
	if _, _, err := net.SplitHostPort(address); err != nil {
		address = net.JoinHostPort(address, "0")
	}
	listener, err := tls.Listen("tcp", address, &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
	})
	if err != nil {
		return data.Connection{}, fmt.Errorf("%w; choose another address with --listen", err)
	}
	context.AfterFunc(s.ctx, func() { listener.Close() })
	s.serving.Go(func() { s.accept(listener) })
	bound := listener.Addr().(*net.TCPAddr)
	machine, err := os.Hostname()
	host := bound.IP.String()
	if bound.IP.IsUnspecified() {
		host = machine
	}
	return data.Connection{
		Format: data.ConnectionFormat, Version: data.ConnectionVersion, Host: machine,
		Address: net.JoinHostPort(host, strconv.Itoa(bound.Port)), Token: s.token, Fingerprint: fingerprint(certificate),
	}, err
}

func (s *Server) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // out of descriptors, until some that said nothing are dropped
		default:
			s.serving.Go(func() { s.serve(conn, false) })
		}
	}
}

// Attach returns a viewer's end within this process. The server's events must be read meanwhile or soon after.
func (s *Server) Attach() (*Client, error) {
	near, far := net.Pipe()
	s.serving.Go(func() { s.serve(far, true) })
	return greet(near, hello{protocol, s.token, false})
}

func (s *Server) serve(conn net.Conn, inProcess bool) {
	const lastWords = 300 * time.Millisecond
	defer conn.Close()
	defer context.AfterFunc(s.ctx, func() { time.AfterFunc(lastWords, func() { conn.Close() }) })()
	if conn.SetDeadline(time.Now().Add(patience)) != nil {
		return
	}
	var h hello
	if k, payload, err := read(conn, mostUp); err != nil || k != kindHello || json.Unmarshal(payload, &h) != nil ||
		subtle.ConstantTimeCompare([]byte(h.Token), []byte(s.token)) != 1 {
		return
	}
	defer s.viewers.Add(-1)
	switch {
	case s.viewers.Add(1) > MostViewers:
		_ = writeJSON(conn, kindEnd, EndError{fmt.Sprintf("the run has %d viewers already; close one of them", MostViewers), true})
	case h.Protocol != protocol:
		_ = writeJSON(conn, kindEnd, EndError{"the run and this workbench are different versions of Vitrine; use the same for both", true})
	case conn.SetDeadline(time.Time{}) == nil:
		newViewer(s, conn, inProcess, h.Far).serve()
	}
}

func (s *Server) emit(e Event) {
	select {
	case s.Events <- e:
	case <-s.ctx.Done():
	}
}
