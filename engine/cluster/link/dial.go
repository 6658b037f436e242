package link

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"

	"vitrine/engine/data"
)

// ErrNoAnswer is wrapped by the error of an attempt to attach that met nobody.
var ErrNoAnswer = errors.New("no run answers")

// Dial attaches to a run.
func Dial(ctx context.Context, c data.Connection) (*Client, error) {
	here, _ := os.Hostname() // without it every run counts as far
	conn, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, "tcp", c.Address)
	switch {
	case err == nil:
		return attach(ctx, conn, c, c.Host != here)
	case c.Host != "" && c.Host != here:
		return nil, fmt.Errorf("%w at %s (%w); it has ended, or this machine cannot reach it on %s. "+
			"To go by ssh, open USER@HOST:FILE, with the cluster's login node and the file's path there", ErrNoAnswer, c.Address, err, c.Host)
	}
	return nil, fmt.Errorf("%w at %s (%w); it has ended, or listens where this machine cannot reach it", ErrNoAnswer, c.Address, err)
}

// Through attaches to a run at the other end of a tunnel, which it takes over.
func Through(ctx context.Context, tunnel net.Conn, c data.Connection) (*Client, error) {
	return attach(ctx, tunnel, c, true)
}

// attach sends the token only to a server that has the connection's certificate.
func attach(ctx context.Context, plain net.Conn, c data.Connection, far bool) (*Client, error) {
	errStranger := fmt.Errorf("what answers at %s is not the run of this connection file; open the file of the present run", c.Address)
	conn := tls.Client(plain, &tls.Config{
		MinVersion:         tls.VersionTLS13,
		InsecureSkipVerify: true, // no authority vouches for the certificate; its fingerprint does
		VerifyConnection: func(state tls.ConnectionState) error {
			if fingerprint(state.PeerCertificates[0].Raw) != c.Fingerprint {
				return errStranger
			}
			return nil
		},
	})
	defer context.AfterFunc(ctx, func() { plain.Close() })()
	shaking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := conn.HandshakeContext(shaking); err != nil {
		if plain.Close(); errors.Is(err, errStranger) {
			return nil, errStranger
		}
		return nil, fmt.Errorf("%w at %s (%w)", ErrNoAnswer, c.Address, err)
	}
	return greet(conn, hello{protocol, c.Token, far})
}
