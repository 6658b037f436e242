package link

import (
	"context"
	"slices"
	"time"

	"vitrine/engine/data"
)

// What goes to a far viewer may each occupy its link for so long. Steering waits behind no more than two frames.
const (
	movingShare = 70 * time.Millisecond
	stillShare  = 150 * time.Millisecond
	statusShare = 25 * time.Millisecond
	chunkShare  = 30 * time.Millisecond
)

// settled is how long a light frame of a still view stands before its lossless form follows.
const settled = 300 * time.Millisecond

// transfer is something large that goes in chunks, between the other messages.
type transfer struct {
	kind   kind
	header any // nil once sent
	parts  [][]byte
}

// sender is what only the goroutine that speaks to a viewer touches.
type sender struct {
	transfers []*transfer
	exact     *transfer // the lossless form of the last frame, until it has settled
	settling  *time.Timer
	ladder    ladder
	lastSpan  Span
}

func (v *Viewer) speak(deaf <-chan struct{}) {
	pulses, now := time.NewTicker(pulse), make(chan struct{})
	defer pulses.Stop()
	close(now)
	v.settling = time.NewTimer(settled)
	defer v.settling.Stop()
	for {
		var err error
		snapshots, room := v.snapshots, now
		if slices.ContainsFunc(v.transfers, func(t *transfer) bool { return t.kind == kindSnapshot }) {
			snapshots = nil
		}
		if len(v.transfers) == 0 || v.far && !v.gauge.clears(chunkShare) {
			room = nil
		}
		select {
		case f := <-v.frames:
			err = v.sendFrame(f)
		case p := <-snapshots:
			v.transfers = append(v.transfers, &transfer{kindSnapshot, snapshotHeader{p.Time, len(p.All), len(p.IDs)}, [][]byte{data.Bytes(p.All), data.Bytes(p.IDs)}})
		case <-v.settling.C:
			if v.exact != nil {
				v.transfers, v.exact = append(v.transfers, v.exact), nil
			}
		case <-room:
			err = v.sendChunk()
		case <-v.gauge.freed:
		case <-v.told:
			err = v.sendStatus(*v.status.Load())
		case <-pulses.C:
			err = write(v.out, kindPulse, nil)
		case <-deaf:
			return
		case <-v.server.ctx.Done():
			if writeJSON(v.out, kindEnd, context.Cause(v.server.ctx)) == nil && v.out.Flush() == nil {
				<-deaf // closing with commands unread could reset the connection before this arrives
			}
			return
		}
		if err != nil || v.out.Flush() != nil {
			return
		}
	}
}

// sendStatus leaves out the spans that the viewer has, and the oldest of those that its link has no time for.
func (v *Viewer) sendStatus(s Status) error {
	const spanBytes = 24 // packed
	kept := slices.Index(s.Spans, v.lastSpan) + 1
	if s.Spans = s.Spans[kept:]; len(s.Spans) > 0 {
		v.lastSpan = s.Spans[len(s.Spans)-1]
	}
	if most := v.gauge.carries(statusShare) / spanBytes; v.far && len(s.Spans) > most {
		s.Spans = s.Spans[len(s.Spans)-most:]
	}
	return writePacked(v.out, kindStatus, statusUpdate{s, kept})
}

// encodeFor returns a frame as it is to go now and, if that is light though the view is still, its lossless form.
func (v *Viewer) encodeFor(f *Frame) (now encoded, later *encoded, err error) {
	switch {
	case f.View.Moving && v.far:
		now, err = v.ladder.fit(f.Picture, v.gauge.carries(movingShare))
	case f.View.Moving && !v.inProcess:
		now, err = levels[0].encode(f.Picture)
	default:
		now, err = level{quality: lossless}.encode(f.Picture)
		if room := v.gauge.carries(stillShare); err == nil && v.far && !v.insists.Load() && now.bytes > room {
			later = new(now)
			now, err = v.ladder.fit(f.Picture, room)
		}
	}
	return now, later, err
}

func (v *Viewer) sendFrame(f *Frame) error {
	start := time.Now()
	now, later, err := v.encodeFor(f)
	if err != nil {
		return err
	}
	v.server.emit(Event{Viewer: v, Packed: &Packed{start, time.Now(), now.bytes}})
	offer(v.sentAt, time.Now())
	v.transfers, v.exact = slices.DeleteFunc(v.transfers, func(t *transfer) bool { return t.kind == kindRefinement }), nil
	if later != nil {
		v.exact = &transfer{kindRefinement, headerOf(f, *later), later.strips}
		v.settling.Reset(settled)
	}
	if err := writePacked(v.out, kindFrame, headerOf(f, now)); err != nil {
		return err
	}
	for _, strip := range now.strips {
		if _, err := v.out.Write(strip); err != nil {
			return err
		}
	}
	return nil
}

func headerOf(f *Frame, e encoded) frameHeader {
	h := frameHeader{Caption: f.Caption, Lossless: e.quality == lossless, Halvings: e.halvings}
	for _, strip := range e.strips {
		h.Strips = append(h.Strips, len(strip))
	}
	return h
}

func (v *Viewer) sendChunk() error {
	const least = 2 << 10
	t, room := v.transfers[0], chunkSize
	if header := t.header; header != nil {
		t.header = nil
		return writePacked(v.out, t.kind, header)
	}
	if v.far {
		room = min(max(v.gauge.carries(chunkShare), least), chunkSize)
	}
	for len(t.parts) > 0 && room > 0 {
		size := min(room, len(t.parts[0]))
		if size > 0 {
			if err := write(v.out, kindChunk, t.parts[0][:size]); err != nil {
				return err
			}
		}
		if room, t.parts[0] = room-size, t.parts[0][size:]; len(t.parts[0]) == 0 {
			t.parts = t.parts[1:]
		}
	}
	if len(t.parts) == 0 {
		v.transfers = slices.Delete(v.transfers, 0, 1)
	}
	return nil
}
