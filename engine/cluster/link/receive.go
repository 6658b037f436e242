package link

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unsafe"

	"vitrine/engine/data"
)

var errNonsense = errors.New("it sent what makes no sense")

// arrival is a transfer that is under way. It takes memory only as its chunks come.
type arrival struct {
	size   int
	bytes  []byte
	finish func([]byte) error
}

// listen returns why the link has ended.
func (c *Client) listen() error {
	for {
		k, payload, err := read(c.in, mostDown)
		switch {
		case err != nil:
		case k == kindEnd:
			return decodeEnd(payload)
		case k == kindStatus:
			err = c.receiveStatus(payload)
		case k == kindFrame:
			err = c.receiveFrame(payload)
		case k == kindRefinement:
			err = c.expectRefinement(payload)
		case k == kindSnapshot:
			err = c.expectSnapshot(payload)
		case k == kindChunk:
			err = c.receiveChunk(payload)
		case k != kindPulse:
			err = errNonsense
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return ErrSilent
		} else if err != nil {
			return fmt.Errorf("%w (%w)", ErrLost, err)
		}
	}
}

func decodeEnd(payload []byte) error {
	end := &EndError{}
	if json.Unmarshal(payload, end) != nil || end.Reason == "" {
		return fmt.Errorf("%w (%w)", ErrLost, errNonsense)
	}
	return end
}

func (c *Client) receiveStatus(payload []byte) error {
	const mostSpans = 1 << 16
	var u statusUpdate
	ranks := len(c.About.Ranks)
	stray := func(span Span) bool {
		return span.Rank < 0 || span.Rank >= ranks || span.Stage < 0 || span.Stage >= StageCount
	}
	if unpack(payload, &u) != nil || len(u.Loads) != ranks || slices.ContainsFunc(u.Spans, stray) || u.Kept < 0 || u.Kept > mostSpans {
		return errNonsense
	}
	if last := c.Status(); last != nil {
		u.Spans = slices.Concat(last.Spans[max(len(last.Spans)-u.Kept, 0):], u.Spans)
	}
	c.mu.Lock()
	c.status = &u.Status
	c.mu.Unlock()
	nudge(c.changed)
	return nil
}

// unpackFrame returns a frame's header, and the bytes of its strips in all.
func unpackFrame(payload []byte) (h frameHeader, size int, err error) {
	const mostInAStrip = 4 * MostSide * stripRows
	if unpack(payload, &h) != nil || Fit(h.View.Size) != h.View.Size || h.Halvings < 0 || h.Halvings > mostHalvings ||
		len(h.Strips) != stripCount(halved(h.View.Size, h.Halvings)) {
		return h, 0, errNonsense
	}
	for _, length := range h.Strips {
		if size += length; length < 0 || length > mostInAStrip || size > 4*MostPixels {
			return h, 0, errNonsense
		}
	}
	return h, size, nil
}

func (c *Client) receiveFrame(payload []byte) error {
	h, size, err := unpackFrame(payload)
	if err != nil {
		return err
	}
	packed := make([]byte, size)
	if _, err := io.ReadFull(c.in, packed); err != nil {
		return err
	}
	return c.show(h, packed, 1)
}

func (c *Client) expectRefinement(payload []byte) error {
	h, size, err := unpackFrame(payload)
	if err != nil {
		return err
	}
	return c.expect(size, func(packed []byte) error { return c.show(h, packed, 0) })
}

// show decodes a picture, which counts as so many new frames.
func (c *Client) show(h frameHeader, packed []byte, fresh int) (err error) {
	f, strips := &Frame{Caption: h.Caption, Lossless: h.Lossless, Bytes: len(packed)}, make([][]byte, len(h.Strips))
	for i, length := range h.Strips {
		strips[i], packed = packed[:length], packed[length:]
	}
	if f.Picture, err = decode(strips, halved(h.View.Size, h.Halvings), h.Lossless); err != nil {
		return err
	}
	c.mu.Lock()
	c.frame = f
	c.untaken += fresh
	c.received += fresh
	c.mu.Unlock()
	nudge(c.changed)
	return nil
}

func (c *Client) expectSnapshot(payload []byte) error {
	var h snapshotHeader
	if unpack(payload, &h) != nil || h.Count < 0 || h.Count > data.MostParticles || h.IDs != 0 && h.IDs != h.Count {
		return errNonsense
	}
	border := h.Count * int(unsafe.Sizeof(data.Particle{}))
	return c.expect(border+8*h.IDs, func(bytes []byte) error {
		p := &data.Particles{Time: h.Time, All: data.View[data.Particle](bytes[:border])}
		if h.IDs > 0 {
			p.IDs = data.View[uint64](bytes[border:])
		}
		if slices.ContainsFunc(p.All, func(one data.Particle) bool { return one.Species >= data.SpeciesCount }) {
			return errNonsense
		}
		offer(c.snapshots, p)
		return nil
	})
}

// expect begins a transfer, in place of any that the server has given up.
func (c *Client) expect(size int, finish func([]byte) error) error {
	c.arriving = &arrival{size: size, finish: finish}
	return c.receiveChunk(nil)
}

func (c *Client) receiveChunk(chunk []byte) error {
	a := c.arriving
	if a == nil || len(a.bytes)+len(chunk) > a.size {
		return errNonsense
	}
	if a.bytes = append(a.bytes, chunk...); len(a.bytes) < a.size {
		return nil
	}
	c.arriving = nil
	return a.finish(a.bytes)
}
