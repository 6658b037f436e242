package link

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"time"
)

// protocol changes whenever the messages do.
const protocol = 1

// A message is a kind in one byte, a length in four, and that many bytes.
type kind byte

const (
	kindHello    kind = iota + 1 // hello
	kindCommand                  // Command
	kindAbout                    // About
	kindStatus                   // Status
	kindFrame                    // frameHeader, followed by its strips
	kindSnapshot                 // snapshotHeader, followed by its chunks
	kindBytes                    // a strip or a chunk
	kindPulse                    // empty
	kindEnd                      // EndError
)

// The largest messages from a viewer and to it.
const (
	mostUp   = 4 << 10
	mostDown = 8 << 20
)

// A server that has nothing to say sends a pulse. A viewer that hears nothing for patience gives up.
const (
	pulse    = time.Second
	patience = 8 * time.Second
)

type hello struct {
	Protocol int
	Token    string
}

type frameHeader struct {
	Caption
	Lossless bool
}

type snapshotHeader struct {
	Time       float64
	Count, IDs int
}

const chunkSize = 1 << 20

func write(w io.Writer, k kind, payload []byte) error {
	if _, err := w.Write(binary.LittleEndian.AppendUint32([]byte{byte(k)}, uint32(len(payload)))); err != nil || len(payload) == 0 {
		return err
	}
	_, err := w.Write(payload)
	return err
}

func writeJSON(w io.Writer, k kind, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return write(w, k, payload)
}

func read(r io.Reader, most uint32) (kind, []byte, error) {
	var head [5]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, err
	}
	length := binary.LittleEndian.Uint32(head[1:])
	if length > most {
		return 0, nil, fmt.Errorf("a message of %d bytes is past the limit of %d", length, most)
	}
	payload := make([]byte, length)
	_, err := io.ReadFull(r, payload)
	return kind(head[0]), payload, err
}

func readKind(r io.Reader, want kind, most uint32) ([]byte, error) {
	k, payload, err := read(r, most)
	if err == nil && k != want {
		err = fmt.Errorf("a message of kind %d came in place of %d", k, want)
	}
	return payload, err
}

func readJSON(r io.Reader, want kind, most uint32, value any) error {
	payload, err := readKind(r, want, most)
	if err != nil {
		return err
	}
	return json.Unmarshal(payload, value)
}

// impatient fails a read that gets nothing in time. A slow link is fine as long as bytes come.
type impatient struct{ net.Conn }

func (c impatient) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

// nudge signals on a channel with room for one, unless a signal waits there already.
func nudge(c chan struct{}) { offer(c, struct{}{}) }

// offer sends a value on a channel, unless that is full.
func offer[T any](c chan T, value T) {
	select {
	case c <- value:
	default:
	}
}
