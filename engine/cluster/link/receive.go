package link

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"vitrine/engine/data"
)

var errNonsense = errors.New("it sent what makes no sense")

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
		case k == kindSnapshot:
			err = c.receiveSnapshot(payload)
		case k != kindPulse:
			err = errNonsense
		}
		if err != nil {
			return fmt.Errorf("%w (%w)", ErrLost, err)
		}
	}
}

func decodeEnd(payload []byte) error {
	end := &EndError{}
	if err := json.Unmarshal(payload, end); err != nil {
		return err
	}
	return end
}

func (c *Client) receiveStatus(payload []byte) error {
	s, ranks := &Status{}, len(c.About.Ranks)
	stray := func(span Span) bool {
		return span.Rank < 0 || span.Rank >= ranks || span.Stage < 0 || span.Stage >= StageCount
	}
	if json.Unmarshal(payload, s) != nil || len(s.Loads) != ranks || slices.ContainsFunc(s.Spans, stray) {
		return errNonsense
	}
	c.mu.Lock()
	c.status = s
	c.mu.Unlock()
	nudge(c.changed)
	return nil
}

func (c *Client) receiveFrame(payload []byte) (err error) {
	const mostInAStrip = 4 * MostSide * stripRows
	var h frameHeader
	if json.Unmarshal(payload, &h) != nil || Fit(h.View.Size) != h.View.Size {
		return errNonsense
	}
	f, strips := &Frame{Caption: h.Caption, Lossless: h.Lossless}, make([][]byte, stripCount(h.View.Size))
	for i := range strips {
		if strips[i], err = readKind(c.in, kindBytes, mostInAStrip); err != nil {
			return err
		}
		f.Bytes += len(strips[i])
	}
	if f.Picture, err = decode(strips, h.View.Size, h.Lossless); err != nil {
		return err
	}
	c.mu.Lock()
	c.frame = f
	c.untaken++
	c.received++
	c.mu.Unlock()
	nudge(c.changed)
	return nil
}

func (c *Client) receiveSnapshot(payload []byte) (err error) {
	var h snapshotHeader
	if json.Unmarshal(payload, &h) != nil || h.Count > data.MostParticles || h.IDs != 0 && h.IDs != h.Count {
		return errNonsense
	}
	p := &data.Particles{Time: h.Time}
	if p.All, err = receiveValues[data.Particle](c, h.Count); err != nil {
		return err
	}
	if p.IDs, err = receiveValues[uint64](c, h.IDs); err != nil {
		return err
	}
	if slices.ContainsFunc(p.All, func(one data.Particle) bool { return one.Species >= data.SpeciesCount }) {
		return errNonsense
	}
	offer(c.snapshots, p)
	return nil
}

// receiveValues takes memory only as the values arrive.
func receiveValues[T any](c *Client, count int) (values []T, err error) {
	for len(values) < count {
		chunk, err := readKind(c.in, kindBytes, chunkSize)
		if err != nil {
			return nil, err
		}
		values = append(values, data.View[T](chunk)...)
	}
	if len(values) != count {
		return nil, errNonsense
	}
	return values, nil
}
