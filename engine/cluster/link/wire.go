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
const protocol = 2

// A message is a kind in one byte, a length in four, and that many bytes.
type kind byte

const (
	kindHello      kind = iota + 1 // hello
	kindCommand                    // Command
	kindAbout                      // About
	kindStatus                     // statusUpdate, packed
	kindFrame                      // frameHeader, packed, and then its strips, bare
	kindSnapshot                   // snapshotHeader, packed; chunks bring the particles and the IDs
	kindChunk                      // more of the last snapshot or refinement
	kindPulse                      // empty
	kindEnd                        // EndError
	kindRefinement                 // frameHeader, packed; chunks bring the last frame's lossless strips, unless a new frame comes first
	kindArrived                    // from a far viewer: the bytes that it has read in all, in eight
	kindInsist                     // from a viewer, empty: frames of a still view are to be lossless, however long they take
)

// The largest messages from a viewer and to it.
const (
	mostUp   = 4 << 10
	mostDown = 8 << 20
)

// A server that has nothing to say sends a pulse, which a far viewer answers. A viewer that hears nothing for patience gives up,
// and a server drops a far one after twice that.
const (
	pulse    = time.Second
	patience = 8 * time.Second
)

type hello struct {
	Protocol int
	Token    string
	// Far is set by a viewer on another machine.
	Far bool
}

// statusUpdate holds only new spans. They follow the last Kept of the status before.
type statusUpdate struct {
	Status
	Kept int
}

type frameHeader struct {
	Caption
	Lossless bool
	Halvings int   // of the view's size
	Strips   []int // their lengths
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

// writePacked is for messages that grow with the number of ranks.
func writePacked(w io.Writer, k kind, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return write(w, k, packer().EncodeAll(text, binary.LittleEndian.AppendUint32(nil, uint32(len(text)))))
}

func unpack(payload []byte, value any) error {
	if len(payload) < 4 || binary.LittleEndian.Uint32(payload) > mostDown {
		return errNonsense
	}
	text, err := unpacker().DecodeAll(payload[4:], make([]byte, 0, binary.LittleEndian.Uint32(payload)))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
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

// impatient fails a read that gets nothing in time. A slow link is fine as long as bytes come.
type impatient struct {
	net.Conn
	patience time.Duration
}

func (c impatient) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.patience)); err != nil {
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
