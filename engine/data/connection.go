package data

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"unicode"
)

// ConnectionFormat marks a connection file, and ConnectionVersion is the newest version of it.
const (
	ConnectionFormat  = "vitrine-connection"
	ConnectionVersion = 1
)

// Connection is all that it takes to attach to a running simulation. Its file is this value as JSON.
type Connection struct {
	Format      string `json:"format"`
	Version     int    `json:"version"`
	Address     string `json:"address"`
	Token       string `json:"token"`
	Fingerprint string `json:"fingerprint"` // SHA-256 of the server's certificate, in hexadecimal
	// Host is the name of rank 0's machine.
	Host string `json:"host,omitempty"`
	// Remote, as USER@HOST:FILE, stands in place of all else where the file is on another machine. It is read on attaching.
	Remote string `json:"-"`
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (*Connection, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 1<<16))
	if err != nil {
		return nil, err
	}
	return ParseConnection(text)
}

// ParseConnection makes sense of a connection file's content.
func ParseConnection(text []byte) (*Connection, error) {
	var c Connection
	switch err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &c); {
	case c.Format == ConnectionFormat && c.Version > ConnectionVersion:
		return nil, fmt.Errorf("it is a connection file of version %d, and this Vitrine reads up to %d; update Vitrine", c.Version, ConnectionVersion)
	case err != nil || c.Format != ConnectionFormat || c.Version < 1 || c.Address == "" || c.Token == "" || c.Fingerprint == "" ||
		strings.ContainsFunc(c.Host+c.Address+c.Fingerprint, unicode.IsControl): // these are printed
		return nil, errors.New("it is not a whole connection file; copy it again from where the run wrote it")
	}
	if _, _, err := net.SplitHostPort(c.Address); err != nil {
		return nil, fmt.Errorf("its address is %q, and must be HOST:PORT", c.Address)
	}
	return &c, nil
}

// RemoveFile deletes the connection's file, unless another run has replaced that.
func (c *Connection) RemoveFile(path string) {
	if stored, err := ReadConnection(path); err == nil && *stored == *c {
		_ = os.Remove(path) // what stays behind opens nothing
	}
}

// Kind returns KindParticles, as the same panel shows both.
func (c *Connection) Kind() Kind { return KindParticles }

// Summary says where the run is.
func (c *Connection) Summary() string { return "run at " + cmp.Or(c.Remote, c.Address) }

// Info leaves out the token, which is a secret.
func (c *Connection) Info() []Field {
	if c.Remote != "" {
		return nil
	}
	return []Field{{"format", c.Format}, {"version", c.Version}, {"host", c.Host}, {"address", c.Address}, {"fingerprint", c.Fingerprint}}
}
